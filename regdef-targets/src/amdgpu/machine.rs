//! What the register allocator is told of a kernel or a function.

use super::{Amdgpu, Budget, Class, Function, Subtarget, Usage, abi, moves};
use regdef::UnitSet;
use regdef::calls::Convention;
use regdef::moves::Mover;
use regdef_alloc::Machine;

impl Subtarget {
    /// The allocator's machine for `function`, or `None` if that has no [`budget`](Self::budget). This
    /// needs the feature `allocator`.
    ///
    /// It has the function's [reserved](Self::reserved) registers and its
    /// [moves](moves::of_function). Within the budget, it takes a register that costs a wave only to
    /// avoid a spill.
    #[inline]
    pub fn machine(self, function: Function) -> Option<Machine<Amdgpu>> {
        let mover = Mover::new(moves::of_function(self, function)?, self.mode());
        let callable = *abi::function(self);
        let convention = match function.is_kernel {
            true => Convention { saved: &[], reserved: &[], ..callable },
            false => callable,
        };
        let more_waves = (function.waves + 1..=self.max_waves()).rev();
        let levels =
            more_waves.filter_map(|waves| self.too_many_for(Function { waves, ..function }));
        let machine = Machine::new(mover)
            .with_convention(&convention)
            .with_reserved(self.reserved(function)?)
            .with_occupancy(levels);
        let frame_pointer = self.fixed_registers(function)?.frame_pointer;
        Some(frame_pointer.into_iter().fold(machine, Machine::with_frame_pointer))
    }

    /// The registers that would cost `function` its waves.
    #[inline]
    fn too_many_for(self, function: Function) -> Option<UnitSet<Amdgpu>> {
        let Budget { sgprs, vgprs, agprs } = self.budget(function)?;
        // The budget leaves room for a trap handler, which `occupancy` does not count.
        let is_too_many = |sgprs: &u32| {
            let usage = Usage {
                sgprs: sgprs + 1,
                vcc: true,
                flat_scratch: function.uses_flat_scratch,
                ..Usage::default()
            };
            self.occupancy(usage) < Some(function.waves)
        };
        let sgprs = (sgprs..).find(is_too_many)?;
        let counts = [(Class::SGPR_32, sgprs), (Class::VGPR_32, vgprs), (Class::AGPR_32, agprs)];
        Some(
            counts
                .into_iter()
                .flat_map(|(class, count)| &class.members()[count as usize..])
                .copied()
                .collect(),
        )
    }
}
