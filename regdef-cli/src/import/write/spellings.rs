//! Spells tuples by their members: as a range, `prefix = "s"`, or as `"{last.asm}:{first.asm}"`.

use super::Writer;
use super::formulas::{Ends, escaped, literal};
use super::keys::Piece;
use super::text::shortest;
use crate::import::target::{Reg, RegId};

/// A bit of a tuple's spelling.
enum Segment {
    Plain(char),
    First,
    Last,
}

impl Writer<'_> {
    /// The key that spells the tuples of `piece`, unless the default does.
    pub(super) fn tuple_spelling_key(&self, piece: Piece) -> Option<String> {
        self.prefix_key(piece).or_else(|| {
            let key = self.asm_key(piece)?;
            let has_formulas = key.columns.iter().all(|it| piece.variables.fit(it).is_some());
            Some(match self.key_from_members(piece) {
                Some(template) if has_formulas => shortest([template, self.written(key, piece)]),
                Some(template) => template,
                None => self.written(key, piece),
            })
        })
    }

    /// The values of `first` and `last` in the tuple `id`, if it has them.
    pub(super) fn ends(&self, id: RegId) -> Option<Ends> {
        let number = |outer: fn(&Reg) -> Option<RegId>| {
            let mut inward = std::iter::successors(Some(id), |it| outer(&self.target.regs[*it]));
            let member =
                inward.find(|it| self.sequences.of(*it).is_none_or(|it| it.is_family()))?;
            Some(self.sequences.number(self.sequences.home(member)?))
        };
        let first = number(|reg| reg.part_regs().next())?;
        let last = number(|reg| reg.part_regs().last())?;
        Some(Ends { first, last })
    }

    /// `prefix = "s"`, if every register is spelled like `s[4:7]`.
    fn prefix_key(&self, piece: Piece) -> Option<String> {
        let (prefix, _) = self.target.regs[piece.regs[0]].asm().split_once('[')?;
        let is_plain = !prefix.is_empty() && !prefix.contains(',') && prefix.trim() == prefix;
        let is_ranged = |(id, Ends { first, last }): (&RegId, &Ends)| {
            let ranged = format!("{prefix}[{first}:{last}]");
            self.target.regs[*id].spellings.iter().all(|spelling| *spelling == ranged)
        };
        let ends = piece.variables.ends;
        let fits = is_plain && !ends.is_empty() && piece.regs.iter().zip(ends).all(is_ranged);
        fits.then(|| format!("prefix = {}", literal(prefix)))
    }

    /// The key `asm`, if one template of the outer members' spellings holds in every mode.
    fn key_from_members(&self, piece: Piece) -> Option<String> {
        let regs = || piece.regs.iter().map(|id| &self.target.regs[*id]);
        let model = regs().next()?;
        let segments = segments(model.asm(), self.outer_spellings(model, 0));
        let fits = |reg: &Reg| {
            let mut spellings = reg.spellings.iter().enumerate();
            spellings.all(|(at, it)| joined(&segments, self.outer_spellings(reg, at), false) == *it)
        };
        let template = joined(&segments, ["{first.asm}", "{last.asm}"], true);
        regs().all(fits).then(|| format!("asm = {template:?}"))
    }

    fn outer_spellings(&self, reg: &Reg, alternative: usize) -> [&str; 2] {
        let outer = [reg.parts[0], reg.parts[reg.parts.len() - 1]];
        outer.map(|part| &*self.target.regs[part.reg].spellings[alternative])
    }
}

/// Cuts `text` at each place where it has one of the spellings. Of `r1` and `r10`, the longer counts.
fn segments(mut text: &str, [first, last]: [&str; 2]) -> Vec<Segment> {
    let mut segments = Vec::new();
    while let Some(c) = text.chars().next() {
        let found = [(last, Segment::Last), (first, Segment::First)].into_iter();
        let found = found.filter(|(it, _)| text.starts_with(it)).map(|(it, end)| (it.len(), end));
        let longest = found.max_by_key(|(len, _)| *len);
        let (len, segment) = longest.unwrap_or((c.len_utf8(), Segment::Plain(c)));
        segments.push(segment);
        text = &text[len..];
    }
    segments
}

fn joined(segments: &[Segment], [first, last]: [&str; 2], is_template: bool) -> String {
    let texts = segments.iter().map(|segment| match segment {
        Segment::Plain(c) if is_template => escaped(&c.to_string()),
        Segment::Plain(c) => c.to_string(),
        Segment::First => first.into(),
        Segment::Last => last.into(),
    });
    texts.collect()
}
