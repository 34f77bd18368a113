use crate::probes::{assert_shares, reset, writable};
use regdef_targets::r600::Reg::*;

#[test]
fn an_inline_constant_has_the_value_that_it_spells() {
    for float in [ZERO, ONE, NEG_ONE, HALF, NEG_HALF] {
        let spelled: f32 = float.to_string().parse().unwrap();
        assert_eq!((reset(float), writable(float)), (spelled.to_bits().into(), 0), "{float:?}");
    }
    assert_eq!((reset(ONE_INT), writable(ONE_INT)), (1, 0));
}

#[test]
fn a_pop_reads_the_head_of_its_own_queue() {
    let word = u32::MAX.into();
    assert_shares(OQA, word, OQAP, word);
    assert_shares(OQB, word, OQBP, word);
    assert!(!OQAP.overlaps(OQB) && !OQAP.overlaps(OQBP));
}
