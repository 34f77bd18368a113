//! Questions that the tests ask of any register.

use regdef::existence::exists_in;
use regdef::prelude::*;
use regdef::{State, behaviour};

/// What `read` holds after a write of `value` to `written`, in a state of zeros.
pub fn after_write<R: Register>(written: R, value: u128, read: R) -> u128 {
    let mut state = State::<R::File>::new();
    state.set(written, value).unwrap();
    state.get(read).unwrap()
}

/// Asserts that `view` is the bits `in_owner` of `owner`, which it shows as `in_view`.
#[track_caller]
pub fn assert_shares<R: Register>(owner: R, in_owner: u128, view: R, in_view: u128) {
    assert!(view.overlaps(owner), "{view:?} should overlap {owner:?}");
    assert_eq!(after_write(view, u128::MAX, owner), in_owner, "{view:?} in {owner:?}");
    assert_eq!(after_write(owner, in_owner, view), in_view, "{owner:?} in {view:?}");
    assert_eq!(after_write(owner, !in_owner, view), 0, "the rest of {owner:?} in {view:?}");
}

pub fn reset<R: Register>(reg: R) -> u128 {
    behaviour::reset(reg).to_u128().unwrap()
}

pub fn writable<R: Register>(reg: R) -> u128 {
    behaviour::writable(reg).to_u128().unwrap()
}

/// The register whose higher bits a write of `reg` changes, and the lowest of those.
pub fn above<R: Register>(reg: R) -> Option<(R, u32)> {
    behaviour::above(reg).map(|above| (above.holder, above.start))
}

/// The names of `regs`, with spaces between them.
pub fn names<R: Register>(regs: impl IntoIterator<Item = R>) -> String {
    regs.into_iter().map(|reg| format!("{reg:?}")).collect::<Vec<_>>().join(" ")
}

/// The registers that `mode` lacks.
pub fn lacking<R: Register>(mode: <R::File as RegisterFile>::Mode) -> Vec<R> {
    R::all().iter().copied().filter(|reg| !exists_in(*reg, mode)).collect()
}

/// Asserts that `convert` keeps the name, spelling, width and DWARF number of each register that it
/// converts, and which of them overlap, but for those in `newly_overlapping`.
#[track_caller]
pub fn assert_converts<B: Register, R: Register>(
    convert: fn(B) -> Option<R>,
    newly_overlapping: impl Fn(B, B) -> bool,
) {
    let pairs: Vec<_> = B::all().iter().filter_map(|old| Some((*old, convert(*old)?))).collect();
    assert!(!pairs.is_empty());
    for &(old, new) in &pairs {
        assert_eq!(format!("{old:?} {old}"), format!("{new:?} {new}"));
        assert_eq!((old.bits(), old.dwarf()), (new.bits(), new.dwarf()), "{old:?}");
        for &(other_old, other_new) in &pairs {
            let expected = old.overlaps(other_old)
                || newly_overlapping(old, other_old)
                || newly_overlapping(other_old, old);
            assert_eq!(new.overlaps(other_new), expected, "{old:?} and {other_old:?}");
        }
    }
}
