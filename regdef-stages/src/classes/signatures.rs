//! Numbers signatures: a class's members, spill size and alignment, without its name.
//!
//! The members are a bit for each group of one component. Equal signatures get one id.

use super::{Groups, Spill};
use crate::collections::{Interner, bits};
use crate::ids::{ComponentId, GroupId, SignatureId};

#[derive(Clone, Copy)]
pub(crate) struct Signature<'a> {
    pub component: ComponentId,
    pub spill: Spill,
    /// A bit for each position in the component.
    pub members: &'a [u32],
}

#[derive(Default)]
pub(crate) struct Signatures {
    /// Each is its component, spill size and alignment, and then its members.
    lists: Interner<SignatureId>,
    buffer: Vec<u32>,
}

impl Signatures {
    /// The id of `signature`. A new one gets the next.
    pub(super) fn intern(
        &mut self,
        Signature { component, spill, members }: Signature<'_>,
    ) -> SignatureId {
        self.buffer.clear();
        self.buffer.extend_from_slice(&[component.0, spill.bits, spill.align]);
        self.buffer.extend_from_slice(members);
        self.lists.intern(&self.buffer)
    }

    #[inline(always)]
    pub fn get(&self, id: SignatureId) -> Signature<'_> {
        let [component, bits, align, members @ ..] = self.lists.get(id) else {
            unreachable!("`intern` writes these")
        };
        let spill = Spill { bits: *bits, align: *align };
        Signature { component: ComponentId(*component), spill, members }
    }

    /// The groups that are the members of `id`.
    pub fn groups(
        &self,
        id: SignatureId,
        groups: &Groups,
    ) -> impl Iterator<Item = GroupId> + use<> {
        let Signature { component, members, .. } = self.get(id);
        let component = groups.components[component].as_slice();
        let mut found = Vec::new();
        bits::for_each(members, |position| found.push(component[position]));
        found.into_iter()
    }
}
