//! Finds the signatures of the inferred classes: their members, spill sizes and alignments.
//!
//! It starts from those of the declared classes, and asks each of the three [`Question`]s until no
//! answer is new. With `Even = {R0, R2}` and `Low = {R0, R1}`, the question what they share gives
//! `{R0}`, about which the questions are asked in turn.
//!
//! The two questions about parts are put only to *roots*: the declared signatures that are within no
//! other. For one below a root, the answer is what it shares with the root's answer, and the closure
//! has that too.

use super::signatures::{Signature, Signatures};
use super::{Class, Groups, Question, Seat, Spill};
use crate::collections::bits;
use crate::declarations::Declarations;
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::ids::{ClassId, ComponentId, Id, IdVec, IndexId, RootId, RootPartsId, SignatureId};
use crate::limits;
use crate::session::Session;

/// Finding what two signatures share, and what each word of their members adds.
const SHARING_STEPS: usize = 16;
const SHARED_WORD_STEPS: usize = 2;
/// Noting one sub-register of one group of a root.
const PART_STEPS: usize = 10;
/// Asking a root about one index and one signature of parts. Each group adds a step.
const MATCHING_STEPS: usize = 33;

/// Where a signature comes from.
pub(crate) struct Provenance {
    /// The question that first had this answer, or `None` if a declared class has this signature.
    pub question: Option<Question<SignatureId>>,
    /// The last declared class that it derives from. Errors point there.
    pub to_blame: ClassId,
}

/// What one signature shares with those before it. Only those of one component share anything.
struct Sharing {
    component: ComponentId,
    /// Its position among the signatures of its component.
    position: usize,
    /// By the position of the earlier one. It is empty until the question is asked.
    with_earlier: Vec<Option<SignatureId>>,
}

/// The answers of one root to the questions about its parts at one index.
pub(crate) struct RootParts {
    pub root: RootId,
    pub index: IndexId,
    /// The members that have the index.
    pub having: SignatureId,
    pub matches: Vec<Match>,
    /// The groups of `having`.
    holders: Vec<Holder>,
}

/// Some members of a root: those whose part at some index is in `parts`.
pub(crate) struct Match {
    pub parts: SignatureId,
    pub members: SignatureId,
}

/// A group of a root that has a part at some index.
#[derive(Clone, Copy)]
struct Holder {
    /// Its position in the root's component.
    position: usize,
    /// The seat of its part's group, or `None` if the part is in no class.
    part: Option<Seat>,
}

#[derive(Default)]
pub(crate) struct Closure {
    pub signatures: Signatures,
    pub provenances: IdVec<SignatureId, Provenance>,
    sharing: IdVec<SignatureId, Sharing>,
    /// The signatures of each component, by ascending id.
    pub by_component: IdVec<ComponentId, Vec<SignatureId>>,
    /// The signature of each declared class, or `None` if it is empty.
    pub of_declared: IdVec<ClassId, Option<SignatureId>>,
    pub roots: IdVec<RootId, SignatureId>,
    pub root_parts: IdVec<RootPartsId, RootParts>,
}

impl Closure {
    /// The closure of the `declared` classes, leaving one out if asked.
    pub(super) fn of(
        declared: &[Class],
        left_out: Option<ClassId>,
        groups: &Groups,
        declarations: &Declarations,
        session: &Session,
    ) -> Result<Self> {
        let mut closer = Closer {
            closure: Self {
                by_component: groups.components.map(|_| Vec::new()),
                ..Self::default()
            },
            with_parts_in: groups.components.map(|_| Vec::new()),
            inferred_count: 0,
            groups,
            declarations,
            session,
        };
        for (id, class) in groups.of_class.ids().zip(declared) {
            let signature =
                if left_out == Some(id) { None } else { closer.add_declared(id, class)? };
            closer.closure.of_declared.push(signature);
        }
        closer.close()?;
        Ok(closer.closure)
    }

    pub fn inferred_count(&self) -> usize {
        self.provenances.iter().filter(|it| it.question.is_some()).count()
    }

    #[inline(always)]
    pub fn component_of(&self, id: SignatureId) -> ComponentId {
        self.sharing[id].component
    }

    /// What the two share, or `None` if they share no register. The later must have been asked.
    #[inline(always)]
    pub fn shared(&self, a: SignatureId, b: SignatureId) -> Option<SignatureId> {
        let earlier = &self.sharing[if a < b { a } else { b }];
        let later = &self.sharing[if a < b { b } else { a }];
        if a == b {
            Some(a)
        } else if earlier.component == later.component {
            later.with_earlier.as_slice()[earlier.position]
        } else {
            None
        }
    }

    /// Whether a class with the signature `inner` is a sub-class of one with `outer`.
    #[inline(always)]
    pub fn is_within(&self, inner: SignatureId, outer: SignatureId) -> bool {
        matches!(self.shared(inner, outer), Some(shared) if shared == inner)
    }
}

