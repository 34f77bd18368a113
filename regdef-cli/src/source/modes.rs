//! Turns `--mode` flags into a choice of modes.

use super::quoted;
use crate::args::ModeSetting;
use crate::failure::{Failure, Result};
use regdef_compiler::runtime::Mode;
use regdef_compiler::{Compiled, Variant};
use regdef_core::FileMode;

/// The choice that has these settings, and the default of every other mode.
pub(super) fn choose(compiled: &Compiled, settings: &[ModeSetting]) -> Result<Mode> {
    let modes = &compiled.modes().list;
    let mut values = vec![None; modes.len()];
    for setting in settings {
        let names = modes.iter().map(|mode| &mode.variant);
        let at = position(names, &setting.mode, &compiled.file, "mode")?;
        let mode = &modes[at];
        let value = position(mode.values.iter(), &setting.value, &mode.variant, "value")?;
        if values[at].replace(value).is_some_and(|earlier| earlier != value) {
            let failure = Failure::new(format!("`{}` is given two values", mode.variant.name));
            return Err(failure.help("give each mode once"));
        }
    }
    let steps = modes.iter().zip(values).map(|(mode, value)| mode.stride * value.unwrap_or(0));
    Ok(Mode::all()[steps.sum::<usize>()])
}

/// Where `name` is among the modes or values of `owner`. An exact name beats one in another case.
fn position<'a>(
    variants: impl Iterator<Item = &'a Variant>,
    name: &str,
    owner: &Variant,
    noun: &str,
) -> Result<usize> {
    let names: Vec<&str> = variants.map(|variant| &*variant.name).collect();
    let exact = names.iter().position(|known| *known == name);
    exact.or_else(|| names.iter().position(|known| known.eq_ignore_ascii_case(name))).ok_or_else(
        || {
            let help = if names.is_empty() {
                "it has no modes: leave out `--mode`".into()
            } else {
                format!("it has {}", quoted(names))
            };
            Failure::new(format!("`{}` has no {noun} `{name}`", owner.name)).help(help)
        },
    )
}

impl super::Opened {
    /// Each mode's name, with that of its chosen value.
    pub fn mode_values(&self) -> Vec<(&str, &str)> {
        self.values_of(self.mode)
    }

    /// Each mode's name, with that of its value in `choice`.
    pub fn values_of(&self, choice: Mode) -> Vec<(&str, &str)> {
        let modes = self.compiled.modes();
        let chosen = modes.list.iter().enumerate().map(|(at, mode)| {
            (&*mode.variant.name, &*mode.values[modes.value(choice.id().into(), at)].name)
        });
        chosen.collect()
    }
}
