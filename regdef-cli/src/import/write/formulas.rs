//! Finds an expression in `n` for the values of a key.
//!
//! Each function takes the values for `n = first`, `first + 1` and so on. From 0 on, the numbers
//! 8, 10, 12 are `2 * n + 8`, and the texts `a1`, `a2`, `a3` are `"a{n + 1}"`.

use super::text::{shortest, with_commas};
use crate::import::numbers::{Number, Skeleton};

/// The most stretches that an `if` tells apart. Past that, a list reads better.
const MAX_BRANCHES: usize = 3;
/// The most digits to which a template pads a number.
const MAX_PADDING: usize = 16;

/// The value of a key that takes a number or `None`.
pub fn numbers(first: i64, values: &[Option<u32>]) -> String {
    piecewise(first, values, none_or_linear)
}

/// The value of a key that takes a string.
pub fn texts(first: i64, values: &[&str]) -> String {
    piecewise(first, values, template)
}

/// A string that is taken as it is.
pub fn literal(text: &str) -> String {
    format!("{:?}", escaped(text))
}

fn escaped(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// `a * n + b`, if that gives `values`.
pub fn linear(first: i64, values: &[i64]) -> Option<String> {
    let start = *values.first()?;
    let slope = values.get(1).map_or(0, |second| second - start);
    if values.windows(2).any(|pair| pair[1] - pair[0] != slope) {
        return None;
    }
    let base = start - slope * first;
    let term = if slope.abs() == 1 { "n".into() } else { format!("{} * n", slope.abs()) };
    Some(match (slope, base) {
        (0, _) => base.to_string(),
        (..0, _) => format!("{base} - {term}"),
        (_, 0) => term,
        (_, ..0) => format!("{term} - {}", -base),
        _ => format!("{term} + {base}"),
    })
}

fn none_or_linear(first: i64, values: &[Option<u32>]) -> Option<String> {
    if values.iter().all(Option::is_none) {
        return Some("None".into());
    }
    let known: Option<Vec<i64>> = values.iter().map(|value| value.map(i64::from)).collect();
    linear(first, &known?)
}

/// One template for `values`, if they differ only in numbers that are linear in `n`.
fn template(first: i64, values: &[&str]) -> Option<String> {
    let skeletons: Vec<Skeleton> = values.iter().map(|value| Skeleton::of(value)).collect();
    let words = &skeletons.first()?.words;
    if skeletons.iter().any(|other| other.words != *words) {
        return None;
    }
    let (first_word, later_words) = words.split_first()?;
    let mut text = escaped(first_word);
    for (at, word) in later_words.iter().enumerate() {
        let column: Vec<Number> = skeletons.iter().map(|it| it.numbers[at]).collect();
        text += &placeholder(first, &column)?;
        text += &escaped(word);
    }
    Some(format!("{text:?}"))
}

/// What stands in a template for `numbers`: `7`, `{n + 1}` or `{n:02}`.
fn placeholder(first: i64, numbers: &[Number]) -> Option<String> {
    let model = numbers[0].digits;
    if numbers.iter().all(|number| number.digits == model) {
        return Some(model.into());
    }
    let formula = linear(first, &Vec::from_iter(numbers.iter().map(|number| number.value)))?;
    let are_padded_to =
        |width: usize| numbers.iter().all(|it| format!("{:0width$}", it.value) == it.digits);
    if are_padded_to(1) {
        return Some(format!("{{{formula}}}"));
    }
    let width = model.len().min(MAX_PADDING);
    are_padded_to(width).then(|| format!("{{{formula}:0{width}}}"))
}

/// Finds one formula for some values, if there is one. For a single value there always is.
type Fit<T> = fn(i64, &[T]) -> Option<String>;

/// One formula if `fit` finds it, or else the shorter of a list and a few under an `if`.
fn piecewise<T>(first: i64, values: &[T], fit: Fit<T>) -> String {
    fit(first, values).unwrap_or_else(|| {
        let each = values.chunks(1).map(|value| fit(first, value).expect("a single value fits"));
        let list = format!("[{}]", with_commas(each));
        shortest([list].into_iter().chain(branches(first, values, fit)))
    })
}

/// `if n < 4 { a } else { b }`, for values that no one formula fits.
fn branches<T>(mut first: i64, mut values: &[T], fit: Fit<T>) -> Option<String> {
    let mut text = String::new();
    for _ in 1..MAX_BRANCHES {
        let lengths: Vec<usize> = (1..=values.len()).collect();
        let len = lengths.partition_point(|len| fit(first, &values[..*len]).is_some());
        let formula = fit(first, &values[..len])?;
        first += len as i64;
        values = &values[len..];
        text += &format!("if n < {first} {{ {formula} }} else ");
        if let Some(last) = fit(first, values) {
            return Some(format!("{text}{{ {last} }}"));
        }
    }
    None
}
