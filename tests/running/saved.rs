//! Saved states.

use crate::scale;
use regdef::machine::Machine;
use serde::de::DeserializeSeed;

mod old {
    regdef::register_file! {
        pub struct Cpu;
        reg R[0..2] { bits = 32, constant = n == 0 }
        reg F { bits = 8, writable = 0xf0, reset = 2 }
        reg Carry { view = F.bits(4) }
        reg V { bits = 8, scalable }
    }
}

/// `old`, with a further register before the others, and one around `R1`.
mod new {
    regdef::register_file! {
        pub struct Cpu;
        index low { bits = 32, offset = 0 }
        reg PC { bits = 16, reset = 0x100 }
        reg R[0..2] { bits = 32, constant = n == 0 }
        reg X1 { bits = 64, parts(low = R1), reset = 7 << 32 }
        reg F { bits = 8, writable = 0xf0, reset = 2 }
        reg V { bits = 8, scalable }
    }
}

/// Format 1, which every later release must open.
const JSON: &str =
    r#"{"format":1,"scale":1,"values":{"R1":[32,"0xc0ffee"],"F":[8,"0x1"],"V":[8,"0x0"]}}"#;
const POSTCARD: &[u8] = b"\x01\x01\x03\x02R1\x20\x080xc0ffee\x01F\x08\x030x1\x01V\x08\x030x0";

fn example() -> Machine<old::Cpu> {
    let mut cpu = Machine::new();
    cpu.write(old::Reg::R1, 0xc0ffee);
    cpu.write_raw(old::Reg::F, 1);
    cpu
}

fn refusal(saved: &str) -> String {
    let error = serde_json::from_str::<Machine<old::Cpu>>(saved).unwrap_err().to_string();
    error.rsplit_once(" at line").unwrap().0.into()
}

#[test]
fn a_state_is_saved_by_name_and_opens_whole() {
    assert_eq!(serde_json::to_string(&example()).unwrap(), JSON);
    assert_eq!(postcard::to_allocvec(&example()).unwrap(), POSTCARD);
    assert_eq!(serde_json::from_str::<Machine<_>>(JSON).unwrap(), example());
    assert_eq!(postcard::from_bytes::<Machine<_>>(POSTCARD).unwrap(), example());
    let sorted = serde_json::to_value(example()).unwrap();
    assert_eq!(serde_json::from_value::<Machine<_>>(sorted).unwrap(), example());
}

#[test]
fn what_the_file_gained_since_has_its_reset_value() {
    let opened: Machine<new::Cpu> = serde_json::from_str(JSON).unwrap();
    assert_eq!(format!("{opened:?}"), "{PC: 0x100, X1: 0x700c0ffee, F: 0x1}");
    assert_eq!(postcard::from_bytes::<Machine<_>>(POSTCARD).unwrap(), opened);
}

#[test]
fn a_register_that_the_file_lacks_or_has_at_another_width_is_refused_by_name() {
    let newer = serde_json::to_string(&Machine::<new::Cpu>::new()).unwrap();
    assert_eq!(refusal(&newer), "unknown register `PC`");
    assert_eq!(refusal(&JSON.replace("[8,", "[16,")), "`F` was saved with 16 bits, but has 8");
}

