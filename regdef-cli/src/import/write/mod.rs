//! Writes the folded target as a block.
//!
//! There is a file for each kind of item. A key is left out where its default is right, and each
//! record is taken apart with no `..`, so that a new field does not compile until it is written.

mod block;
mod classes;
mod formulas;
mod indices;
mod keys;
mod lists;
mod modes;
mod regs;
mod repeats;
mod slices;
mod spellings;
mod stretches;
mod text;
mod tuples;
mod windows;

pub use block::Block;

use super::fold::{Folded, Indices, Sequences};
use super::layout::Layout;
use super::target::Target;
use crate::notes::Notes;
use lists::Lists;
use modes::Modes;
use repeats::Repeats;

/// What the writers of registers, tuples and classes share.
struct Writer<'a> {
    target: &'a Target,
    layout: &'a Layout,
    indices: &'a Indices,
    sequences: &'a Sequences,
    modes: Modes,
    lists: Lists<'a>,
    repeats: Repeats,
    /// TableGen's default encoding is 0, so if no other occurs, the target has none.
    has_encodings: bool,
}

pub fn block(target: &Target, layout: &Layout, folded: &Folded, notes: &mut Notes) -> Block {
    let Folded { indices, sequences } = folded;
    let modes = Modes::new(target);
    let lists = Lists::new(target, sequences);
    let has_encodings = target.regs.iter().any(|reg| reg.numbers.encoding != 0);
    let repeats = Repeats::default();
    let mut writer =
        Writer { target, layout, indices, sequences, modes, lists, repeats, has_encodings };
    let head = [classes::flags_item(target) + &writer.modes.items(), indices::items(indices)];
    let unbound = [writer.reg_items(), writer.tuple_items()];
    let tail = [
        target.classes.iter().map(|class| writer.class_item(class, notes)).collect(),
        target.sets.iter().map(|set| writer.set_item(set)).collect(),
    ];

    let lets = writer.repeats.bind(&[&head[..], &unbound, &tail].concat().concat());
    // A register is not written in terms of a class, which might be made of it.
    writer.lists = Lists::new(target, sequences);
    let registers =
        if lets.is_empty() { unbound } else { [writer.reg_items(), writer.tuple_items()] };
    Block::new(&target.name, [&head[..], &[lets], &registers, &tail].concat())
}
