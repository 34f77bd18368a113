//! Takes a line of `llvm-objdump` apart.

/// The operands of the instruction on `line`, or nothing if it has none.
///
/// A line is an address and bytes, a tab, the mnemonic, the operands, and perhaps a label or a
/// comment. Only the operands may be searched: a byte `d0` or a label `<sp>` is no register.
pub fn operands(line: &str) -> &str {
    let Some((before, instruction)) = line.split_once('\t') else { return "" };
    if !before.chars().all(|c| c.is_ascii_hexdigit() || c == ':' || c == ' ') {
        return "";
    }
    let (_mnemonic, rest) = instruction.split_once(['\t', ' ']).unwrap_or_default();
    let ends = ["<", "//", "# ", "@ ", "; "].iter().filter_map(|mark| rest.find(mark));
    &rest[..ends.min().unwrap_or(rest.len())]
}
