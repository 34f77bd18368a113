//! Finds an expression in `n` for the values of a key.

use super::names::numbers_in;
use super::text::shortest;

/// The most stretches that an `if` tells apart. Past that, a list reads better.
const MAX_BRANCHES: usize = 3;

/// The key's value for registers numbered from `first`.
pub fn numbers(first: i64, values: &[Option<u32>]) -> String {
    piecewise(first, values, |first, values| match values.iter().all(Option::is_none) {
        true => Some("None".into()),
        false => {
            let known: Option<Vec<i64>> = values.iter().map(|value| value.map(i64::from)).collect();
            linear(first, &known?)
        }
    })
}

/// The key's value for registers numbered from `first`.
pub fn texts(first: i64, values: &[&str]) -> String {
    piecewise(first, values, template)
}

/// `a * n + b`, if that gives `values` from `n = first` on.
pub fn linear(first: i64, values: &[i64]) -> Option<String> {
    let slope = values.get(1).map_or(0, |second| second - values[0]);
    if values.windows(2).any(|pair| pair[1] - pair[0] != slope) {
        return None;
    }
    let base = values.first()? - slope * first;
    let term = if slope.abs() == 1 { "n".into() } else { format!("{} * n", slope.abs()) };
    Some(match (slope, base) {
        (0, _) => base.to_string(),
        (..0, _) => format!("{base} - {term}"),
        (_, 0) => term,
        (_, ..0) => format!("{term} - {}", -base),
        _ => format!("{term} + {base}"),
    })
}

/// A string that is taken as it is.
pub fn literal(text: &str) -> String {
    format!("{:?}", escaped(text))
}

fn escaped(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// The text around the numbers of `text`, and the digits of those.
pub fn skeleton(text: &str) -> (Vec<&str>, Vec<&str>) {
    let (mut words, mut numbers, mut done) = (Vec::new(), Vec::new(), 0);
    for (before, _, after) in numbers_in(text) {
        words.push(&before[done..]);
        done = text.len() - after.len();
        numbers.push(&text[before.len()..done]);
    }
    words.push(&text[done..]);
    (words, numbers)
}

/// One template for `values`, if they differ only in numbers that are linear in `n`.
fn template(first: i64, values: &[&str]) -> Option<String> {
    let split: Vec<_> = values.iter().map(|value| skeleton(value)).collect();
    let (words, _) = split.first()?;
    if split.iter().any(|(others, _)| others != words) {
        return None;
    }
    let mut text = escaped(words[0]);
    for (at, word) in words[1..].iter().enumerate() {
        text += &placeholder(first, &split.iter().map(|(_, all)| all[at]).collect::<Vec<_>>())?;
        text += &escaped(word);
    }
    Some(format!("{text:?}"))
}

/// What stands in a template for numbers written with these `digits`.
fn placeholder(first: i64, digits: &[&str]) -> Option<String> {
    if digits.iter().all(|other| *other == digits[0]) {
        return Some(digits[0].into());
    }
    let numbers: Vec<i64> = digits.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let formula = linear(first, &numbers)?;
    let is_padded_to = |width: usize| {
        numbers.iter().zip(digits).all(|(number, digits)| format!("{number:0width$}") == *digits)
    };
    match [1, digits[0].len().min(16)].into_iter().find(|width| is_padded_to(*width))? {
        1 => Some(format!("{{{formula}}}")),
        width => Some(format!("{{{formula}:0{width}}}")),
    }
}

/// One formula if `fit` finds it, or else a few under an `if`, or else a list.
fn piecewise<T>(first: i64, values: &[T], fit: impl Fn(i64, &[T]) -> Option<String>) -> String {
    if let Some(whole) = fit(first, values) {
        return whole;
    }
    let each: Vec<String> = values.chunks(1).filter_map(|value| fit(first, value)).collect();
    let list = format!("[{}]", each.join(", "));

    let (mut branches, mut start, mut rest) = (String::new(), first, values);
    for _ in 1..MAX_BRANCHES {
        let lengths: Vec<usize> = (1..=rest.len()).collect();
        let len = lengths.partition_point(|len| fit(start, &rest[..*len]).is_some());
        let formula = fit(start, &rest[..len]).unwrap_or_default();
        (start, rest) = (start + len as i64, &rest[len..]);
        branches += &format!("if n < {start} {{ {formula} }} else ");
        if let Some(last) = fit(start, rest) {
            return shortest([list, format!("{branches}{{ {last} }}")]);
        }
    }
    list
}
