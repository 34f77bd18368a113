//! Values of every kind that serde can store, in JSON and in postcard.

use bitflags::Flags;
use regdef::RegSet;
use regdef::prelude::*;
use regdef_targets::{aarch64, amdgpu, arm, r600, riscv, x86_64};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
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

trait Storable: Serialize + DeserializeOwned + Debug {}
impl<T: Serialize + DeserializeOwned + Debug> Storable for T {}

/// A type, with values as today's code stores them.
struct Type {
    path: String,
    samples: Vec<Stored>,
    /// What goes wrong when a value is opened as this type.
    faults: fn(&Stored) -> Vec<String>,
}

impl Type {
    fn new<T: Storable>(path: impl Into<String>, values: &[T]) -> Self {
        let step = values.len().div_ceil(SAMPLES).max(1);
        let samples = values.iter().step_by(step).map(Stored::new).collect();
        Self { path: path.into(), samples, faults: Stored::faults::<T> }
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

    fn faults<T: Storable>(&self) -> Vec<String> {
        let json = self.fault("JSON", serde_json::from_str::<T>(&self.json));
        let postcard = self.fault("postcard", from_whole_postcard::<T>(&self.postcard));
        json.into_iter().chain(postcard).collect()
    }

    fn fault(&self, format: &str, opened: Result<impl Debug, impl ToString>) -> Option<String> {
        let outcome = match opened.map(|value| format!("{value:?}")) {
            Ok(value) if sorted_words(&value) == sorted_words(&self.value) => return None,
            Ok(value) => format!("opens as {value}"),
            Err(error) => format!("does not open: {}", error.to_string()),
        };
        Some(format!("{} in {format} {outcome}", self.value))
    }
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
        Type::new(format!("{target}::Mode"), F::Mode::all()),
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
        let faults = found.unwrap_or_else(|| panic!("`types` no longer lists {path}")).faults;
        breaks.extend(samples.iter().flat_map(faults).map(|fault| format!("{path}: {fault}")));
    }
    breaks
}
