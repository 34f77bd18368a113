//! Warnings about what is legal but likely a mistake. Each `check_*` is one lint.

mod clashes;

use crate::classes::{Classes, Question};
use crate::collections::{Arrange, Set};
use crate::declarations::{Declarations, Origin, Recipe, Spanned};
use crate::diagnostics::{Diagnostic, Lint, Span, counted};
use crate::ids::{ClassId, IdVec, IndexId, RegId};
use crate::registers::Registers;
use crate::session::Session;

/// So many inferred classes, and so many for each declared one, are worth looking into.
const MANY_INFERRED: usize = 32;
const MANY_INFERRED_PER_DECLARED: usize = 6;
/// How many declared classes are tried as the cause. Each try repeats the inference.
const SUSPECTS: usize = 4;

struct Linter<'a> {
    declarations: &'a Declarations,
    registers: &'a Registers,
    classes: &'a Classes,
    session: &'a Session,
}

pub(crate) fn check(
    declarations: &Declarations,
    registers: &Registers,
    classes: &Classes,
    session: &Session,
) {
    let linter = Linter { declarations, registers, classes, session };
    linter.check_unused_indices();
    linter.check_zipped_lengths();
    linter.check_empty_tuples();
    linter.check_tuples_in_no_class();
    linter.check_empty_classes();
    linter.check_class_widths();
    linter.check_spill_sizes();
    linter.check_inferred_classes();
    linter.check_inherited_encodings();
    linter.check_shared_also();
}

