//! Evaluates the keys of a class.

use super::value::{SetExpr, ValueKind};
use super::{Declarations, Keys, Modal, Scope, Spanned};
use crate::diagnostics::Result;
use crate::ids::ValueTypeId;
use crate::session::Session;
use crate::syntax::keys::ClassKeys;
use std::rc::Rc;

pub(crate) struct ClassDef {
    pub regs: Rc<SetExpr>,
    /// `None` in a mode leaves the order of the members.
    pub order: Option<Spanned<Modal<Option<Rc<SetExpr>>>>>,
    pub bits: Option<Spanned<u32>>,
    pub spill_bits: Option<u32>,
    pub align: Option<u32>,
    pub properties: ClassProperties,
}

/// The keys of a class that do not depend on its members.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct ClassProperties {
    pub types: Vec<ValueTypeId>,
    pub copy_cost: Option<u32>,
    pub priority: u32,
    pub is_allocatable: bool,
    pub flags: u64,
}

impl Declarations {
    pub(super) fn class(
        &mut self,
        keys: &ClassKeys,
        scope: &Scope,
        session: &Session,
    ) -> Option<ClassDef> {
        let evaluator = super::Evaluator::new(session, scope);
        let types = evaluator.arguments(&keys.types).and_then(|types| {
            types.iter().map(|name| self.value_type(name, &evaluator)).collect::<Result<Vec<_>>>()
        });
        let this = Keys { declarations: self, session, scope };
        let regs = this.check(evaluator.set_key(&keys.regs));
        let order = this.optional(&keys.order, |order| {
            let orders = this.modal(|evaluator| match evaluator.evaluate(order)? {
                value if matches!(value.kind, ValueKind::None) => Ok(None),
                value => evaluator.set(value).map(Some),
            });
            Ok(Spanned { value: orders?, span: order.span })
        });
        let bits = this.width(&keys.bits);
        let size =
            |key, name| this.optional(key, |size| evaluator.bits_key(size, 1, name)).flatten();
        let copy_cost = this.optional(&keys.copy_cost, |cost| {
            evaluator
                .evaluate(cost)?
                .unless_none(|cost| evaluator.number(cost, 0, u32::MAX - 1, "`copy_cost`"))
        });
        let priority = this
            .optional(&keys.priority, |priority| evaluator.number_key(priority, 0, "`priority`"));
        let properties = ClassProperties {
            types: this.check(types).unwrap_or_default(),
            copy_cost: copy_cost.flatten().unwrap_or(Some(1)),
            priority: priority.flatten().unwrap_or(0),
            is_allocatable: this.check(evaluator.switch(&keys.allocatable, true)).unwrap_or(true),
            flags: this.check(this.flags(&keys.flags)).unwrap_or(0),
        };
        let spill_bits = size(&keys.spill_bits, "`spill_bits`");
        let align = size(&keys.align, "`align`");
        Some(ClassDef {
            regs: regs?,
            order: order.flatten(),
            bits: bits?,
            spill_bits,
            align,
            properties,
        })
    }
}
