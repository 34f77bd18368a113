//! Values of every kind that serde can store, in JSON and in postcard.

use bitflags::Flags;
use regdef::RegSet;
use regdef::machine::{Machine, Scale, outermost};
use regdef::prelude::*;
use regdef_targets::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Debug;

/// The most values of one type that are kept. `names` has them all.
const SAMPLES: usize = 32;

/// The stored values of each type, by its path.
pub type Samples = BTreeMap<String, Vec<Stored>>;

#[derive(Serialize, Deserialize)]
pub struct Stored {
    /// The value's `Debug` form.
    value: String,
    json: String,
    postcard: Vec<u8>,
}

trait Storable: Serialize + DeserializeOwned + Debug + 'static {}
impl<T: Serialize + DeserializeOwned + Debug + 'static> Storable for T {}

/// Whether a value that was opened is the one that was stored.
type IsSame<T> = fn(&T, &Stored) -> bool;
type Faults = dyn Fn(&Stored) -> Vec<String>;

/// A type, with values as today's code stores them.
struct Type {
    path: String,
    samples: Vec<Stored>,
    /// What goes wrong when a value is opened as this type.
    faults: Box<Faults>,
}

impl Type {
    fn new<T: Storable>(path: impl Into<String>, values: &[T]) -> Self {
        Self::compared_by(path, values, prints_the_same)
    }

    fn compared_by<T: Storable>(path: impl Into<String>, values: &[T], is_same: IsSame<T>) -> Self {
        let step = values.len().div_ceil(SAMPLES).max(1);
        let samples = values.iter().step_by(step).map(Stored::new).collect();
        Self { path: path.into(), samples, faults: Box::new(move |stored| stored.faults(is_same)) }
    }
}

impl Stored {
    fn new(value: &impl Storable) -> Self {
        Self {
            value: format!("{value:?}"),
            json: serde_json::to_string(value).unwrap(),
            postcard: postcard::to_allocvec(value).unwrap(),
        }
    }

    fn faults<T: Storable>(&self, is_same: IsSame<T>) -> Vec<String> {
        let json = serde_json::from_str(&self.json).map_err(Box::from);
        let opened = [("JSON", json), ("postcard", from_whole_postcard(&self.postcard))];
        let fault = |(format, opened): (&str, Result<T, _>)| {
            let outcome = match opened {
                Ok(value) if is_same(&value, self) => return None,
                Ok(value) => format!("opens as {value:?}"),
                Err(error) => format!("does not open: {error}"),
            };
            Some(format!("{:.200} in {format} {outcome:.200}", self.value))
        };
        opened.into_iter().filter_map(fault).collect()
    }

    fn entries(&self) -> Map<String, Value> {
        serde_json::from_str(&self.json).unwrap()
    }
}

fn prints_the_same<T: Debug>(opened: &T, stored: &Stored) -> bool {
    sorted_words(&format!("{opened:?}")) == sorted_words(&stored.value)
}

/// A mode that the file has gained since must have its default.
fn is_the_same_choice<M: FileMode + Serialize>(opened: &M, stored: &Stored) -> bool {
    let mut expected = serde_json::to_value(M::DEFAULT).unwrap();
    expected.as_object_mut().unwrap().extend(stored.entries());
    serde_json::to_value(opened).unwrap() == expected
}

/// A register that was saved may be a view or a part by now, so each is read by its name.
fn has_each_value<F: RegisterFile>(opened: &Machine<F, Box<[u8]>>, stored: &Stored) -> bool {
    let entries = stored.entries();
    let values = entries["values"].as_object().unwrap();
    let named = |name: &String| F::Reg::from_name(name).unwrap();
    // The stack pointer in use was saved as `SP`, and its own register had a stale copy.
    let is_stale = |reg: F::Reg| {
        values.keys().map(named).any(|it| it != reg && opened.selected(it) == Some(reg))
    };
    let is_held = |(name, saved): (&String, &Value)| {
        let reg = named(name);
        let mut bytes = vec![0; opened.bits(reg).div_ceil(8)];
        opened.read_bytes(reg, &mut bytes);
        let saved_bytes = saved[0].as_u64().unwrap().div_ceil(8) as usize;
        if saved_bytes < bytes.len() {
            // A matrix was saved with smaller tiles, each of which starts one of today's.
            let tiles = reg.sub_regs().filter(|(_, it)| it.parts().len() == 0).count();
            let start = |tile: &[u8]| tile[..saved_bytes / tiles].to_vec();
            bytes = bytes.chunks(bytes.len() / tiles).flat_map(start).collect();
        }
        let digits = String::from_iter(bytes.iter().rev().map(|byte| format!("{byte:02x}")));
        digits.trim_start_matches('0') == saved[1].as_str().unwrap()[2..].trim_start_matches('0')
            || is_stale(reg)
    };
    entries["scale"] == opened.scale().get() && values.iter().all(is_held)
}

