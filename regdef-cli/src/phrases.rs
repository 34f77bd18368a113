//! What `show` and `map` say alike of views, selections, behaviour and data.

use crate::rust_text;
use regdef_compiler::runtime::{Datum, Reg};
use regdef_core::behaviour::{self, Pattern, Write};
use regdef_core::prelude::*;
use regdef_core::selections::Selection;
use regdef_core::views::{Slice, View};
use std::ops::Range;

/// What the key `times_scale` does.
pub const TIMES_SCALE: &str = "a machine multiplies its reset value by the scale";

/// What the key `squared` does.
pub const SQUARED: &str = "it grows with the square of the scale";

/// The most values of its fields that are told for one choice of a selection.
const MOST_CASES: usize = 4;

/// `0..32, 64..96`.
pub fn bit_ranges(ranges: &[Range<u32>]) -> String {
    ranges.iter().map(|range| format!("{range:?}")).collect::<Vec<_>>().join(", ")
}

/// For each slice, such as `0..3 = FCSR 5..8`; and last, whether some of its `bits` are in none.
pub fn slices(view: &View<Reg>, bits: u32) -> Vec<String> {
    let owner = view.owner();
    let taken: usize = view.slices().map(|slice| slice.in_view.len()).sum();
    let rest = (taken < bits as usize).then(|| "the rest = 0".into());
    let phrase = |Slice { in_view, in_owner, .. }| format!("{in_view:?} = {owner:?} {in_owner:?}");
    view.slices().map(phrase).chain(rest).collect()
}

/// For a view that is one run of its owner's bits from its own bit 0: those, and whether a write changes them.
fn run_of(reg: Reg) -> Option<(Reg, Range<u32>, &'static str)> {
    let view = View::of(reg)?;
    let [Slice { in_view: Range { start: 0, end }, in_owner, .. }] =
        &Vec::from_iter(view.slices())[..]
    else {
        return None;
    };
    let access =
        match (0..*end).filter(|bit| behaviour::writable(reg).contains(*bit)).count() as u32 {
            0 => "read-only",
            count if count == *end => "writable",
            _ => "partly writable",
        };
    Some((view.owner(), in_owner.clone(), access))
}

fn bit_span(bits: &Range<u32>) -> String {
    if bits.len() == 1 { format!("bit {}", bits.start) } else { format!("bits {bits:?}") }
}

/// `bit 6 of RFLAGS, writable`, if it is a field.
pub fn field(reg: Reg) -> Option<String> {
    run_of(reg).map(|(owner, bits, access)| format!("{} of {owner:?}, {access}", bit_span(&bits)))
}

/// A row for each field of `owner`, the lowest first.
pub fn fields(owner: Reg) -> Vec<String> {
    let row = |reg: Reg| {
        run_of(reg)
            .filter(|it| it.0 == owner)
            .map(|(_, bits, access)| (bits, format!("{reg:?}"), access))
    };
    let mut rows = Vec::from_iter(owner.aliases().filter_map(row));
    rows.sort_by_key(|(bits, ..)| (bits.start, bits.end));
    let spans = rows.iter().map(|(bits, ..)| bit_span(bits).len()).max().unwrap_or(0);
    let names = rows.iter().map(|(_, name, _)| name.len()).max().unwrap_or(0);
    let line = |(bits, name, access): &(_, String, &str)| {
        let access = if *access == "writable" { "" } else { access };
        format!("{:spans$} {name:names$} {access}", bit_span(bits)).trim_end().to_string()
    };
    rows.iter().map(line).collect()
}

/// For each register that it can stand for, such as `PSP if IPSR = 0 and SPSEL = 1`. The one with the most
/// cases comes last, as `MSP otherwise`.
pub fn choices(selection: Selection<Reg>) -> Vec<String> {
    let mut choices: Vec<(Option<Reg>, Vec<usize>)> = Vec::new();
    for (selector, choice) in selection.choices().enumerate() {
        match choices.iter_mut().find(|(known, _)| *known == choice) {
            Some((_, cases)) => cases.push(selector),
            None => choices.push((choice, vec![selector])),
        }
    }
    let commonest = (0..choices.len()).max_by_key(|at| choices[*at].1.len());
    let usual = commonest.filter(|at| choices[*at].1.len() > 1).map(|at| choices.remove(at).0);
    let name = |choice: Option<Reg>| choice.map_or("nothing".into(), |reg| format!("{reg:?}"));
    let case = |&selector: &usize| {
        let mut rest = selector;
        let value = |field: Reg| {
            let value = rest % (1 << field.bits());
            rest >>= field.bits();
            format!("{field:?} = {value}")
        };
        Vec::from_iter(selection.fields().map(value)).join(" and ")
    };
    let phrase = |(choice, cases): (_, Vec<usize>)| {
        let more = (cases.len() > MOST_CASES)
            .then(|| format!("in {} more cases", cases.len() - MOST_CASES));
        let cases = Vec::from_iter(cases.iter().take(MOST_CASES).map(case).chain(more));
        format!("{} if {}", name(choice), cases.join(", or "))
    };
    let rest = if choices.is_empty() { "always" } else { "otherwise" };
    choices.into_iter().map(phrase).chain(usual.map(|it| format!("{} {rest}", name(it)))).collect()
}

/// Nothing, if it is the default.
pub fn reset(value: Pattern<Reg>) -> Option<String> {
    (!value.is_empty()).then(|| pattern(value))
}

/// Nothing, if it is the default.
pub fn writable(mask: Pattern<Reg>, is_constant: bool) -> Option<String> {
    (!is_constant && !mask.is_full()).then(|| pattern(mask))
}

/// What a write of `reg` does above it. Nothing, if it is the default.
pub fn write(reg: Reg, rule: Write) -> Option<String> {
    (rule != Write::Keep).then(|| match behaviour::above(reg) {
        Some(above) => format!("{rule}, in {:?} from bit {}", above.holder, above.start),
        None => format!("{rule}, but no bits lie above it"),
    })
}

/// `gdb = Some(35)`, for each column.
pub fn data(data: &[Datum<'_>]) -> Vec<String> {
    data.iter().map(|it| format!("{} = {}", it.column, rust_text::of(it.value))).collect()
}

/// A number, unless it would be too long to read.
fn pattern(pattern: Pattern<Reg>) -> String {
    match pattern.to_u128() {
        Some(number) => format!("{number:#x}"),
        None => format!("ones at {}", bit_ranges(&Vec::from_iter(pattern.runs()))),
    }
}
