//! Syntax tree to declarations: loops are run, expressions evaluated and names given out.
//!
//! Sets of registers stay symbolic, since they may name tuples that only the next stage builds.
//! A declaration that has a mistake keeps its name but has no definition, so its uses stay quiet.

mod attributes;
mod behaviour;
mod class_lists;
mod classes;
mod convert;
mod data;
mod declare;
mod evaluate;
mod fillings;
mod gdb;
mod indices;
mod keys;
mod matches;
mod modes;
mod namespace;
mod operands;
mod operators;
mod origin;
mod parameters;
mod patterns;
mod registers;
mod roles;
mod scope;
mod selections;
mod unroll;
mod value;
mod variants;
mod views;

pub(crate) use attributes::{Attributes, End, Ends};
pub(crate) use behaviour::BehaviourDef;
pub(crate) use classes::{ClassDef, ClassProperties};
pub(crate) use data::{ArmDef, ArmKeys, ColumnDef};
pub(crate) use declare::declare;
pub(crate) use fillings::{Filling, Subject};
pub(crate) use gdb::{GdbDefs, GdbRegsDef, check_gdb_text};
pub(crate) use indices::IndexDef;
pub(crate) use modes::{Modal, ModeMask};
pub use modes::{ModeDecl, Modes};
pub(crate) use namespace::{Meaning, Names, declared_twice};
pub(crate) use operands::{FormDef, OperandDefs};
pub use origin::Variant;
pub(crate) use origin::{Declaration, Declared, InFamily, Nth, Origin};
pub(crate) use patterns::BitPattern;
pub(crate) use registers::{IndexUse, Recipe, RegDef, TupleDef, Windows};
pub(crate) use roles::RoleDef;
pub(crate) use scope::Scope;
pub(crate) use selections::{Choice, SelectionDef};
pub(crate) use unroll::{Instance, Unrolled, unroll};
pub(crate) use value::{Operation, Operator, Selection, SetBase, SetExpr};
pub(crate) use views::{Pick, Positions, ViewExpr};

pub(crate) use crate::syntax::ast::{Holder, ItemKind, Spanned};

use crate::collections::Map;
use crate::ids::{ClassId, IdVec, IndexId, RegItemId, SetId, TupleId, ValueTypeId};
use evaluate::Evaluator;
use keys::Keys;
use std::rc::Rc;

#[derive(Default)]
pub(crate) struct Declarations {
    pub flags: Vec<Variant>,
    pub modes: Modes,
    pub value_types: IdVec<ValueTypeId, Variant>,
    pub indices: IdVec<IndexId, Declaration<IndexDef>>,
    pub regs: IdVec<RegItemId, Declaration<RegDef>>,
    pub tuples: IdVec<TupleId, Declaration<TupleDef>>,
    pub classes: IdVec<ClassId, Declaration<ClassDef>>,
    pub sets: IdVec<SetId, Declaration<Modal<Rc<SetExpr>>>>,
    pub roles: Vec<RoleDef>,
    pub columns: Vec<ColumnDef>,
    pub gdb: GdbDefs,
    pub operands: OperandDefs,
    pub index_names: Names<IndexId>,
    /// The names of registers, tuples, classes and sets.
    pub names: Names<Declared>,
    /// The kinds of item of which a mistake hid some, so that an unknown name proves nothing.
    incomplete: Vec<ItemKind>,
    value_type_ids: Map<Rc<str>, ValueTypeId>,
}

impl Declarations {
    pub fn is_incomplete(&self, kind: ItemKind) -> bool {
        self.incomplete.contains(&kind)
    }

    fn mark_incomplete(&mut self, kind: ItemKind) {
        if !self.is_incomplete(kind) {
            self.incomplete.push(kind);
        }
    }

    pub fn origin(&self, declared: Declared) -> &Origin {
        match declared {
            Declared::Reg(id) => &self.regs[id].origin,
            Declared::Tuple(id) => &self.tuples[id].origin,
            Declared::Class(id) => &self.classes[id].origin,
            Declared::Set(id) => &self.sets[id].origin,
        }
    }
}
