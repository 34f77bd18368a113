//! The allocator behind the interface of the crate `regalloc2`, with the feature of that name.
//!
//! [`run`], [`run_with_ctx`] and [`Ctx`] stand for their namesakes there, so a compiler switches by
//! naming them instead. Nothing falls back to Ion.

mod error;
#[doc(hidden)]
pub mod file;
mod input;
mod output;

pub use error::Error;
#[doc(inline)]
pub use file::{File, machine};

use crate::{Allocation, Allocator, Listing, Machine};
use ::regalloc2::{Function, MachineEnv, Output, PRegSet, RegallocOptions};
use input::Input;

/// Allocates `function`, as `regalloc2::run` does. [`run_with_ctx`] is quicker for many functions.
///
/// The options change nothing: there is one algorithm, and SSA is always validated.
///
/// # Errors
///
/// If the function breaks regalloc2's rules.
pub fn run<F: Function>(
    function: &F,
    env: &MachineEnv,
    options: &RegallocOptions,
) -> Result<Output, Error> {
    let mut ctx = Ctx::default();
    run_with_ctx(function, env, options, &mut ctx)?;
    Ok(ctx.output)
}

/// The same as [`run`], with the memory of `ctx`, where it leaves the output.
///
/// # Errors
///
/// As [`run`] has them. The output is then empty.
pub fn run_with_ctx<'a, F: Function>(
    function: &F,
    env: &MachineEnv,
    _options: &RegallocOptions,
    ctx: &'a mut Ctx,
) -> Result<&'a Output, Error> {
    output::clear(&mut ctx.output);
    ctx.result = None;
    let allocatable = file::allocatable(env);
    ctx.input.read(function, allocatable)?;

    let registers = [allocatable, file::non_preferred(env)];
    ctx.session.take_if(|(known, _)| *known != registers);
    let new = || (registers, Session::new(file::machine(env), |machine| Allocator::new(machine)));
    let (_, session) = ctx.session.get_or_insert_with(new);
    let result = session.with_dependent_mut(|_, allocator| allocator.run(&ctx.input));

    let refused = |error: &_| Error::refused(*error, function.num_blocks());
    let allocation = ctx.result.insert(result).as_ref().map_err(refused)?;
    output::write(function, env, &ctx.input, allocation, &mut ctx.output);
    Ok(&ctx.output)
}

/// What [`run_with_ctx`] keeps from one function to the next. The environment may change between them.
#[derive(Debug, Default)]
pub struct Ctx {
    /// The output for the last function.
    pub output: Output,
    input: Input,
    /// With the allocatable and the non-preferred registers that it was made for.
    session: Option<([PRegSet; 2], Session)>,
    /// Nothing, if the last function did not reach the allocator.
    result: Option<Result<Allocation<File>, crate::Error<File>>>,
}

impl Ctx {
    /// The last function as the allocator saw it, with its allocation or its error. It parses as a
    /// `Body` of [`File`]. There is none if the function could not be converted.
    pub fn listing(&self) -> Option<Listing<'_, File>> {
        let listing = Listing::new(&self.input);
        Some(match self.result.as_ref()? {
            Ok(allocation) => listing.with_allocation(allocation),
            Err(error) => listing.with_error(error),
        })
    }
}

type FileAllocator<'a> = Allocator<'a, File>;

self_cell::self_cell! {
    /// A machine, and the allocator that borrows it.
    struct Session {
        owner: Machine<File>,
        #[not_covariant]
        dependent: FileAllocator,
    }
}

impl core::fmt::Debug for Session {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.borrow_owner().fmt(f)
    }
}
