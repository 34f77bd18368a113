//! Gives each vertex of a graph one of a few labels, at the least cost that it can find.
//!
//! A vertex has a cost for each label, and an edge one for each pair of them: the problem is known
//! as PBQP (Scholz and Eckstein, "Register Allocation for Irregular Architectures"). Vertices are
//! eliminated one by one. One with two neighbours becomes an edge between them, which loses nothing,
//! and structured control flow reduces entirely in that way. One with more keeps only its two
//! heaviest edges. The labels are then chosen in reverse order, each in view of all its edges.

use crate::lists::{Id, IdVec, id};
use alloc::vec::Vec;
use core::ops::Range;

id!(pub(crate) Vertex);
id!(EdgeId);

/// By the label of one end, and then of the other. Each is finite.
pub(crate) type Matrix<const N: usize> = [[f32; N]; N];

/// So many of a vertex's newest edges are searched for one that a new edge can be added to.
const RECENT: usize = 6;

#[derive(Default)]
pub(crate) struct Labelling<const N: usize> {
    vertices: IdVec<Vertex, VertexData<N>>,
    edges: IdVec<EdgeId, Edge<N>>,
    /// The vertices that have been eliminated, each with its range of `cut`.
    order: Vec<(Vertex, Range<usize>)>,
    /// The edges that each vertex had when it was eliminated.
    cut: Vec<(Vertex, Matrix<N>)>,
    /// The vertices that have at most two edges, and so can be eliminated at no loss.
    ready: Vec<Vertex>,
}

#[derive(Clone, Copy)]
struct VertexData<const N: usize> {
    /// One that is infinite forbids its label.
    costs: [f32; N],
    newest: Option<EdgeId>,
    degree: u32,
    is_eliminated: bool,
    label: u8,
}

struct Edge<const N: usize> {
    ends: [Vertex; 2],
    /// The next older edge of each end.
    older: [Option<EdgeId>; 2],
    costs: Matrix<N>,
}

impl<const N: usize> Labelling<N> {
    /// Becomes a graph of `len` vertices, with no edges or costs.
    pub fn reset(&mut self, len: usize) {
        let new =
            VertexData { costs: [0.0; N], newest: None, degree: 0, is_eliminated: false, label: 0 };
        self.vertices.refill(len, new);
        self.edges.clear();
        self.order.clear();
        self.cut.clear();
    }

    #[inline]
    pub fn add_costs(&mut self, vertex: Vertex, costs: [f32; N]) {
        for (sum, cost) in self.vertices[vertex].costs.iter_mut().zip(costs) {
            *sum += cost;
        }
    }

    pub fn add_edge(&mut self, from: Vertex, to: Vertex, costs: &Matrix<N>) {
        if from == to {
            return self.add_costs(from, core::array::from_fn(|label| costs[label][label]));
        }
        let is_fewer = self.vertices[from].degree <= self.vertices[to].degree;
        let (near, far) = if is_fewer { (from, to) } else { (to, from) };
        let known = self.edges_of(near).take(RECENT).find(|id| self.edges[*id].ends.contains(&far));
        if let Some(id) = known {
            let edge = &mut self.edges[id];
            let costs = if edge.ends[0] == from { *costs } else { transposed(costs) };
            return add(&mut edge.costs, &costs);
        }
        let id = self.edges.end();
        let older = [from, to].map(|end| {
            self.vertices[end].degree += 1;
            self.vertices[end].newest.replace(id)
        });
        self.edges.push(Edge { ends: [from, to], older, costs: *costs });
    }

    /// The label that [`solve`](Self::solve) has given `vertex`. Of equals, it is the first.
    #[inline]
    pub fn label(&self, vertex: Vertex) -> usize {
        self.vertices[vertex].label.into()
    }

    pub fn solve(&mut self) {
        for vertex in self.vertices.ids() {
            let data = &mut self.vertices[vertex];
            match data.degree {
                0 => (data.label, data.is_eliminated) = (cheapest(data.costs), true),
                1 | 2 => self.ready.push(vertex),
                _ => {}
            }
        }
        self.eliminate_ready();
        let left = self.vertices.ids().filter(|vertex| !self.vertices[*vertex].is_eliminated);
        let mut left = Vec::from_iter(left);
        left.sort_by_key(|vertex| self.vertices[*vertex].degree);
        for vertex in left {
            self.ready.push(vertex);
            self.eliminate_ready();
        }
        for (vertex, cut) in self.order.iter().rev() {
            let mut costs = self.vertices[*vertex].costs;
            for (other, edge) in &self.cut[cut.clone()] {
                let theirs = usize::from(self.vertices[*other].label);
                for (cost, row) in costs.iter_mut().zip(edge) {
                    *cost += row[theirs];
                }
            }
            self.vertices[*vertex].label = cheapest(costs);
        }
    }

