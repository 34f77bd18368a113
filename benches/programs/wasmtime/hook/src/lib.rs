//! What the scratch copy of Cranelift calls in place of regalloc2.
//!
//! Cranelift could call `regdef_alloc::regalloc2` itself. But each change to the allocator would
//! then build Cranelift and Wasmtime again, which takes minutes.

use regalloc2::{Ctx, Function, MachineEnv, Output, RegallocOptions};
use std::any::Any;
use std::cell::RefCell;
use std::fmt::Display;

/// Allocates for Cranelift, and hears where the code goes.
pub trait Hook: Any {
    /// Allocates `function`, which Cranelift knows as `name`.
    fn allocate(
        &mut self,
        name: &str,
        function: &dyn Function,
        env: &MachineEnv,
        options: &RegallocOptions,
    ) -> Result<Output, String>;

    /// Hears that `block` of the last function starts at `offset` in its code.
    fn start_block(&mut self, block: usize, offset: u32);
}

thread_local!(static HOOK: RefCell<Option<Box<dyn Hook>>> = const { RefCell::new(None) });

/// Runs `compile` with `hook` in place, and gives that back.
pub fn with<H: Hook, T>(hook: H, compile: impl FnOnce() -> T) -> (H, T) {
    HOOK.set(Some(Box::new(hook)));
    let compiled = compile();
    let hook: Box<dyn Any> = HOOK.take().expect("the hook should still be in place");
    (*hook.downcast().expect("the hook should be the same"), compiled)
}

fn call<T>(action: impl FnOnce(&mut dyn Hook) -> T) -> T {
    HOOK.with_borrow_mut(|hook| action(hook.as_deref_mut().expect("a hook should be in place")))
}

/// Stands for `regalloc2::run_with_ctx`.
pub fn run_with_ctx(
    name: &dyn Display,
    function: &dyn Function,
    env: &MachineEnv,
    options: &RegallocOptions,
    ctx: &mut Ctx,
) -> Result<(), String> {
    ctx.output = call(|hook| hook.allocate(&name.to_string(), function, env, options))?;
    Ok(())
}

/// Cranelift calls it as it emits each block.
pub fn start_block(block: usize, offset: u32) {
    call(|hook| hook.start_block(block, offset));
}
