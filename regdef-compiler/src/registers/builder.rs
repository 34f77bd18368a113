//! The state of the stage while registers are still being made.

use super::parts::Identities;
use super::unknown::Doubt;
use super::{ClassLists, RegId, Register, SubRegs, Tuple};
use crate::collections::{Map, Marks, Set};
use crate::declarations::{Declarations, Declared, ItemKind, Modal};
use crate::diagnostics::{Diagnostic, Failure, Result, Session, Span};
use std::rc::Rc;

/// How far one declaration has come.
#[derive(Clone)]
pub(super) enum State {
    Pending,
    /// It waits for declarations that it names.
    Active,
    /// It waits for a name that some other tuple may yet make.
    Blocked,
    Failed,
    /// Its registers. Only a set's may depend on a mode.
    Done(Modal<Vec<RegId>>),
}

/// A `.sub_reg(index)` that had to be answered before all registers existed.
pub(super) struct EarlyAnswer {
    pub reg: RegId,
    pub index: usize,
    pub part: RegId,
    pub span: Span,
}

pub(super) struct Builder<'a> {
    pub declarations: &'a Declarations,
    pub session: &'a Session,
    pub regs: Vec<Register>,
    pub tuples: Vec<Tuple>,
    /// The states of `reg`s, tuples, classes and sets.
    states: [Vec<State>; 4],
    /// The names that tuples gave, and where.
    pub tuple_names: Map<Rc<str>, (RegId, Span)>,
    /// Known once all registers are.
    pub sub_regs: Option<SubRegs>,
    pub early_answers: Vec<EarlyAnswer>,
    /// What the current declaration named that is not ready, and where.
    pub needs: Vec<(Declared, Span)>,
    pub is_blocked: bool,
    /// Whether no tuple will make further names, so that an unknown name is an error.
    pub names_are_final: bool,
    /// Whether what needs a tuple must wait, since a `reg` that some tuple equals may not be built
    /// yet.
    pub tuples_must_wait: bool,
    /// The declaration being tried.
    pub current: Option<Declared>,
    pub doubts: Vec<Doubt>,
    pub identities: Identities,
    pub marks: Marks,
}

fn slot(kind: ItemKind) -> usize {
    match kind {
        ItemKind::Reg => 0,
        ItemKind::Tuple => 1,
        ItemKind::Class => 2,
        _ => 3,
    }
}

impl<'a> Builder<'a> {
    pub fn new(declarations: &'a Declarations, session: &'a Session) -> Self {
        let Declarations { regs, tuples, classes, sets, .. } = declarations;
        Self {
            declarations,
            session,
            regs: Vec::new(),
            tuples: vec![Tuple::default(); tuples.len()],
            states: [regs.len(), tuples.len(), classes.len(), sets.len()]
                .map(|count| vec![State::Pending; count]),
            tuple_names: Map::default(),
            sub_regs: None,
            early_answers: Vec::new(),
            needs: Vec::new(),
            is_blocked: false,
            names_are_final: false,
            tuples_must_wait: true,
            current: None,
            doubts: Vec::new(),
            identities: Identities::default(),
            marks: Marks::default(),
        }
    }

    pub fn state(&self, declared: Declared) -> &State {
        &self.states[slot(declared.kind)][declared.id]
    }

    pub fn set_state(&mut self, declared: Declared, state: State) {
        self.states[slot(declared.kind)][declared.id] = state;
    }

    /// Every declaration of these kinds.
    pub fn all(&self, kinds: &[ItemKind]) -> Vec<Declared> {
        let of_kind =
            |&kind| (0..self.states[slot(kind)].len()).map(move |id| Declared { kind, id });
        kinds.iter().flat_map(of_kind).collect()
    }

    /// The registers of `declared`, if it is done.
    pub fn done(&self, declared: Declared) -> Option<&Modal<Vec<RegId>>> {
        if let State::Done(regs) = self.state(declared) { Some(regs) } else { None }
    }

    /// Sorts before every register that was written later.
    pub fn written_order(&self, reg: &Register) -> (usize, usize, usize) {
        (self.declarations.origin(reg.owner).instance.written, reg.owner.id, reg.place.0)
    }

    /// The place to blame for `reg`.
    pub fn span_of(&self, reg: RegId) -> Span {
        self.declarations.origin(self.regs[reg].owner).span()
    }

