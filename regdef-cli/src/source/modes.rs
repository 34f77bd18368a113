//! Turns `--mode` flags into a choice of modes.

use crate::failure::{Failure, Result};
use regdef_compiler::runtime::{Loaded, Mode};
use regdef_core::FileMode;
use regdef_core::tables::HasTables;

/// The choice of the loaded file that has these settings, and the default of every other mode.
pub(super) fn choose(settings: &[String]) -> Result<Mode> {
    let text = settings.join(",");
    text.parse::<Mode>().map_err(|error| {
        Failure::new(format!("in `--mode`, at `{}`: {error}", &text[error.span()]))
    })
}

impl super::Opened {
    /// Each mode's name, with that of its chosen value.
    pub fn mode_values(&self) -> Vec<(&str, &str)> {
        self.values_of(self.mode)
    }

    /// Each mode's name, with that of its value in `choice`.
    pub fn values_of(&self, choice: Mode) -> Vec<(&str, &str)> {
        Loaded::mode_names().settings(choice.id().into()).collect()
    }
}
