//! What was measured, and its tables. They are Markdown.

use anyhow::{Result, ensure};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

/// The figure that has bounds.
pub const EXECUTED: &str = "Executed";

/// A block of a function, or with no block all of it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub function: String,
    pub block: String,
}

/// The instructions that ran at each site, or where nothing ran, what its code has.
pub type Costs = BTreeMap<Site, u64>;

/// One program, on one target.
pub struct Report {
    pub program: String,
    pub target: String,
    functions: usize,
    insts: usize,
    /// The first is the peer's, and the last is regdef's.
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
}

pub struct Row {
    pub allocator: &'static str,
    /// Each row of a report has the same.
    pub figures: Vec<(&'static str, u64)>,
    pub costs: Costs,
    /// One for each round.
    pub times: Vec<Duration>,
}

/// Fails unless each allocator's output is that of `reference`. Gives what to say of it.
pub fn compare_outputs(
    outputs: &[(&str, &Vec<u8>)],
    reference: &str,
    folder: &Path,
) -> Result<String> {
    let Some((_, expected)) = outputs.iter().find(|(name, _)| *name == reference) else {
        return Ok("It has no entry point, so the figures are of its code.".into());
    };
    for (name, output) in outputs {
        let folder = folder.display();
        ensure!(
            output == expected,
            "the outputs differ: compare {folder}/{name}/output with {folder}/{reference}/output"
        );
    }
    Ok(format!("The outputs agree, in {} bytes.", expected.len()))
}

impl Report {
    pub fn new(
        program: &str,
        target: &str,
        functions: usize,
        insts: usize,
        verdict: String,
    ) -> Self {
        Self {
            program: program.into(),
            target: target.into(),
            functions,
            insts,
            rows: Vec::new(),
            notes: vec![verdict],
        }
    }

    fn peer(&self) -> &Row {
        &self.rows[0]
    }

    fn ours(&self) -> &Row {
        &self.rows[self.rows.len() - 1]
    }

    /// How many instructions regdef's code ran.
    pub fn executed(&self) -> Option<u64> {
        self.ours().figures.iter().find(|(name, _)| *name == EXECUTED).map(|(_, count)| *count)
    }

    /// Each of regdef's figures over the peer's. That of the time is the median of the rounds'.
    fn ratios(&self) -> Vec<(&'static str, Option<f64>)> {
        let pairs = self.ours().figures.iter().zip(&self.peer().figures);
        let ratio = |ours: u64, theirs: u64| (theirs > 0).then(|| ours as f64 / theirs as f64);
        let times = self.ours().times.iter().zip(&self.peer().times);
        let time = median(times.map(|(ours, theirs)| ours.div_duration_f64(*theirs)));
        pairs
            .map(|(ours, theirs)| (ours.0, ratio(ours.1, theirs.1)))
            .chain([("Time", time)])
            .collect()
    }

    /// Prints its figures, and the `top` functions and blocks where regdef loses most.
    pub fn print(&self, top: usize) {
        println!("\n## {} on {}\n", self.program, self.target);
        let [functions, insts] = [self.functions, self.insts].map(|count| grouped(count as u64));
        println!("{functions} functions, of {insts} instructions. {}", self.notes.join("\n"));
        let names = self.peer().figures.iter().map(|(name, _)| *name);
        let mut table = vec![cells("", names.chain(["µs an instruction"]).map(String::from))];
        for row in &self.rows {
            let time =
                median(row.times.iter().map(|time| time.as_secs_f64() * 1e6 / self.insts as f64));
            let time = time.map_or(String::new(), |time| format!("{time:.2}"));
            table.push(cells(
                row.allocator,
                row.figures.iter().map(|(_, count)| grouped(*count)).chain([time]),
            ));
        }
        let ratios = self.ratios().into_iter().map(|(_, ratio)| decimal(ratio));
        table.push(cells(&format!("regdef / {}", self.peer().allocator), ratios));
        print_table(&table);

        self.print_losses("Function", top, |site| Some(site.function.clone()));
        self.print_losses("Block", top, |Site { function, block }| {
            (!block.is_empty()).then(|| format!("{function}, {block}"))
        });
    }

