//! Columns to bytes.

use regdef_core::tables::Width;

/// A column's bytes, in this machine's order if its width is native.
pub struct Packed {
    /// The packed integers.
    pub bytes: Vec<u8>,
    /// How they are packed.
    pub width: Width,
}

impl Packed {
    /// Packs `cells` as tightly as it can. A column of zeros takes no bytes, since it reads so
    /// anyway.
    pub(super) fn narrowest(cells: &[u32]) -> Self {
        let (mut all_bits, mut rest) = (0, cells);
        while let [cell, tail @ ..] = rest {
            all_bits |= *cell;
            rest = tail;
        }
        let (width, size) = match all_bits {
            0 => (Width::One, 0),
            1..=0xff => (Width::One, 1),
            0x100..=0xffff => (Width::Two, 2),
            _ => (Width::Four, 4),
        };
        let mut packed = vec![0; size * cells.len()];
        let (bytes, mut at) = (packed.as_mut_slice(), 0);
        while at < bytes.len() {
            bytes[at] = (cells[at / size] >> (at % size * 8)) as u8;
            at += 1;
        }
        Self { bytes: packed, width }
    }

    /// Packs ids so that they can be read as a slice of an enum of `count` variants.
    pub(crate) fn native(ids: &[u32], count: usize) -> Self {
        // Generated code casts these unchecked, so any other would be undefined behaviour.
        assert!(count <= 1 << u16::BITS, "an enum's ids should fit 16 bits");
        assert!(ids.iter().all(|id| (*id as usize) < count), "every id should be a variant's");
        Self {
            bytes: ids.iter().flat_map(|id| (*id as u16).to_ne_bytes()).collect(),
            width: Width::Native,
        }
    }
}
