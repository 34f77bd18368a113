//! What must hold of a function's blocks and edges.

use super::Flow;
use crate::lists::{Id, ids};
use crate::{Block, Error, ErrorKind, Function, Inst, Kind};
use alloc::vec::Vec;
use regdef::RegisterFile;

pub(super) fn check_blocks<F: RegisterFile>(function: &dyn Function<F>) -> Result<(), Error<F>> {
    let blocks = ids(Block(0)..Block::at(function.block_count()));
    let mut ranges = Vec::from_iter(blocks.map(|block| (function.insts(block), block)));
    ranges.sort_unstable_by_key(|(insts, block)| (insts.start, *block));
    let mut free = Inst(0);
    for (insts, block) in ranges {
        if insts.len() == 0 || insts.start < free || insts.end.position() > function.inst_count() {
            return Err(ErrorKind::BadRange(block).alone());
        }
        free = insts.end;
        let branch = Inst(insts.end.0 - 1);
        for &to in function.successors(block) {
            if to.position() >= function.block_count() {
                return Err(ErrorKind::UnknownBlock(to).at(branch));
            } else if to == Block(0) {
                return Err(ErrorKind::BadEntry.at(branch));
            }
        }
    }
    if function.block_count() == 0 {
        return Err(ErrorKind::UnknownBlock(Block(0)).alone());
    }
    let entry = function.insts(Block(0)).start;
    match function.params(Block(0)).first() {
        Some(&param) => Err(ErrorKind::BadEntry.of(entry, param)),
        None => Ok(()),
    }
}

impl Flow {
    pub(super) fn check_edges<F: RegisterFile>(
        &self,
        function: &dyn Function<F>,
    ) -> Result<(), Error<F>> {
        for (_, node) in self.nodes.iter() {
            let branch = node.branch();
            let is_jump = function.successors(node.block).len() == 1;
            let is_bare = is_jump
                && function.operands(branch).iter().all(|operand| operand.is_def())
                && function.kind(branch) == Kind::Plain;
            for (nth, edge) in ids(node.edges.clone()).enumerate() {
                let to = self.nodes[self.edges[edge].to].block;
                if !is_bare && !self.is_resolved_at_target(edge) {
                    let kind = if is_jump { ErrorKind::BusyJump } else { ErrorKind::CriticalEdge };
                    return Err(kind(to).at(branch));
                }
                if function.arguments(node.block, nth).len() != function.params(to).len() {
                    return Err(ErrorKind::ArgumentCount(to).at(branch));
                }
            }
        }
        Ok(())
    }
}
