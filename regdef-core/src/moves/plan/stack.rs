//! Hands out the spare stack.

use crate::RegisterFile;
use crate::moves::{Slot, Spare};

/// No instruction asks more of a slot's alignment, in bytes.
const WIDEST_ALIGNMENT: u32 = 64;

/// What is left of the fixed part, and of the scalable one.
#[derive(Clone, Copy)]
pub(super) struct SpareStack([Slot; 2]);

impl SpareStack {
    pub fn of<F: RegisterFile>(spare: &Spare<F>) -> Self {
        let fixed = Slot::new(spare.stack.start, spare.stack.end.saturating_sub(spare.stack.start));
        let scalable = Some(spare.scalable_stack).filter(|area| area.is_scalable);
        Self([fixed, scalable.unwrap_or(Slot::scalable(0, 0))])
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|left| left.bytes == 0)
    }

    /// The aligned slots of `bytes` bytes, from the lowest.
    pub fn slots(&self, bytes: u32, is_scalable: bool) -> impl Iterator<Item = Slot> {
        let left = self.0[usize::from(is_scalable)];
        let align = bytes.next_power_of_two().min(WIDEST_ALIGNMENT);
        let first = left.offset.wrapping_neg() % align;
        (first..left.bytes).step_by(align as usize).map_while(move |at| left.part(at, bytes))
    }

    /// Gives up `slot`, which is one of its [`slots`](Self::slots), and all below it.
    pub fn take(&mut self, slot: Slot) {
        let left = &mut self.0[usize::from(slot.is_scalable)];
        let taken = slot.end().saturating_sub(left.offset.into()).min(left.bytes.into()) as u32;
        *left = left.part(taken, left.bytes - taken).unwrap_or(Slot { bytes: 0, ..*left });
    }
}
