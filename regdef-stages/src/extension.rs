//! Finds what each register and class of a base is in its extension.
//!
//! What is declared goes by its name. An inferred class may have another name, and even other
//! members, so it goes by the question that it answers.

use crate::classes::{Classes, Question, Spill};
use crate::collections::{Map, Set};
use crate::ids::{ClassId, GroupId, IdVec, IndexId, RegId, SignatureId};
use crate::registers::Registers;

/// The functions that an extension's `Reg` and `Class` have.
pub(crate) const FUNCTIONS: [&str; 3] = ["from_base", "try_from_base", "to_base"];

/// By the ids of the base. A parameter may have taken some away.
pub(crate) struct Conversions {
    pub regs: IdVec<RegId, Option<RegId>>,
    pub classes: IdVec<ClassId, Option<ClassId>>,
}

/// The base, or the extension.
#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    pub registers: &'a Registers,
    pub classes: &'a Classes,
}

pub(crate) fn conversions(base: File<'_>, extension: File<'_>) -> Conversions {
    let own_names = extension.registers.list.entries().map(|(id, reg)| (&reg.name, id));
    let further = extension.registers.further_names().into_iter().map(|it| (it.name, it.reg));
    let regs_by_name: Map<_, _> = own_names.chain(further).collect();
    let regs = base.registers.list.map(|reg| regs_by_name.get(&reg.name).copied());
    let found = Conversions { regs, classes: IdVec::default() };
    let mut converter = Converter { base, extension, found, signatures: extension.signatures() };

    let declared = extension.classes.list.entries().take(extension.classes.declared_count);
    let classes_by_name: Map<_, _> = declared.map(|(id, class)| (&class.name, id)).collect();
    for class in &base.classes.list {
        let converted = match class.derivation {
            None => classes_by_name.get(&class.name).copied(),
            Some(question) => converter.answer(question, &class.members),
        };
        converter.found.classes.push(converted);
    }
    converter.found
}

impl File<'_> {
    fn groups(&self, signature: SignatureId) -> impl Iterator<Item = GroupId> {
        self.classes.closure.signatures.groups(signature, &self.classes.groups)
    }

    /// Each signature, by what it is made of.
    fn signatures(&self) -> Map<(Vec<GroupId>, Spill), SignatureId> {
        let describe =
            |id| (self.groups(id).collect(), self.classes.closure.signatures.get(id).spill);
        self.classes.best.ids().map(|id| (describe(id), id)).collect()
    }
}

struct Converter<'a> {
    base: File<'a>,
    extension: File<'a>,
    /// It has the classes before the one at hand, which are all that a question names.
    found: Conversions,
    signatures: Map<(Vec<GroupId>, Spill), SignatureId>,
}

impl Converter<'_> {
    /// The extension's answer to `question`, whose answer in the base has these `members`.
    fn answer(&self, question: Question<ClassId>, members: &[RegId]) -> Option<ClassId> {
        let classes = &self.found.classes;
        match question {
            Question::Common(a, b) => self.extension.classes.common(classes[a]?, classes[b]?),
            Question::WithSubReg { class, index } => {
                self.with_part(classes[class]?, self.index(index, members)?, |_| true)
            }
            Question::WithSubRegIn { class, index, part_class } => {
                let parts = self.extension.classes.signature_of[classes[part_class]?]?;
                let parts: Set<GroupId> = self.extension.groups(parts).collect();
                self.with_part(classes[class]?, self.index(index, members)?, |it| {
                    parts.contains(&it)
                })
            }
        }
    }

    /// What `index` is in the extension, by the parts that `examples` have there.
    fn index(&self, index: IndexId, examples: &[RegId]) -> Option<IndexId> {
        let sub_regs = &self.extension.registers.sub_regs;
        examples.iter().find_map(|&example| {
            let whole = self.found.regs[example]?;
            let part = self.found.regs[self.base.registers.sub_regs.get(example, index)?]?;
            let position = sub_regs.of(whole).iter().position(|sub| *sub == part)?;
            Some(sub_regs.indices_of(whole)[position])
        })
    }

    /// The class of those members of `class` whose part at `index` is in a wanted group.
    fn with_part(
        &self,
        class: ClassId,
        index: IndexId,
        is_wanted: impl Fn(GroupId) -> bool,
    ) -> Option<ClassId> {
        let classes = self.extension.classes;
        let has_part = |group: &GroupId| {
            let mut parts = classes.groups.list[*group].sub_regs.iter();
            parts.any(|part| part.index == index && is_wanted(part.group))
        };
        let groups = self.extension.groups(classes.signature_of[class]?).filter(has_part).collect();
        Some(classes.best[*self.signatures.get(&(groups, classes.list[class].spill))?])
    }
}
