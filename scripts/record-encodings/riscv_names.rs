//! Which of RISC-V's registers the assembler has a name for. A line is `number name`.

use crate::tool;

/// The CSRs that it prints by name for `triple`.
pub fn csrs(triple: &str) -> String {
    let swaps: String = (0..4096).map(|number| format!("csrrw a0, {number}, a0\n")).collect();
    let printed = second_operands(triple, "", &swaps);
    assert_eq!(printed.len(), 4096);
    let numbered = printed.iter().enumerate();
    let named = numbered.filter(|(_, text)| text.parse::<u32>().is_err());
    named.map(|(number, name)| format!("{number} {name}\n")).collect()
}

/// The integer registers that it accepts for RV32E.
pub fn embedded() -> String {
    let line = |number| {
        let printed = second_operands("riscv32", "+e", &format!("add a0, x{number}, a0\n"));
        Some(format!("{number} {}\n", printed.first()?))
    };
    (0..32).filter_map(line).collect()
}

/// The second operand of each of the `instructions` that it accepts, as it prints them.
fn second_operands(triple: &str, features: &str, instructions: &str) -> Vec<String> {
    let triple = format!("-triple={triple}");
    let features = format!("-mattr={features}");
    let (out, _) = tool::run("llvm-mc-22", &[&triple, &features, "-M=no-aliases"], instructions);
    out.lines().filter_map(|line| Some(line.split(", ").nth(1)?.into())).collect()
}
