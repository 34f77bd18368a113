//! The table of how classes write their members. In a file with no `syntax` item it has only the
//! stops, stems and length of the spellings.

use super::{Cells, Model, cells, lists, names, only};
use crate::collections::Arrange;
use crate::ids::{ClassId, IdVec, numbers};
use crate::operands::Form;
use regdef_tables::{Layout, OperandTable, is_in_symbol, is_in_word, is_opening_bracket};

/// What a reader must know of all spellings, to tell where one may end.
#[derive(Default)]
struct Alphabet {
    /// A bit for each ASCII byte that some spelling has, and that is no part of a word.
    marks: u128,
    longest: usize,
    /// How spellings start that have a bracket, up to and with the first: `st(`.
    stems: Vec<Cells>,
    /// The latest of those, which most spellings share with the one before.
    last_stem: Vec<u8>,
}

impl Alphabet {
    fn add(&mut self, text: &[u8]) {
        self.longest = self.longest.max(text.len());
        let mut rest = text;
        let mut has_stem = false;
        while let [byte, tail @ ..] = rest {
            if !is_in_word(*byte) {
                self.marks |= 1 << *byte;
                if !has_stem && is_opening_bracket(*byte) {
                    has_stem = true;
                    self.add_stem(&text[..text.len() - tail.len()]);
                }
            }
            rest = tail;
        }
    }

    fn add_stem(&mut self, stem: &[u8]) {
        if self.last_stem != stem {
            self.last_stem = stem.to_vec();
            let squeezed = stem.iter().filter(|byte| !byte.is_ascii_whitespace());
            self.stems.push(squeezed.map(|byte| byte.to_ascii_lowercase().into()).collect());
        }
    }
}

impl Model<'_> {
    pub(super) fn operand_table(&self) -> OperandTable<Cells> {
        let Alphabet { marks, longest, mut stems, .. } = self.alphabet();
        stems.arrange_by(Cells::clone);
        stems.dedup();
        let stops =
            (0..128).filter(|byte| !is_in_symbol(*byte)).fold(0, |all, byte| all | 1 << byte)
                & !marks;
        // Form 0 is the plain spelling.
        let column = |cell: &dyn Fn(&Form<'_>) -> u32| -> Cells {
            [0].into_iter().chain(self.forms.iter().map(cell)).collect()
        };
        let each = |list: fn(&Form<'_>) -> Cells| {
            [Vec::new()].into_iter().chain(self.forms.iter().map(list))
        };
        let rows = Vec::from_iter(self.forms.iter().flat_map(|form| form.rows.values()));
        let respelled = self.forms.iter().filter(|form| !form.respelled.is_empty());
        let mut first_spellings = self.running_totals(|form| form.respelled.len());
        for (first, form) in first_spellings[1..].iter_mut().zip(self.forms) {
            *first = if form.respelled.is_empty() { 0 } else { *first + 1 };
        }
        OperandTable {
            sigil: vec![self.declarations.operands.sigil.map_or(0, |sigil| sigil.value.into())],
            stops: (0..4).map(|word| (stops >> (32 * word)) as u32).collect(),
            longest: only(longest),
            stem_count: only(stems.len()),
            stems: lists::shared(stems),
            shorthands: lists::shared(each(|form| numbers(form.shorthands))),
            forms_of: lists::shared(self.forms_of_classes().iter()),
            names: lists::shared(each(|form| form.def.name.bytes().map(u32::from).collect())),
            layouts: column(&|form| form.def.layout as u32),
            suffix_starts: column(&|form| form.def.suffix.start.into()),
            suffix_ends: column(&|form| form.def.suffix.end.into()),
            wraps: column(&|form| form.rows.values().any(|row| !row.is_sorted()).into()),
            banks: lists::shared(each(|form| numbers(form.bank))),
            first_spellings,
            spellings: names::plain(
                respelled.clone().flat_map(|form| &form.respelled).map(|it| &**it),
            ),
            respelled: respelled.flat_map(|form| numbers(form.bank)).collect(),
            regs: lists::shared(each(|form| cells(form.rows.keys().copied()))),
            first_rows: self.running_totals(|form| form.rows.len()),
            rows: lists::pooled(
                &rows,
                self.forms.iter().map(|it| it.bank.len()).max().unwrap_or(0),
            ),
            by_row: lists::shared(each(by_row)),
        }
    }

    /// For each form, from the plain one on, the sum of `count` over those before it.
    fn running_totals(&self, count: fn(&Form<'_>) -> usize) -> Cells {
        let totals = self
            .forms
            .iter()
            .scan(0, |total, form| Some(std::mem::replace(total, *total + count(form) as u32)));
        [0].into_iter().chain(totals).collect()
    }

    /// An inferred class has the forms of the class that it takes after.
    fn forms_of_classes(&self) -> IdVec<ClassId, Cells> {
        let classes = &self.classes.list;
        let mut forms_of = IdVec::filled(classes.len(), Cells::new());
        for (id, form) in (1..).zip(self.forms) {
            form.def.classes.value.iter().for_each(|class| forms_of[*class].push(id));
        }
        for (id, class) in classes.entries() {
            if let Some(model) = class.takes_after {
                forms_of[id] = forms_of[model].clone();
            }
        }
        forms_of
    }

    fn alphabet(&self) -> Alphabet {
        let mut alphabet = Alphabet::default();
        for values in &self.registers.values {
            let further = values.also.values().iter().chain(values.lent.values()).flatten();
            let spellings = values.asm.values().iter().flatten().chain(further);
            spellings.for_each(|text| alphabet.add(text.as_bytes()));
        }
        let tuples = self.declarations.tuples.iter().filter_map(|tuple| tuple.def.as_ref());
        for prefix in tuples.flat_map(|def| &def.prefixes) {
            alphabet.add(format!("{}[:]", prefix.value).as_bytes());
        }
        for Form { def, respelled, .. } in self.forms {
            respelled.iter().for_each(|text| alphabet.add(text.as_bytes()));
            if def.suffix.start != 0 && !matches!(def.layout, Layout::List | Layout::Range) {
                alphabet.add(&[def.suffix.start]);
            }
        }
        alphabet
    }
}

/// The positions of the rows of `form`, by ascending row.
fn by_row(form: &Form<'_>) -> Cells {
    let mut numbered = Vec::from_iter(form.rows.values().zip(0..));
    numbered.arrange_by(|it| *it);
    numbered.into_iter().map(|(_, nth)| nth).collect()
}
