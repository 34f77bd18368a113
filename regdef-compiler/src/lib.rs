//! The compiler behind `regdef::register_file!`.
//!
//! This crate is internal: anything in it may change in any release. Depend on `regdef`.
//!
//! Data flows one way, and each stage knows only those before it:
//!
//! ```text
//! tokens -> syntax -> declarations -> registers -> classes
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
mod session;
mod syntax;

pub use compiled::{Compiled, Rejected};
pub use declarations::{ModeDecl, Modes, Variant};
pub use encode::Packed;

use classes::Classes;
use compiled::Outline;
use declarations::{Declarations, Unrolled};
use diagnostics::{Diagnostic, Failure, Span};
use extension::Conversions;
use proc_macro2::{TokenStream, TokenTree};
use registers::Registers;
use session::Session;
use syntax::ast::{Block, Header};

/// Expands a block. `regdef` is the path of the `regdef` crate.
pub fn expand(regdef: &TokenStream, block: TokenStream) -> TokenStream {
    match base_path(&block) {
        // The base's macro has its tokens, and hands all to `expand_extension`.
        Some(base) => quote::quote!(#base! { #regdef #block }),
        None => expand_layers(regdef, &[block]),
    }
}

/// Expands a block that extends others. `bases` is one group, with a group for each in it.
pub fn expand_extension(
    regdef: &TokenStream,
    bases: TokenStream,
    block: TokenStream,
) -> TokenStream {
    let inside =
        |token| if let TokenTree::Group(group) = token { group.stream() } else { token.into() };
    let layers: Vec<_> = bases.into_iter().flat_map(inside).map(inside).chain([block]).collect();
    expand_layers(regdef, &layers)
}

fn expand_layers(regdef: &TokenStream, layers: &[TokenStream]) -> TokenStream {
    match compile_layers(layers) {
        Ok(compiled) => {
            let conversions = convert(&layers[..layers.len() - 1], &compiled);
            items::generate(&compiled, layers, conversions.as_ref(), regdef)
        }
        Err(rejected) => {
            // It would take as long again to reach a limit again.
            let is_at_limit = rejected.diagnostics.iter().any(Diagnostic::is_fatal);
            let outline = if is_at_limit { None } else { outline(layers) };
            items::stubs(&rejected, outline.as_ref(), layers, regdef)
        }
    }
}

/// The path of the register file that a block extends, as its `struct` names it.
pub fn base_path(block: &TokenStream) -> Option<TokenStream> {
    syntax::base_path(block)
}

/// Compiles the inside of a `register_file!` block that extends no other.
///
/// # Errors
///
/// If the block has mistakes. Each stage goes on past them, leaving out only what depends on them.
pub fn compile(block: TokenStream) -> Result<Compiled, Box<Rejected>> {
    compile_layers(&[block])
}

/// Compiles the last of `layers`, each of which extends the one before.
///
/// # Errors
///
/// As for [`compile`].
pub fn compile_layers(layers: &[TokenStream]) -> Result<Compiled, Box<Rejected>> {
    let session = Session::default();
    let blocks = parse_layers(layers, &session);
    let unrolled = declarations::unroll(&blocks, &session);
    let header = blocks.last().and_then(|block| block.header.as_ref());
    match session.check(run_stages(header, &unrolled, &session)) {
        Some(compiled) => Ok(Compiled { warnings: session.into_diagnostics(), ..compiled }),
        None => Err(Box::new(Rejected::new(&blocks, &unrolled, session))),
    }
}

fn parse_layers(layers: &[TokenStream], session: &Session) -> Vec<Block> {
    let mut blocks: Vec<_> = layers.iter().map(|it| syntax::parse(it.clone(), session)).collect();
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
fn outline(layers: &[TokenStream]) -> Option<Outline> {
    let session = Session::default();
    let blocks = parse_layers(layers, &session);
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
fn convert(bases: &[TokenStream], compiled: &Compiled) -> Option<Conversions> {
    let session = Session::default();
    let blocks = parse_layers(bases, &session);
    let header = blocks.last()?.header.as_ref();
    let base = describe(header, &declarations::unroll(&blocks, &session), &session).ok()?;
    Some(extension::conversions(
        extension::File { registers: &base.registers, classes: &base.classes },
        extension::File { registers: &compiled.registers, classes: &compiled.classes },
    ))
}
