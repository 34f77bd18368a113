// Prints what machine IR leaves unsaid, as LLVM knows it for the functions of one file.
// usage: facts FILE.mir [--target]
//
//   function NAME RESERVED...           for each function
//   frequencies NAME FREQUENCY...       of its blocks, in order
// and with --target:
//   opcode NAME FLAG... USE=DEF...      the positions of its tied operands
//   mask NAME PRESERVED...
//   class NAME MEMBER...
//   parts CLASS INDEX=REGISTER...       the sub-registers of the class's first member
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

static void printOpcodes(const TargetInstrInfo &opcodes) {
  for (unsigned opcode = 0; opcode < opcodes.getNumOpcodes(); ++opcode) {
    const MCInstrDesc &desc = opcodes.get(opcode);
    outs() << "opcode " << opcodes.getName(opcode);
    if (desc.isTerminator()) outs() << " terminator";
    if (desc.isBarrier()) outs() << " barrier";
    if (desc.isRematerializable() && !desc.mayLoad()) outs() << " rematerialisable";
    for (unsigned use = 0; use < desc.getNumOperands(); ++use)
      if (int def = desc.getOperandConstraint(use, MCOI::TIED_TO); def >= 0)
        outs() << " " << use << "=" << def;
    outs() << "\n";
  }
}

static void printRegisters(const TargetRegisterInfo &regs) {
  for (auto [name, mask] : zip(regs.getRegMaskNames(), regs.getRegMasks())) {
    outs() << "mask " << name;
    for (unsigned reg = 1; reg < regs.getNumRegs(); ++reg)
      if (!MachineOperand::clobbersPhysReg(mask, reg)) outs() << " " << regs.getName(reg);
    outs() << "\n";
  }
  for (const TargetRegisterClass *members : regs.regclasses()) {
    if (members->getNumRegs() == 0) continue;
    outs() << "class " << regs.getRegClassName(members);
    for (MCPhysReg reg : *members) outs() << " " << regs.getName(reg);
    outs() << "\nparts " << regs.getRegClassName(members);
    for (MCSubRegIndexIterator part(members->getRegister(0), &regs); part.isValid(); ++part)
      outs() << " " << regs.getSubRegIndexName(part.getSubRegIndex()) << "="
             << regs.getName(part.getSubReg());
    outs() << "\n";
  }
}

// They are the ones that the greedy allocator goes by.
static void printFrequencies(MachineFunction &function) {
  if (function.empty()) return;
  MachineDominatorTree dominators(function);
  MachineLoopInfo loops(dominators);
  MachineBranchProbabilityInfo odds;
  MachineBlockFrequencyInfo frequencies(function, odds, loops);
  outs() << "frequencies " << function.getName();
  for (const MachineBasicBlock &block : function)
    outs() << " " << frequencies.getBlockFreqRelativeToEntryBlock(&block);
  outs() << "\n";
}

static int fail(const Twine &message) {
  errs() << message << "\n";
  return 1;
}

int main(int argc, char **argv) {
  if (argc < 2) return fail("usage: facts FILE.mir [--target]");
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();

  LLVMContext context;
  SMDiagnostic diagnostic;
  auto parser = createMIRParserFromFile(argv[1], diagnostic, context);
  if (!parser) return fail(diagnostic.getMessage());
  auto module = parser->parseIRModule();
  if (!module) return fail("the file has no module");
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(module->getTargetTriple(), error);
  if (!target) return fail(error);
  // Each function names its own processor and features.
  std::unique_ptr<TargetMachine> machine(
      target->createTargetMachine(module->getTargetTriple(), "", "", {}, {}));
  MachineModuleInfo functions(machine.get());
  if (parser->parseMachineFunctions(*module, functions)) return fail("its functions do not parse");

  bool wantsTarget = argc > 2;
  for (const Function &declared : *module) {
    MachineFunction *function = functions.getMachineFunction(declared);
    if (!function) continue;
    const TargetRegisterInfo &regs = *function->getSubtarget().getRegisterInfo();
    if (std::exchange(wantsTarget, false)) {
      printOpcodes(*function->getSubtarget().getInstrInfo());
      printRegisters(regs);
    }
    outs() << "function " << declared.getName();
    BitVector reserved = regs.getReservedRegs(*function);
    // A register is reserved if any part is, so only the smallest say what is left.
    auto isReserved = [&](MCRegister reg) { return reserved[reg.id()] && !regs.isArtificial(reg); };
    for (unsigned reg : reserved.set_bits())
      if (isReserved(reg) && none_of(regs.subregs(reg), isReserved))
        outs() << " " << regs.getName(reg);
    outs() << "\n";
    printFrequencies(*function);
  }
}
