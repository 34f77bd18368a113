// Tuples, composed indices, alternative names and every set operator.
include "llvm/Target/Target.td"

let Namespace = "Toy" in {
  def even : SubRegIndex<32>;
  def odd : SubRegIndex<32, 32>;
  def low : SubRegIndex<64>;
  def high : SubRegIndex<64, 64>;
  def third : ComposedSubRegIndex<high, even>;
  def fourth : ComposedSubRegIndex<high, odd>;
  foreach i = 0-2 in def lane#i : SubRegIndex<64, !mul(i, 64)>;
  def Roles : RegAltNameIndex;

  foreach i = 0-11 in def R#i : Register<"r"#i, ["a"#i]>, DwarfRegNum<[i, !add(i, 100)]> {
    let HWEncoding = i;
    let RegAltNameIndices = [Roles];
    let CostPerUse = [!if(!lt(i, 8), 0, 1)];
    let isConstant = !eq(i, 0);
  }
  def SP : Register<"sp", ["r12"]>, DwarfRegNum<[12, -2]> { let HWEncoding = 12; }
  foreach i = 0-7 in def V0#i : Register<"v"#i> { let HWEncoding = !add(32, i); }
}

def GPR : RegisterClass<"Toy", [i32, f32], 32, (add (sequence "R%u", 0, 11), SP)> {
  let AltOrders = [(rotl GPR, 4)];
  let AltOrderSelect = [{ return 1; }];
}
class Words<dag members> : RegisterClass<"Toy", [i32], 32, members>;
def Added : Words<(add R3, [R1, R3], (add R9, R1))>;
def Subtracted : Words<(sub GPR, R0, (add R5, SP))>;
def Shared : Words<(and Subtracted, (sequence "R%u", 7, 2))>;
def Stepped : Words<(sequence "R%u", 1, 10, 3)>;
def Downward : Words<(sequence "R%u", 11, 0, 4)>;
def Shifted : Words<(shl GPR, 9)>;
def Truncated : Words<(trunc (add GPR), 4)>;
def Left : Words<(rotl GPR, 15)>;
def Right : Words<(rotr GPR, 2)>;
def Backward : Words<(rotl Truncated, -1)>;
def Decimated : Words<(decimate GPR, 5)>;
def Mixed : Words<(interleave Truncated, Shifted, (add R7), (trunc GPR, 6))>;

def Pairs : RegisterTuples<[even, odd], [(decimate GPR, 2), (decimate (shl GPR, 1), 2)],
                           ["p0", "p1", "p2", "p3", "p4", "p5"]>;
def Quads : RegisterTuples<[low, high], [(add Pairs), (shl Pairs, 1)]>;
def VPR : RegisterClass<"Toy", [v2i32], 64, (sequence "V%02u", 0, 7)>;
def Rings : RegisterTuples<[lane0, lane1, lane2], [(add VPR), (rotl VPR, 1), (rotl VPR, 2)]>;
def Spaced : RegisterTuples<[lane0, lane2], [(add VPR), (shl VPR, 2)]>;

def PairPR : RegisterClass<"Toy", [i64], 64, (add Pairs)>;
def QuadPR : RegisterClass<"Toy", [untyped], 64, (add Quads)> { let Size = 128; }
def Lists : RegisterClass<"Toy", [untyped], 64, (add Rings)> { let Size = 192; let CopyCost = -1; }
def SpacedLists : RegisterClass<"Toy", [v2i64], 64, (add Spaced)> { let isAllocatable = false; }
def Saved : CalleeSavedRegs<(add Shifted, (trunc VPR, 2))> { let OtherPreserved = (add R0); }

def ToyInstrInfo : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstrInfo; }
