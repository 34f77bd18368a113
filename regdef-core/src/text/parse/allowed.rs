//! Which registers a parser may answer with.

use crate::tables::{MemberTable, MembershipTable, Row};

/// Some ids.
#[derive(Clone, Copy)]
pub enum Allowed {
    /// The members of a class.
    Class(Within),
    /// Those in a list.
    Among(Row),
    /// Those from the first number up to the second.
    Between(u32, u32),
}

impl Allowed {
    #[inline(always)]
    pub(super) const fn contains(&self, id: u16) -> bool {
        match self {
            Self::Class(class) => class.contains(id),
            Self::Among(ids) => ids.position(id as u32).is_some(),
            Self::Between(start, end) => *start <= id as u32 && (id as u32) < *end,
        }
    }

    /// Whether `id` wins over `other`, where both have one spelling.
    #[inline]
    pub(super) const fn prefers(&self, id: u16, other: u16) -> bool {
        match self {
            Self::Class(Within { class, members, .. }) => members.precedes(*class, id, other),
            _ => id < other,
        }
    }
}

/// A class, and the tables that say what it holds.
#[derive(Clone, Copy)]
pub struct Within {
    pub(super) class: u16,
    membership: &'static MembershipTable,
    members: &'static MemberTable,
}

impl Within {
    /// The members of `class`.
    #[inline]
    pub const fn new(
        class: u16,
        membership: &'static MembershipTable,
        members: &'static MemberTable,
    ) -> Self {
        Self { class, membership, members }
    }

    #[inline(always)]
    pub(super) const fn contains(&self, reg: u16) -> bool {
        self.membership.contains(self.class, reg)
    }
}
