//! The unit of an alias pair makes two registers overlap, but is no storage of either.

use regdef::adapters::gimli::{Error, pieces};
use regdef::{Copier, Move, split, split_lanes};

regdef::register_file! {
    #[allow(tuple_in_no_class)]
    pub struct Toy;

    index d[0..2] { bits = 64, offset = 64 * n }
    reg D[0..4] { bits = 64 }
    reg Q { parts(d0 = D0, d1 = D1), aliases = F }
    reg Q2 { parts(d0 = D2, d1 = D3) }
    reg F { bits = 32, dwarf = 1 << 20 }
    tuple Wrapping { of = D[..2], size = 2, wrap, index = d }
    class Double { regs = D }
    class Quad { regs = Q | Q2 }

    index z[0..2] { bits = 128, offset = 128 * n, scalable }
    reg Z[0..4] { bits = 128, scalable, aliases = if n == 0 { Z1 } else { [] } }
    tuple ZPairs { of = Z, size = 2, stride = 2, index = z }
    class Scalable { regs = Z }

    index x { bits = 128, offset = 0 }
    reg X { bits = 128 }
    reg W { bits = 512, parts(x = X, z1 = Z3) }
    reg XZ { parts(x = X, z1 = Z3) }
    class Fixed { regs = X }
}

#[test]
fn an_alias_does_not_put_a_register_around_its_twin() {
    assert!(!Reg::Q.has_sub_reg(Reg::D1_D0) && !Reg::D1_D0.has_sub_reg(Reg::Q));
    assert_eq!(Reg::D1_D0.super_regs().next(), None);
    assert!(Reg::Q.has_sub_reg(Reg::D1) && Reg::Q.overlaps(Reg::F) && !Reg::Q.has_sub_reg(Reg::F));
}

#[test]
fn scalable_registers_that_alias_are_still_two_pieces() {
    let pieces = split(Reg::Z0_Z1, &[Class::Scalable]).unwrap();
    assert!(pieces.map(|piece| piece.reg).eq([Reg::Z0, Reg::Z1]));
    let moves = [Move::within(Class::Scalable)];
    let steps = Copier::new(&moves).copy(Reg::Z2_Z3, Reg::Z0_Z1).unwrap();
    assert_eq!(Vec::from_iter(steps.map(|step| step.to_string())), ["z2 <- z0", "z3 <- z1"]);
    assert_eq!(Copier::new(&moves).copy(Reg::Z0_Z1, Reg::Z2_Z3).unwrap().len(), 2);
}

#[test]
fn bits_of_its_own_beside_a_scalable_part_are_not_hidden_bits() {
    let live = Reg::W.sub_reg_index(Reg::XZ).unwrap().lanes();
    let pieces = split_lanes(Reg::W, live, &[Class::Fixed, Class::Scalable]).unwrap();
    assert!(pieces.map(|piece| piece.reg).eq([Reg::X, Reg::Z3]));
}

#[test]
fn the_fixed_part_of_a_scalable_register_brings_no_hidden_lanes() {
    regdef::register_file! {
        struct Mixed;
        index fixed { bits = 128, offset = 0 }
        index z[0..2] { bits = 128, offset = 128 * n, scalable }
        reg Q[0..2] { bits = 128 }
        reg Z[0..2] { parts(fixed = Q[n]), scalable }
        reg BOTH { parts(z0 = Z0, z1 = Z1) }
        reg MOST { parts(fixed = Q0, z1 = Z1) }
        class Any { regs = Q | Z }
    }
    let live = Reg::BOTH.sub_reg_index(Reg::MOST).unwrap().lanes();
    let pieces = split_lanes(Reg::BOTH, live, &[Class::Any]).unwrap();
    assert!(pieces.map(|piece| piece.reg).eq([Reg::Q0, Reg::Z1]));
}

#[test]
fn a_register_is_free_to_swap_once_all_its_bits_are_to_be_written() {
    let moves = [Move::within(Class::Quad), Move::within(Class::Double)];
    let copier = Copier::new(&moves).with_swaps(&[Class::Quad]);
    let copies = [(Reg::Q2, Reg::Q), (Reg::D0, Reg::D2), (Reg::D1, Reg::D3)];
    assert_eq!(copier.parallel_copy(&copies).unwrap()[0].to_string(), "q2 <-> q");
}

#[test]
fn an_alias_is_not_blamed_for_a_missing_dwarf_number() {
    assert_eq!(pieces(Reg::Q, Mode::DEFAULT).err(), Some(Error::NoNumber(Reg::Q)));
}
