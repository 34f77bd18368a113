//! The processors, and the choices that a compiler makes for one.

use super::{Generation, Mode, Wave};
use core::str::FromStr;
use core::{fmt, mem};

/// It can retry a memory access after a page fault.
const XNACK: u8 = 1;
/// A wave must be launched with exactly 96 SGPRs.
const SGPR_INIT_BUG: u8 = 1 << 1;
/// A wave of 32 must be launched with at least 16 SGPRs preloaded.
const PRELOAD_BUG: u8 = 1 << 2;
/// The hardware sets up the base of scratch memory, so no descriptor is needed.
const ARCHITECTED_SCRATCH: u8 = 1 << 3;
/// RDNA 1, which runs more waves than its successors, and allocates VGPRs in smaller blocks.
const RDNA1: u8 = 1 << 4;
/// It has half as many VGPRs again.
const MORE_VGPRS: u8 = 1 << 5;

/// LLVM's names of the processors, with what sets them apart in their generation.
const PROCESSORS: &[(&str, Generation, u8)] = {
    use Generation::*;
    &[
        ("gfx600 tahiti gfx601 pitcairn verde gfx602 hainan oland", GFX6, 0),
        ("gfx700 kaveri gfx701 hawaii gfx702 gfx703 kabini mullins gfx704 bonaire gfx705", GFX7, 0),
        ("gfx801 carrizo gfx810 stoney", GFX8, XNACK),
        ("gfx802 iceland tonga gfx805 tongapro", GFX8, SGPR_INIT_BUG),
        ("gfx803 fiji polaris10 polaris11", GFX8, 0),
        ("gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c gfx9-generic", GFX9, XNACK),
        ("gfx908", GFX908, XNACK),
        ("gfx90a", GFX90A, XNACK),
        ("gfx942 gfx950 gfx9-4-generic", GFX90A, XNACK | ARCHITECTED_SCRATCH),
        ("gfx1010 gfx1011 gfx1012 gfx1013 gfx10-1-generic", GFX10, XNACK | RDNA1),
        ("gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx10-3-generic", GFX10, 0),
        ("gfx1100", GFX11, ARCHITECTED_SCRATCH | MORE_VGPRS | PRELOAD_BUG),
        ("gfx1101 gfx1151", GFX11, ARCHITECTED_SCRATCH | MORE_VGPRS),
        ("gfx1102 gfx11-generic", GFX11, ARCHITECTED_SCRATCH | PRELOAD_BUG),
        ("gfx1103 gfx1150 gfx1152 gfx1153", GFX11, ARCHITECTED_SCRATCH),
        ("gfx1200 gfx1201 gfx12-generic", GFX12, ARCHITECTED_SCRATCH | MORE_VGPRS),
        ("gfx1250 gfx1251", GFX1250, ARCHITECTED_SCRATCH | XNACK),
    ]
};

/// Those whose target ids can have `sramecc`. It affects no register, so it is no trait.
const WITH_SRAMECC: &str = "gfx906 gfx908 gfx90a gfx942 gfx950 gfx9-4-generic gfx1250 gfx1251";

/// A processor, with the choices that affect its registers.
///
/// Parse one from a name that LLVM's `-mcpu` takes. It starts as LLVM's does for the HSA runtime:
/// waves of 32 from GFX10 on, a trap handler, and XNACK allowed for where the chip has it.
///
/// The name may be a target id, such as `gfx90a:sramecc+:xnack-`. Of its features, `xnack-` does
/// what [`without_xnack`](Self::without_xnack) does, and the others affect no register.
///
/// ```
/// use regdef_targets::amdgpu::{Generation, Reg, Subtarget, Wave};
///
/// let navi = "gfx1030".parse::<Subtarget>()?.with_wave(Wave::W64)?;
/// assert_eq!(navi.generation(), Generation::GFX10);
/// assert_eq!(Reg::VGPR0.dwarf_in(navi.mode()), Some(2560));
/// # Ok::<(), regdef_targets::amdgpu::SubtargetError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Subtarget {
    mode: Mode,
    traits: u8,
    pub(super) uses_xnack: bool,
    pub(super) has_trap_handler: bool,
}

impl FromStr for Subtarget {
    type Err = SubtargetError;

    #[inline]
    fn from_str(id: &str) -> Result<Self, SubtargetError> {
        let mut pieces = id.split(':');
        let name = pieces.next().unwrap_or_default();
        let mut subtarget = Self::of_processor(name)?;
        let (mut has_set_sramecc, mut has_set_xnack) = (false, false);
        for setting in pieces {
            let (feature, is_supported, is_set) = match setting.strip_suffix(['+', '-']) {
                Some("sramecc") => ("sramecc", lists(WITH_SRAMECC, name), &mut has_set_sramecc),
                Some("xnack") => ("xnack", subtarget.supports_xnack(), &mut has_set_xnack),
                _ => return Err(SubtargetError::UnknownFeature),
            };
            if !is_supported {
                return Err(SubtargetError::UnsupportedFeature(feature));
            }
            if mem::replace(is_set, true) {
                return Err(SubtargetError::RepeatedFeature(feature));
            }
            subtarget.uses_xnack &= setting != "xnack-";
        }
        Ok(subtarget)
    }
}

#[inline]
fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

