//! Writes where the values of a call go.

use regdef::RegisterFile;
use regdef::calls::{Convention, Error, Passed, Signature};

/// A line for each argument, with its places from its lowest byte, after `&` if they hold its
/// address. The result follows after `->`, and then any count of float registers.
pub fn lines<F: RegisterFile>(
    convention: &Convention<F>,
    signature: &Signature<'_>,
) -> Result<Vec<String>, Error<F>> {
    let mut lines = vec![String::new(); signature.arguments().count()];
    let mut result = String::new();
    let call = convention.place(signature, |piece| {
        let (line, start) = match piece.value {
            Passed::Argument(index) => (&mut lines[index], ""),
            Passed::ArgumentAddress(index) => (&mut lines[index], "&"),
            Passed::Result => (&mut result, "-> "),
            Passed::ResultAddress => (&mut result, "-> &"),
        };
        *line += if line.is_empty() { start } else { " " };
        *line += &piece.place.to_string();
        line.extend(piece.mirror.map(|reg| format!("={reg}")));
    })?;
    for line in lines.iter_mut().filter(|line| line.is_empty()) {
        *line += "nothing";
    }
    lines.extend(
        signature.result.map(|_| if result.is_empty() { "-> nothing".into() } else { result }),
    );
    lines.extend(call.float_count.map(|it| format!("{} = {}", it.reg, it.count)));
    Ok(lines)
}
