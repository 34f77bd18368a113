//! What compiling a block gives.

use crate::classes::Classes;
use crate::data::Column;
use crate::declarations::{Declarations, ItemKind, Modes, Unrolled, Variant};
use crate::diagnostics::Diagnostic;
use crate::encode::Packed;
use crate::names::{Namespace, normalized};
use crate::registers::Registers;
use crate::session::Session;
use crate::syntax::ast::{Block, Header, Item, Statement};
use regdef_tables::{FileTables, Visitor};
use std::rc::Rc;

/// A block without errors.
pub struct Compiled {
    /// The name and docs of its `struct`.
    pub file: Variant,
    /// The tables that the macro emits.
    pub tables: FileTables<Packed>,
    /// What the lints found.
    pub warnings: Vec<Diagnostic>,
    pub(crate) header: Header,
    pub(crate) declarations: Declarations,
    pub(crate) registers: Registers,
    pub(crate) classes: Classes,
    pub(crate) columns: Vec<Column>,
    /// The spellings that each form gives, in the order of the tables but without the plain one.
    #[cfg(feature = "runtime")]
    pub(crate) respelled: Vec<Vec<Rc<str>>>,
}

/// A block with errors.
pub struct Rejected {
    /// At least one error, in the order found.
    pub diagnostics: Vec<Diagnostic>,
    pub(crate) header: Option<Header>,
    /// The names of its `struct` and modes, as far as they are known.
    pub(crate) types: Vec<Variant>,
    /// Likewise those of its classes.
    pub(crate) classes: Vec<Variant>,
}

/// What is known of a block with errors.
pub(crate) struct Outline {
    pub header: Header,
    pub declarations: Declarations,
    pub registers: Option<Registers>,
}

impl Compiled {
    /// Whether its `struct` is `#[extensible]`.
    pub fn is_extensible(&self) -> bool {
        self.header.attributes.extensible.is_some()
    }

    /// The modes.
    pub fn modes(&self) -> &Modes {
        &self.declarations.modes
    }

    /// The flags, lowest bit first.
    pub fn flags(&self) -> &[Variant] {
        &self.declarations.flags
    }

    /// The bytes that each table takes in a program that uses it, by its name.
    pub fn table_sizes(&self) -> Vec<(&'static str, usize)> {
        let mut sizes = Sizes(vec![("ids", size_of::<u16>() * self.largest_count())]);
        self.tables.visit(&mut sizes);
        sizes.0
    }

    /// The most values that any generated enum has.
    pub(crate) fn largest_count(&self) -> usize {
        let counts = [
            self.registers.list.len(),
            self.classes.list.len(),
            self.registers.sub_regs.indices.len(),
            self.declarations.sets.len(),
            self.declarations.value_types.len(),
            self.declarations.modes.choice_count(),
        ];
        counts.into_iter().max().unwrap_or(0)
    }
}

/// The name and the bytes of each field of a table.
struct Sizes(Vec<(&'static str, usize)>);

impl Visitor<Packed> for Sizes {
    fn column(&mut self, field: &'static str, column: &Packed) {
        self.0.push((field, column.bytes.len()));
    }

    fn table(
        &mut self,
        field: &'static str,
        _: &'static str,
        visit: &dyn Fn(&mut dyn Visitor<Packed>),
    ) {
        let mut inner = Sizes(Vec::new());
        visit(&mut inner);
        self.0.push((field.trim_start_matches('_'), inner.0.iter().map(|(_, bytes)| bytes).sum()));
    }
}

impl Rejected {
    pub(crate) fn new(layers: &[Block], unrolled: &Unrolled, session: Session) -> Self {
        let header = layers.last().and_then(|block| block.header.as_ref());
        let mut rejected = Self {
            diagnostics: session.into_diagnostics(),
            header: header.cloned(),
            types: Vec::from_iter(header.map(Variant::of_header)),
            classes: Vec::new(),
        };
        for instance in &unrolled.instances {
            match instance.numbers.clone() {
                _ if instance.item.kind == ItemKind::Reg => {}
                Some(numbers) => numbers.for_each(|n| {
                    rejected.note_name(&instance.item, format!("{}{n}", instance.name).into())
                }),
                None => rejected.note_name(&instance.item, instance.name.clone()),
            }
        }
        // A limit may have stopped the loops before they reached these.
        for statement in layers.iter().flat_map(|block| &block.statements) {
            if let Statement::Item(item) = statement {
                rejected.note_name(item, item.name.segments.concat().into());
            }
        }
        rejected
    }

    /// Notes `name` if `item` would have made a type of it.
    fn note_name(&mut self, item: &Item, name: Rc<str>) {
        let (known, namespace) = match item.kind {
            ItemKind::Mode => (&mut self.types, Namespace::Type),
            ItemKind::Class => (&mut self.classes, Namespace::Class),
            _ => return,
        };
        let span = item.name.span;
        let is_same = |other: &Variant| {
            other.name == name
                || !(name.is_ascii() && other.name.is_ascii())
                    && normalized(&other.name) == normalized(&name)
        };
        if namespace.check(&name, span).is_ok() && !known.iter().any(is_same) {
            known.push(Variant { name, span, docs: [].into() });
        }
    }
}