/// A machine at `scale` in which each register was written with a value of its own.
fn written<F: RegisterFile>(scale: u32) -> Machine<F, Box<[u8]>> {
    let mut machine = Machine::on_heap(Scale::new(scale).unwrap());
    for reg in outermost::<F>() {
        let own = [0xff].into_iter().chain(reg.id().to_le_bytes());
        let bytes = Vec::from_iter(own.cycle().take(machine.bits(reg).div_ceil(8)));
        machine.write(reg, &bytes[..]);
    }
    machine
}

/// Bytes left over would be read as the next field of the user's struct.
fn from_whole_postcard<T: Storable>(bytes: &[u8]) -> Result<T, Box<dyn Error>> {
    match postcard::take_from_bytes(bytes)? {
        (value, []) => Ok(value),
        (_, rest) => Err(format!("{} bytes are left over", rest.len()).into()),
    }
}

/// A set prints in order of id, which may change.
fn sorted_words(text: &str) -> Vec<&str> {
    let mut words: Vec<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    words.sort_unstable();
    words
}

fn types() -> Vec<Type> {
    let modes = vec![
        Type::new("aarch64::Convention", aarch64::Convention::all()),
        Type::new("amdgpu::Generation", amdgpu::Generation::all()),
        Type::new("amdgpu::Wave", amdgpu::Wave::all()),
        Type::new("arm::Isa", arm::Isa::all()),
        Type::new("cortex_m::Architecture", cortex_m::Architecture::all()),
        Type::new("cortex_m::Fpu", cortex_m::Fpu::all()),
        Type::new("riscv32::Base", riscv32::Base::all()),
        Type::new("riscv::Convention", riscv::Convention::all()),
        Type::new("riscv::Naming", riscv::Naming::all()),
        Type::new("x86_64::Abi", x86_64::Abi::all()),
        Type::new("x86_64::Gprs", x86_64::Gprs::all()),
    ];
    let members = vec![
        members::<amdgpu::Reg, amdgpu::class::VReg_64>("amdgpu::class::VReg_64"),
        members::<arm::Reg, arm::class::tGPR>("arm::class::tGPR"),
        members::<riscv::Reg, riscv::class::GPRC>("riscv::class::GPRC"),
    ];
    let all = [
        modes,
        members,
        types_of::<aarch64::AArch64>("aarch64"),
        types_of::<amdgpu::Amdgpu>("amdgpu"),
        types_of::<arm::Arm>("arm"),
        types_of::<r600::R600>("r600"),
        types_of::<riscv::RiscV>("riscv"),
        types_of::<x86_64::X86_64>("x86_64"),
        types_of::<aarch64_system::AArch64System>("aarch64_system"),
        types_of::<cortex_m::CortexM>("cortex_m"),
        types_of::<riscv32::RiscV32>("riscv32"),
        types_of::<riscv_system::RiscVSystem>("riscv_system"),
        types_of::<x86_64_system::X86_64System>("x86_64_system"),
    ];
    all.into_iter().flatten().collect()
}

fn members<R: Register, Member: Storable + TryFrom<R>>(path: &str) -> Type {
    let members = R::all().iter().filter_map(|reg| Member::try_from(*reg).ok());
    Type::new(path, &members.collect::<Vec<_>>())
}

/// The types that every file has.
fn types_of<F>(target: &str) -> Vec<Type>
where
    F: RegisterFile<Reg: Storable, Class: Storable, SubIdx: Storable, Set: Storable>,
    F: RegisterFile<ValueType: Storable, Flags: Storable, Mode: Storable>,
{
    let declared: Vec<_> = F::Class::all().iter().copied().filter(|it| !it.is_inferred()).collect();
    let mut flags = vec![F::Flags::empty(), F::Flags::all()];
    flags.extend(F::Flags::all().iter());
    let some_members = |class: &F::Class| class.members().iter().copied().take(4);
    let mut sets = vec![RegSet::<F>::EMPTY];
    sets.extend(declared.iter().map(some_members).map(RegSet::from_iter));
    vec![
        Type::new(format!("{target}::Reg"), F::Reg::all()),
        Type::new(format!("{target}::Class"), &declared),
        Type::new(format!("{target}::SubIdx"), F::SubIdx::all()),
        Type::new(format!("{target}::Set"), F::Set::all()),
        Type::new(format!("{target}::ValueType"), F::ValueType::all()),
        Type::new(format!("{target}::Flags"), &flags),
        Type::compared_by(format!("{target}::Mode"), F::Mode::all(), is_the_same_choice),
        Type::compared_by(format!("Machine<{target}>"), &[1, 2].map(written::<F>), has_each_value),
        Type::new(format!("RegSet<{target}>"), &sets),
    ]
}

pub fn samples() -> Samples {
    types().into_iter().map(|it| (it.path, it.samples)).collect()
}

pub fn breaks(released: &Samples) -> Vec<String> {
    let types = types();
    let mut breaks = Vec::new();
    for (path, samples) in released {
        let found = types.iter().find(|it| it.path == *path);
        let faults = &found.unwrap_or_else(|| panic!("`types` should list {path}")).faults;
        breaks.extend(samples.iter().flat_map(faults).map(|fault| format!("{path}: {fault}")));
    }
    breaks
}
