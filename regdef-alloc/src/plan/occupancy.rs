//! Which points of each register are taken, and which clobber it.

use crate::lists::{Id, IdVec, Lists, ids};
use crate::pools::Column;
use crate::program::{ChunkId, Points, Program};
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;
use regdef::{RegisterFile, UnitSet};

pub(crate) struct Occupancy<'f, F: RegisterFile> {
    /// A row for each chunk, with a word for each of `columns`.
    taken: Vec<Points>,
    columns: Range<Column>,
    /// Each set of clobbers in a chunk, with the points at which it is written.
    clobbers: Lists<ChunkId, (Points, &'f UnitSet<F>)>,
    calls: IdVec<ChunkId, Points>,
}

impl<'f, F: RegisterFile> Occupancy<'f, F> {
    pub(super) fn new(
        program: &Program<'f, F>,
        columns: Range<Column>,
        allocatable: &UnitSet<F>,
    ) -> Self {
        let mut clobbers = Lists::with_capacity(program.chunks.len(), 0);
        let mut calls = IdVec::filled(program.chunks.len(), 0);
        let mut sets = Vec::<(Points, &UnitSet<F>)>::new();
        for (id, chunk) in program.chunks.iter() {
            for op in ids(chunk.ops.clone()) {
                let Some(units) =
                    program.ops[op].clobbers.filter(|units| units.intersects(allocatable))
                else {
                    continue;
                };
                let point = 2 << chunk.point(op);
                calls[id] |= point;
                match sets.iter_mut().find(|(_, known)| core::ptr::eq(*known, units)) {
                    Some((points, _)) => *points |= point,
                    None => sets.push((point, units)),
                }
            }
            clobbers.extend(sets.drain(..));
            clobbers.close();
        }
        Self { taken: vec![0; program.chunks.len() * columns.len()], columns, clobbers, calls }
    }

    #[inline]
    fn row(&self, chunk: ChunkId) -> Range<usize> {
        chunk.position() * self.columns.len()..(chunk.position() + 1) * self.columns.len()
    }

    /// The points of `chunk` at which the register with these `columns` is taken.
    #[inline]
    pub fn taken(&self, chunk: ChunkId, columns: &[Column]) -> Points {
        let row = &self.taken[self.row(chunk)];
        let word = |column: &Column| row.get(usize::from(column.wrapping_sub(self.columns.start)));
        columns.iter().filter_map(word).fold(0, |all, points| all | points)
    }

    #[inline]
    pub(super) fn reserve(&mut self, chunk: ChunkId, columns: &[Column], points: Points) {
        let row = self.row(chunk);
        let row = &mut self.taken[row];
        for column in columns {
            // No value of the function can have a column that is out of range.
            if let Some(word) = row.get_mut(usize::from(column.wrapping_sub(self.columns.start))) {
                *word |= points;
            }
        }
    }

    /// The points of `chunk` at which `reg` is clobbered.
    #[inline]
    pub fn clobbered(&self, chunk: ChunkId, reg: F::Reg) -> Points {
        let sets = self.clobbers[chunk].iter().filter(|(_, units)| units.overlaps(reg));
        sets.fold(0, |all, (points, _)| all | points)
    }

    /// The points of `chunk` at which anything is clobbered.
    #[inline]
    pub fn calls(&self, chunk: ChunkId) -> Points {
        self.calls[chunk]
    }
}
