//! The tables of sub-registers, indices and lanes.

use super::{Cells, Model, cells, optional, structures};
use crate::collections::Interner;
use crate::registers::{Composition, Index};
use regdef_core::tables::{IndexTable, LaneTable, SubRegTable};

impl Model<'_> {
    pub(super) fn sub_reg_table(&self) -> SubRegTable<Cells> {
        let (regs, sub_regs) = (&self.registers.list, &self.registers.sub_regs);
        let index_count = sub_regs.indices.len();
        let (mut shapes, mut examples) = (Interner::default(), Vec::new());
        let shape_of_form = cells(sub_regs.forms.iter().map(|form| {
            let parts = cells(regs[form.example].parts.iter().map(|part| part.index));
            let shape = shapes.intern(&[&[parts.len() as u32][..], &parts, &form.indices].concat());
            if shape == examples.len() {
                examples.push((&form.indices, parts));
            }
            shape
        }));
        let mut slots = vec![0; examples.len() * index_count];
        for (shape, (indices, _)) in examples.iter().enumerate() {
            (1..)
                .zip(*indices)
                .for_each(|(slot, index)| slots[shape * index_count + *index as usize] = slot);
        }

        // While rows are interned, slot 0 holds the shape, so that rows of two shapes stay apart.
        let (mut rows, mut row) = (Interner::default(), vec![0; index_count + 1]);
        let row_of = cells((0..regs.len()).map(|reg| {
            let (subs, row) = (sub_regs.of(reg), row.as_mut_slice());
            row[0] = shape_of_form[sub_regs.form_of[reg] as usize];
            let mut at = 0;
            while at < subs.len() {
                row[at + 1] = (reg as u32 + 0x1_0000 - subs[at]) & 0xffff;
                at += 1;
            }
            rows.intern(&row[..=at])
        }));
        let shape_of: Cells = rows.lists().map(|row| row[0]).collect();
        let mut entries = Vec::new();
        for (id, row) in (0..).zip(rows.lists()) {
            let pairs = row[1..].iter().zip(examples[row[0] as usize].0);
            entries.extend(pairs.map(|(distance, index)| {
                (SubRegTable::<Cells>::key(id, *distance as u16), *index)
            }));
        }
        let starts = cells((0..rows.len()).map(|row| rows.start(row)));
        let mut distances = rows.cells;
        starts.iter().for_each(|start| distances[*start as usize] = 0);

        SubRegTable {
            index_count: vec![index_count as u32],
            row_of,
            shape_of,
            starts,
            distances,
            slots,
            indices: structures::lists(examples.iter().map(|(indices, _)| indices)),
            parts: structures::lists(examples.iter().map(|(_, parts)| parts)),
            by_distance: structures::perfect_map(&entries),
        }
    }

    pub(super) fn index_table(&self) -> IndexTable<Cells> {
        let (indices, compositions) =
            (&self.registers.sub_regs.indices, &self.registers.sub_regs.compositions);
        let ranges = |index: &Index| -> Cells {
            index.map.iter().flat_map(|segment| [segment.address, segment.len]).collect()
        };
        let composed = |composition: &Composition| {
            if let Composition::Index(index) = composition { index + 1 } else { 0 }
        };
        let mut contiguous: Vec<usize> =
            (0..indices.len()).filter(|index| indices[*index].offset().is_some()).collect();
        contiguous.sort_by_key(|index| (indices[*index].offset(), indices[*index].bits()));
        let leading = (0..indices.len()).filter(|index| indices[*index].map[0].address == 0);
        IndexTable {
            counts: cells([indices.len(), self.declarations.indices.len()]),
            bits: indices.iter().map(Index::bits).collect(),
            offsets: indices
                .iter()
                .map(|index| optional(index.offset().map(|offset| offset as usize)))
                .collect(),
            scalable: indices.iter().map(|index| index.is_scalable.into()).collect(),
            ranges: structures::lists(indices.iter().map(ranges)),
            composed: structures::bands(
                compositions.iter().map(|row| (0, row.iter().map(composed).collect())),
            ),
            selections: structures::lists([cells(contiguous), cells(leading)]),
        }
    }

    pub(super) fn lane_table(&self) -> LaneTable<Cells> {
        let (lanes, form_of) = (&self.registers.lanes, self.registers.sub_regs.form_of.as_slice());
        let mut masks = Interner::default();
        let of_form = cells(lanes.of_form.iter().map(|mask| masks.intern(mask)));
        let of_index = cells(lanes.of_index.iter().map(|mask| masks.intern(mask)));
        let of_class = cells(self.classes.list.iter().map(|class| {
            let (mut union, mut last_form) = (vec![0; lanes.count.div_ceil(32)], u32::MAX);
            let mut members = class.members.as_slice();
            while let [member, rest @ ..] = members {
                if form_of[*member] != last_form {
                    last_form = form_of[*member];
                    union
                        .iter_mut()
                        .zip(&lanes.of_form[last_form as usize])
                        .for_each(|(word, more)| *word |= more);
                }
                members = rest;
            }
            masks.intern(&union)
        }));
        LaneTable {
            counts: cells([lanes.count, lanes.visible_count]),
            masks: structures::interned(masks),
            of_reg: structures::paged(form_of.iter().map(|form| of_form[*form as usize])),
            of_index,
            of_class,
        }
    }
}
