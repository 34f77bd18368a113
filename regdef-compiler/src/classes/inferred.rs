//! Makes a class for each key that no declared class has, and an allocatable copy where one is
//! needed.

use super::{Class, ClassId, Classes, Closure, Groups, Question};
use crate::collections::{Set, bits};
use crate::declarations::{ClassProperties, Declarations};
use crate::diagnostics::Result;
use crate::limits;
use crate::names::{Namespace, unique};
use crate::registers::{RegId, Registers};
use std::cmp::Reverse;
use std::rc::Rc;

/// Past this length, a name tells only the class's nearest declared super-class and its size.
const LONGEST_DERIVED_NAME: usize = 40;

pub(super) fn complete(
    declared: Vec<Class>,
    groups: Groups,
    closure: Closure,
    declarations: &Declarations,
    registers: &Registers,
) -> Result<Classes> {
    let mut best = vec![ClassId::MAX; closure.keys.len()];
    let mut by_component = vec![Vec::new(); closure.components.len()];
    for (id, key) in closure.of_declared.iter().enumerate() {
        let Some(key) = *key else { continue };
        by_component[closure.keys[key].component].push((id, key));
        let is_allocatable = |class: ClassId| declared[class].properties.is_allocatable;
        if best[key] == ClassId::MAX || is_allocatable(id) && !is_allocatable(best[key]) {
            best[key] = id;
        }
    }
    let classes = Classes {
        declared_count: declared.len(),
        list: declared,
        key_of: closure.of_declared.clone(),
        groups,
        closure,
        best,
        pressure: Default::default(),
    };
    let mut maker = Maker { classes, by_component, names: Set::default(), declarations, registers };

    for key in 0..maker.classes.closure.keys.len() {
        if let Some(question) = maker.classes.closure.keys[key].question {
            maker.add(key, question);
        }
    }
    // What two allocatable classes share must be allocatable. A copy may make another one
    // necessary.
    let mut lacking: Vec<usize> =
        (0..maker.classes.best.len()).filter(|key| !maker.is_allocatable(*key)).collect();
    lacking.retain(|key| maker.declared_supers(*key).any(|class| class.properties.is_allocatable));
    loop {
        let before = lacking.len();
        lacking.retain(|key| {
            maker.allocatable_pair(*key).map(|question| maker.add(*key, question)).is_none()
        });
        if lacking.len() == before {
            break;
        }
    }
    if let Some(last) = declarations.classes.last() {
        limits::CLASSES.check(maker.classes.list.len(), last.origin.span())?;
    }
    Ok(maker.classes)
}

struct Maker<'a> {
    classes: Classes,
    /// Each component's declared classes, with their keys.
    by_component: Vec<Vec<(ClassId, usize)>>,
    names: Set<Rc<str>>,
    declarations: &'a Declarations,
    registers: &'a Registers,
}

impl Maker<'_> {
    fn is_allocatable(&self, key: usize) -> bool {
        self.classes.list[self.classes.best[key]].properties.is_allocatable
    }

    fn declared_supers(&self, key: usize) -> impl Iterator<Item = &Class> {
        let Classes { closure, list, .. } = &self.classes;
        let neighbours = self.by_component[closure.keys[key].component].iter();
        neighbours
            .filter(move |(_, outer)| closure.is_within(key, *outer))
            .map(|(class, _)| &list[*class])
    }

    /// Two allocatable keys that share exactly `key`.
    fn allocatable_pair(&self, key: usize) -> Option<Question> {
        let closure = &self.classes.closure;
        let neighbours = closure.components[closure.keys[key].component].iter().copied();
        let mut supers = neighbours
            .filter(|outer| self.is_allocatable(*outer) && closure.is_within(key, *outer));
        // Narrows down through allocatable keys. One that is not yet is for a later round.
        let mut narrowest = supers.next()?;
        supers.find_map(|outer| {
            let shared = closure.meet(narrowest, outer)?;
            let question = (shared == key).then_some(Question::Common(narrowest, outer));
            if self.is_allocatable(shared) {
                narrowest = shared;
            }
            question
        })
    }

    /// Adds the class for `key`, the answer to `question` about keys.
    fn add(&mut self, key: usize, question: Question) {
        let Classes { closure, groups, best, .. } = &self.classes;
        let supers: Vec<&Class> = self.declared_supers(key).collect();
        let size = |class: &&&Class| {
            (class.members.len(), Reverse(class.spill_bits), Reverse(class.align))
        };
        let Some(&smallest) = supers.iter().min_by_key(size) else { return };

        let mut is_member = vec![false; groups.list.len()];
        for (position, group) in groups.components[closure.keys[key].component].iter().enumerate() {
            is_member[*group] = bits::has(closure.group_bits(key), position);
        }
        let (is_member, group_of) = (is_member.as_slice(), groups.of_reg.as_slice());
        let sifted = |regs: &Vec<RegId>| {
            let (mut kept, mut rest) = (Vec::new(), regs.as_slice());
            while let [reg, tail @ ..] = rest {
                if is_member[group_of[*reg] as usize] {
                    kept.push(*reg);
                }
                rest = tail;
            }
            kept
        };
        let derivation = match question {
            Question::Common(a, b) => Question::Common(best[a], best[b]),
            Question::WithSubReg { class, index } => {
                Question::WithSubReg { class: best[class], index }
            }
            Question::WithSubRegIn { class, index, part_class } => {
                Question::WithSubRegIn { class: best[class], index, part_class: best[part_class] }
            }
        };
        let (members, (spill_bits, align)) = (sifted(&smallest.members), closure.spill(key));
        let class = Class {
            name: self.name(derivation, smallest, members.len()),
            members,
            order: smallest.order.as_ref().map(|order| order.map(sifted)),
            bits: smallest.bits,
            spill_bits,
            align,
            properties: ClassProperties {
                flags: supers.iter().fold(0, |flags, class| flags | class.properties.flags),
                is_allocatable: supers.iter().any(|class| class.properties.is_allocatable),
                ..smallest.properties.clone()
            },
            derivation: Some(derivation),
        };
        self.names.insert(class.name.clone());
        self.classes.best[key] = self.classes.list.len();
        self.classes.key_of.push(Some(key));
        self.classes.list.push(class);
    }

    fn name(&self, derivation: Question, smallest: &Class, size: usize) -> Rc<str> {
        let class = |class: ClassId| &self.classes.list[class].name;
        let index = |index: usize| &self.registers.sub_regs.indices[index].name;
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
