//! The compiler behind `regdef::register_file!`.
//!
//! This crate is internal: anything in it may change in any release. Depend on `regdef`.
//!
//! Data flows one way, and each stage knows only those before it:
//!
//! ```text
//! tokens -> syntax -> declarations -> registers -> classes -> lints -> encode -> items
//! ```

mod classes;
mod collections;
mod compiled;
mod declarations;
pub mod diagnostics;
mod distinct;
mod encode;
mod ids;
mod items;
pub mod limits;
mod lints;
pub mod names;
mod registers;
#[cfg(feature = "runtime")]
pub mod runtime;
mod session;
mod syntax;

pub use compiled::{Compiled, Rejected};
pub use declarations::{ModeDecl, Modes, Variant};
pub use encode::Packed;

use declarations::Unrolled;
use diagnostics::{Failure, Span};
use proc_macro2::TokenStream;
use session::Session;
use syntax::ast::Header;

/// Expands a block. `regdef` is the path of the `regdef` crate.
pub fn expand(regdef: &TokenStream, block: TokenStream) -> TokenStream {
    match compile(block) {
        Ok(compiled) => items::generate(&compiled, regdef),
        Err(rejected) => items::stubs(&rejected),
    }
}

/// Compiles the inside of a `register_file!` block.
///
/// # Errors
///
/// If the block has mistakes. Each stage goes on past them, leaving out only what depends on them.
pub fn compile(block: TokenStream) -> Result<Compiled, Box<Rejected>> {
    let session = Session::default();
    let block = syntax::parse(block, &session);
    let unrolled = declarations::unroll(&block, &session);
    match session.check(run_stages(block.header.as_ref(), &unrolled, &session)) {
        Some(compiled) => Ok(Compiled { warnings: session.into_diagnostics(), ..compiled }),
        None => Err(Box::new(Rejected::new(&block, &unrolled, session))),
    }
}

fn run_stages(
    header: Option<&Header>,
    unrolled: &Unrolled,
    session: &Session,
) -> diagnostics::Result<Compiled> {
    let file = header.map(Variant::of_header);
    // A limit on the whole file is blamed on its name.
    let whole = header.map_or_else(|| Span::of(proc_macro2::Span::call_site()), |it| it.span);
    session.proceed()?;
    let declarations = declarations::declare(unrolled, file.as_ref(), session);
    session.proceed()?;
    let registers = registers::build(&declarations, whole, session)?;
    let classes = classes::build(&declarations, &registers, session)?;
    distinct::check(file.as_ref(), &declarations, &registers, &classes, session)?;
    lints::check(&declarations, &registers, &classes, session);
    let model =
        encode::Model { declarations: &declarations, registers: &registers, classes: &classes };
    let tables = encode::build(model, whole, session)?;
    let header = header.ok_or(Failure::Reported)?;
    Ok(Compiled {
        file: Variant::of_header(header),
        tables,
        warnings: Vec::new(),
        header: header.clone(),
        declarations,
        registers,
        classes,
    })
}
