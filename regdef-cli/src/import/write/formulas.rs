//! Finds an expression for the values that a key has in the registers of one item.
//!
//! From `n = 0` on, the numbers 8, 10, 12 are `2 * n + 8`, and the texts `a1`, `a2`, `a3` are
//! `"a{n + 1}"`. A tuple has the variables `first` and `last` too.

use super::text::with_commas;
use crate::import::numbers::{Number, Skeleton};

/// The most digits to which a template pads a number.
const MAX_PADDING: usize = 16;

/// The value of a key in one register.
#[derive(Clone, Copy, PartialEq)]
pub enum Cell<'a> {
    None,
    Number(u32),
    Text(&'a str),
}

/// The values of an item's variables, register by register.
#[derive(Clone, Copy)]
pub struct Variables<'a> {
    /// The `n` of the first register.
    pub start: i64,
    /// Empty, unless every register has them.
    pub ends: &'a [Ends],
}

/// The numbers of a tuple's outer members in their families.
#[derive(Clone, Copy)]
pub struct Ends {
    pub first: i64,
    pub last: i64,
}

impl Variables<'_> {
    pub fn counting_from(start: i64) -> Self {
        Self { start, ends: &[] }
    }

    /// Those of the registers after the first `count`.
    pub fn skip(self, count: usize) -> Self {
        Self { start: self.start + count as i64, ends: self.ends.get(count..).unwrap_or_default() }
    }

    /// One expression for all of `cells`, if there is one. For a single cell there always is.
    pub fn fit(self, cells: &[Cell]) -> Option<String> {
        if cells.iter().all(|cell| *cell == cells[0]) {
            return Some(cells[0].literal());
        }
        let number =
            |cell: &Cell| if let Cell::Number(it) = cell { Some(i64::from(*it)) } else { None };
        if let Some(numbers) = cells.iter().map(number).collect::<Option<Vec<i64>>>() {
            return self.integer(&numbers);
        }
        let skeleton =
            |cell| if let &Cell::Text(it) = cell { Some(Skeleton::of(it)) } else { None };
        self.template(&cells.iter().map(skeleton).collect::<Option<Vec<_>>>()?)
    }

    /// A member's number reads better than the same in terms of `n`.
    fn integer(self, values: &[i64]) -> Option<String> {
        let ends = self.ends.get(..values.len()).unwrap_or_default();
        let firsts: Vec<i64> = ends.iter().map(|it| it.first).collect();
        let is_last = ends.iter().map(|it| &it.last).eq(values) && firsts != values;
        let last = is_last.then(|| "last".into());
        last.or_else(|| shifted(&firsts, values))
            .or_else(|| linear(self.start, values))
            .or_else(|| wrapped(&firsts, values))
    }

    /// One template for texts that differ only in their numbers.
    fn template(self, skeletons: &[Skeleton]) -> Option<String> {
        let words = &skeletons.first()?.words;
        if skeletons.iter().any(|other| other.words != *words) {
            return None;
        }
        let (first_word, later_words) = words.split_first()?;
        let mut text = escaped(first_word);
        for (at, word) in later_words.iter().enumerate() {
            let column: Vec<Number> = skeletons.iter().map(|it| it.numbers[at]).collect();
            text += &self.placeholder(&column)?;
            text += &escaped(word);
        }
        Some(format!("{text:?}"))
    }

    /// What stands in a template for `numbers`: `7`, `{n + 1}` or `{n:02}`.
    fn placeholder(self, numbers: &[Number]) -> Option<String> {
        let model = numbers[0].digits;
        if numbers.iter().all(|number| number.digits == model) {
            return Some(model.into());
        }
        let formula = self.integer(&Vec::from_iter(numbers.iter().map(|number| number.value)))?;
        let are_padded_to =
            |width: usize| numbers.iter().all(|it| format!("{:0width$}", it.value) == it.digits);
        if are_padded_to(1) {
            return Some(format!("{{{formula}}}"));
        }
        let width = model.len().min(MAX_PADDING);
        are_padded_to(width).then(|| format!("{{{formula}:0{width}}}"))
    }
}

impl<'a> Cell<'a> {
    pub fn of_number(number: Option<u32>) -> Self {
        number.map_or(Self::None, Self::Number)
    }

    pub fn of_text(text: Option<&'a String>) -> Self {
        text.map_or(Self::None, |text| Self::Text(text))
    }

    fn literal(self) -> String {
        match self {
            Self::None => "None".into(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => literal(text),
        }
    }
}

pub fn list(cells: &[Cell]) -> String {
    format!("[{}]", with_commas(cells.iter().map(|cell| cell.literal())))
}

/// A string that is taken as it is.
pub fn literal(text: &str) -> String {
    format!("{:?}", escaped(text))
}

pub fn escaped(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// `a * n + b`, if that gives `values` from `n = start` on.
pub fn linear(start: i64, values: &[i64]) -> Option<String> {
    let first = *values.first()?;
    let slope = values.get(1).map_or(0, |second| second - first);
    if values.windows(2).any(|pair| pair[1] - pair[0] != slope) {
        return None;
    }
    let base = first - slope * start;
    let term = if slope.abs() == 1 { "n".into() } else { format!("{} * n", slope.abs()) };
    Some(match slope {
        0 => base.to_string(),
        ..0 => format!("{base} - {term}"),
        _ => plus(&term, base),
    })
}

/// `first + b`, if that gives `values`.
fn shifted(firsts: &[i64], values: &[i64]) -> Option<String> {
    let shift = values[0] - firsts.first()?;
    firsts.iter().zip(values).all(|(first, it)| first + shift == *it).then(|| plus("first", shift))
}

/// `(first + b) % c`, which the inner members of wrapping tuples have.
fn wrapped(firsts: &[i64], values: &[i64]) -> Option<String> {
    let period = firsts.iter().chain(values).max()? + 1;
    let shift = (values[0] - firsts.first()?).rem_euclid(period);
    let fits = firsts.iter().zip(values).all(|(first, it)| (first + shift) % period == *it);
    fits.then(|| format!("(first + {shift}) % {period}"))
}

pub fn plus(term: &str, constant: i64) -> String {
    match constant {
        0 => term.into(),
        ..0 => format!("{term} - {}", -constant),
        _ => format!("{term} + {constant}"),
    }
}
