//! Takes out the copies that are not needed: those that nothing reads, and those whose source will do.

use super::lower::Lowering;
use super::{Need, OpId, OpKind, Program};
use crate::Value;
use crate::lists::{IdVec, Lists};
use alloc::vec::Vec;
use regdef::RegisterFile;

impl<F: RegisterFile> Lowering<'_, '_, '_, F> {
    /// Copies and passes nothing to a value that no instruction reads, even through other copies.
    pub(super) fn drop_dead_copies(&mut self) {
        let program = &mut self.program;
        let feeds = program.feeds.items().iter().chain(self.on_edges.items());
        let mut copies = Vec::from_iter(feeds.map(|feed| (feed.to.root, feed.from.root)));
        if copies.is_empty() && program.tuples.is_empty() {
            return;
        }
        let mut is_read = IdVec::filled(program.value_count(), false);
        for (id, op) in program.ops.iter() {
            match (op.kind, &program.needs[id]) {
                (OpKind::Crossing, [read, def]) => copies.push((def.value(), read.value())),
                (_, needs) => {
                    for need in needs {
                        program.for_each_read(need, |value| is_read[value] = true);
                    }
                }
            }
        }
        let sources = Lists::grouping(program.value_count(), &copies);
        let mut open =
            Vec::from_iter(copies.iter().filter(|(to, _)| is_read[*to]).map(|(_, from)| *from));
        while let Some(value) = open.pop() {
            if !core::mem::replace(&mut is_read[value], true) {
                open.extend(&sources[value]);
            }
        }
        if copies.iter().any(|(to, _)| !is_read[*to]) {
            self.on_edges.retain(|_, feed| is_read[feed.to.root]);
            program.drop_copies(|value| !is_read[value]);
        }
    }
}

impl<F: RegisterFile> Program<'_, F> {
    /// Takes out the definition of each value that `is_dropped`, if a copy makes it.
    fn drop_copies(&mut self, is_dropped: impl Fn(Value) -> bool) {
        for id in self.ops.ids() {
            if self.ops[id].kind == OpKind::Crossing && is_dropped(self.needs[id][1].value()) {
                self.ops[id].kind = OpKind::Copy;
            }
        }
        let is_kept = |op: OpId, need: &Need<F>| {
            self.ops[op].kind != OpKind::Copy || need.writes.is_some_and(|value| !is_dropped(value))
        };
        self.needs.retain(is_kept);
        self.feeds.retain(|_, feed| !is_dropped(feed.to.root));
    }

    /// Has all that read a value read its `originals` one instead, and drops the copy that made it.
    pub fn use_originals(&mut self, originals: &IdVec<Value, Value>) {
        self.drop_copies(|value| originals[value] != value);
        let read = self.needs.items_mut().iter_mut().filter_map(|need| need.reads.as_mut());
        let fed = self
            .feeds
            .items_mut()
            .iter_mut()
            .chain(self.passed.items_mut())
            .map(|feed| &mut feed.from);
        let labelled = self.values.labels.iter_mut().map(|label| &mut label.piece);
        let roots = read.chain(fed).chain(labelled).map(|piece| &mut piece.root);
        for value in roots.chain(self.members.iter_mut().map(|member| &mut member.value)) {
            *value = originals[*value];
        }
    }
}
