//! Runs a few ARM instructions over registers that overlap. The emulator never says how they do:
//! it reads and writes a `State`.

use regdef::State;
use regdef_targets::arm::{Arm, Reg};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn execute(state: &mut State<Arm>, line: &str) -> Result<()> {
    let words: Vec<&str> = line.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    let reg = |text: &str| text.parse::<Reg>();
    match words[..] {
        ["mov", dst, number] if number.starts_with('#') => {
            state.set(reg(dst)?, number[1..].parse()?)?
        }
        ["vmov", dst, src] => state.set(reg(dst)?, state.get(reg(src)?)?)?,
        ["vmov", dst, low, high] => {
            state.set(reg(dst)?, state.get(reg(low)?)? | state.get(reg(high)?)? << 32)?;
        }
        ["vswp", a, b] => {
            let a = reg(a)?;
            let b = reg(b)?;
            let in_a = state.get(a)?;
            let in_b = state.get(b)?;
            state.set(a, in_b)?;
            state.set(b, in_a)?;
        }
        ["vadd.i32", dst, a, b] => {
            let a = state.get(reg(a)?)?;
            let b = state.get(reg(b)?)?;
            let lane =
                |at: u32| u128::from(((a >> at) as u32).wrapping_add((b >> at) as u32)) << at;
            // A `d` register takes only the lanes that it has.
            state.set(reg(dst)?, [0, 32, 64, 96].map(lane).iter().sum())?;
        }
        _ => return Err(format!("cannot run `{line}`").into()),
    }
    Ok(())
}

/// The 32-bit lanes of a register of any width.
fn lanes(state: &State<Arm>, reg: Reg) -> Result<Vec<u32>> {
    let mut bytes = vec![0; reg.bits() as usize / 8];
    state.read(reg, &mut bytes)?;
    Ok(bytes.as_chunks().0.iter().map(|lane| u32::from_le_bytes(*lane)).collect())
}

fn main() -> Result<()> {
    let mut state = State::<Arm>::new();
    for line in [
        "mov r0, #1",
        "mov r1, #2",
        "vmov d1, r0, r1",
        "vmov s0, r1",
        "vadd.i32 q1, q0, q0",
        "vswp d0, d3",
        "vadd.i32 d2, d2, d1",
        "vmov r2, s4",
    ] {
        execute(&mut state, line)?;
        println!("{line:22} q0_q1 = {:?}", lanes(&state, Reg::Q0_Q1)?);
    }

    assert_eq!(lanes(&state, Reg::Q0_Q1)?, [2, 4, 1, 2, 5, 2, 2, 0]);
    assert_eq!(lanes(&state, Reg::D1_D2)?, [1, 2, 5, 2]);
    assert_eq!(lanes(&state, Reg::D0_D2)?, [2, 4, 5, 2]);
    assert_eq!(state.get(Reg::R2)?, 5);
    println!("{state:?}");
    Ok(())
}
