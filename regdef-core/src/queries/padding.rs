//! Pads text that is written in pieces.

use core::fmt::{self, Alignment, Formatter, Write};

/// Pads what `write` writes, as `Formatter::pad` does a string. It has no buffer to give that.
#[inline(never)]
pub(crate) fn pad(
    f: &mut Formatter<'_>,
    write: &dyn Fn(&mut dyn Write) -> fmt::Result,
) -> fmt::Result {
    struct Counter(usize);

    impl Write for Counter {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text.chars().count();
            Ok(())
        }
    }

    let Some(width) = f.width() else { return write(f) };
    let mut counter = Counter(0);
    write(&mut counter)?;
    let padding = width.saturating_sub(counter.0);
    let before = match f.align() {
        None | Some(Alignment::Left) => 0,
        Some(Alignment::Center) => padding / 2,
        Some(Alignment::Right) => padding,
    };
    let fill = f.fill();
    (0..before).try_for_each(|_| f.write_char(fill))?;
    write(f)?;
    (before..padding).try_for_each(|_| f.write_char(fill))
}
