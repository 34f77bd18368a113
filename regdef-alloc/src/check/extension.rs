//! Says of each value what must lie above its register.

use super::cells::members;
use super::rules::insts;
use crate::{Block, Function, Kind, Operand, Value};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use regdef::behaviour::Write;
use regdef::prelude::*;

/// How a value may fall short of being as a write of its register leaves it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exemption {
    /// A copy cut it from another value or made it of parts. That writes no zeros above it.
    Resized,
    /// It may have a member that nothing defines.
    Undefined,
}

pub(super) struct Exemptions(BTreeMap<Value, Exemption>);

impl Exemptions {
    pub fn of<F: RegisterFile>(function: &dyn Function<F>) -> Self {
        let mut open = Vec::new();
        let mut heirs = BTreeMap::<Value, Vec<Value>>::new();
        for inst in insts(function).filter(|inst| function.kind(*inst) == Kind::Copy) {
            let (defs, uses): (Vec<&Operand<F>>, Vec<_>) =
                function.operands(inst).iter().partition(|operand| operand.is_def());
            for def in defs {
                let class = function.class(def.value);
                let member_count = class.members().first().map_or(0, |reg| members(*reg).len());
                for source in &uses {
                    heirs.entry(source.value).or_default().push(def.value);
                    let bits =
                        source.part.map_or(function.class(source.value).bits(), |idx| idx.bits());
                    if member_count > 1
                        && uses.len() < member_count
                        && (source.at.is_some() || bits < class.bits())
                    {
                        open.push((def.value, Exemption::Undefined));
                    } else if source.part.or(source.at).is_some() || bits != class.bits() {
                        open.push((def.value, Exemption::Resized));
                    }
                }
                if uses.is_empty() {
                    open.push((def.value, Exemption::Undefined));
                }
            }
        }
        for block in (0..function.block_count() as u32).map(Block) {
            for (nth, to) in function.successors(block).iter().enumerate() {
                for (argument, param) in
                    function.arguments(block, nth).iter().zip(function.params(*to))
                {
                    heirs.entry(*argument).or_default().push(*param);
                }
            }
        }
        let mut exemptions = BTreeMap::new();
        while let Some((value, exemption)) = open.pop() {
            if exemptions.get(&value) < Some(&exemption) {
                exemptions.insert(value, exemption);
                open.extend(heirs.get(&value).into_iter().flatten().map(|heir| (*heir, exemption)));
            }
        }
        Self(exemptions)
    }

    /// Whether the bits above `value` must follow `rule`, if that is its register's.
    pub fn has(&self, value: Value, rule: Write) -> bool {
        match self.0.get(&value) {
            None => true,
            Some(Exemption::Resized) => rule != Write::Zero,
            Some(Exemption::Undefined) => false,
        }
    }
}
