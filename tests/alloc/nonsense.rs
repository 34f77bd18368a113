//! Functions for the Z80 whose every field is drawn with little regard for the rules.

use crate::dice::Dice;
use crate::machines::z80::{Class, Reg, SubIdx, Z80};
use regdef_alloc::{Block, Body, Constraint, Kind, Operand, Value};

pub fn function(dice: &mut Dice) -> Body<Z80> {
    let mut body = Body::new();
    let mut defined = Vec::new();
    let fresh = |body: &mut Body<Z80>, dice: &mut Dice| body.value(dice.pick(Class::all()));
    let params =
        Vec::from_iter((0..dice.below(3)).map(|_| dice.chance(40).then(|| fresh(&mut body, dice))));
    let blocks =
        Vec::from_iter([Block(0)].into_iter().chain(params.iter().map(|it| body.block(*it))));
    for (at, &block) in blocks.iter().enumerate() {
        body.start(block);
        defined.extend(params[..at].last().copied().flatten());
        for _ in 0..1 + dice.below(4) {
            let mut operands = Vec::new();
            for _ in 0..dice.below(4) {
                let mut operand = match dice.below(40) {
                    0 => Operand::read(Value(dice.below(9) as u32)),
                    1..20 if !defined.is_empty() => Operand::read(dice.pick(&defined)),
                    20..25 => Operand::early_def(fresh(&mut body, dice)),
                    _ => Operand::def(fresh(&mut body, dice)),
                };
                operand.part = dice.chance(10).then(|| dice.pick(SubIdx::all()));
                operand.at = dice.chance(2).then(|| dice.pick(SubIdx::all()));
                operand.constraint = match dice.below(25) {
                    0 => Constraint::Fixed(dice.pick(Reg::all())),
                    1 => Constraint::Class(dice.pick(Class::all())),
                    2 => Constraint::Tied(dice.below(3)),
                    _ => Constraint::Any,
                };
                operands.push(operand);
            }
            let defs = Vec::from_iter(operands.iter().filter(|it| it.is_def()).map(|it| it.value));
            let kind = if defs.len() == 1 {
                dice.pick(&[Kind::Plain, Kind::Copy, Kind::Copy, Kind::Constant(7)])
            } else {
                Kind::Plain
            };
            body.push_kind(kind, operands);
            defined.extend(defs);
        }
        _ = dice.chance(70).then(|| body.push([]));
        let further = dice.chance(20).then(|| dice.below(blocks.len()));
        for to in (at + 1..blocks.len()).take(1).chain(further) {
            let has_param = params[..to].last().is_some_and(Option::is_some) && !defined.is_empty();
            body.edge(blocks[to], has_param.then(|| dice.pick(&defined)));
        }
    }
    body
}
