//! The state of the stage while registers are still being made.

use super::identity::Identities;
use super::unknown::Doubt;
use super::{Owner, Register, SubRegs, Tuple};
use crate::collections::{Map, Marks};
use crate::declarations::{Declarations, Declared, Modal, Spanned};
use crate::diagnostics::{Diagnostic, Span};
use crate::ids::{ClassId, IdVec, IndexId, RegId, RegItemId, SetId, TupleId};
use crate::session::Session;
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

pub(super) struct States {
    regs: IdVec<RegItemId, State>,
    tuples: IdVec<TupleId, State>,
    classes: IdVec<ClassId, State>,
    sets: IdVec<SetId, State>,
}

impl States {
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut State> {
        let Self { regs, tuples, classes, sets } = self;
        [&mut **regs, tuples, classes, sets].into_iter().flatten()
    }
}

/// A `.sub_reg(index)` that had to be answered before all registers existed.
pub(super) struct EarlyAnswer {
    pub reg: RegId,
    pub index: IndexId,
    pub part: RegId,
    pub span: Span,
}

/// Sorts before that of every register that was written later.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct WrittenOrder {
    instance: usize,
    /// Which member of its family.
    declared: Declared,
    /// Which register of its tuple.
    position: usize,
}

pub(super) struct Builder<'a> {
    pub declarations: &'a Declarations,
    pub session: &'a Session,
    pub regs: IdVec<RegId, Register>,
    pub tuples: IdVec<TupleId, Tuple>,
    pub states: States,
    /// The names that tuples gave, and where.
    pub tuple_names: Map<Rc<str>, Spanned<RegId>>,
    /// Known once all registers are.
    pub sub_regs: Option<SubRegs>,
    pub early_answers: Vec<EarlyAnswer>,
    /// What the current declaration named that is not ready, and where.
    pub needs: Vec<Spanned<Declared>>,
    /// Whether the current declaration named something that only a later round can make.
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
    /// Scratch space.
    pub marks: Marks<RegId>,
}

impl<'a> Builder<'a> {
    pub fn new(declarations: &'a Declarations, session: &'a Session) -> Self {
        // A guess at the number of registers, since a map hashes everything again to grow.
        let room = declarations.regs.len() * (1 + declarations.tuples.len()).min(6);
        Self {
            declarations,
            session,
            regs: IdVec::default(),
            tuples: declarations.tuples.map(|_| Tuple::default()),
            states: States {
                regs: declarations.regs.map(|_| State::Pending),
                tuples: declarations.tuples.map(|_| State::Pending),
                classes: declarations.classes.map(|_| State::Pending),
                sets: declarations.sets.map(|_| State::Pending),
            },
            tuple_names: Map::with_capacity_and_hasher(room, Default::default()),
            sub_regs: None,
            early_answers: Vec::new(),
            needs: Vec::new(),
            is_blocked: false,
            names_are_final: false,
            tuples_must_wait: true,
            current: None,
            doubts: Vec::new(),
            identities: Identities::with_capacity(room),
            marks: Marks::default(),
        }
    }

    pub fn state(&self, declared: Declared) -> &State {
        match declared {
            Declared::Reg(id) => &self.states.regs[id],
            Declared::Tuple(id) => &self.states.tuples[id],
            Declared::Class(id) => &self.states.classes[id],
            Declared::Set(id) => &self.states.sets[id],
        }
    }

    pub fn set_state(&mut self, declared: Declared, state: State) {
        match declared {
            Declared::Reg(id) => self.states.regs[id] = state,
            Declared::Tuple(id) => self.states.tuples[id] = state,
            Declared::Class(id) => self.states.classes[id] = state,
            Declared::Set(id) => self.states.sets[id] = state,
        }
    }

    pub fn classes_and_sets(&self) -> Vec<Declared> {
        let classes = self.declarations.classes.ids().map(Declared::Class);
        classes.chain(self.declarations.sets.ids().map(Declared::Set)).collect()
    }

    /// The registers of `declared`, if it is done.
    pub fn done(&self, declared: Declared) -> Option<&Modal<Vec<RegId>>> {
        if let State::Done(regs) = self.state(declared) { Some(regs) } else { None }
    }

    pub fn written_order(&self, reg: &Register) -> WrittenOrder {
        let declared = reg.owner.declared();
        let position = match reg.owner {
            Owner::Reg(_) => 0,
            Owner::Tuple(_, nth) => nth.position,
        };
        WrittenOrder {
            instance: self.declarations.origin(declared).instance.written,
            declared,
            position,
        }
    }

    /// The place to blame for `reg`.
    pub fn span_of(&self, reg: RegId) -> Span {
        self.declarations.origin(self.regs[reg].owner.declared()).span()
    }

    /// Takes the finished sub-registers, and checks the answers that were given without them.
    pub fn close(&mut self, sub_regs: SubRegs) {
        for &EarlyAnswer { reg, index, part, span } in &self.early_answers {
            if sub_regs.get(reg, index) != Some(part) {
                let reg = &self.regs[reg].name;
                let index = &sub_regs.indices[index].name;
                let error =
                    Diagnostic::error(span, format!("`{reg}` has no sub-register at `{index}`"));
                self.session.report(error.help("another index names the register at that place"));
            }
        }
        self.sub_regs = Some(sub_regs);
    }
}