/// A closure that is being worked out.
struct Closer<'a> {
    closure: Closure,
    /// For each component, the entries of `root_parts` that have some part there.
    with_parts_in: IdVec<ComponentId, Vec<RootPartsId>>,
    inferred_count: usize,
    groups: &'a Groups,
    declarations: &'a Declarations,
    session: &'a Session,
}

impl Closer<'_> {
    /// Asks the questions of the declared signatures, and then of each answer in turn.
    fn close(&mut self) -> Result<()> {
        let declared: Vec<SignatureId> = self.closure.provenances.ids().collect();
        let first_inferred = self.closure.provenances.next_id();
        declared.iter().try_for_each(|id| self.ask_what_is_shared(*id))?;
        for &id in &declared {
            if self.is_root(id, first_inferred) {
                self.ask_who_has_each_index(id)?;
            }
        }
        declared.iter().try_for_each(|id| self.ask_whose_part_is_in(*id))?;
        // The list grows as it is gone through.
        let mut next = declared.len();
        while next < self.closure.provenances.len() {
            self.ask_what_is_shared(SignatureId::new(next))?;
            self.ask_whose_part_is_in(SignatureId::new(next))?;
            next += 1;
        }
        Ok(())
    }

    /// Adds the signature of the declared class `id`, unless that is empty.
    fn add_declared(&mut self, id: ClassId, class: &Class) -> Result<Option<SignatureId>> {
        let groups = self.groups;
        let seats: Vec<Seat> =
            groups.of_class[id].iter().filter_map(|it| groups.list[*it].seat).collect();
        let Some(&Seat { component, .. }) = seats.first() else { return Ok(None) };
        let mut members = bits::empty(groups.components[component].len());
        seats.iter().for_each(|seat| bits::set(&mut members, seat.position));
        let signature = Signature { component, spill: class.spill, members: &members };
        self.add(signature, Provenance { question: None, to_blame: id }).map(Some)
    }

    /// The id of `signature`, which is added if it is new.
    fn add(&mut self, signature: Signature<'_>, provenance: Provenance) -> Result<SignatureId> {
        let closure = &mut self.closure;
        let id = closure.signatures.intern(signature);
        if id == closure.provenances.next_id() {
            let component = signature.component;
            let position = closure.by_component[component].len();
            closure.by_component[component].push(id);
            closure.sharing.push(Sharing { component, position, with_earlier: Vec::new() });
            self.inferred_count += usize::from(provenance.question.is_some());
            closure.provenances.push(provenance);
            let class_count = self.declarations.classes.len() + self.inferred_count;
            limits::CLASSES.check(class_count, self.span_of(id))?;
        }
        Ok(id)
    }

    fn span_of(&self, id: SignatureId) -> Span {
        self.declarations.classes[self.closure.provenances[id].to_blame].origin.span()
    }

    /// The provenance of the answer to `question`, which is about `a` and `b`.
    fn provenance(
        &self,
        question: Question<SignatureId>,
        a: SignatureId,
        b: SignatureId,
    ) -> Provenance {
        let of_a = self.closure.provenances[a].to_blame;
        let of_b = self.closure.provenances[b].to_blame;
        Provenance { question: Some(question), to_blame: if of_a < of_b { of_b } else { of_a } }
    }

    /// Finds what `id` shares with each earlier signature of its component.
    fn ask_what_is_shared(&mut self, id: SignatureId) -> Result<()> {
        let Signature { component, spill, members } = self.closure.signatures.get(id);
        let members = members.to_vec();
        let position = self.closure.sharing[id].position;
        let steps = SHARING_STEPS + SHARED_WORD_STEPS * members.len();
        self.session.spend(position * steps, self.span_of(id))?;

        let earlier = self.closure.by_component[component][..position].to_vec();
        let mut answers = Vec::with_capacity(position);
        let mut shared = members.clone();
        for other in earlier {
            let theirs = self.closure.signatures.get(other);
            if !bits::intersect(&members, theirs.members, &mut shared) {
                answers.push(None);
                continue;
            }
            let provenance = self.provenance(Question::Common(other, id), other, id);
            let spill = self.spill_for_both(spill, theirs.spill, provenance.to_blame)?;
            answers.push(Some(
                self.add(Signature { component, spill, members: &shared }, provenance)?,
            ));
        }
        self.closure.sharing[id].with_earlier = answers;
        Ok(())
    }

    /// The smallest slot that suits both: the larger size, and a multiple of both alignments.
    fn spill_for_both(&self, a: Spill, b: Spill, to_blame: ClassId) -> Result<Spill> {
        let bits = if a.bits < b.bits { b.bits } else { a.bits };
        if a.align == b.align {
            return Ok(Spill { bits, align: a.align });
        }
        let Some(align) =
            (a.align / greatest_common_divisor(a.align, b.align)).checked_mul(b.align)
        else {
            let message = format!(
                "this class shares registers with another, but no alignment suits both {} and {}",
                a.align, b.align
            );
            let span = self.declarations.classes[to_blame].origin.span();
            return Diagnostic::error(span, message)
                .help("make each `align` a power of two")
                .fail();
        };
        Ok(Spill { bits, align })
    }

    /// Whether `id` is within no other declared signature.
    fn is_root(&self, id: SignatureId, first_inferred: SignatureId) -> bool {
        let neighbours = &self.closure.by_component[self.closure.component_of(id)];
        let mut declared = neighbours.iter().take_while(|other| **other < first_inferred);
        declared.all(|other| *other == id || !self.closure.is_within(id, *other))
    }

    /// Makes `id` a root, and finds for each index which of its members have a part there.
    fn ask_who_has_each_index(&mut self, id: SignatureId) -> Result<()> {
        let root = self.closure.roots.push(id);
        let mut holders_by_index = self.holders_by_index(id)?;
        for index in holders_by_index.ids() {
            let holders = std::mem::take(&mut holders_by_index[index]);
            if holders.is_empty() {
                continue;
            }
            let mut members = self.no_members_like(id);
            holders.iter().for_each(|holder| bits::set(&mut members, holder.position));
            let question = Question::WithSubReg { class: id, index };
            let having = self.add_sub_class(id, &members, self.provenance(question, id, id))?;
            self.watch(RootParts { root, index, having, matches: Vec::new(), holders });
        }
        Ok(())
    }

    /// For each index, the groups of `id` that have a part there.
    fn holders_by_index(&self, id: SignatureId) -> Result<IdVec<IndexId, Vec<Holder>>> {
        let mut holders = IdVec::<IndexId, Vec<Holder>>::default();
        for group in self.closure.signatures.groups(id, self.groups) {
            let group = &self.groups.list[group];
            let Some(Seat { position, .. }) = group.seat else { continue };
            self.session.spend(PART_STEPS * group.sub_regs.len(), self.span_of(id))?;
            for sub in &group.sub_regs {
                let part = self.groups.list[sub.group].seat;
                holders.grown_to(sub.index).push(Holder { position, part });
            }
        }
        Ok(holders)
    }

    /// Keeps `root_parts`, to be asked about each signature that may hold one of those parts.
    fn watch(&mut self, root_parts: RootParts) {
        let id = self.closure.root_parts.next_id();
        for seat in root_parts.holders.iter().filter_map(|holder| holder.part) {
            let watchers = &mut self.with_parts_in[seat.component];
            if watchers.last() != Some(&id) {
                watchers.push(id);
            }
        }
        self.closure.root_parts.push(root_parts);
    }

    /// Finds, for each root and index, the members whose part there is in `parts`.
    fn ask_whose_part_is_in(&mut self, parts: SignatureId) -> Result<()> {
        let Signature { component, members: wanted, .. } = self.closure.signatures.get(parts);
        let wanted = wanted.to_vec();
        let span = self.span_of(parts);
        for watcher in self.with_parts_in[component].clone() {
            let RootParts { root, index, ref holders, .. } = self.closure.root_parts[watcher];
            let root = self.closure.roots[root];
            let mut members = self.no_members_like(root);
            self.session.spend(MATCHING_STEPS + members.len() + holders.len(), span)?;
            if mark_holders_of(component, &wanted, holders, &mut members) {
                let question = Question::WithSubRegIn { class: root, index, part_class: parts };
                let answer =
                    self.add_sub_class(root, &members, self.provenance(question, root, parts))?;
                self.closure.root_parts[watcher].matches.push(Match { parts, members: answer });
            }
        }
        Ok(())
    }

    /// An empty set of the groups of the component of `id`.
    fn no_members_like(&self, id: SignatureId) -> Vec<u32> {
        vec![0; self.closure.signatures.get(id).members.len()]
    }

    /// Adds the signature that is `outer` with only these `members`.
    fn add_sub_class(
        &mut self,
        outer: SignatureId,
        members: &[u32],
        provenance: Provenance,
    ) -> Result<SignatureId> {
        let Signature { component, spill, .. } = self.closure.signatures.get(outer);
        self.add(Signature { component, spill, members }, provenance)
    }
}

/// Puts in `members` each of `holders` whose part is one of the `wanted` groups of `component`.
/// Tells whether there is any.
fn mark_holders_of(
    component: ComponentId,
    wanted: &[u32],
    mut holders: &[Holder],
    members: &mut [u32],
) -> bool {
    let mut is_any = false;
    while let [holder, rest @ ..] = holders {
        if let Some(part) = holder.part
            && part.component == component
            && bits::has(wanted, part.position)
        {
            bits::set(members, holder.position);
            is_any = true;
        }
        holders = rest;
    }
    is_any
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
