//! Names each place, and notes where it is not what TableGen declared.
//!
//! Of the places of one index, that which is as declared keeps the name, or else the first. The
//! others are named for how they differ: `sub_lo_64bits`, `sub_lo_at32`.

use crate::import::layout::{Layout, Place};
use crate::import::names::Scope;
use crate::import::target::Target;
use crate::notes::Notes;
use regdef_compiler::names::Namespace;

pub fn name_of(
    place: &Place,
    target: &Target,
    layout: &Layout,
    scope: &mut Scope,
    notes: &mut Notes,
) -> String {
    let index = &target.indices[place.index];
    let described = |name: &str| format!("{name} (bits {}..{})", place.offset, place.end());
    let siblings = layout.places.iter().filter(|other| other.index == place.index);
    let main = siblings.min_by_key(|other| !other.is_as_declared(target)).unwrap_or(place);
    if main != place {
        let wanted = format!("{}_{}", index.name, difference(place, main));
        let name = scope.claim(&wanted, Namespace::SubIdx);
        let cause = "indices that are used at several widths or offsets were split";
        notes.add(cause, &format!("{} from {}", described(&name), index.name));
        return name;
    }
    if index.size.is_none() || index.offset.is_none() {
        notes.add("indices of unknown size or offset were laid out", &described(&index.name));
    } else if !place.is_as_declared(target) {
        let cause = "indices whose size or offset contradicts their use were laid out";
        notes.add(cause, &described(&index.name));
    }
    index.name.clone()
}

/// A suffix that tells `place` from `main`.
fn difference(place: &Place, main: &Place) -> String {
    if place.bits != main.bits {
        format!("{}bits", place.bits)
    } else if place.offset != main.offset {
        format!("at{}", place.offset)
    } else if place.is_scalable {
        "scalable".into()
    } else {
        "fixed".into()
    }
}
