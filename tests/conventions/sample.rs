//! The text of an answer in the recorded sample.

use regdef::RegisterFile;
use regdef::calls::{Convention, Passed, Signature};
use std::fmt::Write;

/// Each value's pieces, such as `#2 x1[0..1]s4`: the bytes in a place, and their extension.
pub fn answer<F: RegisterFile>(convention: &Convention<F>, signature: &Signature<'_>) -> String {
    let mut text = String::new();
    let mut last = None;
    let call = convention.place(signature, |piece| {
        if last.replace(piece.value) != Some(piece.value) {
            text += &match piece.value {
                Passed::Argument(index) => format!("#{index} "),
                Passed::ArgumentAddress(index) => format!("&{index} "),
                Passed::Result => "#r ".into(),
                Passed::ResultAddress => "&r ".into(),
            };
        }
        write!(text, "{}[{}..{}]", piece.place, piece.offset, piece.offset + piece.bytes).unwrap();
        let extension = piece.extension.map(|it| (if it.is_signed { 's' } else { 'z' }, it.bytes));
        text.extend(extension.map(|(letter, bytes)| format!("{letter}{bytes}")));
        text.extend(piece.mirror.map(|reg| format!("={reg}")));
        text.push(' ');
    });
    let call = call.unwrap_or_else(|error| panic!("{signature}: {error}"));
    text.extend(call.float_count.map(|it| format!("{}={} ", it.reg, it.count)));
    text.extend(call.returned_address.map(|reg| format!("{reg}=&r ")));
    text + &format!("stack={}", call.stack_bytes)
}