    fn print_losses(&self, title: &str, top: usize, name: impl Fn(&Site) -> Option<String>) {
        let mut costs = BTreeMap::<String, [u64; 2]>::new();
        for (side, row) in [self.peer(), self.ours()].into_iter().enumerate() {
            for (name, cost) in
                row.costs.iter().filter_map(|(site, cost)| Some((name(site)?, cost)))
            {
                costs.entry(name).or_default()[side] += cost;
            }
        }
        let mut losses =
            Vec::from_iter(costs.into_iter().filter(|(_, [theirs, ours])| ours > theirs));
        losses.sort_by_key(|(_, [theirs, ours])| Reverse(ours - theirs));
        let mut table =
            vec![cells(title, [self.peer().allocator, "regdef", "Loss"].map(String::from))];
        for (name, [theirs, ours]) in losses.into_iter().take(top) {
            table.push(cells(&name, [theirs, ours, ours - theirs].map(grouped)));
        }
        if table.len() > 1 {
            print_table(&table);
        }
    }
}

/// Prints a table of ratios for each target that had several programs.
pub fn print_summary(reports: &[Report]) {
    let mut groups = BTreeMap::<_, Vec<&Report>>::new();
    for report in reports {
        let names = Vec::from_iter(report.ratios().into_iter().map(|(name, _)| name));
        groups.entry((&report.target, names)).or_default().push(report);
    }
    for ((target, names), reports) in groups.into_iter().filter(|(_, reports)| reports.len() > 1) {
        println!("\n## regdef / {} on {target}", reports[0].peer().allocator);
        let mut table = vec![cells("", names.iter().map(|name| name.to_string()))];
        for report in &reports {
            table.push(cells(
                &report.program,
                report.ratios().into_iter().map(|(_, ratio)| decimal(ratio)),
            ));
        }
        let mean = |column: usize| {
            let logs = reports.iter().map(|report| report.ratios()[column].1.map(f64::ln));
            Some((logs.sum::<Option<f64>>()? / reports.len() as f64).exp())
        };
        table.push(cells("Geometric mean", (0..names.len()).map(mean).map(decimal)));
        print_table(&table);
    }
}

pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some(upper.midpoint(values[(values.len() - 1) / 2]))
}

fn decimal(ratio: Option<f64>) -> String {
    ratio.map_or(String::new(), |ratio| format!("{ratio:.3}"))
}

/// With commas between the thousands.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

fn cells(first: &str, others: impl IntoIterator<Item = String>) -> Vec<String> {
    [first.to_string()].into_iter().chain(others).collect()
}

fn print_table(table: &[Vec<String>]) {
    let width =
        |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..table[0].len()).map(width));
    println!();
    for (at, row) in table.iter().enumerate() {
        let figures =
            row.iter().zip(&widths).skip(1).map(|(cell, width)| format!(" {cell:>width$} |"));
        println!("| {:1$} |{2}", row[0], widths[0], String::from_iter(figures));
        if at == 0 {
            let rules = widths.iter().skip(1).map(|width| format!("{}:|", "-".repeat(width + 1)));
            println!("|{}|{}", "-".repeat(widths[0] + 2), String::from_iter(rules));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_output_that_differs_is_an_error() {
        let [right, wrong] = [b"1".to_vec(), b"2".to_vec()];
        let compare =
            |ours| compare_outputs(&[("plain", &right), ("regdef", ours)], "plain", Path::new("x"));
        assert!(compare(&right).is_ok());
        assert!(compare(&wrong).unwrap_err().to_string().contains("x/regdef/output"));
    }

    #[test]
    fn numbers_are_written_plainly() {
        assert_eq!([7, 1_000, 12_003_040].map(grouped), ["7", "1,000", "12,003,040"]);
        assert_eq!(median([9.0, 1.0, 2.0].into_iter()), Some(2.0));
        assert_eq!(median([9.0, 1.0].into_iter()), Some(5.0));
    }
}