    /// From the newest, and with those whose other end has been eliminated.
    #[inline]
    fn edges_of(&self, vertex: Vertex) -> impl Iterator<Item = EdgeId> {
        core::iter::successors(self.vertices[vertex].newest, move |id| {
            let edge = &self.edges[*id];
            edge.older[usize::from(edge.ends[1] == vertex)]
        })
    }

    fn eliminate_ready(&mut self) {
        while let Some(vertex) = self.ready.pop() {
            if !core::mem::replace(&mut self.vertices[vertex].is_eliminated, true) {
                self.eliminate(vertex);
            }
        }
    }

    fn eliminate(&mut self, vertex: Vertex) {
        let first = self.cut.len();
        self.cut_edges(vertex);
        let own = self.vertices[vertex].costs;
        let mut lighter = first;
        if let [(one, to_one), (other, to_other), ..] = self.cut[first..] {
            let mut through = [[f32::INFINITY; N]; N];
            for label in 0..N {
                for (row, cost) in through.iter_mut().zip(to_one[label]) {
                    *row = least(*row, to_other[label], own[label] + cost);
                }
            }
            self.add_edge(one, other, &through);
            lighter += 2;
        }
        for at in lighter..self.cut.len() {
            let (other, edge) = self.cut[at];
            // The heavy edges have the vertex's own costs, so a light one heeds only what they forbid.
            let share = |cost: f32| if lighter > first && cost.is_finite() { 0.0 } else { cost };
            let rows = edge.into_iter().zip(own);
            let costs =
                rows.fold([f32::INFINITY; N], |best, (row, cost)| least(best, row, share(cost)));
            self.add_costs(other, costs);
        }
        let others = self.cut[first..].iter().map(|(other, _)| *other);
        self.ready.extend(others.filter(|other| self.vertices[*other].degree <= 2));
        self.order.push((vertex, first..self.cut.len()));
    }

    /// Moves the edges of `vertex` to `cut`: one for each neighbour, and the heaviest first.
    fn cut_edges(&mut self, vertex: Vertex) {
        let first = self.cut.len();
        let mut next = self.vertices[vertex].newest;
        while let Some(id) = next {
            let edge = &self.edges[id];
            let end = usize::from(edge.ends[1] == vertex);
            let other = &mut self.vertices[edge.ends[1 - end]];
            if !other.is_eliminated {
                other.degree -= 1;
                let costs = if end == 0 { edge.costs } else { transposed(&edge.costs) };
                self.cut.push((edge.ends[1 - end], costs));
            }
            next = edge.older[end];
        }
        if self.cut.len() - first <= 2 {
            return;
        }
        self.cut[first..].sort_unstable_by_key(|(other, _)| other.position());
        let mut last = first;
        for at in first + 1..self.cut.len() {
            let (other, costs) = self.cut[at];
            if other == self.cut[last].0 {
                add(&mut self.cut[last].1, &costs);
            } else {
                last += 1;
                self.cut[last] = (other, costs);
            }
        }
        self.cut.truncate(last + 1);
        let weight = |costs: &Matrix<N>| costs.as_flattened().iter().sum::<f32>();
        self.cut[first..].sort_unstable_by(|a, b| weight(&b.1).total_cmp(&weight(&a.1)));
    }
}

#[inline]
fn cheapest<const N: usize>(costs: [f32; N]) -> u8 {
    (1..N).fold(0, |best, label| if costs[label] < costs[best] { label } else { best }) as u8
}

/// For each label, the less of `best` and of `row` plus `extra`.
#[inline]
fn least<const N: usize>(mut best: [f32; N], row: [f32; N], extra: f32) -> [f32; N] {
    for label in 0..N {
        let cost = row[label] + extra;
        best[label] = if cost < best[label] { cost } else { best[label] };
    }
    best
}

#[inline]
fn add<const N: usize>(sum: &mut Matrix<N>, costs: &Matrix<N>) {
    for (sum, cost) in sum.as_flattened_mut().iter_mut().zip(costs.as_flattened()) {
        *sum += cost;
    }
}

#[inline]
fn transposed<const N: usize>(costs: &Matrix<N>) -> Matrix<N> {
    let mut turned = *costs;
    for (row, costs) in costs.iter().enumerate() {
        for (column, cost) in costs.iter().enumerate() {
            turned[column][row] = *cost;
        }
    }
    turned
}
