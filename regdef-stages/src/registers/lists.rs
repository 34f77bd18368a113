//! Resolves the lists that no register depends on: those of classes, sets, aliases, data, GDB and
//! operands.

use super::builder::Builder;
use super::{ClassLists, FormLists, GdbLists};
use crate::collections::Set;
use crate::declarations::{ArmDef, ArmKeys, Declared, FormDef, GdbRegsDef, Modal, SetExpr};
use crate::diagnostics::{Diagnostic, Result};
use crate::ids::{ClassId, IdVec, RegId, SetId};
use crate::limits;

const ALIAS_STEPS: usize = 100;

impl Builder<'_> {
    /// The lists of each class.
    pub fn resolve_classes(&mut self) -> Result<IdVec<ClassId, ClassLists>> {
        self.run_each(&self.classes_and_sets())?;
        let lists = self.declarations.classes.ids().map(|class| ClassLists {
            order: self.resolve_order(class),
            members: self.done(Declared::Class(class)).map(|regs| regs.by_default().clone()),
        });
        Ok(lists.collect())
    }

    /// The `order` of `class`, if it has one without a mistake.
    fn resolve_order(&mut self, class: ClassId) -> Option<Modal<Option<Vec<RegId>>>> {
        let modes = &self.declarations.modes;
        let declaration = &self.declarations.classes[class];
        let written = &declaration.def.as_ref()?.order.as_ref()?.value;
        let order = modes.tabulate(|choice, consulted| {
            let set = written.consult(choice, modes, consulted);
            set.as_ref().map(|set| self.resolve_in(set, choice, consulted)).transpose()
        });
        self.session.check(declaration.origin.scope.blame(order))
    }

    /// The registers of each set, once the classes are resolved. One with a mistake is empty.
    pub fn resolved_sets(&self) -> IdVec<SetId, Modal<Vec<RegId>>> {
        let set = |set| self.done(Declared::Set(set)).cloned().unwrap_or(Modal::Fixed(Vec::new()));
        self.declarations.sets.ids().map(set).collect()
    }

    /// The declared alias pairs, each once, the lower id first.
    pub fn alias_pairs(&mut self) -> Result<Vec<[RegId; 2]>> {
        let mut pairs = Vec::new();
        let mut seen = Set::default();
        for (id, declaration) in self.declarations.regs.entries() {
            let aliases = declaration.def.as_ref().and_then(|def| def.aliases.as_ref());
            let Some(aliases) = aliases else { continue };
            let Some(regs) = self.done(Declared::Reg(id)) else { continue };
            let reg = regs.by_default()[0];
            let others = declaration.origin.scope.blame(self.aliases_of(reg, aliases));
            let others = self.session.check(others).unwrap_or_default();
            let its_pairs = others.into_iter().map(|other| [reg.min(other), reg.max(other)]);
            pairs.extend(its_pairs.filter(|pair| seen.insert(*pair)));
            limits::UNITS.check(pairs.len(), aliases.span)?;
            self.session.proceed()?;
        }
        Ok(pairs)
    }

    fn aliases_of(&mut self, reg: RegId, aliases: &SetExpr) -> Result<Vec<RegId>> {
        let others = self.resolve(aliases)?;
        self.session.spend(ALIAS_STEPS * others.len(), aliases.span)?;
        if others.contains(&reg) {
            let message = format!("`{}` cannot alias itself", self.regs[reg].name);
            return Diagnostic::error(aliases.span, message)
                .help("every register overlaps itself; take it out with `-`")
                .fail();
        }
        let mut paired = others.iter().flat_map(|other| [reg, *other]);
        if let Some(view) = paired.find(|paired| self.regs[*paired].view.is_some()) {
            let message = format!("`{}` is a view, so it has no alias", self.regs[view].name);
            return Diagnostic::error(aliases.span, message)
                .help("a view overlaps whatever has its bits; alias its owner instead")
                .fail();
        }
        Ok(others)
    }

    /// For each `data` column, the registers that each arm names. A mistake makes that none.
    pub fn resolve_arms(&mut self) -> Vec<Vec<Vec<RegId>>> {
        let columns = self.declarations.columns.iter();
        columns
            .map(|column| column.arms.iter().map(|arm| self.resolve_arm(arm)).collect())
            .collect()
    }

    /// The lists of each `gdb` item that adds registers.
    pub fn resolve_gdb(&mut self) -> Vec<GdbLists> {
        let declarations = self.declarations;
        let resolve = |def: &GdbRegsDef| {
            let lists = def.instance.scope.blame(self.gdb_lists(def));
            self.session.check(lists).unwrap_or_default()
        };
        declarations.gdb.additions.iter().map(resolve).collect()
    }

    /// The lists of each `syntax` item that gives a form. A mistake makes one empty.
    pub fn resolve_forms(&mut self) -> Vec<FormLists> {
        let declarations = self.declarations;
        let resolve = |def: &FormDef| {
            let [bank, shorthands] = [&def.of, &def.list_shorthand].map(|key| {
                let Some(key) = key else { return Vec::new() };
                let regs = self.session.proceed().and_then(|()| self.resolve(key));
                self.session.check(def.instance.scope.blame(regs)).unwrap_or_default()
            });
            FormLists { bank, shorthands }
        };
        declarations.operands.forms.iter().map(resolve).collect()
    }

    fn gdb_lists(&mut self, def: &GdbRegsDef) -> Result<GdbLists> {
        self.session.proceed()?;
        let regs = self.resolve(&def.regs)?;
        let fields = def.fields.as_ref().map(|fields| self.resolve(fields)).transpose()?;
        Ok(GdbLists { regs, fields: fields.unwrap_or_default() })
    }

    fn resolve_arm(&mut self, arm: &ArmDef) -> Vec<RegId> {
        let ArmKeys::Regs(set) = &arm.keys else { return Vec::new() };
        let regs = self.session.proceed().and_then(|()| self.resolve(set));
        self.session.check(arm.instance.scope.blame(regs)).unwrap_or_default()
    }
}
