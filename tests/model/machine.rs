//! Checks the views, behaviour and existence of a random machine, bit by bit, against what it
//! declares.

use crate::support::machine::Machine;
use regdef::behaviour::{self, Write};
use regdef::existence::{exists_in, regs_in};
use regdef::prelude::*;
use regdef::{State, from_base_and_count, to_base_and_count};
use regdef_compiler::Compiled;
use regdef_compiler::runtime::{Class, Loaded, Mode, Reg};
use std::collections::BTreeSet;

fn reg(name: &str) -> Reg {
    Reg::from_name(name).unwrap_or_else(|| panic!("{name} should exist"))
}

fn member(family: &str, n: usize) -> Reg {
    reg(&format!("{family}{n}"))
}

pub fn check(machine: &Machine, compiled: &Compiled) {
    let naive = Naive(machine);
    for &reg in Reg::all() {
        naive.check_state(reg);
        naive.check_patterns(reg);
        naive.check_write(reg);
    }
    naive.check_existence(compiled);
    check_big_endian_pairs();
    check_spellings();
    check_data(compiled);
}

struct Naive<'a>(&'a Machine);

impl Naive<'_> {
    fn view(&self, reg: Reg) -> Option<&crate::support::machine::View> {
        let position = (0..self.0.views.len()).find(|at| member("V", *at) == reg)?;
        Some(&self.0.views[position])
    }

    /// The address of each bit of `reg` that has one.
    fn addresses(&self, of: Reg) -> Vec<Option<u32>> {
        let Some(view) = self.view(of) else { return of.storage().flatten().map(Some).collect() };
        let named = self.addresses(reg(&view.named));
        view.positions.iter().map(|position| named[(*position)? as usize]).collect()
    }

    /// The addresses of `reg` at whose positions `pattern` has a 1.
    fn where_set(&self, reg: Reg, pattern: u32) -> impl Iterator<Item = u32> {
        let bits = (0..).zip(self.addresses(reg));
        bits.filter_map(move |(position, address)| address.filter(|_| pattern >> position & 1 != 0))
    }

    /// The addresses that a write of `of` leaves alone, since it is a view.
    fn read_only(&self, of: Reg) -> Vec<u32> {
        let Some(view) = self.view(of) else { return Vec::new() };
        let own = view.read_only.and_then(|position| self.addresses(of)[position as usize]);
        self.read_only(reg(&view.named)).into_iter().chain(own).collect()
    }

    fn check_state(&self, reg: Reg) {
        let addresses = self.addresses(reg);
        let bit = |bytes: &[u8], at: usize| bytes[at / 8] >> (at % 8) & 1 != 0;
        let written = Vec::from_iter((0..reg.bits().div_ceil(8)).map(|at| (at * 37 + 0x9d) as u8));
        let mut state = State::<Loaded>::new();
        state.write(reg, &written).unwrap();
        let ones = (0..8 * state.as_bytes().len()).filter(|at| bit(state.as_bytes(), *at));
        let expected = addresses.iter().enumerate().filter(|(at, _)| bit(&written, *at));
        let expected = BTreeSet::from_iter(expected.filter_map(|(_, address)| *address));
        assert_eq!(BTreeSet::from_iter(ones.map(|at| at as u32)), expected, "{reg:?}");

        let mut read = written;
        state.as_bytes_mut().fill(0xff);
        state.read(reg, &mut read).unwrap();
        let is_real = addresses.iter().map(Option::is_some);
        assert!(is_real.eq((0..addresses.len()).map(|at| bit(&read, at))), "{reg:?}");
    }

    fn check_patterns(&self, of: Reg) {
        let Machine { lo_writable, mid_writable, mid_resets, .. } = *self.0;
        let mut ones = BTreeSet::new();
        let constant = BTreeSet::from_iter(self.where_set(reg("Lo3"), u32::MAX));
        let mut locked = &constant | &BTreeSet::from_iter(self.read_only(of));
        for (n, reset) in mid_resets.into_iter().enumerate() {
            ones.extend(self.where_set(member("Mid", n), reset));
            locked.extend(self.where_set(member("Mid", n), !mid_writable));
            locked.extend(self.where_set(member("Lo", n), (!lo_writable).into()));
        }
        let addresses = self.addresses(of);
        let positions = |is_wanted: &dyn Fn(u32) -> bool| -> Vec<u32> {
            let bits = (0..).zip(&addresses);
            bits.filter(|(_, address)| address.is_some_and(is_wanted)).map(|(at, _)| at).collect()
        };
        for (pattern, expected) in [
            (behaviour::reset(of), positions(&|address| ones.contains(&address))),
            (behaviour::writable(of), positions(&|address| !locked.contains(&address))),
        ] {
            assert_eq!(Vec::from_iter(pattern.runs().flatten()), expected, "{of:?}");
            assert_eq!(pattern.is_full(), expected.len() == addresses.len(), "{of:?}");
            let number = expected.iter().try_fold(0, |sum, at| Some(sum | 1u128.checked_shl(*at)?));
            assert_eq!(pattern.to_u128(), number, "{of:?}");
        }
        let is_constant = addresses.iter().flatten().all(|address| constant.contains(address));
        assert_eq!(of.is_constant(), is_constant, "{of:?}");
    }

    fn check_write(&self, of: Reg) {
        let Machine { lo_write, is_lo_high, is_top_scalable, .. } = *self.0;
        let n = (0..4).find(|n| member("Lo", *n) == of);
        let write = n.map_or(Write::Keep, |_| lo_write);
        assert_eq!(behaviour::write(of), write, "{of:?}");

        let end_in_mid = if is_lo_high { 32 } else { 16 };
        let expected =
            n.filter(|_| write != Write::Keep).and_then(|n| match (is_top_scalable, n) {
                (false, _) => Some((member("Top", n), 32 + end_in_mid)),
                // `Both` is wider than those, and has `Mid0` in its upper half.
                (true, 0) => (!is_lo_high).then(|| (reg("Both"), 48)),
                (true, 1) => Some((reg("Both"), end_in_mid)),
                (true, _) => Some((member("Top", n), end_in_mid)),
            });
        assert_eq!(behaviour::above(of).map(|it| (it.holder, it.start)), expected, "{of:?}");
    }

    fn exists(&self, of: Reg, is_new: bool) -> bool {
        if let Some(view) = self.view(of) {
            return (is_new || !view.is_only_new) && self.exists(reg(&view.named), is_new);
        }
        let family = if is_new { "Mid" } else { "Lo" };
        format!("{of:?}") != format!("{family}{}", self.0.lacking[usize::from(is_new)])
            && of.parts().all(|(_, part)| self.exists(part, is_new))
    }

    fn check_existence(&self, compiled: &Compiled) {
        for (&mode, is_new) in Mode::all().iter().zip([false, true]) {
            let exists = |reg: &Reg| self.exists(*reg, is_new);
            Reg::all()
                .iter()
                .for_each(|reg| assert_eq!(exists_in(*reg, mode), exists(reg), "{reg:?}"));
            assert!(regs_in::<Loaded>(mode).iter().eq(Reg::all().iter().copied().filter(exists)));
            for &class in Class::all() {
                let written = compiled.class_keys(class, mode).order;
                let written = written.as_deref().unwrap_or(class.members());
                let order = Vec::from_iter(written.iter().copied().filter(exists));
                assert_eq!(class.order_in(mode), order, "{class:?}");
                for encoding in class.members().iter().filter_map(|reg| reg.encoding_in(mode)) {
                    let mut members = class.members().iter().copied().filter(exists);
                    let first = members.find(|reg| reg.encoding_in(mode) == Some(encoding));
                    assert_eq!(class.by_encoding_in(encoding, mode), first, "{class:?}");
                }
            }
        }
    }
}

