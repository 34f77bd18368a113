//! Gathers the `data` items into columns.

use super::value::SetExpr;
use super::{Declarations, Instance, Keys, Variant};
use crate::diagnostics::{Diagnostic, Failure, Result};
use crate::ids::ClassId;
use crate::names::Namespace;
use crate::session::Session;
use crate::syntax::ast::{Body, DataArm, DataBody, Holder};
use proc_macro2::TokenStream;
use std::rc::Rc;

/// All the `data` items of one name.
pub(crate) struct ColumnDef {
    /// The name and docs of the item that has the type, or else of the first.
    pub variant: Variant,
    pub holder: Holder,
    pub value_type: Option<TokenStream>,
    pub arms: Vec<ArmDef>,
}

pub(crate) struct ArmDef {
    pub keys: ArmKeys,
    pub instance: Rc<Instance>,
    /// Its place in its item.
    position: usize,
}

/// What an arm gives a value to.
pub(crate) enum ArmKeys {
    Regs(Rc<SetExpr>),
    Classes(Vec<ClassId>),
    /// `_`
    Rest,
}

impl ArmDef {
    pub fn written(&self) -> &DataArm {
        let Some(Body::Data(body)) = &self.instance.item.body else {
            unreachable!("an arm should come from a `data` item")
        };
        &body.arms[self.position]
    }
}

impl Holder {
    pub(crate) fn namespace(self) -> Namespace {
        match self {
            Self::Reg => Namespace::Reg,
            Self::Class => Namespace::Class,
        }
    }
}

impl Declarations {
    pub(super) fn declare_data(
        &mut self,
        instance: &Rc<Instance>,
        session: &Session,
    ) -> Result<()> {
        let Some(Body::Data(body)) = &instance.item.body else { return Err(Failure::Reported) };
        let keys = Keys { declarations: self, session, scope: &instance.scope };
        let arm = |(position, arm)| {
            let keys = keys.check(keys.arm_keys(arm, body.holder))?;
            Some(ArmDef { keys, instance: instance.clone(), position })
        };
        let arms: Vec<_> = body.arms.iter().enumerate().map(arm).collect();
        let column = self.column(instance, body, session)?;
        column.arms.extend(arms.into_iter().collect::<Option<Vec<_>>>().ok_or(Failure::Reported)?);
        Ok(())
    }

    /// The column that `instance` starts, or is a piece of.
    fn column(
        &mut self,
        instance: &Instance,
        body: &DataBody,
        session: &Session,
    ) -> Result<&mut ColumnDef> {
        let name = instance.name.clone();
        let span = instance.item.name.span;
        let holder = body.holder;
        holder.namespace().check(&name, span)?;
        session.spend(self.columns.len(), span)?;
        let variant = Variant { name, span, docs: instance.item.attributes.docs.clone() };
        let is_same =
            |column: &ColumnDef| column.holder == holder && column.variant.name == variant.name;
        let at = self.columns.iter().position(is_same).unwrap_or_else(|| {
            let variant = variant.clone();
            self.columns.push(ColumnDef { variant, holder, value_type: None, arms: Vec::new() });
            self.columns.len() - 1
        });
        let column = &mut self.columns[at];
        match (&column.value_type, &body.value_type) {
            (None, Some(_)) => {
                column.variant = variant;
                column.value_type = body.value_type.clone();
            }
            (Some(first), Some(again)) if first.to_string() != again.to_string() => {
                let message = format!("the column `{}` is given two types", variant.name);
                return Diagnostic::error(span, message)
                    .help("a further piece of a column needs no type")
                    .related(column.variant.span, "it is first given one here")
                    .fail();
            }
            _ => {}
        }
        Ok(column)
    }
}

impl Keys<'_> {
    fn arm_keys(&self, arm: &DataArm, holder: Holder) -> Result<ArmKeys> {
        let Some(keys) = &arm.keys else { return Ok(ArmKeys::Rest) };
        let set = self.evaluator().set_key(keys)?;
        match holder {
            Holder::Reg => Ok(ArmKeys::Regs(set)),
            Holder::Class => self.class_list(&set).map(ArmKeys::Classes),
        }
    }
}
