//! Makes a class for each signature that no declared class has, and an allocatable copy where one
//! is needed.

use super::{Class, Classes, Closure, Groups, Question};
use crate::collections::Set;
use crate::declarations::{ClassProperties, Declarations};
use crate::diagnostics::Result;
use crate::ids::{ClassId, ComponentId, GroupId, IdVec, IndexId, RegId, SignatureId};
use crate::limits;
use crate::names::{Namespace, unique};
use crate::registers::Registers;
use std::rc::Rc;

/// Past this length, a name tells only the class's nearest declared super-class and its size.
const LONGEST_DERIVED_NAME: usize = 40;

pub(super) fn complete(
    declared: IdVec<ClassId, Class>,
    groups: Groups,
    closure: Closure,
    declarations: &Declarations,
    registers: &Registers,
) -> Result<Classes> {
    let mut declared_in = groups.components.map(|_| Vec::new());
    for (class, signature) in closure.of_declared.entries() {
        if let Some(signature) = *signature {
            declared_in[closure.component_of(signature)].push(Signed { class, signature });
        }
    }
    let classes = Classes {
        declared_count: declared.len(),
        best: best_declared(&declared, &closure),
        list: declared,
        signature_of: closure.of_declared.clone(),
        groups,
        closure,
        pressure: Default::default(),
    };
    let mut maker = Maker { classes, declared_in, names: Set::default(), declarations, registers };
    for signature in maker.classes.closure.provenances.ids() {
        if let Some(question) = maker.classes.closure.provenances[signature].question {
            maker.add(signature, question);
        }
    }
    maker.add_allocatable_copies();
    if let Some(last) = declarations.classes.last() {
        limits::CLASSES.check(maker.classes.list.len(), last.origin.span())?;
    }
    Ok(maker.classes)
}

/// The class that stands for each declared signature. Those signatures come first, in this order.
fn best_declared(
    declared: &IdVec<ClassId, Class>,
    closure: &Closure,
) -> IdVec<SignatureId, ClassId> {
    let is_allocatable = |class: ClassId| declared[class].properties.is_allocatable;
    let mut best = IdVec::<SignatureId, ClassId>::default();
    for (class, signature) in closure.of_declared.entries() {
        let Some(signature) = *signature else { continue };
        if signature == best.next_id() {
            best.push(class);
        } else if is_allocatable(class) && !is_allocatable(best[signature]) {
            best[signature] = class;
        }
    }
    best
}

/// A declared class that has members.
struct Signed {
    class: ClassId,
    signature: SignatureId,
}

struct Maker<'a> {
    classes: Classes,
    declared_in: IdVec<ComponentId, Vec<Signed>>,
    /// Those of the inferred classes so far.
    names: Set<Rc<str>>,
    declarations: &'a Declarations,
    registers: &'a Registers,
}

