//! What this stage promises the later ones. A failure here is a fault of the compiler's.

use super::Registers;
use crate::collections::Marks;
use crate::ids::RegId;

impl Registers {
    pub(super) fn assert_invariants(&self) {
        let count = self.list.len();
        assert_eq!(self.values.len(), count, "every register should have values");
        assert_eq!(self.layout.parts_first.len(), count, "every register should be laid out once");
        assert_eq!(self.sub_regs.smallest_first.len(), count, "every register should have a form");
        self.list.ids().for_each(|reg| self.assert_storage_is_sound(reg));
        self.assert_forms_are_sound();
    }

    fn assert_storage_is_sound(&self, id: RegId) {
        let reg = &self.list[id];
        let name = &reg.name;
        let mut bits = 0;
        let mut rest = self.layout.segments[id].as_slice();
        while let [segment, tail @ ..] = rest {
            let end = segment.address + segment.len;
            assert!(end <= self.layout.state_bits, "`{name}` should lie within the state");
            bits += segment.len;
            rest = tail;
        }
        let real_bits = match &reg.view {
            Some(view) => view.slices.iter().map(|slice| slice.len).sum(),
            None => reg.bits,
        };
        assert!(bits == real_bits, "each bit of `{name}` should have an address");
        assert!(!self.overlap.units[id].is_empty(), "`{name}` should have a unit");
        let indexed = self.sub_regs.indices_of(id).len();
        assert!(
            indexed == self.sub_regs.of(id).len(),
            "each part of `{name}` should have an index"
        );
    }

    /// An index names at most one sub-register, which is as wide, and a direct part keeps its own.
    fn assert_forms_are_sound(&self) {
        let sub_regs = &self.sub_regs;
        let index_bits = sub_regs.indices.map(|index| index.bits());
        let mut used = Marks::default();
        for form in &sub_regs.forms {
            let example = &self.list[form.example];
            let name = &example.name;
            used.reset(sub_regs.indices.len());
            for (&sub, &index) in sub_regs.of(form.example).iter().zip(&form.indices) {
                assert!(used.insert(index), "`{name}` should use each index once");
                assert!(
                    index_bits[index] == self.list[sub].bits,
                    "`{name}` should fit its indices"
                );
            }
            let keeps_indices = example.parts.iter().all(|part| used.contains(part.index));
            assert!(keeps_indices, "the parts of `{name}` should keep their indices");
        }
    }
}
