//! Gives each register or class its value in each of the user's own columns.

use crate::classes::Classes;
use crate::collections::Map;
use crate::declarations::{
    ArmDef, ArmKeys, ColumnDef, Declarations, Filling, Holder, Subject, Variant,
};
use crate::diagnostics::{Diagnostic, Failure, Result, listed};
use crate::ids::{ClassId, Id, RegId};
use crate::registers::Registers;
use crate::session::Session;
use proc_macro2::TokenStream;

/// Finding the value of one register or class, and making the tokens of one that is new.
const SUBJECT_STEPS: usize = 100;
const VALUE_STEPS: usize = 1_000;

pub(crate) struct Column {
    pub variant: Variant,
    pub holder: Holder,
    pub value_type: TokenStream,
    /// Rust expressions.
    pub values: Vec<TokenStream>,
    /// By the id of a register or class, the position of its value.
    pub value_of: Vec<u32>,
}

pub(crate) fn build(
    declarations: &Declarations,
    registers: &Registers,
    classes: &Classes,
    session: &Session,
) -> Result<Vec<Column>> {
    let mut columns = Vec::new();
    for (def, regs_of_arm) in declarations.columns.iter().zip(&registers.arms) {
        session.proceed()?;
        let filler = Filler { def, regs_of_arm, declarations, registers, classes, session };
        columns.extend(session.check(filler.column()));
    }
    if session.has_errors() { Err(Failure::Reported) } else { Ok(columns) }
}

/// Fills one column. A *subject* is the id of a register or of a declared class, as a number.
struct Filler<'a> {
    def: &'a ColumnDef,
    regs_of_arm: &'a [Vec<RegId>],
    declarations: &'a Declarations,
    registers: &'a Registers,
    classes: &'a Classes,
    session: &'a Session,
}

impl Filler<'_> {
    fn column(&self) -> Result<Column> {
        let ColumnDef { variant, holder, value_type, arms } = self.def;
        let Some(value_type) = value_type.clone() else {
            return Diagnostic::error(
                variant.span,
                format!("the column `{}` has no type", variant.name),
            )
            .help(format!("write `data {holder:?}::{}: Type {{ .. }}`", variant.name))
            .fail();
        };
        self.session.spend(SUBJECT_STEPS * self.subject_count(), variant.span)?;
        let mut values = Vec::new();
        let mut value_of = Vec::new();
        let mut known = Map::<(usize, Vec<Filling>), u32>::default();
        for (subject, arm) in self.arm_of_each()?.into_iter().enumerate() {
            let fillings = arms[arm].fillings(&self.describe(subject), self.session)?;
            let count = values.len();
            value_of.push(*known.entry((arm, fillings)).or_insert_with_key(|(_, fillings)| {
                values.push(arms[arm].tokens(fillings));
                count as u32
            }));
            self.session.spend(VALUE_STEPS * (values.len() - count), variant.span)?;
        }
        if *holder == Holder::Class {
            for model in self.classes.list.iter().filter_map(|class| class.takes_after) {
                value_of.push(value_of[model.position()]);
            }
        }
        Ok(Column { variant: variant.clone(), holder: *holder, value_type, values, value_of })
    }

    fn subject_count(&self) -> usize {
        match self.def.holder {
            Holder::Reg => self.registers.list.len(),
            Holder::Class => self.classes.declared_count,
        }
    }

    /// The arm of each subject: in one item the first that names it, or else the column's `_`.
    fn arm_of_each(&self) -> Result<Vec<usize>> {
        let arms = &self.def.arms;
        let mut arm_of = vec![None; self.subject_count()];
        let mut rest = None::<usize>;
        for (at, arm) in arms.iter().enumerate() {
            let earlier_rest = rest.map(|rest| &arms[rest]);
            let claimed = match (&arm.keys, earlier_rest) {
                (_, Some(earlier)) if is_same_item(arm, earlier) => never_reached(arm),
                (ArmKeys::Rest, Some(earlier)) => given_twice("`_`", arm, earlier),
                (ArmKeys::Rest, None) => {
                    rest = Some(at);
                    Ok(())
                }
                (ArmKeys::Regs(_), _) => self.claim(at, &self.regs_of_arm[at], &mut arm_of),
                (ArmKeys::Classes(classes), _) => self.claim(at, classes, &mut arm_of),
            };
            arm.instance.scope.blame(claimed)?;
        }
        arm_of.iter().map(|arm| arm.or(rest)).collect::<Option<_>>().ok_or_else(|| {
            let missing = (0..arm_of.len()).filter(|subject| arm_of[*subject].is_none());
            let missing = listed(missing.map(|subject| self.describe(subject).name));
            let ColumnDef { variant: Variant { name, span, .. }, holder, .. } = self.def;
            Diagnostic::error(*span, format!("the column `{name}` has no value for {missing}"))
                .help(format!(
                    "add an arm, here or in a further piece: `data {holder:?}::{name} {{ .. }}`"
                ))
                .into()
        })
    }

    /// Gives the arm `at` to those of `subjects` that no earlier arm of its item has.
    fn claim(&self, at: usize, subjects: &[impl Id], arm_of: &mut [Option<usize>]) -> Result<()> {
        let arm = &self.def.arms[at];
        // An empty set is no mistake: a parameter may leave it so.
        let mut is_reached = subjects.is_empty();
        for subject in subjects.iter().map(|subject| subject.position()) {
            let winner = *arm_of[subject].get_or_insert(at);
            is_reached |= winner == at;
            if !is_same_item(arm, &self.def.arms[winner]) {
                let name = format!("`{}`", self.describe(subject).name);
                return given_twice(&name, arm, &self.def.arms[winner]);
            }
        }
        if is_reached { Ok(()) } else { never_reached(arm) }
    }

    fn describe(&self, subject: usize) -> Subject<'_> {
        if self.def.holder == Holder::Class {
            let origin = &self.declarations.classes[ClassId::new(subject)].origin;
            let number = origin.in_family.map(|member| member.number);
            return Subject { name: &origin.name, number, ends: None };
        }
        self.registers.subject(RegId::new(subject))
    }
}

/// Whether the two are arms of one item, in one turn of its loops.
fn is_same_item(one: &ArmDef, other: &ArmDef) -> bool {
    one.instance.written == other.instance.written
}

fn never_reached(arm: &ArmDef) -> Result<()> {
    Diagnostic::error(arm.written().keys_span, "this arm is never reached")
        .help("the arms above it cover all that it names")
        .fail()
}

fn given_twice(what: &str, arm: &ArmDef, earlier: &ArmDef) -> Result<()> {
    let span = arm.written().keys_span;
    let first = earlier.written().keys_span;
    Diagnostic::error(span, format!("{what} is given a value twice"))
        .help("the pieces of a column name different things, and only one has a `_`")
        .related(first, "it is first given one here")
        .fail()
}