impl Subtarget {
    #[inline]
    fn of_processor(name: &str) -> Result<Self, SubtargetError> {
        if matches!(name, "generic" | "generic-hsa") {
            return Err(SubtargetError::NoGeneration);
        }
        let row = PROCESSORS.iter().find(|(names, ..)| lists(names, name));
        let &(_, generation, traits) = row.ok_or(SubtargetError::UnknownProcessor)?;
        let wave = if generation >= Generation::GFX10 { Wave::W32 } else { Wave::W64 };
        let mode = Mode::DEFAULT.with_generation(generation).with_wave(wave);
        Ok(Self { mode, traits, uses_xnack: traits & XNACK != 0, has_trap_handler: true })
    }

    /// This subtarget with waves of another size.
    ///
    /// # Errors
    ///
    /// If the processor cannot run them. Only GFX10 to GFX12 have both sizes.
    #[inline]
    pub fn with_wave(self, wave: Wave) -> Result<Self, SubtargetError> {
        let has_both = (Generation::GFX10..=Generation::GFX12).contains(&self.generation());
        if has_both || wave == self.wave() {
            Ok(Self { mode: self.mode.with_wave(wave), ..self })
        } else {
            Err(SubtargetError::UnsupportedWave(wave))
        }
    }

    /// This subtarget for code that never runs with XNACK on. Before GFX10, that can free SGPRs.
    #[must_use]
    #[inline]
    pub const fn without_xnack(self) -> Self {
        Self { uses_xnack: false, ..self }
    }

    /// This subtarget for a runtime with no trap handler. Before GFX10, one costs each wave 16
    /// SGPRs.
    #[must_use]
    #[inline]
    pub const fn without_trap_handler(self) -> Self {
        Self { has_trap_handler: false, ..self }
    }

    /// The mode to pass to the queries that end in `_in`.
    #[inline]
    pub const fn mode(self) -> Mode {
        self.mode
    }

    /// The processor's generation.
    #[inline]
    pub const fn generation(self) -> Generation {
        self.mode.generation()
    }

    /// The size of a wave.
    #[inline]
    pub const fn wave(self) -> Wave {
        self.mode.wave()
    }

    /// Whether there are accumulators.
    #[inline]
    pub const fn has_agprs(self) -> bool {
        matches!(self.generation(), Generation::GFX908 | Generation::GFX90A)
    }

    /// Whether vector tuples must start at an even register.
    #[inline]
    pub const fn needs_even_alignment(self) -> bool {
        matches!(self.generation(), Generation::GFX90A | Generation::GFX1250)
    }

    /// Whether every wave must be launched with exactly 96 SGPRs, as on Tonga and Iceland.
    #[inline]
    pub const fn has_sgpr_init_bug(self) -> bool {
        self.traits & SGPR_INIT_BUG != 0
    }

    /// Whether scratch memory is reached with `scratch_*` instructions, from a base that the
    /// hardware sets up. Otherwise it is reached with `buffer_*` instructions, through a
    /// descriptor.
    #[inline]
    pub const fn has_architected_scratch(self) -> bool {
        self.traits & ARCHITECTED_SCRATCH != 0
    }

    #[inline]
    pub(super) const fn supports_xnack(self) -> bool {
        self.traits & XNACK != 0
    }

    #[inline]
    pub(super) const fn has_preload_bug(self) -> bool {
        self.traits & PRELOAD_BUG != 0 && matches!(self.wave(), Wave::W32)
    }

    #[inline]
    pub(super) const fn is_rdna1(self) -> bool {
        self.traits & RDNA1 != 0
    }

    #[inline]
    pub(super) const fn has_more_vgprs(self) -> bool {
        self.traits & MORE_VGPRS != 0
    }
}

impl fmt::Debug for Subtarget {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = PROCESSORS.iter().find(|row| (row.1, row.2) == (self.generation(), self.traits));
        f.debug_struct("Subtarget")
            .field("like", &row.and_then(|(names, ..)| names.split(' ').next()).unwrap_or_default())
            .field("wave", &self.wave())
            .field("uses_xnack", &self.uses_xnack)
            .field("has_trap_handler", &self.has_trap_handler)
            .finish()
    }
}

/// Why there is no such [`Subtarget`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SubtargetError {
    /// The name is not that of a processor from GFX6 to GFX12.
    UnknownProcessor,
    /// The processor cannot run waves of this size.
    UnsupportedWave(Wave),
    /// The name is `generic` or `generic-hsa`, which is of no generation. One for a family, such as
    /// `gfx9-generic`, is a subtarget.
    NoGeneration,
    /// What follows a colon is not `sramecc` or `xnack`, with `+` or `-`.
    UnknownFeature,
    /// The processor lacks this feature, so its target id cannot turn it on or off.
    UnsupportedFeature(&'static str),
    /// The target id has this feature twice.
    RepeatedFeature(&'static str),
}

impl fmt::Display for SubtargetError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownProcessor => {
                f.write_str("unknown processor: expected a name such as `gfx90a` or `tonga`")
            }
            Self::UnsupportedWave(wave) => {
                write!(f, "this processor cannot run waves of {} lanes", wave.lanes())
            }
            Self::NoGeneration => f.write_str(
                "`generic` and `generic-hsa` name no generation, and registers differ between \
                 generations: name a processor, such as `gfx900`, or a family, such as \
                 `gfx9-generic`",
            ),
            Self::UnknownFeature => f.write_str(
                "unknown feature: expected `sramecc+`, `sramecc-`, `xnack+` or `xnack-` after `:`",
            ),
            Self::UnsupportedFeature(feature) => {
                write!(f, "this processor has no `{feature}` to turn on or off")
            }
            Self::RepeatedFeature(feature) => write!(f, "the target id has `{feature}` twice"),
        }
    }
}

impl core::error::Error for SubtargetError {}
