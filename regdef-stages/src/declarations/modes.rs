//! Modes, and values that depend on them.
//!
//! A *choice* picks one value for each mode. It is a number with a digit for each, the first mode
//! lowest, so choice 0 is the default. It is the id of the generated `Mode`.

use super::Variant;
use crate::diagnostics::Result;
use std::rc::Rc;

/// One `mode` item.
#[derive(Clone)]
pub struct ModeDecl {
    /// The mode's name and docs.
    pub variant: Variant,
    /// Its values. The first is the default.
    pub values: Vec<Variant>,
    /// What a step to the next value adds to a choice.
    pub stride: usize,
}

/// A file's modes.
#[derive(Clone, Default)]
pub struct Modes {
    /// The modes, in the order written.
    pub list: Vec<ModeDecl>,
}

/// A set of modes, a bit each.
pub(crate) type ModeMask = u32;

/// A value that may depend on some modes.
#[derive(Clone)]
pub(crate) enum Modal<T> {
    Fixed(T),
    /// A value for each of `Modes::choices(mask)`.
    Varying(ModeMask, Rc<[T]>),
}

impl Modes {
    /// The number of choices.
    pub fn choice_count(&self) -> usize {
        self.list.last().map_or(1, |last| last.stride * last.values.len())
    }

    /// The value that `choice` has for the mode at `mode`.
    pub fn value(&self, choice: usize, mode: usize) -> usize {
        let mode = &self.list[mode];
        choice / mode.stride % mode.values.len()
    }

    /// The choices that differ only in the modes of `mask`, the others being at their default.
    pub(crate) fn choices(&self, mask: ModeMask) -> Vec<usize> {
        std::iter::successors(Some(0), |choice| self.next_choice(*choice, mask)).collect()
    }

    /// The one that follows `choice` in `choices(mask)`. The first mode counts fastest.
    fn next_choice(&self, mut choice: usize, mut mask: ModeMask) -> Option<usize> {
        while mask != 0 {
            let mode = &self.list.as_slice()[mask.trailing_zeros() as usize];
            let value = choice / mode.stride % mode.values.len();
            if value + 1 < mode.values.len() {
                return Some(choice + mode.stride);
            }
            choice -= value * mode.stride;
            mask &= mask - 1;
        }
        None
    }

    /// The position in `choices(mask)` of the one that agrees with `choice` in those modes.
    pub(crate) fn position(&self, choice: usize, mut mask: ModeMask) -> usize {
        if choice == 0 {
            return 0;
        }
        let mut position = 0;
        let mut stride = 1;
        while mask != 0 {
            let mode = &self.list.as_slice()[mask.trailing_zeros() as usize];
            position += choice / mode.stride % mode.values.len() * stride;
            stride *= mode.values.len();
            mask &= mask - 1;
        }
        position
    }

    /// Evaluates something for each choice that makes a difference. `evaluate` takes a choice, and
    /// adds the modes that it consults to the mask.
    pub(crate) fn tabulate<T>(
        &self,
        mut evaluate: impl FnMut(usize, &mut ModeMask) -> Result<T>,
    ) -> Result<Modal<T>> {
        let mut mask = 0;
        let default = evaluate(0, &mut mask)?;
        if mask == 0 {
            return Ok(Modal::Fixed(default));
        }
        let mut values = vec![default];
        loop {
            let assumed = mask;
            values.truncate(1);
            values.reserve(self.position(self.choice_count() - 1, assumed));
            let mut choice = 0;
            while let Some(next) = self.next_choice(choice, assumed) {
                choice = next;
                values.push(evaluate(choice, &mut mask)?);
            }
            // A nested `match` may consult a mode that the choices so far never reached.
            if mask == assumed {
                return Ok(Modal::Varying(mask, values.into()));
            }
        }
    }

    /// ` in Wave::W32`, for the modes of `mask`, or nothing if it is empty.
    pub(crate) fn describe(&self, choice: usize, mask: ModeMask) -> String {
        let chosen = self.list.iter().enumerate().filter(|(at, _)| mask >> at & 1 != 0);
        let show = |(at, mode): (usize, &ModeDecl)| {
            format!("`{}::{}`", mode.variant.name, mode.values[self.value(choice, at)].name)
        };
        if mask == 0 {
            String::new()
        } else {
            format!(" in {}", chosen.map(show).collect::<Vec<_>>().join(", "))
        }
    }
}

impl<T: Default> Default for Modal<T> {
    fn default() -> Self {
        Self::Fixed(T::default())
    }
}

impl<T> Modal<T> {
    #[inline(always)]
    pub fn mask(&self) -> ModeMask {
        match self {
            Self::Fixed(_) => 0,
            Self::Varying(mask, _) => *mask,
        }
    }

    #[inline(always)]
    pub fn get(&self, choice: usize, modes: &Modes) -> &T {
        match self {
            Self::Fixed(value) => value,
            Self::Varying(mask, values) => {
                let values: &[T] = values;
                // The first mode counts fastest, so its own choices are their positions.
                let is_plain = *mask == 1 && choice < values.len();
                &values[if is_plain { choice } else { modes.position(choice, *mask) }]
            }
        }
    }

    /// Like [`Self::get`], within [`Modes::tabulate`].
    #[inline(always)]
    pub fn consult(&self, choice: usize, modes: &Modes, consulted: &mut ModeMask) -> &T {
        *consulted |= self.mask();
        self.get(choice, modes)
    }

    /// The value in the default mode.
    #[inline(always)]
    pub fn by_default(&self) -> &T {
        &self.values()[0]
    }

    /// The value for each of `Modes::choices(self.mask())`.
    pub fn values(&self) -> &[T] {
        match self {
            Self::Fixed(value) => std::slice::from_ref(value),
            Self::Varying(_, values) => values,
        }
    }

    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Modal<U> {
        match self {
            Self::Fixed(value) => Modal::Fixed(convert(value)),
            Self::Varying(mask, values) => {
                Modal::Varying(*mask, values.iter().map(convert).collect())
            }
        }
    }
}
