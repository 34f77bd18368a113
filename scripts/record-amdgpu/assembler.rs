//! What `llvm-mc` answers.

use crate::Subtarget;

/// An instruction as `llvm-mc` prints it, and its bytes as a number.
type Assembled = Option<(String, u128)>;

/// Assembles each line. Those that are refused give `None`.
fn assemble(subtarget: &Subtarget, lines: &[String]) -> Vec<Assembled> {
    let arguments = ["-triple=amdgcn", "-show-encoding"];
    let (out, errors) = subtarget.run("llvm-mc-22", &arguments, &(lines.join("\n") + "\n"));
    let refused = refused_lines(&errors);
    let mut accepted = out.lines().filter_map(|line| {
        let (text, bytes) = line.split_once("; encoding: [")?;
        let byte = |text: &str| u128::from_str_radix(&text[2..4], 16).unwrap();
        Some((text.trim().into(), bytes.rsplit(',').fold(0, |all, text| all << 8 | byte(text))))
    });
    let answer = |line| (!refused.contains(&line)).then(|| accepted.next().unwrap());
    (1..=lines.len()).map(answer).collect()
}

fn refused_lines(errors: &str) -> Vec<usize> {
    let errors = errors.lines().filter(|line| line.contains(": error:"));
    errors.map(|line| line.split(':').nth(1).unwrap().parse().unwrap()).collect()
}

/// Spellings of `size` registers: every scalar one, and vector ones from both ends and the middle.
fn spellings(prefix: &str, size: usize) -> Vec<String> {
    let stride = size.next_power_of_two().min(4);
    let starts: Vec<usize> = match prefix {
        "s" => (0..108).step_by(stride).collect(),
        "ttmp" => (0..17).step_by(stride).collect(),
        _ => vec![0, 1, 2, 3, 4, 127, 128, 255 - size, 256 - size],
    };
    let spell = |first| match size {
        1 => format!("{prefix}{first}"),
        _ => format!("{prefix}[{first}:{}]", first + size - 1),
    };
    starts.into_iter().map(spell).collect()
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(Into::into).collect()
}

/// A line is `source` or `index`, a width, and entries `typed=field` or `typed>printed=field`.
/// The field is `-` if the operand is refused.
pub fn operands(subtarget: &Subtarget) -> Vec<String> {
    let sources = "src_shared_base src_shared_limit src_private_base src_private_limit null \
                   shared_base private_limit";
    let singles = "vcc_lo vcc_hi exec_lo exec_hi flat_scratch_lo flat_scratch_hi xnack_mask_lo \
                   xnack_mask_hi tba_lo tba_hi tma_lo tma_hi m0 src_pops_exiting_wave_id src_vccz \
                   src_execz src_scc vccz src_flat_scratch_base_lo src_flat_scratch_base_hi";
    let pairs = "vcc exec flat_scratch xnack_mask tba tma src_flat_scratch_base_lo";
    let any = |size, specials| {
        let numbered = ["s", "ttmp", "v"].map(|prefix| spellings(prefix, size));
        [numbered.concat(), words(specials), words(sources)].concat()
    };
    let scalars = |size| [spellings("s", size), spellings("ttmp", size)].concat();
    let halves = words("v0.l v0.h v1.l v1.h v128.h v255.l v255.h");
    let mut lines = Vec::new();
    for (field, bits, template, operands) in [
        ("source", 32, "v_mov_b32_e32 v0, {}", any(1, singles)),
        ("source", 64, "v_cvt_f32_f64_e32 v0, {}", any(2, pairs)),
        ("source", 32, "v_accvgpr_read_b32 v0, {}", [spellings("a", 1), words("acc7")].concat()),
        ("index", 16, "v_mov_b16_e64 {}, 0", halves),
        ("index", 96, "s_load_b96 {}, s[0:1], 0", scalars(3)),
        ("index", 128, "s_load_dwordx4 {}, s[0:1], 0", scalars(4)),
        ("index", 256, "s_load_dwordx8 {}, s[0:1], 0", scalars(8)),
        ("index", 512, "s_load_dwordx16 {}, s[0:1], 0", scalars(16)),
        ("index", 96, "buffer_load_dwordx3 {}, off, s[0:3], s0", spellings("v", 3)),
        ("index", 128, "buffer_load_dwordx4 {}, off, s[0:3], s0", spellings("v", 4)),
        ("index", 128, "v_mfma_f32_4x4x1f32 {}, v0, v1, 0", spellings("a", 4)),
        ("index", 512, "v_mfma_f32_16x16x1f32 {}, v0, v1, 0", spellings("a", 16)),
        ("index", 1024, "v_mfma_f32_32x32x1f32 {}, v0, v1, 0", spellings("a", 32)),
    ] {
        let written: Vec<_> = operands.iter().map(|text| template.replace("{}", text)).collect();
        let answers = match bits {
            16 if subtarget.processor.starts_with("gfx11")
                || subtarget.processor.starts_with("gfx12") =>
            {
                let processor = subtarget.processor.clone();
                assemble(&Subtarget { processor, feature: "+real-true16" }, &written)
            }
            16 => continue,
            _ => assemble(subtarget, &written),
        };
        // The first operand is register 0, so without it there is no such instruction.
        let Some((_, zero)) = answers[0] else { continue };
        // An index lies where the others differ from that one. Scalar ones are multiples of four.
        let differences = answers.iter().flatten().map(|(_, bytes)| bytes ^ zero);
        let lowest_bit = differences.fold(0, |all, bits| all | bits).trailing_zeros();
        let shift = match field {
            "source" if template.contains("accvgpr") => 32,
            "source" => 0,
            _ if template.starts_with("s_") => lowest_bit - 2,
            _ => lowest_bit / 8 * 8,
        };
        let position = template.split([' ', ',']).filter(|word| !word.is_empty());
        let position = position.take_while(|word| *word != "{}").count();
        let entry = |(typed, answer): (&String, &Assembled)| {
            let Some((text, bytes)) = answer else { return format!("{typed}=-") };
            let printed = text.split_whitespace().nth(position).unwrap().trim_end_matches(',');
            let code = if field == "source" {
                bytes >> shift & 0x1ff
            } else {
                (bytes ^ zero) >> shift & 0xff
            };
            if printed == typed {
                format!("{typed}={code}")
            } else {
                format!("{typed}>{printed}={code}")
            }
        };
        let entries: Vec<_> = operands.iter().zip(&answers).map(entry).collect();
        lines.push(format!("{field} {bits} {}", entries.join(" ")));
    }
    lines
}

/// For each way to reach scratch memory, the largest offset that its instructions can hold.
pub fn offsets(subtarget: &Subtarget) -> Vec<String> {
    let ways = [
        ("buffer", "buffer_store_dword v0, off, s[0:3], s4"),
        ("flat", "scratch_store_dword off, v0, s4"),
    ];
    let largest = |(way, store): (&str, &str)| {
        let offsets: Vec<u32> = (1..28).map(|bits| (1 << bits) - 1).collect();
        let lines: Vec<_> =
            offsets.iter().map(|offset| format!("{store} offset:{offset}")).collect();
        // An offset that is too large is refused, or cut to the one before it.
        let bytes: Vec<_> =
            assemble(subtarget, &lines).into_iter().map(|line| Some(line?.1)).collect();
        bytes[0]?;
        let last = bytes.windows(2).position(|pair| pair[1].is_none() || pair[0] == pair[1])?;
        Some(format!("{way} {}", offsets[last]))
    };
    ways.into_iter().filter_map(largest).collect()
}
