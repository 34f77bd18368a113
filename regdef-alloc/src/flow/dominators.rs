//! Finds which nodes dominate which, by the simple form of Lengauer and Tarjan's method, whose time
//! is nearly linear whatever the graph.

use super::{Flow, NodeId};
use crate::lists::{IdVec, id, ids};
use alloc::vec;
use alloc::vec::Vec;

id! {
    /// A position in a depth-first walk.
    Visit
}

#[derive(Clone, Copy)]
struct Vertex {
    node: NodeId,
    parent: Visit,
    semidominator: Visit,
    dominator: Visit,
    /// A short cut towards the root, among the vertices that are done.
    ancestor: Visit,
    /// The vertex with the least semidominator that the short cut skips, or this one.
    least: Visit,
    /// The first of the vertices that wait for this one, their semidominator.
    waiting: Option<Visit>,
    next_waiting: Option<Visit>,
}

struct Forest {
    vertices: IdVec<Visit, Vertex>,
    path: Vec<Visit>,
}

impl Flow {
    pub(super) fn find_dominators(&mut self) {
        let parents = self.immediate_dominators();
        let mut sizes = IdVec::filled(self.nodes.len(), 1);
        for node in self.nodes.ids().rev().take(sizes.len() - 1) {
            sizes[parents[node]] += sizes[node];
        }
        // Each child takes the next positions of its parent's.
        let mut next = IdVec::filled(self.nodes.len(), 0);
        for node in self.nodes.ids() {
            let start = next[parents[node]];
            next[parents[node]] += sizes[node];
            next[node] = start + 1;
            self.nodes[node].dominated = start..start + sizes[node];
        }
    }

    fn immediate_dominators(&self) -> IdVec<NodeId, NodeId> {
        let mut parents = IdVec::filled(self.nodes.len(), NodeId(0));
        if self.nodes.len() <= 2 {
            return parents;
        }
        let (mut forest, visits) = self.walk();
        for this in forest.vertices.ids().rev().take(self.nodes.len() - 1) {
            let Vertex { node, parent, .. } = forest.vertices[this];
            let mut semidominator = parent;
            for &edge in &self.edges_into[node] {
                let from =
                    visits[self.edges[edge].from].expect("the entry should reach every node");
                let least = forest.least(from, Visit(this.0 + 1));
                semidominator = semidominator.min(forest.vertices[least].semidominator);
            }
            forest.vertices[this].semidominator = semidominator;
            forest.vertices[this].next_waiting =
                forest.vertices[semidominator].waiting.replace(this);

            let mut waiting = forest.vertices[parent].waiting.take();
            while let Some(vertex) = waiting {
                let least = forest.least(vertex, this);
                let is_known = forest.vertices[least].semidominator == parent;
                forest.vertices[vertex].dominator = if is_known { parent } else { least };
                waiting = forest.vertices[vertex].next_waiting;
            }
        }
        let mut vertices = forest.vertices;
        for this in vertices.ids().skip(1) {
            if vertices[this].dominator != vertices[this].semidominator {
                vertices[this].dominator = vertices[vertices[this].dominator].dominator;
            }
            parents[vertices[this].node] = vertices[vertices[this].dominator].node;
        }
        parents
    }

    fn walk(&self) -> (Forest, IdVec<NodeId, Option<Visit>>) {
        let mut vertices = IdVec::with_capacity(self.nodes.len());
        let mut visits = IdVec::filled(self.nodes.len(), None);
        let mut open = vec![(NodeId(0), Visit(0))];
        while let Some((node, parent)) = open.pop() {
            if visits[node].is_some() {
                continue;
            }
            let this = *visits[node].insert(vertices.end());
            vertices.push(Vertex {
                node,
                parent,
                semidominator: this,
                dominator: parent,
                ancestor: parent,
                least: this,
                waiting: None,
                next_waiting: None,
            });
            let edges = ids(self.nodes[node].edges.clone());
            open.extend(edges.map(|edge| (self.edges[edge].to, this)));
        }
        (Forest { vertices, path: Vec::new() }, visits)
    }
}

impl Forest {
    /// Of `vertex` and those of its ancestors from `first_done` on, the one with the least
    /// semidominator.
    fn least(&mut self, vertex: Visit, first_done: Visit) -> Visit {
        let mut top = vertex;
        while self.vertices[top].ancestor >= first_done {
            self.path.push(top);
            top = self.vertices[top].ancestor;
        }
        while let Some(below) = self.path.pop() {
            let Vertex { ancestor, least, .. } = self.vertices[top];
            let own = self.vertices[below].least;
            if self.vertices[least].semidominator < self.vertices[own].semidominator {
                self.vertices[below].least = least;
            }
            self.vertices[below].ancestor = ancestor;
            top = below;
        }
        self.vertices[vertex].least
    }
}
