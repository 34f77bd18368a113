//! Closes the keys of the declared classes under the three questions.
//!
//! A *key* is a set of groups with a spill size and an alignment. The questions about parts are put
//! only to *roots*, the declared keys that are in no other: for any key below a root, the answer is
//! what it shares with the root's answer, and the closure has that too.

use super::{Class, ClassId, Groups};
use crate::collections::{Interner, bits};
use crate::declarations::Declarations;
use crate::diagnostics::{Diagnostic, Result, Session, Span};
use crate::limits;

/// The cells of a key before its bit set of groups: component, spill size and alignment.
const HEAD: usize = 3;

/// A question whose answer is a class. It is about keys here, and about classes once they exist.
#[derive(Clone, Copy)]
pub(crate) enum Question {
    Common(usize, usize),
    WithSubReg { class: usize, index: usize },
    WithSubRegIn { class: usize, index: usize, part_class: usize },
}

pub(crate) struct Key {
    pub component: usize,
    /// Its position among the keys of its component.
    position: usize,
    /// What it shares with each earlier key of its component: a key plus one, or 0.
    meets: Vec<u16>,
    /// The question that first had this answer, or `None` if a declared class has this key.
    pub question: Option<Question>,
    /// The last declared class among those that it derives from.
    pub latest_class: ClassId,
}

/// What is known of one root at one index.
pub(crate) struct RootParts {
    /// The root's position among the roots.
    pub root: usize,
    pub index: usize,
    /// The key of the members that have the index.
    pub with: usize,
    /// Keys of parts, each with the key of the members whose part is in it.
    pub matching: Vec<(usize, usize)>,
    /// For each of those members' groups: its position, and the place of its part's group.
    groups: Vec<(usize, Option<(usize, usize)>)>,
}

#[derive(Default)]
pub(crate) struct Closure {
    cells: Interner,
    pub keys: Vec<Key>,
    /// The keys of each component.
    pub components: Vec<Vec<usize>>,
    /// The key of each declared class, or `None` if it is empty.
    pub of_declared: Vec<Option<usize>>,
    pub roots: Vec<usize>,
    pub root_parts: Vec<RootParts>,
}

struct Closer<'a> {
    closure: Closure,
    declarations: &'a Declarations,
    session: &'a Session,
    inferred: usize,
}

impl Closure {
    /// The closure of `declared`, leaving one class out if asked.
    pub(super) fn of(
        declared: &[Class],
        left_out: Option<ClassId>,
        groups: &Groups,
        declarations: &Declarations,
        session: &Session,
    ) -> Result<Self> {
        let closure =
            Self { components: vec![Vec::new(); groups.components.len()], ..Self::default() };
        let mut closer = Closer { closure, declarations, session, inferred: 0 };
        for (id, class) in declared.iter().enumerate() {
            let places: Vec<_> =
                groups.of_class[id].iter().filter_map(|group| groups.list[*group].place).collect();
            let key = places.first().filter(|_| left_out != Some(id)).map(|&(component, _)| {
                let mut cells = vec![component as u32, class.spill_bits, class.align];
                cells.resize(HEAD + groups.components[component].len().div_ceil(32), 0);
                places.iter().for_each(|(_, position)| bits::set(&mut cells[HEAD..], *position));
                closer.add(&cells, None, id)
            });
            closer.closure.of_declared.push(key.transpose()?);
        }
        let declared_keys = closer.closure.keys.len();
        (0..declared_keys).try_for_each(|key| closer.meet_earlier(key))?;
        let watchers = closer.ask_roots(declared_keys, groups)?;
        let mut key = 0;
        while key < closer.closure.keys.len() {
            if key >= declared_keys {
                closer.meet_earlier(key)?;
            }
            closer.match_parts(key, &watchers[closer.closure.keys[key].component])?;
            key += 1;
        }
        Ok(closer.closure)
    }

    pub fn inferred_count(&self) -> usize {
        self.keys.iter().filter(|key| key.question.is_some()).count()
    }

    /// The spill size and the alignment of `key`.
    pub fn spill(&self, key: usize) -> (u32, u32) {
        let cells = self.cells.get(key);
        (cells[1], cells[2])
    }

    /// The groups of `key`, as a bit for each position in its component.
    pub fn group_bits(&self, key: usize) -> &[u32] {
        &self.cells.get(key)[HEAD..]
    }

    /// What the two keys share.
    #[inline(always)]
    pub fn meet(&self, a: usize, b: usize) -> Option<usize> {
        let keys = self.keys.as_slice();
        let (earlier, later) = if a < b { (&keys[a], &keys[b]) } else { (&keys[b], &keys[a]) };
        if a == b {
            Some(a)
        } else if earlier.component != later.component {
            None
        } else {
            (later.meets.as_slice()[earlier.position] as usize).checked_sub(1)
        }
    }

    /// Whether `inner` is a sub-class of `outer`.
    #[inline(always)]
    pub fn is_within(&self, inner: usize, outer: usize) -> bool {
        matches!(self.meet(inner, outer), Some(shared) if shared == inner)
    }
}

