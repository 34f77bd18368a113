//! Assembles and disassembles a few AMDGPU-like instructions. Each operand is parsed, encoded and
//! decoded by its class, so the assembler itself knows no register.

use regdef_targets::amdgpu::{Class, Generation, Mode, Reg};

type Result<T> = std::result::Result<T, String>;

/// Each instruction's mnemonic and operands. Its position is its opcode.
const INSTRUCTIONS: &[(&str, &[Class])] = &[
    ("s_mov_b32", &[Class::SReg_32, Class::SReg_32]),
    ("s_and_b64", &[Class::SReg_64, Class::SReg_64, Class::SReg_64]),
    ("s_load_dwordx4", &[Class::SGPR_128, Class::SGPR_64]),
    ("v_add_f64", &[Class::VReg_64_Align2, Class::VReg_64_Align2, Class::VReg_64_Align2]),
];

/// The opcode, and then a byte for each operand.
fn assemble(line: &str, mode: Mode) -> Result<Vec<u8>> {
    let (mnemonic, operands) = line.split_once(' ').unwrap_or((line, ""));
    let opcode = INSTRUCTIONS.iter().position(|(known, _)| *known == mnemonic);
    let opcode = opcode.ok_or_else(|| format!("there is no instruction `{mnemonic}`"))?;
    let classes = INSTRUCTIONS[opcode].1;
    let operands = operands.split(',').map(str::trim);
    if operands.clone().count() != classes.len() {
        return Err(format!("`{mnemonic}` takes {} operands", classes.len()));
    }
    let mut code = vec![opcode as u8];
    for (class, text) in classes.iter().zip(operands) {
        let reg = class
            .parse_in(text, mode)
            .map_err(|error| format!("`{text}` as {class:?}: {error}"))?;
        let byte = reg.encoding_in(mode).and_then(|encoding| u8::try_from(encoding).ok());
        code.push(byte.ok_or_else(|| format!("{:?} cannot encode `{reg}`", mode.generation()))?);
    }
    Ok(code)
}

fn disassemble(code: &[u8], mode: Mode) -> Result<String> {
    let (opcode, bytes) = code.split_first().ok_or("there is no opcode")?;
    let (mnemonic, classes) = INSTRUCTIONS.get(usize::from(*opcode)).ok_or("unknown opcode")?;
    let decode = |(class, byte): (&Class, &u8)| {
        let reg: Option<Reg> = class.by_encoding_in(u32::from(*byte), mode);
        let reg = reg.ok_or_else(|| format!("{byte} encodes nothing in {class:?}"))?;
        Ok(reg.display_in(mode).to_string())
    };
    let operands = classes.iter().zip(bytes).map(decode).collect::<Result<Vec<_>>>()?;
    Ok(format!("{mnemonic} {}", operands.join(", ")))
}

fn main() -> Result<()> {
    let [gfx9, gfx11] =
        [Generation::GFX9, Generation::GFX11].map(|it| Mode::DEFAULT.with_generation(it));

    // What is typed, what it assembles to, and how that is printed.
    for (mode, line, expected, printed) in [
        (gfx9, "s_mov_b32 m0, S[7]", &[0, 124, 7][..], "s_mov_b32 m0, s7"),
        (gfx11, "s_mov_b32 m0, s7", &[0, 125, 7], "s_mov_b32 m0, s7"),
        (gfx9, "s_and_b64 exec, vcc, s[ 2 : 3 ]", &[1, 126, 106, 2], "s_and_b64 exec, vcc, s[2:3]"),
        (gfx9, "s_load_dwordx4 s[4:7], s[0:1]", &[2, 4, 0], "s_load_dwordx4 s[4:7], s[0:1]"),
    ] {
        let code = assemble(line, mode)?;
        println!("{:5} {line:34} {code:?}", format!("{:?}", mode.generation()));
        assert_eq!((&code[..], &*disassemble(&code, mode)?), (expected, printed));
    }

    for (line, cause) in [
        ("s_and_b64 s[1:2], vcc, exec", "misaligned"),
        ("s_and_b64 s[3:2], vcc, exec", "reversed"),
        ("s_and_b64 s[200:201], vcc, exec", "out of range"),
        ("s_load_dwordx4 s[0:13], s[0:1]", "14 registers wide"),
        ("v_add_f64 v[1:2], v[2:3], v[4:5]", "class"),
        ("s_mov_b32 s0, vcc_low", "`vcc_low`"),
        ("s_mov_b32 s0, null", "GFX9 cannot encode"),
    ] {
        let message = assemble(line, gfx9).expect_err("the line has a mistake");
        println!("\n{line}\n  error: {message}");
        assert!(message.contains(cause));
    }

    // A pair cannot start at an odd register, so 1 is no operand.
    let message = disassemble(&[1, 1, 0, 0], gfx9).expect_err("the code has a mistake");
    println!("\n[1, 1, 0, 0]\n  error: {message}");
    Ok(())
}
