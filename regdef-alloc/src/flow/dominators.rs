//! Finds which nodes dominate which.

use super::{Flow, NodeId};
use crate::lists::IdVec;

impl Flow {
    /// The method of Cooper, Harvey and Kennedy.
    pub(super) fn find_dominators(&mut self) {
        let mut parents = IdVec::<NodeId, _>::filled(self.nodes.len(), None);
        parents[NodeId(0)] = Some(NodeId(0));
        let mut has_changed = true;
        while core::mem::take(&mut has_changed) {
            for node in self.nodes.ids().skip(1) {
                let sources = self.edges_into[node].iter().map(|edge| self.edges[*edge].from);
                let common = sources.filter(|it| parents[*it].is_some()).reduce(|mut a, mut b| {
                    while a != b {
                        let later = if a > b { &mut a } else { &mut b };
                        *later = parents[*later].expect("a dominator should have been seen");
                    }
                    a
                });
                has_changed |= core::mem::replace(&mut parents[node], common) != common;
            }
        }
        let parent = |node| parents[node].expect("every node should be reached");
        let mut sizes = IdVec::filled(self.nodes.len(), 1);
        self.nodes.ids().rev().take(sizes.len() - 1).for_each(|it| sizes[parent(it)] += sizes[it]);
        // Each child takes the next positions of its parent's.
        let mut next = IdVec::filled(self.nodes.len(), 0);
        for node in self.nodes.ids() {
            let start = next[parent(node)];
            next[parent(node)] += sizes[node];
            next[node] = start + 1;
            self.nodes[node].dominated = start..start + sizes[node];
        }
    }
}
