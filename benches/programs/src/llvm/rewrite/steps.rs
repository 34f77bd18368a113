//! Writes the allocator's steps as machine IR, and its slots as stack objects.

use super::{Spelling, Writable};
use crate::llvm::facts::name_of;
use crate::llvm::mir::{Header, Instruction, field};
use anyhow::{Context, Result};
use regdef::moves::{Slot, Source, Step};
use regdef::prelude::*;
use regdef_alloc::Allocation;
use std::ops::Range;

/// Slots that overlap are one object, since LLVM may move the objects about.
pub struct Frame {
    /// In order of offset.
    objects: Vec<Object>,
    first_id: usize,
    stack_align: u32,
}

struct Object {
    offsets: Range<u32>,
    /// The size of its widest access, as a power of two.
    align: u32,
}

impl Object {
    /// Each access is aligned from here, as it is in the allocator's own frame.
    fn base(&self) -> u32 {
        self.offsets.start - self.offsets.start % self.align
    }
}

fn slot_of<F: RegisterFile>(step: &Step<F>) -> Option<Slot> {
    [step.dst.into(), step.src].into_iter().find_map(|side| match side {
        Source::Slot(slot) => Some(slot),
        _ => None,
    })
}

impl Frame {
    pub fn add_to<F: RegisterFile>(
        header: &mut Header,
        allocation: &Allocation<F>,
        stack_align: u32,
    ) -> Result<Self> {
        let mut slots = Vec::from_iter(allocation.steps().iter().filter_map(slot_of));
        slots.sort();
        let mut objects = Vec::<Object>::new();
        for Slot { offset, bytes, .. } in slots {
            let align = bytes.next_power_of_two();
            match objects.last_mut().filter(|last| offset < last.offsets.end) {
                Some(last) => {
                    last.offsets.end = last.offsets.end.max(offset + bytes);
                    last.align = last.align.max(align);
                }
                None => objects.push(Object { offsets: offset..offset + bytes, align }),
            }
        }

        let mut items = Vec::from_iter(header.items("stack").into_iter().map(String::from));
        let first_id = match items.last() {
            Some(last) => field(last, "id")?.parse::<usize>()? + 1,
            None => 0,
        };
        for (id, object) in (first_id..).zip(&objects) {
            let (size, align) = (object.offsets.end - object.base(), object.align.min(stack_align));
            items.push(format!("id: {id}, type: spill-slot, size: {size}, alignment: {align}"));
        }
        header.set_items("stack", &items);
        Ok(Self { objects, first_id, stack_align })
    }

    pub fn write<C: Writable>(&self, step: &Step<C>) -> Result<Instruction> {
        let Spelling { mut text, scale } =
            C::spelling(&step.by).with_context(|| format!("`{step}` has no spelling"))?;
        if let (Some(dst), Source::Constant(bits)) = (step.dst.reg(), step.src) {
            text = text.replace("{constant}", &C::constant(bits, dst.bits()));
        }
        if let Some(lane) = step.lane {
            text = text.replace("{lane}", &lane.to_string());
        }
        for (key, side) in [("dst", step.dst.into()), ("src", step.src)] {
            let Source::Reg(reg) = side else { continue };
            let operand = |reg| format!("renamable ${}", name_of(reg));
            text = text.replace(&format!("{{{key}}}"), &operand(reg));
            for (nth, (_, part)) in reg.parts().enumerate() {
                text = text.replace(&format!("{{{key}.{nth}}}"), &operand(part));
            }
        }
        if let Some(slot) = slot_of(step) {
            let nth = self.objects.partition_point(|object| object.offsets.end <= slot.offset);
            let object = &self.objects[nth];
            let (name, offset) =
                (format!("%stack.{}", self.first_id + nth), slot.offset - object.base());
            text = text.replace("{slot}", &name).replace("{offset}", &(offset / scale).to_string());
            // With this, LLVM's later passes know it for a spill, and its assembly says so.
            let (verb, preposition) =
                if step.dst.reg().is_some() { ("load", "from") } else { ("store", "into") };
            let (bits, align) = (8 * slot.bytes, object.align.min(self.stack_align));
            text += &format!(
                " :: ({verb} (s{bits}) {preposition} {name} + {offset}, basealign {align}{})",
                C::SLOT_SUFFIX
            );
        }
        Instruction::parse(&text)
    }
}
