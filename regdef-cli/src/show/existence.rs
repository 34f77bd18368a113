//! Says what the chosen mode lacks.

use super::runs;
use crate::sheet::{Sheet, counted};
use crate::source::Opened;
use regdef_compiler::runtime::{Mode, Reg};
use regdef_core::FileMode;
use regdef_core::existence::exists_in;

/// The room for the start of a list that may have thousands of entries.
const LIST_WIDTH: usize = 240;

/// Whether the chosen mode has `reg`, and the fewest changes to it that give the other answer.
pub(super) fn of_register(file: &Opened, reg: Reg, exists: bool, sheet: &mut Sheet) {
    let others = Mode::all().iter().filter(|mode| exists_in(reg, **mode) != exists);
    let changes: Vec<_> = others.map(|mode| changes(file, *mode)).collect();
    let fewest = changes.iter().map(Vec::len).min();
    let nearest = changes.iter().filter(|it| Some(it.len()) == fewest).map(|it| it.join(","));
    let nearest = nearest.collect::<Vec<_>>().join(" or ");
    match (exists, fewest) {
        (true, None) => {}
        (true, Some(_)) => sheet.fact("exists", format!("yes, but not with {nearest}")),
        (false, Some(_)) => {
            sheet.fact("exists", format!("not in this mode; it does with {nearest}"))
        }
        (false, None) => sheet.fact("exists", "in no mode"),
    }
}

/// Those of `regs` that the chosen mode lacks.
pub(super) fn of_list(file: &Opened, regs: &[Reg], sheet: &mut Sheet) {
    let lacking: Vec<_> = regs.iter().filter(|reg| !exists_in(**reg, file.mode)).collect();
    if !lacking.is_empty() {
        let count = counted(lacking.len(), "register");
        sheet.fact("this mode lacks", format!("{count}: {}", runs::brief(&lacking, LIST_WIDTH)));
    }
}

/// The settings that lead from the chosen mode to `other`, as `--mode` takes them.
fn changes(file: &Opened, other: Mode) -> Vec<String> {
    let pairs = file.values_of(other).into_iter().zip(file.mode_values());
    let changed = pairs.filter(|(new, old)| new != old);
    changed.map(|((mode, value), _)| format!("{mode}={value}")).collect()
}
