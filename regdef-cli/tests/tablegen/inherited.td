// Pairs that list their high half first, so that LLVM hands its indices on to the wrong place.
include "llvm/Target/Target.td"

def low16 : SubRegIndex<16>;
def high16 : SubRegIndex<16, 16>;
def low32 : SubRegIndex<32>;
def high32 : SubRegIndex<32, 32>;
def bottom16 : ComposedSubRegIndex<low32, low16>;
class Of<list<string> parts, list<SubRegIndex> at, bit covered> : Register<NAME> {
  let SubRegs = !foreach(part, parts, !cast<Register>(part));
  let SubRegIndices = at;
  let CoveredBySubRegs = covered;
}

let Namespace = "T" in foreach i = 0-3 in {
  def L#i : Register<"l"#i>, DwarfRegNum<[!add(i, 8)]>;
  def H#i : Register<"h"#i>;
  def M#i : Of<["L"#i, "H"#i], [low16, high16], true>, DwarfRegAlias<!cast<Register>("L"#i)>;
  def N#i : Of<["M"#i], [high32], false>, DwarfRegAlias<!cast<Register>("M"#i)>;
}
let Namespace = "T" in foreach i = [0, 2] in
  def P#i : Of<["M"#i, "M"#!add(i, 1)], [high32, low32], true>;

def Halves : RegisterClass<"T", [i16], 16, (add (sequence "L%u", 0, 3), (sequence "H%u", 0, 3))>;
def Words : RegisterClass<"T", [i32], 32, (sequence "M%u", 0, 3)>;
def Longs : RegisterClass<"T", [i64], 64, (sequence "N%u", 0, 3)>;
def Pairs : RegisterClass<"T", [i64], 64, (add P0, P2)>;

def Instructions : InstrInfo;
def T : Target { let InstructionSet = Instructions; }
