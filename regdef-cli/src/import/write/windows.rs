//! Recognises tuples that are windows over one list.
//!
//! Over `A B C D E`, the rows `A C` and `C E` are windows of size 2, stride 2 and spacing 2.

use crate::import::target::RegId;

/// The parts of one tuple. There are at least two.
pub type Row = Vec<RegId>;

pub struct Windows {
    size: usize,
    /// How far each window starts from the one before.
    stride: usize,
    /// How far each part of a window lies from the one before.
    spacing: usize,
    /// Whether windows go on from the end of the list to its start.
    wraps: bool,
}

impl Windows {
    /// The windows over `base` that are exactly `rows`, if any are. Both start with one register.
    pub fn find(base: &[RegId], rows: &[Row]) -> Option<Self> {
        let distance = |reg: RegId| base.iter().position(|it| *it == reg).filter(|at| *at > 0);
        let size = rows[0].len();
        let spacing = distance(rows[0][1])?;
        let stride = rows.get(1).map_or(Some(1), |second| distance(second[0]))?;
        let reach = (size - 1) * spacing;
        let wraps = (rows.len() - 1) * stride + reach >= base.len();

        let starts = (0..if wraps { base.len() } else { base.len() - reach }).step_by(stride);
        let window = |start| (0..size).map(move |at| &base[(start + at * spacing) % base.len()]);
        let is_exact = starts.len() == rows.len()
            && starts.zip(rows).all(|(start, row)| window(start).eq(row));
        is_exact.then_some(Self { size, stride, spacing, wraps })
    }

    pub fn keys(&self) -> Vec<String> {
        let Self { size, stride, spacing, wraps } = *self;
        let mut keys = vec![format!("size = {size}")];
        keys.extend((stride > 1).then(|| format!("stride = {stride}")));
        keys.extend((spacing > 1).then(|| format!("spacing = {spacing}")));
        keys.extend(wraps.then(|| "wrap".into()));
        keys
    }
}