impl Maker<'_> {
    fn is_allocatable(&self, signature: SignatureId) -> bool {
        self.classes.list[self.classes.best[signature]].properties.is_allocatable
    }

    fn declared_supers(&self, signature: SignatureId) -> impl Iterator<Item = ClassId> {
        let closure = &self.classes.closure;
        let neighbours = self.declared_in[closure.component_of(signature)].iter();
        let supers = neighbours.filter(move |outer| closure.is_within(signature, outer.signature));
        supers.map(|outer| outer.class)
    }

    /// What two allocatable classes share must be allocatable. A copy may make another necessary.
    fn add_allocatable_copies(&mut self) {
        let is_lacking = |signature: &SignatureId| {
            !self.is_allocatable(*signature)
                && self
                    .declared_supers(*signature)
                    .any(|class| self.classes.list[class].properties.is_allocatable)
        };
        let mut lacking: Vec<SignatureId> = self.classes.best.ids().filter(is_lacking).collect();
        loop {
            let before = lacking.len();
            lacking.retain(|&signature| {
                let question = self.allocatable_pair(signature);
                question.inspect(|question| self.add(signature, *question)).is_none()
            });
            if lacking.len() == before {
                return;
            }
        }
    }

    /// Two allocatable signatures that share exactly `signature`.
    fn allocatable_pair(&self, signature: SignatureId) -> Option<Question<SignatureId>> {
        let closure = &self.classes.closure;
        let neighbours = closure.by_component[closure.component_of(signature)].iter().copied();
        let mut supers = neighbours
            .filter(|outer| self.is_allocatable(*outer) && closure.is_within(signature, *outer));
        // Narrows down through allocatable signatures. One that is not yet is for a later round.
        let mut narrowest = supers.next()?;
        supers.find_map(|outer| {
            let shared = closure.shared(narrowest, outer)?;
            let question = (shared == signature).then_some(Question::Common(narrowest, outer));
            if self.is_allocatable(shared) {
                narrowest = shared;
            }
            question
        })
    }

    /// Adds a class for `signature`, the answer to `question`, and has it stand for the signature.
    fn add(&mut self, signature: SignatureId, question: Question<SignatureId>) {
        let class = self.infer(signature, question.map(|asked| self.classes.best[asked]));
        self.names.insert(class.name.clone());
        self.classes.signature_of.push(Some(signature));
        let class = self.classes.list.push(class);
        if signature == self.classes.best.next_id() {
            self.classes.best.push(class);
        } else {
            self.classes.best[signature] = class;
        }
    }

    /// The class with `signature`. It takes after its smallest declared super-class.
    fn infer(&self, signature: SignatureId, derivation: Question<ClassId>) -> Class {
        let Classes { closure, groups, list, .. } = &self.classes;
        let super_ids: Vec<ClassId> = self.declared_supers(signature).collect();
        let supers: Vec<&Class> = super_ids.iter().map(|class| &list[*class]).collect();
        let takes_after = super_ids.into_iter().min_by_key(|class| list[*class].size());
        let smallest = &list[takes_after.expect("every answer should be within a declared class")];
        let mut is_member = IdVec::filled(groups.list.len(), false);
        closure.signatures.groups(signature, groups).for_each(|group| is_member[group] = true);
        let sifted = |regs: &Vec<RegId>| sift(regs, &groups.of_reg, &is_member);
        let members = sifted(&smallest.members);
        Class {
            name: self.name(derivation, smallest, members.len()),
            members,
            order: smallest.order.as_ref().map(|order| order.map(sifted)),
            bits: smallest.bits,
            spill: closure.signatures.get(signature).spill,
            properties: ClassProperties {
                flags: supers.iter().fold(0, |flags, class| flags | class.properties.flags),
                is_allocatable: supers.iter().any(|class| class.properties.is_allocatable),
                ..smallest.properties.clone()
            },
            derivation: Some(derivation),
            takes_after,
        }
    }

    fn name(&self, derivation: Question<ClassId>, smallest: &Class, size: usize) -> Rc<str> {
        let class = |class: ClassId| &self.classes.list[class].name;
        let index = |index: IndexId| &self.registers.sub_regs.indices[index].name;
        let mut wanted = match derivation {
            Question::Common(a, b) => format!("{}_and_{}", class(a), class(b)),
            Question::WithSubReg { class: outer, index: at } => {
                format!("{}_with_{}", class(outer), index(at))
            }
            Question::WithSubRegIn { class: outer, index: at, part_class } => {
                format!("{}_with_{}_in_{}", class(outer), index(at), class(part_class))
            }
        };
        if wanted.len() > LONGEST_DERIVED_NAME {
            let stem: String = smallest.name.chars().take(LONGEST_DERIVED_NAME).collect();
            wanted = format!("{stem}_with_{size}_regs");
        }
        let is_taken = |name: &str| {
            self.names.contains(name)
                || self.declarations.names.get(name).is_some()
                || Namespace::Class.is_reserved(name)
        };
        unique(wanted, is_taken).into()
    }
}

/// Those of `regs` whose group is wanted.
fn sift(
    mut regs: &[RegId],
    group_of: &IdVec<RegId, GroupId>,
    is_wanted: &IdVec<GroupId, bool>,
) -> Vec<RegId> {
    let mut kept = Vec::new();
    while let [reg, rest @ ..] = regs {
        if is_wanted[group_of[*reg]] {
            kept.push(*reg);
        }
        regs = rest;
    }
    kept
}
