//! Registers that are kept for a tuple that is being built, or for a web of which more is to come.

use crate::Value;
use alloc::vec::Vec;
use regdef::{Register, RegisterFile, UnitSet};

#[derive(Clone, Copy)]
struct Promise<R> {
    web: Value,
    reg: R,
}

/// One register may be promised to several webs.
pub(super) struct Promises<F: RegisterFile> {
    list: Vec<Promise<F::Reg>>,
    pub units: UnitSet<F>,
}

impl<F: RegisterFile> Promises<F> {
    pub const NONE: Self = Self { list: Vec::new(), units: UnitSet::EMPTY };

    /// Keeps `reg` for `web`, in place of what was kept for it.
    #[inline]
    pub fn make(&mut self, web: Value, reg: F::Reg) {
        if !self.list.iter().any(|it| it.web == web && it.reg == reg) {
            self.withdraw(web);
            self.list.push(Promise { web, reg });
            self.units.insert(reg);
        }
    }

    pub fn withdraw(&mut self, web: Value) {
        if let Some(at) = self.list.iter().position(|it| it.web == web) {
            self.list.swap_remove(at);
            self.units = self.list.iter().map(|it| it.reg).collect();
        }
    }

    /// The webs for which some of `reg` is kept.
    pub fn webs_at(&self, reg: F::Reg) -> impl Iterator<Item = Value> {
        self.list.iter().filter(move |it| it.reg.overlaps(reg)).map(|it| it.web)
    }
}