fn check_big_endian_pairs() {
    let mids = Class::from_name("Mids").unwrap();
    for n in 1..3 {
        let pair = member("Big", n);
        let [first, second] = [n, n + 1].map(|n| member("Mid", n));
        assert_eq!(pair.sub_reg_index(first).unwrap().offset(), Some(32));
        assert_eq!(pair.encoding(), first.encoding());
        assert_eq!(format!("[{first}, {second}]").parse(), Ok(pair));
        assert!(format!("[{second}, {first}]").parse::<Reg>().is_err());
        assert_eq!(to_base_and_count(pair, mids), Some((first, 2)));
        assert_eq!(from_base_and_count(first, 2, mids), Some(pair));
    }
}

fn check_spellings() {
    let both = reg("Both");
    assert_eq!((reg("Big0"), "M0:m1".parse(), both.to_string()), (both, Ok(both), "both".into()));
    let in_each_mode =
        |text| Vec::from_iter(Mode::all().iter().map(|it| Reg::parse_in(text, *it).ok()));
    let [old, new] =
        [0, 1].map(|mode| Some(reg("Mid2")).filter(|mid| exists_in(*mid, Mode::all()[mode])));
    assert_eq!(
        ["old2", "new2", "%mid2"].map(in_each_mode),
        [[old, None], [None, new], [None, new]]
    );
}

fn check_data(compiled: &Compiled) {
    let number = |name| compiled.reg_keys(reg(name), Mode::DEFAULT).data[0].value.to_string();
    assert_eq!(["Mid3", "Big2", "Both", "V0"].map(number), ["100 + 3", "2 * 3", "0", "0"]);
}