impl Linter<'_> {
    fn warn(&self, lint: Lint, origin: &Origin, span: Span, message: String, help: &str) {
        if !origin.allows(lint) {
            let help = format!("{help}, or write `#[allow({})]` on the item", lint.name());
            self.session
                .report(Diagnostic::warning(lint, span, message + &origin.scope.turn()).help(help));
        }
    }

    /// An index that nothing lies at is a leftover, or stands where another was meant. A family may
    /// have more members than today's tuples need, so it counts as used if any is.
    fn check_unused_indices(&self) {
        let Declarations { indices, tuples, .. } = self.declarations;
        let forms = self.registers.sub_regs.forms.iter();
        let mut used: Vec<IndexId> = forms.flat_map(|form| &form.indices).copied().collect();
        for def in tuples.iter().filter_map(|tuple| tuple.def.as_ref()) {
            match &def.recipe {
                Recipe::Windows(windows) => {
                    used.extend(windows.indices.iter().map(|index| index.id))
                }
                Recipe::Zipped(parts) => used.extend(parts.iter().map(|part| part.index.id)),
            }
        }
        let used_items: Set<_> = used
            .iter()
            .filter_map(|index| indices.get(*index))
            .map(|index| index.origin.instance.written)
            .collect();
        for origin in indices
            .iter()
            .map(|index| &index.origin)
            .filter(|origin| !used_items.contains(&origin.instance.written))
        {
            let whole_item = Origin { scope: origin.instance.scope.clone(), ..origin.clone() };
            let message = format!("no register has a part at the index `{}`", origin.instance.name);
            self.warn(Lint::UnusedIndex, &whole_item, origin.span(), message, "remove it");
        }
    }

    /// Zipping silently drops the rest of the longer sets.
    fn check_zipped_lengths(&self) {
        for (declaration, tuple) in self.declarations.tuples.iter().zip(&self.registers.tuples) {
            let Some(Recipe::Zipped(parts)) = declaration.def.as_ref().map(|def| &def.recipe)
            else {
                continue;
            };
            let made = tuple.entries.len();
            if let Some((part, set)) =
                parts.iter().zip(&tuple.sources).find(|(_, set)| set.len() > made)
            {
                let message = format!(
                    "this set has {}, but the shortest has {made}",
                    counted(set.len(), "register", "registers")
                );
                self.warn(
                    Lint::UnequalZip,
                    &declaration.origin,
                    part.span,
                    message,
                    &format!("cut it to `[..{made}]`"),
                );
            }
        }
    }

    /// A tuple that makes nothing has the wrong size, spacing or set.
    fn check_empty_tuples(&self) {
        for (declaration, tuple) in self.declarations.tuples.iter().zip(&self.registers.tuples) {
            if tuple.entries.is_empty() {
                let origin = &declaration.origin;
                let shortest = tuple.sources.iter().map(Vec::len).min().unwrap_or(0);
                let message = format!(
                    "the tuple `{}` makes no registers from a set of {shortest}",
                    origin.name
                );
                self.warn(
                    Lint::EmptyTuple,
                    origin,
                    origin.span(),
                    message,
                    "give it enough registers",
                );
            }
        }
    }

    /// Nothing can allocate or constrain a register that is in no class.
    fn check_tuples_in_no_class(&self) {
        let groups = &self.classes.groups;
        for (declaration, tuple) in self.declarations.tuples.iter().zip(&self.registers.tuples) {
            let is_classless = |reg: RegId| groups.list[groups.of_reg[reg]].seat.is_none();
            if !tuple.entries.is_empty()
                && tuple.entries.iter().all(|entry| is_classless(entry.reg))
            {
                let origin = &declaration.origin;
                let message = format!("no register of the tuple `{}` is in a class", origin.name);
                self.warn(
                    Lint::TupleInNoClass,
                    origin,
                    origin.span(),
                    message,
                    &format!("add a class with `regs = {}`", origin.name),
                );
            }
        }
    }

    /// An empty class usually comes from a difference or an intersection that went wrong.
    fn check_empty_classes(&self) {
        for (declaration, class) in self.declarations.classes.iter().zip(&self.classes.list) {
            if class.members.is_empty() {
                let origin = &declaration.origin;
                let message = format!("the class `{}` has no members", class.name);
                self.warn(Lint::EmptyClass, origin, origin.span(), message, "check its `regs`");
            }
        }
    }

    /// A value of the class would not fit any member. A narrower class is ordinary.
    fn check_class_widths(&self) {
        for (declaration, class) in self.declarations.classes.iter().zip(&self.classes.list) {
            let Some(Spanned { value: bits, span }) =
                declaration.def.as_ref().and_then(|def| def.bits)
            else {
                continue;
            };
            let widest = class.members.iter().map(|member| self.registers.list[*member].bits).max();
            if let Some(widest) = widest.filter(|widest| *widest < bits) {
                let message = format!(
                    "the class `{}` is {bits} bits wide, but no member has more than {widest}",
                    class.name
                );
                self.warn(
                    Lint::ClassWiderThanMembers,
                    &declaration.origin,
                    span,
                    message,
                    "check its `regs`, use `spill_bits` for a larger slot",
                );
            }
        }
    }

    /// A spill would lose bits. Most likely the size was given in bytes.
    fn check_spill_sizes(&self) {
        for (declaration, class) in self.declarations.classes.iter().zip(&self.classes.list) {
            if class.spill.bits < class.bits {
                let origin = &declaration.origin;
                let message = format!(
                    "the class `{}` is {} bits wide, but spills only {}",
                    class.name, class.bits, class.spill.bits
                );
                self.warn(
                    Lint::SpillNarrowerThanClass,
                    origin,
                    origin.span(),
                    message,
                    "give `spill_bits` in bits",
                );
            }
        }
    }

    /// One class that cuts across the others can multiply the tables and the build time.
    fn check_inferred_classes(&self) {
        let Classes { closure, declared_count, .. } = self.classes;
        let inferred = closure.inferred_count();
        if inferred < MANY_INFERRED.max(MANY_INFERRED_PER_DECLARED * declared_count) {
            return;
        }
        let culprit = self.suspects().into_iter().filter_map(|class| {
            Some((self.classes.inferred_without(class, self.declarations)?, class))
        });
        if let Some((without, class)) = culprit
            .min_by_key(|(without, _)| *without)
            .filter(|(without, _)| 2 * without <= inferred)
        {
            let origin = &self.declarations.classes[class].origin;
            let message = format!(
                "the class `{}` raises the number of inferred classes from {without} to {inferred}",
                origin.name
            );
            self.warn(
                Lint::ManyInferredClasses,
                origin,
                origin.span(),
                message,
                "line its stride or bounds up with the other classes', make it a `set`",
            );
        }
    }

    /// The declared classes that the most inferred ones derive from, of equals the later first.
    fn suspects(&self) -> Vec<ClassId> {
        let mut sources = IdVec::<ClassId, Vec<ClassId>>::default();
        let mut uses = self.declarations.classes.map(|_| 0);
        for (id, class) in self.classes.list.entries() {
            let mut from = match class.derivation {
                None => vec![id],
                Some(Question::WithSubReg { class, .. }) => sources[class].clone(),
                Some(
                    Question::Common(a, b) | Question::WithSubRegIn { class: a, part_class: b, .. },
                ) => [&sources[a][..], &sources[b]].concat(),
            };
            from.arrange_by(|it| *it);
            from.dedup();
            from.iter().for_each(|source| uses[*source] += 1);
            sources.push(from);
        }
        let mut suspects: Vec<ClassId> = uses.ids().collect();
        suspects.arrange_by(|class| std::cmp::Reverse((uses[*class], *class)));
        suspects.truncate(SUSPECTS);
        suspects
    }
}