#[test]
fn two_values_for_one_bit_are_refused() {
    let with_carry = |bit| JSON.replace(r#""V":[8,"0x0"]"#, &format!(r#""Carry":[1,"0x{bit}"]"#));
    assert_eq!(serde_json::from_str::<Machine<_>>(&with_carry(0)).unwrap(), example());
    let message = "`Carry` shares bits with an earlier register, but was saved with others";
    assert_eq!(refusal(&with_carry(1)), message);
}

#[test]
fn a_damaged_state_is_refused_with_the_cause() {
    for (old, new, message) in [
        (r#""format":1"#, r#""format":2"#, "the state has format 2, but only 1 is known here"),
        (r#""format":1,"#, "", "a state needs `format` and `scale` before its `values`"),
        (r#""scale":1"#, r#""scale":0"#, "a scale is from 1 to 1024, but this is 0"),
        (r#""scale":1"#, r#""scale":1,"scale":1"#, "duplicate field `scale`"),
        (r#""V""#, r#""F""#, "the state has `F` twice"),
        (r#""0x1""#, r#""0x100""#, "`F` cannot hold the value that was saved"),
        (r#""R1""#, r#""R0""#, "`R0` cannot hold the value that was saved"),
        (r#","0x1""#, "", "`F` has no value"),
        (
            r#""0x1""#,
            r#""1""#,
            r#"invalid value: string "1", expected the value of `F`, as a string such as "0x2a""#,
        ),
    ] {
        assert_eq!(refusal(&JSON.replace(old, new)), message);
    }
    for end in 0..POSTCARD.len() {
        assert!(postcard::from_bytes::<Machine<old::Cpu>>(&POSTCARD[..end]).is_err());
    }
}

#[test]
fn a_longer_vector_opens_on_the_heap_or_in_storage_of_its_scale() {
    let mut cpu = Machine::<old::Cpu, _>::on_heap(scale(3));
    cpu.write(old::Reg::V, 0x123456);
    let saved = serde_json::to_string(&cpu).unwrap();
    assert_eq!(serde_json::from_str::<Machine<_, Box<[u8]>>>(&saved).unwrap(), cpu);
    assert_eq!(refusal(&saved), "the state was saved at scale 3, but this machine has scale 1");

    let seed = Machine::<old::Cpu, _>::in_storage([0; 128], scale(3)).unwrap();
    let opened = seed.deserialize(&mut serde_json::Deserializer::from_str(&saved)).unwrap();
    assert_eq!(opened.as_bytes(), cpu.as_bytes());
}

#[test]
fn a_state_that_fails_to_open_leaves_the_bytes_untouched() {
    // The bytes of the largest are kept on the heap, and those of the others on the stack.
    for times in [1, 3, 1024] {
        assert_untouched::<old::Cpu>(times);
        assert_untouched::<regdef_targets::riscv::RiscV>(times);
    }
}

fn assert_untouched<F: regdef::RegisterFile>(times: u32) {
    let saved = serde_json::to_string(&Machine::<F, _>::on_heap(scale(times))).unwrap();
    let unknown = saved.replace("}}", r#","Unknown":[8,"0x0"]}}"#);
    for damaged in [&unknown, &saved[..saved.len() - 1], "{"] {
        let mut bytes = vec![0; regdef::machine::size::<F>(scale(times))];
        let mut seed = Machine::<F, _>::in_storage(&mut bytes, scale(times)).unwrap();
        let before = Vec::from_iter((1..=251).cycle().take(seed.as_bytes().len()));
        seed.as_bytes_mut().copy_from_slice(&before);
        assert!(seed.deserialize(&mut serde_json::Deserializer::from_str(damaged)).is_err());
        assert!(bytes == before);
    }
}

mod older_than_a_key {
    use crate::scale;
    use regdef::machine::Machine;

    regdef::register_file! {
        struct Cpu;
        index half[0..2] { bits = 8, offset = 8 * n }
        reg Bank { bits = 2 }
        reg A[0..2] { bits = 16 }
        reg Half[0..2] { bits = 8 }
        reg S { parts(half0 = Half0, half1 = Half1), by = Bank, selects = [A0, A1, A1, None] }
        reg T { bits = 16, by = Bank, selects = [A1, A0, A1, None] }
        reg Tile { bits = 16, scalable, squared, reset = 0xff00 }
    }

    fn open(values: &str) -> Result<Machine<Cpu, Box<[u8]>>, String> {
        let saved = format!(r#"{{"format": 1, "scale": 2, "values": {{{values}}}}}"#);
        serde_json::from_str(&saved).map_err(|error| error.to_string())
    }

    #[test]
    fn parts_go_to_the_register_that_is_selected() {
        let cpu =
            open(r#""Half0": [8, "0x34"], "Half1": [8, "0x12"], "Bank": [2, "0x1"]"#).unwrap();
        assert_eq!([Reg::A0, Reg::A1].map(|it| cpu.read::<u16>(it)), [0, 0x1234]);
    }

    #[test]
    fn no_value_is_lost_in_silence() {
        for bank in [2, 3] {
            let error =
                open(&format!(r#""S": [16, "0x1"], "T": [16, "0x2"], "Bank": [2, "0x{bank}"]"#));
            assert!(error.unwrap_err().starts_with("what `S` selects cannot hold the value"));
        }
    }

    #[test]
    fn a_smaller_tile_replaces_the_reset_value() {
        let cpu = open(r#""Tile": [32, "0x7"]"#).unwrap();
        assert_eq!(
            (cpu.scale(), cpu.bits(Reg::Tile), cpu.read::<u64>(Reg::Tile)),
            (scale(2), 64, 7)
        );
    }
}
