//! Finds the window of a register, or of the member of a class that has some encoding.

use crate::queries::internals::Tables;
use crate::tables::{Access, Bank, DEFAULT_MODE, HasTables, Window};
use crate::{Enumerated, FileMode, RegisterClass, RegisterFile};

/// The window of `reg` in the state `bytes`, unless what is selected has none.
#[inline(always)]
pub(super) fn of<F: RegisterFile>(bytes: &[u8], reg: u16) -> Option<Window> {
    let table = Tables::<F>::windows();
    let window = table.of(reg);
    let Some(row) = table.selection(reg) else { return Some(window) };
    let selector = Tables::<F>::selections().selector(row, bytes);
    moved::<F>(window, table.selected.get(window.offset + selector) as usize, window.size())
}

/// `window` at `offset`, if `size` bytes from there are in the state. That test is the only one that
/// an access then needs.
#[inline(always)]
fn moved<F: RegisterFile>(mut window: Window, offset: usize, size: u32) -> Option<Window> {
    window.offset = offset;
    let end = Tables::<F>::storage().bytes();
    (offset + size.max(1) as usize <= end).then_some(window)
}

/// How a class has one of its members. Each way gets its own code, since in the first two only the
/// offset is unknown when that is compiled.
pub(super) enum Member {
    InBank(Window),
    InGrid(Window),
    Odd(u16),
    Unknown,
}

/// A `mode` of `None` is the default, which the optimiser then knows.
#[inline(always)]
pub(super) fn of_member<F: RegisterFile>(
    bytes: &[u8],
    class: F::Class,
    encoding: u32,
    mode: Option<F::Mode>,
    access: Access,
) -> Member {
    if class.is_inferred() {
        return Member::Unknown;
    }
    let (table, class) = (Tables::<F>::decoding(), class.id());
    let route = table.route(class, access);
    let prefers_grid = route.prefers_grid[usize::from(mode.is_some())];
    let mode = mode.map_or(DEFAULT_MODE, FileMode::id);
    let (usual, own) = (table.bank(class, DEFAULT_MODE, access), table.bank(class, mode, access));
    let bank = match (route.bank_varies, route.count_varies) {
        (true, _) => own,
        (_, true) => Bank { count: own.count, ..usual },
        _ => usual,
    };
    let nth = encoding.wrapping_sub(bank.first);
    if !prefers_grid && nth < bank.count {
        let mut window = Tables::<F>::windows().of(bank.first_reg as u16);
        window.offset += nth as usize * bank.stride as usize;
        return Member::InBank(window);
    }
    let grid = &route.grid;
    let nth = encoding.wrapping_sub(grid.first);
    if nth < grid.count {
        let selector = match (grid.selection as usize).checked_sub(1) {
            Some(row) => Tables::<F>::selections().selector(row, bytes),
            None => 0,
        };
        let like = Tables::<F>::windows().of(grid.like as u16);
        let size = if like.exact_size() != 0 { like.exact_size() } else { like.size() };
        let size = if matches!(access, Access::Read) { size } else { like.size() };
        if let Some(window) = moved::<F>(like, table.offset(grid, mode, selector, nth), size) {
            return Member::InGrid(window);
        }
    }
    let (odd, odd_reg) =
        if grid.count > 0 { (grid.odd, grid.odd_reg) } else { (bank.odd, bank.odd_reg) };
    if odd_reg != 0 && encoding == odd { Member::Odd(odd_reg as u16 - 1) } else { Member::Unknown }
}