    /// Numbers the registers in the order written, not the order built.
    pub fn renumber(&mut self) {
        let keys: Vec<_> = self.regs.iter().map(|reg| self.written_order(reg)).collect();
        let mut old_ids: Vec<RegId> = (0..keys.len()).collect();
        old_ids.sort_by(|a, b| keys[*a].cmp(&keys[*b]));
        let mut new_ids = vec![0; keys.len()];
        for (new, old) in old_ids.iter().enumerate() {
            new_ids[*old] = new;
        }
        let new_ids = new_ids.as_slice();
        let renumber = |reg: &mut RegId| *reg = new_ids[*reg];

        let mut old: Vec<_> = std::mem::take(&mut self.regs).into_iter().map(Some).collect();
        self.regs = old_ids.iter().filter_map(|id| old[*id].take()).collect();
        for reg in &mut self.regs {
            reg.parts.iter_mut().for_each(|part| part.reg = new_ids[part.reg]);
        }
        for tuple in &mut self.tuples {
            tuple.sources.iter_mut().flatten().for_each(renumber);
            for entry in &mut tuple.entries {
                renumber(&mut entry.reg);
                entry.ends.iter_mut().for_each(renumber);
            }
        }
        for state in self.states.iter_mut().flatten() {
            if let State::Done(regs) = state {
                *regs = regs.map(|regs| regs.iter().map(|reg| new_ids[*reg]).collect());
            }
        }
        self.tuple_names.values_mut().for_each(|(reg, _)| renumber(reg));
        for answer in &mut self.early_answers {
            renumber(&mut answer.reg);
            renumber(&mut answer.part);
        }
    }

    /// Takes the finished sub-registers, and checks the answers that were given without them.
    pub fn close(&mut self, sub_regs: SubRegs) {
        for &EarlyAnswer { reg, index, part, span } in &self.early_answers {
            if sub_regs.get(reg, index) != Some(part) {
                let (reg, index) = (&self.regs[reg].name, &sub_regs.indices[index].name);
                let error =
                    Diagnostic::error(span, format!("`{reg}` has no sub-register at `{index}`"));
                self.session.report(error.help("another index names the register at that place"));
            }
        }
        self.sub_regs = Some(sub_regs);
    }

    /// The lists of each class.
    pub fn resolve_classes(&mut self) -> Result<Vec<ClassLists>> {
        self.run_each(&self.all(&[ItemKind::Class, ItemKind::Set]))?;
        let mut classes = Vec::new();
        for class in self.all(&[ItemKind::Class]) {
            let declaration = &self.declarations.classes[class.id];
            let order = declaration.def.as_ref().and_then(|def| def.order.as_ref()).and_then(
                |(order, _)| {
                    let order = self.declarations.modes.tabulate(|choice, consulted| {
                        let set = order.consult(choice, &self.declarations.modes, consulted);
                        set.as_ref().map(|set| self.resolve_in(set, choice, consulted)).transpose()
                    });
                    self.session.check(declaration.origin.scope.blame(order))
                },
            );
            classes.push(ClassLists {
                members: self.done(class).map(|regs| regs.values()[0].clone()),
                order,
            });
        }
        Ok(classes)
    }

    /// The registers of each set, once the classes are resolved. One with a mistake is empty.
    pub fn resolved_sets(&self) -> Vec<Modal<Vec<RegId>>> {
        let set = |set| self.done(set).cloned().unwrap_or(Modal::Fixed(Vec::new()));
        self.all(&[ItemKind::Set]).into_iter().map(set).collect()
    }

    /// The declared alias pairs, each once, the lower id first.
    pub fn alias_pairs(&mut self) -> Result<Vec<[RegId; 2]>> {
        let (mut pairs, mut seen) = (Vec::new(), Set::default());
        for (id, declaration) in self.declarations.regs.iter().enumerate() {
            let Some(aliases) = declaration.def.as_ref().and_then(|def| def.aliases.as_ref())
            else {
                continue;
            };
            let Some(regs) = self.done(Declared { kind: ItemKind::Reg, id }) else { continue };
            let reg = regs.values()[0][0];
            let others = self.resolve(aliases).and_then(|others| {
                self.session.spend(100 * others.len(), aliases.span)?;
                if others.contains(&reg) {
                    let message = format!("`{}` cannot alias itself", declaration.origin.name);
                    return Diagnostic::error(aliases.span, message)
                        .help("every register overlaps itself; take it out with `-`")
                        .fail();
                }
                Ok(others)
            });
            for other in
                self.session.check(declaration.origin.scope.blame(others)).unwrap_or_default()
            {
                let pair = [reg.min(other), reg.max(other)];
                if seen.insert(pair) {
                    pairs.push(pair);
                }
            }
            crate::limits::UNITS.check(pairs.len(), aliases.span)?;
            self.session.proceed()?;
        }
        Ok(pairs)
    }

    pub fn finish(mut self) -> Result<(Vec<Register>, Vec<Tuple>, SubRegs)> {
        self.report_doubts();
        Ok((self.regs, self.tuples, self.sub_regs.ok_or(Failure::Reported)?))
    }
}
