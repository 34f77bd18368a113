// What TableGen lets pass: indices that cannot be true, artificial registers, twins and odd names.
include "llvm/Target/Target.td"

def Wide : HwMode<[]>;
class Whole<list<Register> parts, list<SubRegIndex> at, bit covered = true> : Register<NAME> {
  let SubRegs = parts;
  let SubRegIndices = at;
  let CoveredBySubRegs = covered;
}
// llvm-tblgen never ends if it must weigh these registers for pressure.
class Of<ValueType type, dag members> : RegisterClass<"Odd", [type], 32, members> {
  let isAllocatable = false;
}

let Namespace = "Odd" in {
  def lo : SubRegIndex<32>;
  def hi : SubRegIndex<32, 32>;
  def first : SubRegIndex<-1, -1>;
  def second : SubRegIndex<-1, -1>;
  def left : SubRegIndex<16>;
  def right : SubRegIndex<16>;
  def half : SubRegIndex<16>;
  def upper : SubRegIndex<16, 16>;
  def body : SubRegIndex<32>;
  def beyond : SubRegIndex<-1, 32>;
  def flag : SubRegIndex<1, 5>;

  // `lo` and `hi` at two widths, and two registers with the same parts.
  foreach name = ["LO", "HI", "Status", "Carry"] in def name : Register<name>;
  def ACC : Whole<[LO, HI], [lo, hi]>;
  def Product : Whole<[LO, HI], [lo, hi], false>;
  foreach i = 0-1 in def L#i : Register<"l"#i>;
  def LL : Whole<[L0, L1], [lo, hi]>;

  // Parts whose width shows only in the class of the whole, and parts said to lie at one offset.
  foreach i = 0-3 in def K#i : Register<"k"#i>;
  def KK : Whole<[K0, K1], [first, second]>;
  def Both : Whole<[K2, K3], [left, right]>;
  def Flags : Whole<[Carry], [flag], false> { let Aliases = [Status]; }

  let isArtificial = true in foreach name = ["A0_HI", "A1_HI", "Bridge", "Z_HI"] in
    def name : Register<"">;
  foreach i = 0-1 in {
    def A#i#_LO : Register<"a"#i#"l">;
    def A#i : Whole<[!cast<Register>("A"#i#"_LO"), !cast<Register>("A"#i#"_HI")], [half, upper]>;
  }
  def Z : Whole<[A0, Z_HI], [body, beyond]>;
  // These two meet only in an artificial register.
  foreach name = ["East", "West"] in {
    def name#Half : Register<name>;
    def name : Whole<[!cast<Register>(name#"Half"), Bridge], [half, upper]>;
  }
  def Core : Register<"core">;
  def Shell : Whole<[Core], [half], false> { let isArtificial = true; }
  def Outer : Whole<[Shell], [body], false>;

  foreach name = ["type", "K"] in def name : Register<"{"#name#"}">;
}

def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
def Words : Of<i32, (add LO, HI, A0, A1, East, West, Flags, Both)>;
def Named : Of<Word, (add type, K)> {
  let isAllocatable = true;
  let RegInfos = RegInfoByHwMode<[DefaultMode, Wide], [RegInfo<32, 64, 64>, RegInfo<64, 64, 64>]>;
}
def Longs : Of<i64, (add ACC, Product, L0, L1, KK, Outer)>;
def Huge : Of<i128, (add LL)>;
def Vectors : Of<nxv1i32, (add Z)> { let Size = 32; }
def Halves : Of<i16, (add A0_LO, A0_HI, A1_LO)>;
def Dummies : Of<i16, (add A1_HI)>;

def OddInstrInfo : InstrInfo;
def Odd : Target { let InstructionSet = OddInstrInfo; }
