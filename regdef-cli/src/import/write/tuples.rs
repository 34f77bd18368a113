//! Writes the `tuple` items.
//!
//! An item's registers are a table, with a *row* of parts for each. It is written as windows over
//! one list if it can be (`of = R, size = 2`), and else as its columns, to be zipped (`parts(..)`).

use super::formulas::{Ends, Variables};
use super::keys::Piece;
use super::text::{self, ident};
use super::windows::{Row, Windows};
use super::{Writer, indices};
use crate::import::fold::{Home, Kind, Sequence};
use crate::import::target::{Reg, RegId, joined_name};
use std::collections::HashSet;

/// Windows that do not overlap are used only over a list that is written shorter than this.
const SHORT_LIST: usize = 32;

impl Writer<'_> {
    pub(super) fn tuple_items(&self) -> String {
        let item = |sequence: &Sequence| match sequence.kind {
            Kind::Tuple { is_distinct } => Some(self.tuple_item(sequence, is_distinct)),
            Kind::Family => None,
        };
        self.sequences.iter().filter_map(item).collect()
    }

    fn tuple_item(&self, tuple: &Sequence, is_distinct: bool) -> String {
        let regs = &self.target.regs;
        let ends: Option<Vec<Ends>> = tuple.regs.iter().map(|id| self.ends(*id)).collect();
        let variables = Variables { start: 0, ends: ends.as_deref().unwrap_or_default() };
        let piece = Piece { regs: &tuple.regs, variables };
        let is_big_endian = self.is_big_endian(piece);
        let default_names = tuple.regs.iter().map(|id| joined_name(regs, &regs[*id].parts));

        let mut keys = self.structure_keys(&tuple.regs, is_big_endian);
        keys.extend(is_big_endian.then(|| "big_endian".into()));
        keys.extend(is_distinct.then(|| "distinct".into()));
        keys.extend(self.name_key(piece, default_names).map(|key| self.written(key, piece)));
        keys.extend(self.tuple_spelling_key(piece));
        keys.extend(self.further_keys(piece).into_iter().map(|key| self.written(key, piece)));
        text::item(&format!("tuple {}", ident(&tuple.name)), &keys)
    }

    fn row(&self, id: RegId) -> Row {
        let Reg {
            parts,
            // These have formulas: see `name_key`, `asm_key` and `further_keys`.
            name: _,
            spellings: _,
            also: _,
            numbers: _,
            // A tuple has no such keys.
            aliases,
            is_constant,
            // These have gone into its outline.
            hints: _,
        } = &self.target.regs[id];
        assert!(aliases.is_empty() && !is_constant, "{} needs a `reg`", self.target.regs[id].name);
        parts.iter().map(|part| part.reg).collect()
    }

    /// The keys that say what the parts are, and where they lie.
    fn structure_keys(&self, regs: &[RegId], is_big_endian: bool) -> Vec<String> {
        let rows: Vec<Row> = regs.iter().map(|id| self.row(*id)).collect();
        let places = &self.layout.outlines[regs[0]].places;
        for base in self.bases(&rows) {
            if let Some(windows) = Windows::find(&base, &rows) {
                let mut keys = vec![format!("of = {}", self.lists.set(&base))];
                keys.extend(windows.keys());
                let mut listed = places.clone();
                if is_big_endian {
                    listed.reverse();
                }
                keys.push(format!("index = {}", indices::list(self.indices, &listed)));
                return keys;
            }
        }
        let column = |at: usize| self.lists.set(&Vec::from_iter(rows.iter().map(|row| row[at])));
        vec![self.parts_key(places, (0..places.len()).map(column).collect())]
    }

    /// The lists of which `rows` might be windows, the most readable first.
    fn bases(&self, rows: &[Row]) -> Vec<Vec<RegId>> {
        let mut is_used = HashSet::new();
        let used: Vec<RegId> = rows.concat().into_iter().filter(|it| is_used.insert(*it)).collect();
        let mut bases = Vec::new();
        if let Some(Home { sequence, position }) = self.sequences.home(used[0]) {
            let tail = &self.sequences[sequence].regs[position..];
            let unused = tail.iter().rev().take_while(|reg| !is_used.contains(reg)).count();
            bases.push(tail.to_vec());
            bases.push(tail[..tail.len() - unused].to_vec());
        }
        // Two lists that are zipped read better so than as windows over both.
        let rows_overlap = used.len() < rows.iter().map(Vec::len).sum();
        if rows_overlap || self.lists.set(&used).len() < SHORT_LIST {
            bases.push(used);
        }
        bases
    }
}
