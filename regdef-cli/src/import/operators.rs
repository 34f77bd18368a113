//! Evaluates TableGen's set operators and `RegisterTuples`, which its JSON leaves as written.

use super::records::{Record, Records, Value};
use super::target::{Part, Reg, RegId, Target};
use regdef_compiler::limits::REGISTERS;
use std::collections::{HashMap, HashSet};

/// How deep operators, and sets that name sets, may nest.
const MAX_DEPTH: usize = 500;

pub struct Evaluator<'a> {
    pub records: &'a Records,
    pub target: Target,
    pub index_ids: HashMap<&'a str, usize>,
    pub reg_ids: HashMap<String, RegId>,
    /// The members of each named set, or `None` while they are being worked out.
    expanded: HashMap<&'a str, Option<Vec<RegId>>>,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(records: &'a Records) -> Self {
        let (target, index_ids, reg_ids, expanded) = Default::default();
        Self { records, target, index_ids, reg_ids, expanded, depth: 0 }
    }

    /// The registers that the record `name` stands for.
    pub fn expand(&mut self, name: &str) -> Result<Vec<RegId>, String> {
        let no_set = || format!("`{name}` is no register, class or tuple");
        let Some(record) = self.records.get(name).filter(|record| !record.is_a("Register")) else {
            return self.reg_ids.get(name).map(|reg| vec![*reg]).ok_or_else(no_set);
        };
        if let Some(known) = self.expanded.get(name) {
            return known.clone().ok_or_else(|| format!("`{name}` is defined by itself"));
        }
        self.expanded.insert(&record.name, None);
        let regs = if record.is_a("RegisterClass") {
            self.evaluate(record.get("MemberList"))
        } else if record.is_a("CalleeSavedRegs") {
            self.evaluate(record.get("SaveList"))
        } else if record.is_a("RegisterTuples") {
            self.make_tuples(record)
        } else {
            return Err(no_set());
        };
        // The innermost record is the one to look at.
        let regs = regs.map_err(|error| match error.starts_with("in `") {
            true => error,
            false => format!("in `{name}`: {error}"),
        })?;
        self.expanded.insert(&record.name, Some(regs.clone()));
        Ok(regs)
    }

    /// The registers of a set expression, in order and without repeats.
    pub fn evaluate(&mut self, set: &Value) -> Result<Vec<RegId>, String> {
        if self.depth == MAX_DEPTH {
            return Err(format!("sets nest more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let regs = match set {
            Value::Def(name) => self.expand(name),
            Value::List(sets) => self.apply("add", sets),
            Value::Dag(operator, arguments) => self.apply(operator, arguments),
            _ => Err("a set holds something that is no register, list or operator".into()),
        };
        self.depth -= 1;
        regs
    }

    fn each(&mut self, sets: &[Value]) -> Result<Vec<Vec<RegId>>, String> {
        sets.iter().map(|set| self.evaluate(set)).collect()
    }

    fn apply(&mut self, operator: &str, arguments: &[Value]) -> Result<Vec<RegId>, String> {
        use Value::{Int, Text};
        let mut regs = match (operator, arguments) {
            ("add", sets) => self.each(sets)?.concat(),
            ("sub", [first, others @ ..]) | ("and", [first, others @ ..]) if !others.is_empty() => {
                let mut regs = self.evaluate(first)?;
                for other in self.each(others)? {
                    let other: HashSet<RegId> = other.into_iter().collect();
                    regs.retain(|reg| other.contains(reg) == (operator == "and"));
                }
                regs
            }
            ("shl", [set, Int(count @ 0..)]) => {
                self.evaluate(set)?.into_iter().skip(*count as usize).collect()
            }
            ("trunc", [set, Int(count @ 0..)]) => {
                self.evaluate(set)?.into_iter().take(*count as usize).collect()
            }
            ("decimate", [set, Int(step @ 1..)]) => {
                self.evaluate(set)?.into_iter().step_by(*step as usize).collect()
            }
            ("rotl" | "rotr", [set, Int(count)]) => {
                let mut regs = self.evaluate(set)?;
                let count = count.checked_rem_euclid(regs.len() as i64).unwrap_or(0) as usize;
                if operator == "rotl" {
                    regs.rotate_left(count)
                } else {
                    regs.rotate_right(count)
                }
                regs
            }
            ("interleave", sets) => {
                let lists = self.each(sets)?;
                let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
                let at = |at| lists.iter().filter_map(move |list: &Vec<_>| list.get(at).copied());
                (0..longest).flat_map(at).collect()
            }
            ("sequence", [Text(format), Int(from @ 0..), Int(to @ 0..)]) => {
                self.sequence(format, *from, *to, 1)?
            }
            ("sequence", [Text(format), Int(from @ 0..), Int(to @ 0..), Int(step @ 1..)]) => {
                self.sequence(format, *from, *to, *step)?
            }
            ("sub" | "and", _) => return Err(format!("`{operator}` takes two sets or more")),
            ("shl" | "trunc" | "decimate" | "rotl" | "rotr", _) => {
                return Err(format!("`{operator}` takes a set and a count"));
            }
            ("sequence", _) => {
                return Err("`sequence` takes a format, two numbers and perhaps a step".into());
            }
            _ => return Err(format!("`{operator}` is no set operator")),
        };
        let mut seen = HashSet::new();
        regs.retain(|reg| seen.insert(*reg));
        Ok(regs)
    }

    fn sequence(
        &mut self,
        format: &str,
        from: i64,
        to: i64,
        step: i64,
    ) -> Result<Vec<RegId>, String> {
        let mut regs = Vec::new();
        for distance in (0..=(to - from).abs()).step_by(step as usize) {
            let number = if from <= to { from + distance } else { from - distance };
            let name = printf(format, number)
                .ok_or_else(|| format!("the format {format:?} has no number such as `%u`"))?;
            regs.extend(self.expand(&name)?);
        }
        Ok(regs)
    }

    /// Zips the lists of a `RegisterTuples` into new registers.
    fn make_tuples(&mut self, record: &Record) -> Result<Vec<RegId>, String> {
        let lists = self.each(record.list("SubRegs"))?;
        let indices = self.indices(record, lists.len())?;
        let spellings = record.list("RegAsmNames");
        let mut made = Vec::new();
        for row in 0..lists.iter().map(Vec::len).min().unwrap_or(0) {
            let part = |(&index, list): (_, &Vec<_>)| Part { index, reg: list[row] };
            let parts: Vec<Part> = indices.iter().zip(&lists).map(part).collect();
            let name = self.target.joined_name(&parts);
            // Lists that overlap make some tuples twice. Any other clash of names is settled later.
            if let Some(&known) = self.reg_ids.get(&name)
                && self.target.regs[known].parts == parts
            {
                made.push(known);
                continue;
            }
            let first = &self.target.regs[parts[0].reg];
            let spelling = spellings.get(row).and_then(Value::text).unwrap_or_default();
            made.push(self.add(Reg {
                name,
                spellings: vec![spelling.into(); first.spellings.len()],
                encoding: first.encoding,
                costs: first.costs.clone(),
                is_covered: true,
                is_artificial: first.is_artificial,
                tuples: Some(record.name.clone()),
                parts,
                ..Reg::default()
            })?);
        }
        Ok(made)
    }

    /// The `SubRegIndices` of `record`, which has `count` parts.
    pub fn indices(&self, record: &Record, count: usize) -> Result<Vec<usize>, String> {
        let listed = record.list("SubRegIndices");
        if listed.len() != count {
            return Err(format!("`SubRegs` lists {count}, but `SubRegIndices` {}", listed.len()));
        }
        let id = |index: &Value| self.index_ids.get(index.def()?).copied();
        let ids: Option<_> = listed.iter().map(id).collect();
        ids.ok_or_else(|| "`SubRegIndices` holds something that is no index".into())
    }

    pub fn add(&mut self, reg: Reg) -> Result<RegId, String> {
        let id = self.target.regs.len();
        if id == REGISTERS.max {
            return Err(format!("the target is past the limit of {REGISTERS}"));
        }
        self.reg_ids.entry(reg.name.clone()).or_insert(id);
        self.target.regs.push(reg);
        Ok(id)
    }
}

/// Formats `number` as C does.
fn printf(format: &str, number: i64) -> Option<String> {
    let (before, rest) = format.split_once('%')?;
    let (padding, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    let width = if padding.is_empty() { 0 } else { padding.parse::<u8>().ok()?.into() };
    let digits = match rest.chars().next()? {
        'u' | 'd' | 'i' => format!("{number:0width$}"),
        'x' => format!("{number:0width$x}"),
        'X' => format!("{number:0width$X}"),
        'o' => format!("{number:0width$o}"),
        'c' => char::from(u8::try_from(number).ok()?).into(),
        _ => return None,
    };
    Some(format!("{before}{digits}{}", &rest[1..]))
}
