//! The tables of sub-registers, indices and lanes.

use super::hashes::{self, Entry};
use super::{Cells, Model, cells, id_distance, lists, only, optional, paged};
use crate::collections::{Arrange, Distinct, Interner};
use crate::ids::{FormId, Id, IdVec, IndexId, RegId, numbers};
use crate::registers::{Composition, Index};
use regdef_tables::{IndexTable, LaneTable, SubRegTable};

/// The indices of a register, whichever registers lie at them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shape<'a> {
    /// Those of its direct parts, as written.
    parts: &'a [IndexId],
    /// Those of all its sub-registers, in the order of their slots.
    indices: &'a [IndexId],
}

impl Model<'_> {
    pub(super) fn sub_reg_table(&self) -> SubRegTable<Cells> {
        let regs = &self.registers.list;
        let sub_regs = &self.registers.sub_regs;
        let index_count = sub_regs.indices.len();
        let parts = sub_regs
            .forms
            .map(|form| Vec::from_iter(regs[form.example].parts.iter().map(|it| it.index)));
        let mut shapes = Distinct::default();
        let forms = sub_regs.forms.iter().zip(&parts);
        let shape_of_form =
            forms.map(|(form, parts)| shapes.id(Shape { parts, indices: &form.indices })).collect();
        let shapes = shapes.list;

        let mut rows = Interner::new();
        let row_of = self.intern_rows(&shape_of_form, &mut rows);
        let shape_of: Cells = rows.lists().map(|row| row[0]).collect();
        let by_distance = hashes::perfect_map(&indices_by_distance(&rows, &shapes));
        let starts = cells((0..rows.len()).map(|row| rows.start(row)));
        let mut distances = rows.cells;
        starts.iter().for_each(|start| distances[*start as usize] = 0);
        SubRegTable {
            index_count: only(index_count),
            row_of,
            shape_of,
            starts,
            distances,
            slots: slots(&shapes, index_count),
            indices: lists::shared(shapes.iter().map(|shape| numbers(shape.indices))),
            parts: lists::shared(shapes.iter().map(|shape| numbers(shape.parts))),
            by_distance,
        }
    }

    /// Adds each register's row of distances to `rows`, and gives the id of each. Slot 0 holds the
    /// shape for now, so that rows of two shapes stay apart.
    fn intern_rows(&self, shape_of_form: &IdVec<FormId, usize>, rows: &mut Interner) -> Cells {
        let sub_regs = &self.registers.sub_regs;
        let mut row = vec![0; 1 + sub_regs.indices.len()];
        let row = row.as_mut_slice();
        cells(self.registers.list.ids().map(|reg| {
            let subs = sub_regs.of(reg);
            row[0] = shape_of_form[sub_regs.form_of[reg]] as u32;
            let mut at = 0;
            while at < subs.len() {
                row[at + 1] = id_distance(subs[at].0, reg.0);
                at += 1;
            }
            rows.intern(&row[..=at])
        }))
    }

    pub(super) fn index_table(&self) -> IndexTable<Cells> {
        let indices = &self.registers.sub_regs.indices;
        let ranges = |index: &Index| -> Cells {
            index.map.iter().flat_map(|segment| [segment.address, segment.len]).collect()
        };
        let composed = |index: &Index| -> Cells {
            let cell =
                |it: &Composition| if let Composition::Index(id) = it { id.0 + 1 } else { 0 };
            index.compositions.iter().map(cell).collect()
        };
        let mut contiguous =
            Vec::from_iter(indices.ids().filter(|id| indices[*id].offset().is_some()));
        contiguous.arrange_by(|id| (indices[*id].offset(), indices[*id].bits()));
        let leading = indices.ids().filter(|id| indices[*id].map[0].address == 0);
        IndexTable {
            declared_count: only(self.declarations.indices.len()),
            bits: indices.iter().map(Index::bits).collect(),
            offsets: indices
                .iter()
                .map(|index| optional(index.offset().map(|it| it as usize)))
                .collect(),
            scalable: indices.iter().map(|index| index.is_scalable.into()).collect(),
            ranges: lists::shared(indices.iter().map(ranges)),
            composed: lists::bands(indices.iter().map(composed)),
            contiguous: lists::shared([cells(contiguous)]),
            leading: lists::shared([cells(leading)]),
        }
    }

    pub(super) fn lane_table(&self) -> LaneTable<Cells> {
        let lanes = &self.registers.lanes;
        let mut masks = Interner::new();
        let of_form = lanes.of_form.map(|mask| masks.intern(mask) as u32);
        let of_index = cells(lanes.of_index.iter().map(|mask| masks.intern(mask)));
        let of_class =
            cells(self.classes.list.iter().map(|it| masks.intern(&self.lanes_of_any(&it.members))));
        LaneTable {
            count: only(lanes.count),
            visible_count: only(lanes.visible_count),
            masks: lists::interned(masks),
            of_reg: paged::plain(self.registers.sub_regs.form_of.iter().map(|form| of_form[*form])),
            of_index,
            of_class,
        }
    }

    fn lanes_of_any(&self, mut regs: &[RegId]) -> Cells {
        let lanes = &self.registers.lanes;
        let mut union = vec![0; lanes.count.div_ceil(32)];
        let mut last_form = None;
        while let [reg, rest @ ..] = regs {
            let form = self.registers.sub_regs.form_of[*reg];
            if !matches!(last_form, Some(last) if last == form) {
                last_form = Some(form);
                union.iter_mut().zip(&lanes.of_form[form]).for_each(|(word, more)| *word |= more);
            }
            regs = rest;
        }
        union
    }
}

/// For each shape and index, the slot, counting from 1.
fn slots(shapes: &[Shape<'_>], index_count: usize) -> Cells {
    let mut slots = vec![0; shapes.len() * index_count];
    for (at, shape) in shapes.iter().enumerate() {
        for (slot, index) in (1..).zip(shape.indices) {
            slots[at * index_count + index.position()] = slot;
        }
    }
    slots
}

/// The index at each distance of each of `rows`.
fn indices_by_distance(rows: &Interner, shapes: &[Shape<'_>]) -> Vec<Entry<u32>> {
    let mut entries = Vec::new();
    for (id, row) in (0..).zip(rows.lists()) {
        let shape = shapes[row[0] as usize];
        entries.extend(row[1..].iter().zip(shape.indices).map(|(distance, index)| Entry {
            key: SubRegTable::<Cells>::key(id, *distance as u16),
            value: index.0,
        }));
    }
    entries
}
