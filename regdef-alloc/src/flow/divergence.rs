//! Finds where lanes wait, and checks that the wave comes back for them.
//!
//! The graph is the wave's, and each lane's path is one of its paths. At a divergent branch, the lanes
//! that take its *waiting edge* are switched off. They are switched on again by the *rejoin*: the
//! first instruction that writes the mask, in the block that the edge leads to. No vector step can act
//! for them in between.
//!
//! ```text
//! block0: mask &= condition     the branch
//!         waiting edge block2       block2: jump block3       lanes wait here,
//! block1: ...; jump block3          block3: mask |= saved     and up to this rejoin
//! ```

use super::{EdgeId, Flow, NodeId};
use crate::lists::{IdVec, ids};
use crate::{Constraint, Error, ErrorKind, Function, Inst, Operand};
use alloc::vec::Vec;
use regdef::{RegisterFile, UnitSet};

/// The way of the lanes that a branch switches off.
#[derive(Clone, Copy)]
pub(crate) struct Wait {
    /// The edge into the block of the rejoin: the waiting edge, or the jump of a block that splits it.
    pub last_edge: EdgeId,
    pub rejoin: NodeId,
}

fn is_in_mask<F: RegisterFile>(operand: &Operand<F>, mask: &UnitSet<F>) -> bool {
    matches!(operand.constraint, Constraint::Fixed(reg) if mask.overlaps(reg))
}

pub(crate) fn writes_mask<F: RegisterFile>(
    function: &dyn Function<F>,
    inst: Inst,
    mask: &UnitSet<F>,
) -> bool {
    let operands = function.operands(inst);
    let is_written = |operand: &Operand<F>| match operand.constraint {
        Constraint::Tied(position) => {
            operands.get(position).is_some_and(|used| is_in_mask(used, mask))
        }
        _ => operand.is_def() && is_in_mask(operand, mask),
    };
    operands.iter().any(is_written)
        || function.clobbers(inst).is_some_and(|units| units.intersects(mask))
}

impl Flow {
    pub(super) fn find_waits<F: RegisterFile>(
        &mut self,
        function: &dyn Function<F>,
        mask: Option<&UnitSet<F>>,
    ) -> Result<(), Error<F>> {
        let mut forks = Vec::new();
        for fork in self.nodes.ids() {
            let Some(nth) = function.waiting_successor(self.nodes[fork].block) else { continue };
            let branch = self.nodes[fork].branch();
            let mask = mask.ok_or(ErrorKind::NoMask.at(branch))?;
            let wait =
                self.add_wait(function, fork, nth, mask).ok_or(ErrorKind::NoRejoin.at(branch))?;
            self.nodes[fork].wait = Some(wait);
            let until = self.nodes[wait.rejoin].waits_until;
            // Lanes that are never switched on again have nothing to come back for.
            if until.is_some_and(|inst| writes_mask(function, inst, mask)) {
                forks.push((wait.rejoin, fork));
            }
        }
        forks.sort_unstable();
        self.check_rejoins(&forks)
    }

    fn add_wait<F: RegisterFile>(
        &mut self,
        function: &dyn Function<F>,
        fork: NodeId,
        nth: usize,
        mask: &UnitSet<F>,
    ) -> Option<Wait> {
        let edges = ids(self.nodes[fork].edges.clone());
        let edge = edges.clone().nth(nth).filter(|_| edges.len() > 1)?;
        let first_write = |flow: &Self, node: NodeId| {
            flow.nodes[node].insts.clone().find(|inst| writes_mask(function, *inst, mask))
        };
        let mut wait = Wait { last_edge: edge, rejoin: self.edges[edge].to };
        let first = &self.nodes[wait.rejoin];
        if ids(first.edges.clone()).len() == 1
            && function.params(first.block).is_empty()
            && first_write(self, wait.rejoin).is_none()
        {
            let (last_edge, jump) = (first.edges.start, first.branch());
            self.nodes[wait.rejoin].waits_until = Some(jump);
            wait = Wait { last_edge, rejoin: self.edges[last_edge].to };
        }
        let last = &self.nodes[wait.rejoin];
        let until = first_write(self, wait.rejoin).unwrap_or(last.branch());
        // The moves of its own edges need a place with all the lanes.
        if wait.rejoin <= fork || until == last.branch() && !last.edges.is_empty() {
            return None;
        }
        self.nodes[wait.rejoin].waits_until = Some(until);
        self.edges[edge].waits_at = Some(fork);
        self.edges[wait.last_edge].waits_at = Some(fork);
        Some(wait)
    }

    /// Checks that no path from a fork returns without passing its rejoin. `forks` are in order of
    /// those, so an inner one is checked first, and then skipped.
    fn check_rejoins<F: RegisterFile>(&self, forks: &[(NodeId, NodeId)]) -> Result<(), Error<F>> {
        let len = if forks.is_empty() { 0 } else { self.nodes.len() };
        let (mut sought, mut short_cuts) = (IdVec::filled(len, None), IdVec::filled(len, None));
        let mut open = Vec::new();
        for &(rejoin, fork) in forks {
            open.push(fork);
            while let Some(node) = open.pop() {
                if node == rejoin || sought[node].replace(rejoin) == Some(rejoin) {
                    continue;
                }
                let edges = ids(self.nodes[node].edges.clone());
                match short_cuts[node] {
                    Some(inner) => open.push(inner),
                    None if edges.len() == 0 => {
                        return Err(ErrorKind::NoRejoin.at(self.nodes[fork].branch()));
                    }
                    None => open.extend(edges.map(|edge| self.edges[edge].to)),
                }
            }
            short_cuts[fork] = Some(rejoin);
        }
        Ok(())
    }

    /// Whether lanes are waiting when `inst` of `node` starts.
    #[inline]
    pub fn is_waiting(&self, node: NodeId, inst: Inst) -> bool {
        Some(inst) <= self.nodes[node].waits_until
    }

    /// Whether the mask can be any other than at the entry, whose first instruction only names it.
    pub fn changes_mask<F: RegisterFile>(
        &self,
        function: &dyn Function<F>,
        mask: &UnitSet<F>,
    ) -> bool {
        let insts = self.nodes.iter().flat_map(|(_, node)| node.insts.clone());
        let names_it =
            |inst| function.operands(inst).iter().any(|operand| is_in_mask(operand, mask));
        let is_clobbered = |inst| function.clobbers(inst).is_some_and(|all| all.intersects(mask));
        self.nodes.iter().any(|(_, node)| node.wait.is_some())
            || insts.clone().take(1).any(is_clobbered)
            || insts.skip(1).any(|inst| names_it(inst) || writes_mask(function, inst, mask))
    }
}
