//! Random views, behaviour, existence, big-endian tuples and data, to add to a random file.
//!
//! `Lo` lies in `Mid`, and `Mid` in `Top`. There are four of each, and `Lo3` is constant.

use super::random::{self, File};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use regdef_core::behaviour::Write;
use std::fmt::Write as _;

#[derive(Clone, Debug)]
pub struct Machine {
    pub lo_write: Write,
    pub lo_writable: u16,
    /// Whether `Lo` is the upper half of `Mid`.
    pub is_lo_high: bool,
    pub mid_writable: u32,
    pub mid_resets: [u32; 4],
    /// Whether `Top` is `Mid` with hidden bits, and not 32 more below it and 32 above.
    pub is_top_scalable: bool,
    /// The `Lo` that the mode `Old` lacks, and the `Mid` that `New` does.
    pub lacking: [usize; 2],
    pub views: Vec<View>,
}

/// The register `V{position}`.
#[derive(Clone, Debug)]
pub struct View {
    pub named: String,
    /// What follows that name in its `view`.
    pub method: String,
    /// For each of its bits, the position in `named` that it is, if any.
    pub positions: Vec<Option<u32>>,
    /// A position that it does not write.
    pub read_only: Option<u32>,
    pub is_only_new: bool,
}

/// A view whose numbers are yet to be fitted to its owner.
#[derive(Clone, Debug)]
struct Sketch {
    owner: Index,
    cuts: [u32; 4],
    /// A mask, or else the bits between the cuts are picked, the higher ones first.
    mask: Option<u128>,
    padding: usize,
    read_only: Option<u32>,
    is_only_new: bool,
}

/// A random file with a random machine in it.
pub fn file() -> impl Strategy<Value = File> {
    both().prop_map(|(file, _)| file)
}

pub fn both() -> impl Strategy<Value = (File, Machine)> {
    (random::file(), machine())
        .prop_map(|(file, machine)| (File { further: machine.items(), ..file }, machine))
}

fn machine() -> impl Strategy<Value = Machine> {
    let sketch = (
        any::<(Index, [u32; 4], Option<u128>)>(),
        select(&[0, 0, 5][..]),
        any::<(Option<u32>, bool)>(),
    )
        .prop_map(|((owner, cuts, mask), padding, (read_only, is_only_new))| Sketch {
            owner,
            cuts,
            mask,
            padding,
            read_only,
            is_only_new,
        });
    let lo = (select(Write::ALL), prop_oneof![Just(u16::MAX), any::<u16>()], any::<bool>());
    let mid = (prop_oneof![Just(u32::MAX), any::<u32>()], any::<[u32; 4]>());
    (lo, mid, any::<bool>(), [0..5usize, 0..5usize], vec(sketch, 1..=6)).prop_map(
        |(
            (lo_write, lo_writable, is_lo_high),
            (mid_writable, mid_resets),
            is_top_scalable,
            lacking,
            sketches,
        )| {
            Machine {
                lo_write,
                lo_writable,
                is_lo_high,
                mid_writable,
                mid_resets,
                is_top_scalable,
                lacking,
                views: fit(&sketches, if is_top_scalable { 32 } else { 96 }),
            }
        },
    )
}

/// The views that `sketches` make. One that would have no bits is left out.
fn fit(sketches: &[Sketch], top_bits: usize) -> Vec<View> {
    let plain =
        [("A0", 32), ("Lo3", 16), ("Mid0", 32), ("Mid1", 32), ("Top1", top_bits), ("Big1", 64)];
    // Each register that may be named, and which of its bits are real.
    let mut owners = Vec::from(plain.map(|(name, bits)| (name.to_string(), vec![true; bits])));
    let mut views = Vec::new();
    for sketch in sketches {
        let (named, is_real) = sketch.owner.get(&owners).clone();
        let (method, mut positions) = sketch.pick(is_real.len() as u32);
        positions.extend(vec![None; sketch.padding]);
        let real =
            Vec::from_iter(positions.iter().map(|it| it.is_some_and(|it| is_real[it as usize])));
        if real.contains(&true) {
            let read_only = sketch.read_only.map(|position| position % real.len() as u32);
            owners.push((format!("V{}", views.len()), real));
            views.push(View {
                named,
                method,
                positions,
                read_only,
                is_only_new: sketch.is_only_new,
            });
        }
    }
    views
}

impl Sketch {
    /// The method for an owner of `width` bits, and the positions that it picks.
    fn pick(&self, width: u32) -> (String, Vec<Option<u32>>) {
        if let Some(mask) = self.mask {
            let mask = mask & !(u128::MAX << width);
            let positions = (0..width).map(|at| (mask >> at & 1 != 0).then_some(at));
            return (format!(".masked({mask:#x})"), positions.collect());
        }
        let mut cuts = self.cuts.map(|cut| cut % (width + 1));
        cuts.sort_unstable();
        let [a, b, c, d] = cuts;
        (format!(".bits({c}..{d}, {a}..{b})"), (c..d).chain(a..b).map(Some).collect())
    }
}

impl Machine {
    fn items(&self) -> String {
        let Self { lo_write, lo_writable, mid_writable, mid_resets, lacking: [old, new], .. } =
            self;
        let half = u8::from(self.is_lo_high);
        let top = match self.is_top_scalable {
            true => "bits = 32, parts(fixed = Mid[n]), scalable",
            false => "bits = 96, parts(sub1 = Mid[n])",
        };
        let mut items = format!(
            "reg Lo[0..4] {{ bits = 16, constant = n == 3, write = {lo_write}, writable = {lo_writable},
                 exists = match Isa {{ Old => n != {old}, New => true }} }}
             reg Mid[0..4] {{ bits = 32, parts(half{half} = Lo[n]), encoding = 20 + n,
                 reset = {mid_resets:?}, writable = {mid_writable},
                 also = match Isa {{ Old => \"old{{n}}\", New => [\"new{{n}}\", \"%{{asm}}\"] }},
                 exists = match Isa {{ Old => true, New => n != {new} }} }}
             reg Top[0..4] {{ {top} }}
             reg Both {{ parts(sub0 = Mid1, sub1 = Mid0) }}
             tuple Big {{ of = Mid, size = 2, index = sub, big_endian, name = \"Big{{n}}\", asm = \"m{{first}}:m{{last}}\" }}
             class Mids {{ regs = Mid }}
             data Reg::number: u32 {{ Mid => 100 + n, Big - Both => first * last, _ => 0 }}
            "
        );
        for (at, View { named, method, positions, read_only, is_only_new }) in
            self.views.iter().enumerate()
        {
            let bits = positions.len();
            let writable = read_only.map_or("None".into(), |at| format!("!({at}..={at})"));
            writeln!(
                items,
                "reg V{at} {{ bits = {bits}, view = {named}{method}, writable = {writable},
                     dwarf = if {at} % 2 == 1 {{ 900 + {at} }} else {{ None }},
                     exists = match Isa {{ Old => !{is_only_new}, New => true }} }}"
            )
            .unwrap();
        }
        let first = if self.views.is_empty() { "[]" } else { "V0" };
        items + &format!("class Viewing {{ regs = {first} | Mid2, bits = 1 }}\n")
    }
}
