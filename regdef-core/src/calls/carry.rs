//! Carries a convention to a file that extends its own.
//!
//! A constant can make a new list only in an item of its own. So the macro converts every register
//! into one array, and the new convention's lists are slices of that.

use super::{Bank, Convention, Passing, Variadic};
use crate::RegisterFile;

/// A constant [`Convention`](crate::calls::Convention) of a file, as one of a file that extends it.
///
/// It takes the convention and the extension's `Reg`. If the extension lacks a register that the
/// convention lists, it does not compile.
///
/// ```
/// use regdef::calls::{Convention, DataModel};
/// use regdef::carry_convention;
///
/// mod base {
///     regdef::register_file! {
///         #[extensible]
///         pub struct Core;
///         reg R[0..8] { bits = 32 }
///     }
/// }
/// regdef::register_file! {
///     struct Chip: base::Core;
///     reg TIMER { bits = 32 }
/// }
///
/// const BASE: Convention<base::Core> =
///     Convention { saved: &[base::Reg::R7], ..Convention::new("base", DataModel::new(4, 4)) };
/// const CHIP: Convention<Chip> =
///     Convention { fixed: &[Reg::TIMER], ..carry_convention!(BASE, Reg) };
///
/// # fn main() {
/// assert_eq!(CHIP.saved, [Reg::R7]);
/// # }
/// ```
#[macro_export]
macro_rules! carry_convention {
    ($base:expr, $Reg:ty $(,)?) => {{
        const __REGS: [$Reg; $base.__reg_count()] = {
            let mut regs = [<$Reg>::all()[0]; $base.__reg_count()];
            let mut at = 0;
            while at < regs.len() {
                regs[at] = <$Reg>::try_from_base($base.__reg(at))
                    .expect("the extension lacks a register that the convention lists");
                at += 1;
            }
            regs
        };
        $base.__with_regs::<<$Reg as $crate::Register>::File>(&__REGS)
    }};
}

impl<F: RegisterFile> Convention<F> {
    #[doc(hidden)]
    pub const fn __reg_count(&self) -> usize {
        let mut count = 0;
        let mut nth = 0;
        while let Some(list) = self.list(nth) {
            count += list.len();
            nth += 1;
        }
        count
    }

    /// The register at a position of all the lists, one after another.
    #[doc(hidden)]
    pub const fn __reg(&self, mut position: usize) -> F::Reg {
        let mut nth = 0;
        loop {
            let list = self.list(nth).expect("the position should be below the count");
            if position < list.len() {
                return list[position];
            }
            position -= list.len();
            nth += 1;
        }
    }

    /// This convention with `regs` in the place of those that `__reg` gives.
    #[doc(hidden)]
    pub const fn __with_regs<G: RegisterFile>(&self, regs: &'static [G::Reg]) -> Convention<G> {
        let mut pool = Pool::<G>(regs);
        // Fields are evaluated as they are written, which is in the order of `list`.
        Convention {
            saved: pool.list(self.saved.len()),
            fixed: pool.list(self.fixed.len()),
            reserved: pool.list(self.reserved.len()),
            result_address: pool.one(self.result_address.is_some()),
            returned_address: pool.one(self.returned_address.is_some()),
            variadic: match &self.variadic {
                Some(variadic) => Some(pool.variadic(variadic)),
                None => None,
            },
            arguments: pool.passing(&self.arguments),
            results: pool.passing(&self.results),
            name: self.name,
            types: self.types,
            stack: self.stack,
            __rest: (),
        }
    }

    const fn list(&self, nth: usize) -> Option<&[F::Reg]> {
        let float_count = match &self.variadic {
            Some(variadic) => variadic.float_count.as_slice(),
            None => &[],
        };
        let address = self.result_address.as_slice();
        let returned = self.returned_address.as_slice();
        let own = [self.saved, self.fixed, self.reserved, address, returned, float_count];
        if nth < own.len() {
            return Some(own[nth]);
        }
        let sides = [self.arguments.lists(), self.results.lists()];
        let of_sides = sides.as_flattened();
        if nth - own.len() < of_sides.len() { Some(of_sides[nth - own.len()]) } else { None }
    }
}

/// The converted registers that no list has taken yet.
struct Pool<G: RegisterFile>(&'static [G::Reg]);

impl<G: RegisterFile> Pool<G> {
    const fn list(&mut self, len: usize) -> &'static [G::Reg] {
        let (list, rest) = self.0.split_at(len);
        self.0 = rest;
        list
    }

    const fn one(&mut self, is_there: bool) -> Option<G::Reg> {
        self.list(is_there as usize).first().copied()
    }

    const fn bank<F: RegisterFile>(&mut self, like: &Bank<F>) -> Bank<G> {
        Bank {
            bytes1: self.list(like.bytes1.len()),
            bytes2: self.list(like.bytes2.len()),
            bytes4: self.list(like.bytes4.len()),
            bytes8: self.list(like.bytes8.len()),
            bytes16: self.list(like.bytes16.len()),
            __rest: (),
        }
    }

    const fn passing<F: RegisterFile>(&mut self, like: &Passing<F>) -> Passing<G> {
        Passing {
            integers: self.bank(&like.integers),
            extended: self.list(like.extended.len()),
            floats: self.bank(&like.floats),
            floats32: self.list(like.floats32.len()),
            floats64: self.list(like.floats64.len()),
            splits_f80: like.splits_f80,
            rules: like.rules,
            shares_positions: like.shares_positions,
            extend_to: like.extend_to,
            sign_extends_u32: like.sign_extends_u32,
            __rest: (),
        }
    }

    const fn variadic<F: RegisterFile>(&mut self, like: &Variadic<F>) -> Variadic<G> {
        Variadic {
            float_count: self.one(like.float_count.is_some()),
            named: like.named,
            unnamed: like.unnamed,
            results: like.results,
            mirrors_floats: like.mirrors_floats,
            __rest: (),
        }
    }
}