impl Closer<'_> {
    fn span(&self, class: ClassId) -> Span {
        self.declarations.classes[class].origin.span()
    }

    fn add(
        &mut self,
        cells: &[u32],
        question: Option<Question>,
        latest_class: ClassId,
    ) -> Result<usize> {
        let closure = &mut self.closure;
        let key = closure.cells.intern(cells);
        if key == closure.keys.len() {
            let component = cells[0] as usize;
            let position = closure.components[component].len();
            closure.keys.push(Key {
                component,
                position,
                meets: Vec::new(),
                question,
                latest_class,
            });
            closure.components[component].push(key);
            self.inferred += usize::from(question.is_some());
            limits::CLASSES
                .check(self.declarations.classes.len() + self.inferred, self.span(latest_class))?;
        }
        Ok(key)
    }

    /// The later of the last declared classes that the two keys derive from.
    fn latest(&self, a: usize, b: usize) -> ClassId {
        let keys = self.closure.keys.as_slice();
        let (a, b) = (keys[a].latest_class, keys[b].latest_class);
        if a < b { b } else { a }
    }

    /// Finds what `key` shares with each earlier key of its component.
    fn meet_earlier(&mut self, key: usize) -> Result<()> {
        let (Key { component, position, latest_class, .. }, ours) =
            (&self.closure.keys[key], self.closure.cells.get(key).to_vec());
        self.session.spend(position * (10 + 2 * ours.len()), self.span(*latest_class))?;
        let earlier = self.closure.components[*component][..*position].to_vec();
        let (mut shared, mut meets) = (ours.clone(), Vec::with_capacity(earlier.len()));
        for other in earlier {
            let (ours, theirs, cells) =
                (ours.as_slice(), self.closure.cells.get(other), shared.as_mut_slice());
            let (mut any, mut at) = (0, HEAD);
            while at < ours.len() {
                cells[at] = ours[at] & theirs[at];
                any |= cells[at];
                at += 1;
            }
            if any == 0 {
                meets.push(0);
                continue;
            }
            cells[1] = if ours[1] < theirs[1] { theirs[1] } else { ours[1] };
            cells[2] = if ours[2] == theirs[2] {
                ours[2]
            } else {
                self.common_alignment(ours[2], theirs[2], self.latest(key, other))?
            };
            meets.push(
                self.add(&shared, Some(Question::Common(other, key)), self.latest(key, other))?
                    as u16
                    + 1,
            );
        }
        self.closure.keys[key].meets = meets;
        Ok(())
    }

    fn common_alignment(&self, a: u32, b: u32, class: ClassId) -> Result<u32> {
        let (mut divisor, mut rest) = (a, b);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        (a / divisor).checked_mul(b).ok_or_else(|| {
            let message = format!(
                "this class shares registers with another, but no alignment suits both {a} and {b}"
            );
            Diagnostic::error(self.span(class), message)
                .help("make each `align` a power of two")
                .into()
        })
    }

    /// Finds the roots, and which of their members have each index. Gives, for each component,
    /// the entries of `root_parts` that have parts there.
    fn ask_roots(&mut self, declared_keys: usize, groups: &Groups) -> Result<Vec<Vec<usize>>> {
        let mut watchers = vec![Vec::new(); groups.components.len()];
        for key in 0..declared_keys {
            let Key { component, latest_class, .. } = self.closure.keys[key];
            let mut others = self.closure.components[component]
                .iter()
                .take_while(|other| **other < declared_keys);
            if others.any(|other| *other != key && self.closure.is_within(key, *other)) {
                continue;
            }
            let mut by_index = Vec::<Vec<_>>::new();
            for (position, group) in groups.components[component].iter().enumerate() {
                if bits::has(self.closure.group_bits(key), position) {
                    self.session
                        .spend(10 * groups.list[*group].parts.len(), self.span(latest_class))?;
                    for &(index, part) in &groups.list[*group].parts {
                        by_index.resize(by_index.len().max(index + 1), Vec::new());
                        by_index[index].push((position, groups.list[part].place));
                    }
                }
            }
            for (index, having) in
                by_index.into_iter().enumerate().filter(|(_, having)| !having.is_empty())
            {
                let (row, mut cells) =
                    (self.closure.root_parts.len(), self.closure.cells.get(key).to_vec());
                cells[HEAD..].fill(0);
                for (position, place) in &having {
                    bits::set(&mut cells[HEAD..], *position);
                    if let Some((component, _)) = place
                        && watchers[*component].last() != Some(&row)
                    {
                        watchers[*component].push(row);
                    }
                }
                let with = self.add(
                    &cells,
                    Some(Question::WithSubReg { class: key, index }),
                    latest_class,
                )?;
                let root = self.closure.roots.len();
                self.closure.root_parts.push(RootParts {
                    root,
                    index,
                    with,
                    matching: Vec::new(),
                    groups: having,
                });
            }
            self.closure.roots.push(key);
        }
        Ok(watchers)
    }

    /// Finds, for each of these entries of `root_parts`, the members whose part is in `part_key`.
    fn match_parts(&mut self, part_key: usize, rows: &[usize]) -> Result<()> {
        let Key { component, latest_class, .. } = self.closure.keys[part_key];
        let (wanted, span) = (self.closure.group_bits(part_key).to_vec(), self.span(latest_class));
        let mut buffer = Vec::new();
        for &row in rows {
            let RootParts { root, index, groups, .. } = &self.closure.root_parts[row];
            let (root, index) = (self.closure.roots[*root], *index);
            let head = self.closure.cells.get(root);
            self.session.spend(30 + head.len() + groups.len(), span)?;
            buffer.clear();
            buffer.resize(head.len(), 0);
            let (cells, wanted) = (buffer.as_mut_slice(), wanted.as_slice());
            (cells[0], cells[1], cells[2]) = (head[0], head[1], head[2]);
            let (mut any, mut rest) = (false, groups.as_slice());
            while let [(position, place), tail @ ..] = rest {
                if matches!(place, Some((there, part)) if *there == component && bits::has(wanted, *part))
                {
                    bits::set(cells, 32 * HEAD + position);
                    any = true;
                }
                rest = tail;
            }
            if any {
                let question = Question::WithSubRegIn { class: root, index, part_class: part_key };
                let answer = self.add(&buffer, Some(question), self.latest(root, part_key))?;
                self.closure.root_parts[row].matching.push((part_key, answer));
            }
        }
        Ok(())
    }
}
