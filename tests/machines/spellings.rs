//! Spellings that a register has from a tuple, or in only some modes.

regdef::register_file! {
    struct Avr;
    mode Syntax { Atmel, Gnu }
    index byte[0..2] { bits = 8, offset = 8 * n }

    reg R[0..32] { bits = 8 }
    reg X { parts(byte0 = R26, byte1 = R27), also = match Syntax { Atmel => None, Gnu => "%x" } }
    reg Y { parts(byte0 = R28, byte1 = R29) }
    tuple Pairs { of = R, size = 2, stride = 2, index = byte, asm = "r{last}:r{first}", also = "w{n}" }
    reg Watchdog { bits = 8, asm = "w14" }
    class Pair { regs = Pairs }
}

#[test]
fn a_tuple_that_is_another_register_lends_it_its_spellings() {
    assert_eq!(["r27:r26", "R27:r26", "w13", "x"].map(str::parse), [Ok(Reg::X); 4]);
    assert_eq!([Reg::X, Reg::R24_R25].map(|reg| reg.to_string()), ["x", "r25:r24"]);
}

#[test]
fn a_lent_spelling_gives_way_to_one_that_a_register_has_as_its_own() {
    assert_eq!(["w14", "W14"].map(str::parse), [Ok(Reg::Watchdog); 2]);
    assert_eq!(Class::Pair.parse("w14"), Ok(Reg::Y));
}

#[test]
fn a_further_spelling_may_depend_on_the_mode() {
    let parsed = Mode::all().iter().map(|mode| Reg::parse_in("%x", *mode).ok());
    assert!(parsed.eq([None, Some(Reg::X)]));
}
