//! TableGen's set operators, such as `(decimate (shl GPR, 1), 2)`.
//!
//! Their sets are ordered lists, in which only the first of equal members counts.

use super::sets::Evaluator;
use crate::import::error::Result;
use crate::import::records::Value::{self, Int, Text};
use crate::import::target::RegId;
use std::collections::HashSet;

pub fn apply(operator: &str, arguments: &[Value], sets: &mut Evaluator) -> Result<Vec<RegId>> {
    let mut regs = match operator {
        "add" => sets.evaluate_each(arguments)?.concat(),
        "interleave" => interleave(&sets.evaluate_each(arguments)?),
        "sub" | "and" => filter(operator, arguments, sets)?,
        "shl" | "trunc" | "decimate" | "rotl" | "rotr" => by_count(operator, arguments, sets)?,
        "sequence" => sequence(arguments, sets)?,
        _ => return Err(format!("`{operator}` is no set operator")),
    };
    let mut seen = HashSet::new();
    regs.retain(|reg| seen.insert(*reg));
    Ok(regs)
}

/// The first of each list, then the second of each, and so on.
fn interleave(lists: &[Vec<RegId>]) -> Vec<RegId> {
    let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
    let row = |at: usize| lists.iter().filter_map(move |list| list.get(at).copied());
    (0..longest).flat_map(row).collect()
}

/// The members of the first set that are in all the others (`and`), or in none of them (`sub`).
fn filter(operator: &str, arguments: &[Value], sets: &mut Evaluator) -> Result<Vec<RegId>> {
    if arguments.len() < 2 {
        return Err(format!("`{operator}` takes two sets or more"));
    }
    let keeps_shared = operator == "and";
    let mut others = sets.evaluate_each(arguments)?;
    let mut regs = others.remove(0);
    for other in others {
        let other: HashSet<RegId> = other.into_iter().collect();
        regs.retain(|reg| other.contains(reg) == keeps_shared);
    }
    Ok(regs)
}

/// The operators that take a set and a count.
fn by_count(operator: &str, arguments: &[Value], sets: &mut Evaluator) -> Result<Vec<RegId>> {
    let mut members = |set| sets.evaluate(set).map(Vec::into_iter);
    Ok(match (operator, arguments) {
        ("shl", [set, Int(count @ 0..)]) => members(set)?.skip(*count as usize).collect(),
        ("trunc", [set, Int(count @ 0..)]) => members(set)?.take(*count as usize).collect(),
        ("decimate", [set, Int(step @ 1..)]) => members(set)?.step_by(*step as usize).collect(),
        ("rotl", [set, Int(count)]) => rotated(sets.evaluate(set)?, *count, <[_]>::rotate_left),
        ("rotr", [set, Int(count)]) => rotated(sets.evaluate(set)?, *count, <[_]>::rotate_right),
        _ => return Err(format!("`{operator}` takes a set and a count")),
    })
}

/// `count` may be negative, or more than a whole turn.
fn rotated(mut regs: Vec<RegId>, count: i64, rotate: fn(&mut [RegId], usize)) -> Vec<RegId> {
    if let Some(count) = count.checked_rem_euclid(regs.len() as i64) {
        rotate(&mut regs, count as usize);
    }
    regs
}

/// `(sequence "R%u", 7, 2, 2)` is `R7`, `R5` and `R3`.
fn sequence(arguments: &[Value], sets: &mut Evaluator) -> Result<Vec<RegId>> {
    let misuse = || "`sequence` takes a format, two numbers and perhaps a step".to_owned();
    let [Text(format), Int(from @ 0..), Int(to @ 0..), rest @ ..] = arguments else {
        return Err(misuse());
    };
    let step = match rest {
        [] => 1,
        [Int(step @ 1..)] => *step as usize,
        _ => return Err(misuse()),
    };
    let mut regs = Vec::new();
    for distance in (0..=(to - from).abs()).step_by(step) {
        let number = if from <= to { from + distance } else { from - distance };
        let name = printf(format, number)
            .ok_or_else(|| format!("the format {format:?} has no number such as `%u`"))?;
        regs.extend(sets.expand(&name)?);
    }
    Ok(regs)
}

/// Formats `number` as C does.
fn printf(format: &str, number: i64) -> Option<String> {
    let (before, rest) = format.split_once('%')?;
    let (padding, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    let (conversion, after) = rest.split_at_checked(1)?;
    let width = if padding.is_empty() { 0 } else { padding.parse::<u8>().ok()?.into() };
    let digits = match conversion {
        "u" | "d" | "i" => format!("{number:0width$}"),
        "x" => format!("{number:0width$x}"),
        "X" => format!("{number:0width$X}"),
        "o" => format!("{number:0width$o}"),
        "c" => char::from(u8::try_from(number).ok()?).into(),
        _ => return None,
    };
    Some(format!("{before}{digits}{after}"))
}
