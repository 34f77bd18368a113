//! Columns to bytes.

use regdef_tables::Width;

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
    pub(crate) fn narrowest(cells: &[u32]) -> Self {
        let mut all_bits = 0;
        let mut rest = cells;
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
        let bytes = packed.as_mut_slice();
        let mut at = 0;
        let mut rest = if size == 0 { &[] } else { cells };
        while let [cell, tail @ ..] = rest {
            bytes[at] = *cell as u8;
            if size > 1 {
                bytes[at + 1] = (*cell >> 8) as u8;
            }
            if size > 2 {
                bytes[at + 2] = (*cell >> 16) as u8;
                bytes[at + 3] = (*cell >> 24) as u8;
            }
            at += size;
            rest = tail;
        }
        Self { bytes: packed, width }
    }

    /// Packs ids so that they can be read as a slice of an enum of `count` variants.
    pub(crate) fn native(ids: &[u32], count: usize) -> Self {
        // Generated code casts these unchecked, so any other would be undefined behaviour.
        assert!(count <= 1 << u16::BITS, "an enum's ids should fit 16 bits");
        assert!(ids.iter().all(|id| (*id as usize) < count), "every id should be a variant's");
        let pairs = Vec::from_iter(ids.iter().map(|id| (*id as u16).to_ne_bytes()));
        Self { bytes: pairs.into_flattened(), width: Width::Native }
    }

    /// The column as a program reads it. Its bytes are never freed.
    #[cfg(any(test, feature = "runtime"))]
    pub(crate) fn leaked(&self) -> regdef_tables::Column {
        regdef_tables::Column { bytes: self.bytes.clone().leak(), width: self.width }
    }
}

#[test]
fn a_column_comes_back_from_as_few_bytes_as_its_largest_cell_needs() {
    for (largest, size) in
        [(0, 0), (1, 1), (0xff, 1), (0x100, 2), (0xffff, 2), (0x1_0000, 4), (u32::MAX, 4)]
    {
        let cells = [largest / 3, 0, largest, largest / 2];
        let packed = Packed::narrowest(&cells);
        assert_eq!(packed.bytes.len(), size * cells.len());
        assert_eq!([0, 1, 2, 3].map(|at| packed.leaked().get(at)), cells);
    }
    assert_eq!(Packed::native(&[7, 0x1234], 0x1235).leaked().get(1), 0x1234);
}

#[test]
#[should_panic = "every id should be a variant's"]
fn an_id_past_its_enum_is_never_packed_for_a_cast() {
    Packed::native(&[0, 3], 3);
}
