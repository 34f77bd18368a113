//! The compiler behind `regdef::register_file!`.
//!
//! This crate is internal: anything in it may change in any release. Depend on `regdef`.
//!
//! Data flows one way, and each stage knows only those before it:
//!
//! ```text
//! tokens -> syntax -> declarations -> registers -> classes -> lints -> tables -> items
//! ```

mod classes;
mod collections;
mod declarations;
pub mod diagnostics;
mod distinct;
#[cfg(feature = "runtime")]
mod inspect;
mod items;
pub mod limits;
mod lints;
pub mod names;
mod registers;
#[cfg(feature = "runtime")]
pub mod runtime;
mod syntax;
mod tables;

pub use declarations::{ModeDecl, Modes, Variant};
pub use tables::Packed;

use declarations::{Declarations, ItemKind, Unrolled};
use diagnostics::{Diagnostic, Failure, Session, Span};
use names::Namespace;
use proc_macro2::TokenStream;
use regdef_core::tables::{FileTables, Visitor};
use std::rc::Rc;
use syntax::ast::{Block, Header, Item, Statement};

/// A block without errors.
pub struct Compiled {
    /// The name and docs of its `struct`.
    pub file: Variant,
    /// The tables that the macro emits.
    pub tables: FileTables<Packed>,
    /// What the lints found.
    pub warnings: Vec<Diagnostic>,
    visibility: TokenStream,
    wants_serde: bool,
    declarations: Declarations,
    registers: registers::Registers,
    classes: classes::Classes,
}

/// A block with errors.
pub struct Rejected {
    /// At least one error, in the order found.
    pub diagnostics: Vec<Diagnostic>,
    visibility: TokenStream,
    /// The names of its `struct` and modes, and those of its classes, as far as they are known.
    types: Vec<Variant>,
    classes: Vec<Variant>,
}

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
    let file = header.map(Header::variant);
    let whole =
        file.as_ref().map_or_else(|| Span::of(proc_macro2::Span::call_site()), |file| file.span);
    session.proceed()?;
    let declarations = declarations::declare(unrolled, file.as_ref(), session);
    session.proceed()?;
    let registers = registers::build(&declarations, whole, session)?;
    let classes = classes::build(&declarations, &registers, session)?;
    distinct::check(file.as_ref(), &declarations, &registers, &classes, session)?;
    lints::check(&declarations, &registers, &classes, session);
    let model =
        tables::Model { declarations: &declarations, registers: &registers, classes: &classes };
    let tables = tables::build(model, whole, session)?;
    let (file, header) = file.zip(header).ok_or(Failure::Reported)?;
    Ok(Compiled {
        file,
        tables,
        warnings: Vec::new(),
        visibility: header.visibility.clone(),
        wants_serde: header.attributes.no_serde.is_none(),
        declarations,
        registers,
        classes,
    })
}

impl Header {
    fn variant(&self) -> Variant {
        Variant { name: self.name.clone(), span: self.span, docs: self.attributes.docs.clone() }
    }
}

impl Compiled {
    /// The modes.
    pub fn modes(&self) -> &Modes {
        &self.declarations.modes
    }

    /// The flags, lowest bit first.
    pub fn flags(&self) -> &[Variant] {
        &self.declarations.flags
    }

    /// The ids of the declared alias pairs.
    pub fn alias_pairs(&self) -> &[[usize; 2]] {
        &self.registers.overlap.pairs
    }

    /// The bytes that each table takes in a program that uses it, by its name.
    pub fn table_sizes(&self) -> Vec<(&'static str, usize)> {
        struct Sizes(usize, Vec<(&'static str, usize)>);
        impl Visitor<Packed> for Sizes {
            fn enter(&mut self, field: &'static str, _: &'static str) {
                self.0 += 1;
                self.1.extend((self.0 == 2).then_some((field.trim_start_matches('_'), 0)));
            }
            fn column(&mut self, _: &'static str, column: &Packed) {
                self.1.last_mut().into_iter().for_each(|(_, size)| *size += column.bytes.len());
            }
            fn leave(&mut self) {
                self.0 -= 1;
            }
        }
        let mut sizes = Sizes(0, vec![("ids", 2 * self.largest_count())]);
        self.tables.visit("all", &mut sizes);
        sizes.1
    }

    /// The most values that any generated enum has.
    fn largest_count(&self) -> usize {
        let Declarations { sets, value_types, modes, .. } = &self.declarations;
        let counts = [
            self.registers.list.len(),
            self.classes.list.len(),
            self.registers.sub_regs.indices.len(),
            sets.len(),
            value_types.len(),
            modes.choice_count(),
        ];
        counts.into_iter().max().unwrap_or(0)
    }
}

impl Rejected {
    fn new(block: &Block, unrolled: &Unrolled, session: Session) -> Self {
        let header = block.header.as_ref();
        let (mut types, mut classes) = (Vec::from_iter(header.map(Header::variant)), Vec::new());
        let mut add = |item: &Item, name: Rc<str>| {
            let (names, namespace) = match item.kind {
                ItemKind::Mode => (&mut types, Namespace::Type),
                ItemKind::Class => (&mut classes, Namespace::Class),
                _ => return,
            };
            if namespace.check(&name, item.name.span).is_ok()
                && names.iter().all(|known: &Variant| {
                    names::normalized(&known.name) != names::normalized(&name)
                })
            {
                names.push(Variant { name, span: item.name.span, docs: [].into() });
            }
        };
        for instance in
            unrolled.instances.iter().filter(|instance| instance.item.kind != ItemKind::Reg)
        {
            match instance.numbers.clone() {
                Some(numbers) => numbers
                    .for_each(|n| add(&instance.item, format!("{}{n}", instance.name).into())),
                None => add(&instance.item, instance.name.clone()),
            }
        }
        // A limit may have stopped the loops before they reached these.
        for statement in &block.statements {
            if let Statement::Item(item) = statement {
                add(item, item.name.segments.concat().into());
            }
        }
        let visibility =
            header.map_or_else(|| quote::quote!(pub), |header| header.visibility.clone());
        Self { diagnostics: session.into_diagnostics(), visibility, types, classes }
    }
}
