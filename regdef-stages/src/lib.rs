//! The stages of the compiler behind `regdef::register_file!` that come after parsing.
//!
//! This crate is internal: anything in it may change in any release. Depend on `regdef`. It is apart
//! from `regdef-compiler` so that cargo can build it while it builds syn and darling.
//!
//! Data flows one way, and each stage knows only those before it:
//!
//! ```text
//! syntax -> declarations -> registers -> classes
//!        -> gdb -> operands -> data -> lints -> encode -> items
//! ```

mod classes;
mod collections;
mod compiled;
mod data;
mod declarations;
pub mod diagnostics;
mod distinct;
mod encode;
mod extension;
mod function_names;
mod gdb;
mod ids;
mod items;
pub mod limits;
mod lints;
pub mod names;
mod operands;
mod registers;
#[cfg(feature = "runtime")]
pub mod runtime;
pub mod session;
pub mod syntax;

pub use compiled::{Compiled, Rejected};
pub use declarations::{ModeDecl, Modes, Variant};
pub use encode::Packed;

use classes::Classes;
use compiled::Outline;
use declarations::{Declarations, Unrolled};
use diagnostics::{Diagnostic, Failure, Span};
use extension::Conversions;
use proc_macro2::TokenStream;
use registers::Registers;
use session::Session;
use syntax::Parse;
use syntax::ast::{Block, Header};

/// Expands the last of `layers`. `regdef` is the path of the `regdef` crate.
pub fn expand_layers(regdef: &TokenStream, layers: &[TokenStream], parse: Parse) -> TokenStream {
    match compile_layers(layers, parse) {
        Ok(compiled) => {
            let conversions = convert(&layers[..layers.len() - 1], parse, &compiled);
            items::generate(&compiled, layers, conversions.as_ref(), regdef)
        }
        Err(rejected) => {
            // It would take as long again to reach a limit again.
            let is_at_limit = rejected.diagnostics.iter().any(Diagnostic::is_fatal);
            let outline = if is_at_limit { None } else { outline(layers, parse) };
            items::stubs(&rejected, outline.as_ref(), layers, regdef)
        }
    }
}

/// Compiles the last of `layers`, each of which extends the one before.
///
/// # Errors
///
/// If the block has mistakes. Each stage goes on past them, leaving out only what depends on them.
pub fn compile_layers(layers: &[TokenStream], parse: Parse) -> Result<Compiled, Box<Rejected>> {
    let session = Session::default();
    let blocks = parse_layers(layers, parse, &session);
    let unrolled = declarations::unroll(&blocks, &session);
    let header = blocks.last().and_then(|block| block.header.as_ref());
    match session.check(run_stages(header, &unrolled, &session)) {
        Some(compiled) => Ok(Compiled { warnings: session.into_diagnostics(), ..compiled }),
        None => Err(Box::new(Rejected::new(&blocks, &unrolled, session))),
    }
}

fn parse_layers(layers: &[TokenStream], parse: Parse, session: &Session) -> Vec<Block> {
    let mut blocks: Vec<_> = layers.iter().map(|it| parse(it.clone(), session)).collect();
    if let Some(first) = blocks.first_mut()
        && let Some(base) = first.header.as_ref().and_then(|header| header.base.as_ref())
    {
        session
            .report(Diagnostic::error(base.span, "the block of this register file is not at hand"));
        first.is_incomplete = true;
    }
    blocks
}

/// What the first stages find.
struct Machine {
    declarations: Declarations,
    registers: Registers,
    classes: Classes,
}

/// Where a limit on the whole file is blamed: on its name.
fn whole_span(header: Option<&Header>) -> Span {
    header.map_or_else(|| Span::of(proc_macro2::Span::call_site()), |header| header.span)
}

fn describe(
    header: Option<&Header>,
    unrolled: &Unrolled,
    session: &Session,
) -> diagnostics::Result<Machine> {
    session.proceed()?;
    let file = header.map(Variant::of_header);
    let declarations = declarations::declare(unrolled, file.as_ref(), session);
    session.proceed()?;
    let registers = registers::build(&declarations, whole_span(header), session)?;
    let classes = classes::build(&declarations, &registers, session)?;
    Ok(Machine { declarations, registers, classes })
}

fn run_stages(
    header: Option<&Header>,
    unrolled: &Unrolled,
    session: &Session,
) -> diagnostics::Result<Compiled> {
    let Machine { declarations, registers, classes } = describe(header, unrolled, session)?;
    let header = header.ok_or(Failure::Reported)?;
    let file = Variant::of_header(header);
    distinct::check(&file, header.base.is_some(), &declarations, &registers, &classes, session)?;
    let gdb = gdb::build(&declarations, &registers, session)?;
    let forms = operands::build(&declarations, &registers, &classes, session)?;
    let columns = data::build(&declarations, &registers, &classes, session)?;
    lints::check(&declarations, &registers, &classes, session);
    let model = encode::Model {
        declarations: &declarations,
        registers: &registers,
        classes: &classes,
        gdb: &gdb,
        forms: &forms,
    };
    let tables = encode::build(model, header.span, session)?;
    Ok(Compiled {
        #[cfg(feature = "runtime")]
        respelled: forms.into_iter().map(|form| form.respelled).collect(),
        file,
        tables,
        warnings: Vec::new(),
        header: header.clone(),
        declarations,
        registers,
        classes,
        columns,
    })
}

/// The names that `layers` declare in spite of their errors.
fn outline(layers: &[TokenStream], parse: Parse) -> Option<Outline> {
    let session = Session::default();
    let blocks = parse_layers(layers, parse, &session);
    let header = blocks.last()?.header.clone()?;
    let unrolled = declarations::unroll(&blocks, &session);
    session.proceed().ok()?;
    let declarations =
        declarations::declare(&unrolled, Some(&Variant::of_header(&header)), &session);
    session.proceed().ok()?;
    let registers = registers::build(&declarations, header.span, &session).ok();
    Some(Outline { header, declarations, registers })
}

/// How the file that `bases` make converts to `compiled`. There is no way if there are none, or if
/// they have errors, which their own expansion reports.
fn convert(bases: &[TokenStream], parse: Parse, compiled: &Compiled) -> Option<Conversions> {
    let session = Session::default();
    let blocks = parse_layers(bases, parse, &session);
    let header = blocks.last()?.header.as_ref();
    let base = describe(header, &declarations::unroll(&blocks, &session), &session).ok()?;
    Some(extension::conversions(
        extension::File { registers: &base.registers, classes: &base.classes },
        extension::File { registers: &compiled.registers, classes: &compiled.classes },
    ))
}
