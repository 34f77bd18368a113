use crate::{Paged, table};

table! {
    /// What each register is. Registers that are alike share a profile.
    RegisterTable {
        /// Each register's profile.
        profiles: Paged,
        /// Each profile's width.
        bits,
        /// Each profile's flags, 64 bits wide.
        flags,
        /// For each profile, 1 if it is constant.
        constant,
        /// For each profile, 1 if it is scalable.
        scalable,
        /// For each profile, 1 if it has hidden bits that none of its parts has.
        hidden,
        /// For each profile, 1 if its first member is its highest.
        big_endian,
        /// Each register's cost.
        costs: Paged,
    }
}

impl RegisterTable {
    #[inline(always)]
    const fn profile(&self, reg: u16) -> usize {
        self.profiles.of(reg) as usize
    }

    /// The width of `reg`.
    #[inline(always)]
    pub const fn bits(&self, reg: u16) -> u32 {
        self.bits.get(self.profile(reg))
    }

    /// The flags of `reg`.
    #[inline]
    pub const fn flags(&self, reg: u16) -> u64 {
        self.flags.wide(self.profile(reg))
    }

    /// Whether `reg` is constant.
    #[inline]
    pub const fn is_constant(&self, reg: u16) -> bool {
        self.constant.get(self.profile(reg)) != 0
    }

    /// Whether `reg` is scalable.
    #[inline]
    pub const fn is_scalable(&self, reg: u16) -> bool {
        self.scalable.get(self.profile(reg)) != 0
    }

    /// Whether `reg` has hidden bits that none of its parts has.
    #[inline]
    pub const fn has_hidden_bits(&self, reg: u16) -> bool {
        self.hidden.get(self.profile(reg)) != 0
    }

    /// Whether the first member of `reg` is its highest.
    #[inline]
    pub const fn is_big_endian(&self, reg: u16) -> bool {
        self.big_endian.get(self.profile(reg)) != 0
    }

    /// The cost of `reg` in `mode`.
    #[inline]
    pub const fn cost(&self, reg: u16, mode: u16) -> u32 {
        self.costs.or_zero(reg as u32, mode)
    }
}
