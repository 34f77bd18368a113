//! Where a kernel finds the values that the hardware loads before it starts.

use super::{Class, Generation, Kind, Reg, Subtarget};
use core::fmt;

/// A value that a kernel's descriptor can ask for. They are loaded in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Input {
    /// The descriptor of the dispatch's scratch memory.
    PrivateSegmentBuffer,
    /// The address of the dispatch packet.
    DispatchPtr,
    /// The address of the queue.
    QueuePtr,
    /// The address of the kernel's arguments.
    KernargSegmentPtr,
    /// The number of the dispatch in its queue.
    DispatchId,
    /// What `flat_scratch` is set up from.
    FlatScratchInit,
    /// The bytes of scratch memory that each work-item has.
    PrivateSegmentSize,
    /// The work-group's place in the grid. On GFX1250, if there are clusters, its cluster's.
    WorkGroupIdX,
    /// The same, in the second dimension.
    WorkGroupIdY,
    /// The same, in the third dimension.
    WorkGroupIdZ,
    /// The number of waves in the work-group, and whether this one is the first.
    WorkGroupInfo,
    /// The wave's offset into the dispatch's scratch memory.
    PrivateSegmentWaveByteOffset,
    /// Each work-item's place in its work-group.
    WorkItemIdX,
    /// The same, in the second dimension.
    WorkItemIdY,
    /// The same, in the third dimension.
    WorkItemIdZ,
}

/// The inputs that the dispatch supplies, in the user SGPRs, and how many each takes.
const USER: [(Input, u32); 7] = [
    (Input::PrivateSegmentBuffer, 4),
    (Input::DispatchPtr, 2),
    (Input::QueuePtr, 2),
    (Input::KernargSegmentPtr, 2),
    (Input::DispatchId, 2),
    (Input::FlatScratchInit, 2),
    (Input::PrivateSegmentSize, 1),
];
/// The inputs that differ from wave to wave. Each takes one SGPR after the user SGPRs.
const SYSTEM: [Input; 5] = [
    Input::WorkGroupIdX,
    Input::WorkGroupIdY,
    Input::WorkGroupIdZ,
    Input::WorkGroupInfo,
    Input::PrivateSegmentWaveByteOffset,
];
const WORK_ITEM_IDS: [Input; 3] = [Input::WorkItemIdX, Input::WorkItemIdY, Input::WorkItemIdZ];

/// Where an [`Input`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Place {
    /// The register.
    pub reg: Reg,
    /// The bits that hold the input, if it shares the register with others.
    pub mask: Option<u32>,
}

/// Where a kernel's inputs are, from [`Subtarget::preload`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Preloads {
    places: [Option<Place>; Input::WorkItemIdZ as usize + 1],
    user_sgprs: u32,
    sgprs: u32,
}

impl Preloads {
    /// Where `input` is, or `None` if it was not asked for.
    #[inline]
    pub const fn get(&self, input: Input) -> Option<Place> {
        self.places[input as usize]
    }

    /// The number of user SGPRs, for the kernel's descriptor. It includes any padding.
    #[inline]
    pub const fn user_sgprs(&self) -> u32 {
        self.user_sgprs
    }

    /// The number of SGPRs that are loaded.
    #[inline]
    pub const fn sgprs(&self) -> u32 {
        self.sgprs
    }

    /// Puts `input` in the next `count` SGPRs. Wider inputs come first, so each is aligned.
    #[inline]
    fn push(&mut self, input: Input, count: u32) {
        let first = Class::SGPR_32.members()[self.sgprs as usize];
        let reg = Class::of(Kind::Sgpr, 32 * count).and_then(|class| class.starting_at(first));
        self.places[input as usize] = reg.map(|reg| Place { reg, mask: None });
        self.sgprs += count;
    }
}

impl Subtarget {
    /// Lays out the inputs of a kernel that asks for `enabled`, in any order.
    ///
    /// # Errors
    ///
    /// If this subtarget does not have one of them.
    #[inline]
    pub fn preload(self, enabled: &[Input]) -> Result<Preloads, UnsupportedInput> {
        if let Some(&input) = enabled.iter().find(|input| !self.has_input(**input)) {
            return Err(UnsupportedInput { input });
        }
        let mut preloads = Preloads { places: Default::default(), user_sgprs: 0, sgprs: 0 };
        for (input, count) in USER.into_iter().filter(|(input, _)| enabled.contains(input)) {
            preloads.push(input, count);
        }
        let is_in_sgpr = |input: &Input| enabled.contains(input) && self.place_of(*input).is_none();
        let system = SYSTEM.into_iter().filter(is_in_sgpr);
        if self.has_preload_bug() {
            preloads.sgprs = preloads.sgprs.max(16 - system.clone().count() as u32);
        }
        preloads.user_sgprs = preloads.sgprs;
        system.for_each(|input| preloads.push(input, 1));
        for &input in enabled {
            let place = &mut preloads.places[input as usize];
            *place = place.or(self.place_of(input));
        }
        // The other ids are not loaded unless one is asked for, so the first needs no mask.
        if let [.., Some(x), None, None] = &mut preloads.places {
            x.mask = None;
        }
        Ok(preloads)
    }

    #[inline]
    fn has_input(self, input: Input) -> bool {
        match input {
            Input::FlatScratchInit if self.generation() == Generation::GFX6 => false,
            Input::FlatScratchInit
            | Input::PrivateSegmentBuffer
            | Input::PrivateSegmentWaveByteOffset => !self.has_architected_scratch(),
            _ => true,
        }
    }

    /// The place of an input that is where it is whatever else is enabled.
    #[inline]
    fn place_of(self, input: Input) -> Option<Place> {
        let generation = self.generation();
        let is_packed = generation == Generation::GFX90A || generation >= Generation::GFX11;
        let (reg, mask) = match (WORK_ITEM_IDS.iter().position(|id| *id == input), input) {
            (Some(axis), _) if is_packed => (Reg::VGPR0, Some(0x3ff << (10 * axis))),
            (Some(axis), _) => (Class::VGPR_32.members()[axis], None),
            _ if generation < Generation::GFX12 => return None,
            (_, Input::WorkGroupIdX) => (Reg::TTMP9, None),
            (_, Input::WorkGroupIdY) => (Reg::TTMP7, Some(0x0000_ffff)),
            (_, Input::WorkGroupIdZ) => (Reg::TTMP7, Some(0xffff_0000)),
            _ => return None,
        };
        Some(Place { reg, mask })
    }
}

/// A kernel asked for an input that its subtarget does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnsupportedInput {
    /// The first such input.
    pub input: Input,
}

impl fmt::Display for UnsupportedInput {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this processor cannot preload `{:?}`: it has no use for it", self.input)
    }
}

impl core::error::Error for UnsupportedInput {}
