//! Runs the manual's examples as doctests. Those of the language run with the macro's docs.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {
        $(#[doc = include_str!($path)] mod $name {})*
    };
}

pages! {
    readme "../README.md"
    adapters "../docs/adapters.md"
    algorithms "../docs/algorithms.md"
    calls "../docs/calls.md"
    frames "../docs/frames.md"
    allocator "../docs/allocator.md"
    kernels "../docs/kernels.md"
    amdgpu "../docs/amdgpu.md"
    arm "../docs/arm.md"
    command "../docs/command.md"
    errors "../docs/errors.md"
    gdb "../docs/gdb.md"
    llvm "../docs/llvm.md"
    machine "../docs/machine.md"
    moves "../docs/moves.md"
    operands "../docs/operands.md"
    queries "../docs/queries.md"
    riscv "../docs/riscv.md"
    run_time "../docs/run-time.md"
    tablegen "../docs/tablegen.md"
    targets "../docs/targets.md"
    tutorial "../docs/tutorial.md"
    x86 "../docs/x86.md"
}
