//! Text for people: headings and labelled facts, wrapped to a fixed width.

use crate::failure::Result;
use crate::output;
use anstyle::{AnsiColor, Color, Style};
use std::fmt::Display;
use std::iter;

/// The width is fixed, so that output is the same in a terminal, a pipe and a bug report.
pub const WIDTH: usize = 100;
const LABEL_WIDTH: usize = 17;

const HEADING: Style = Style::new().bold();
const LABEL: Style = Style::new().fg_color(Some(Color::Ansi(AnsiColor::Cyan)));

/// Lines for standard output, with the codes of their colours.
#[derive(Default)]
pub struct Sheet(String);

impl Sheet {
    /// Starts a part. `rest` follows the title on its line.
    pub fn heading(&mut self, title: &str, rest: &str) {
        if !self.0.is_empty() {
            self.blank();
        }
        self.0 += &format!("{HEADING}{title}{HEADING:#}");
        self.line(rest);
    }

    pub fn blank(&mut self) {
        self.0.push('\n');
    }

    /// Adds a line as it is.
    pub fn line(&mut self, text: &str) {
        self.0 += &printable(text.trim_end());
        self.blank();
    }

    /// Adds a doc comment.
    pub fn docs(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(&format!("  {line}")));
    }

    pub fn fact(&mut self, label: &str, value: impl Display) {
        self.wrapped(label, value.to_string().split(' '));
    }

    /// Adds a fact, if there is one.
    pub fn optional(&mut self, label: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.fact(label, value);
        }
    }

    /// Adds a list, unless it is empty. No item is split between lines.
    pub fn list(&mut self, label: &str, items: impl IntoIterator<Item = impl Display>) {
        let mut items: Vec<_> = items.into_iter().map(|item| format!("{item},")).collect();
        if let Some(last) = items.last_mut() {
            last.pop();
            self.wrapped(label, items.iter().map(String::as_str));
        }
    }

    /// Adds several facts under one label, each on a line of its own.
    pub fn lines(&mut self, label: &str, facts: impl IntoIterator<Item = impl Display>) {
        let labels = iter::once(label).chain(iter::repeat(""));
        labels.zip(facts).for_each(|(label, fact)| self.fact(label, fact));
    }

    fn wrapped<'a>(&mut self, label: &str, words: impl Iterator<Item = &'a str>) {
        self.0 += &format!("  {LABEL}{label:0$}{LABEL:#}", LABEL_WIDTH - 2);
        let mut column = LABEL_WIDTH.max(2 + label.chars().count());
        for word in words.map(printable) {
            let width = 1 + word.chars().count();
            if column > LABEL_WIDTH && column + width > WIDTH {
                self.0 += &format!("\n{:LABEL_WIDTH$}", "");
                column = LABEL_WIDTH;
            }
            self.0 += &format!(" {word}");
            column += width;
        }
        self.blank();
    }

    /// Adds rows in aligned columns under `titles`. Columns of numbers are aligned right.
    pub fn table<const N: usize>(&mut self, titles: [&str; N], rows: &[[String; N]]) {
        let columns: [Column; N] =
            std::array::from_fn(|at| Column::new(titles[at], rows.iter().map(|row| &*row[at])));
        let align = |cells: [&str; N]| {
            cells.iter().zip(&columns).map(|(cell, column)| column.padded(cell)).collect::<String>()
        };
        self.0 += &format!("{LABEL}{}{LABEL:#}\n", align(titles).trim_end());
        rows.iter().for_each(|row| self.line(&align(row.each_ref().map(String::as_str))));
    }

    /// Prints it, in colour if the terminal and `NO_COLOR` allow.
    pub fn print(&self) -> Result<()> {
        output::print(anstream::stdout().lock(), self.0.as_bytes())
    }
}

/// How one column of a table is laid out.
struct Column {
    width: usize,
    holds_numbers: bool,
}

impl Column {
    fn new<'a>(title: &'a str, cells: impl Iterator<Item = &'a str> + Clone) -> Self {
        let is_number = |cell: &str| cell.chars().all(|c| c.is_ascii_digit() || c == ',');
        let holds_numbers = cells.clone().all(is_number);
        let widest = cells.chain([title]).map(|cell| cell.chars().count()).max();
        // `format!` takes no width past `u16::MAX`, and so wide a column would help nobody.
        Self { width: widest.unwrap_or(0).min(WIDTH), holds_numbers }
    }

    fn padded(&self, cell: &str) -> String {
        let width = self.width;
        if self.holds_numbers { format!("  {cell:>width$}") } else { format!("  {cell:width$}") }
    }
}

/// A spelling or a comment may hold anything, and must not steer the terminal.
fn printable(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// `21,258`.
pub fn grouped(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// `1 register`, `2 registers`. The noun must take a plain `s`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}
