//! A machine's saved state: its format, its scale, and each register's width and value by name.
//!
//! ```json
//! {"format": 1, "scale": 1, "values": {"X0": [64, "0x2a"], "PC": [64, "0x1000"]}}
//! ```
//!
//! Values go straight into a new machine, so that reading needs no heap. So `values` must come last,
//! as it does both in the order written and in that of the alphabet.

use super::machine_values::{ReadValues, WriteValues};
use super::names::ByName;
use super::undo::undo_on_error;
use crate::RegisterFile;
use crate::machine::{Machine, Scale};
use ::serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use ::serde::ser::SerializeStruct;
use ::serde::{Deserialize, Deserializer, Serialize, Serializer};
use core::fmt;

const FORMAT: u32 = 1;
const NAME: &str = "Machine";
const FIELDS: &[&str] = &["format", "scale", "values"];

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> Serialize for Machine<F, B> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut fields = to.serialize_struct(NAME, FIELDS.len())?;
        fields.serialize_field("format", &FORMAT)?;
        fields.serialize_field("scale", &self.scale().get())?;
        fields.serialize_field("values", &WriteValues(self))?;
        fields.end()
    }
}

/// Opens a state that was saved at scale 1.
impl<'de, F: RegisterFile> Deserialize<'de> for Machine<F> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_struct(NAME, FIELDS, Opener(|_| Self::new()))
    }
}

/// Opens a state at the scale that it was saved with.
#[cfg(feature = "alloc")]
impl<'de, F: RegisterFile> Deserialize<'de> for Machine<F, alloc::boxed::Box<[u8]>> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_struct(NAME, FIELDS, Opener(Self::on_heap))
    }
}

/// Opens a state in this machine's bytes, if it was saved at the same scale. After an error
/// they are as they were.
impl<'de, F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> DeserializeSeed<'de> for Machine<F, B> {
    type Value = Self;

    fn deserialize<D: Deserializer<'de>>(mut self, from: D) -> Result<Self, D::Error> {
        let scale = self.scale();
        undo_on_error(self.as_bytes_mut(), |bytes| {
            let machine = Machine::<F, _>::in_storage(bytes, scale).map_err(D::Error::custom)?;
            from.deserialize_struct(NAME, FIELDS, Opener(|_| machine)).map(drop)
        })?;
        Ok(self)
    }
}

/// Reads a state into the machine that its function gives for the scale.
struct Opener<Make>(Make);

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>, Make: FnOnce(Scale) -> Machine<F, B>>
    Opener<Make>
{
    fn machine<E: Error>(self, scale: u32) -> Result<Machine<F, B>, E> {
        let most = Scale::MAX.get();
        let scale = Scale::new(scale).ok_or_else(|| {
            E::custom(format_args!("a scale is from 1 to {most}, but this is {scale}"))
        })?;
        let machine = self.0(scale);
        if machine.scale() == scale {
            return Ok(machine);
        }
        Err(E::custom(format_args!(
            "the state was saved at scale {}, but this machine has scale {}",
            scale.get(),
            machine.scale().get()
        )))
    }
}

fn check_format<E: Error>(format: u32) -> Result<(), E> {
    match format {
        FORMAT => Ok(()),
        _ => Err(E::custom(format_args!(
            "the state has format {format}, but only {FORMAT} is known here"
        ))),
    }
}

impl<'de, F, B, Make> Visitor<'de> for Opener<Make>
where
    F: RegisterFile,
    B: AsRef<[u8]> + AsMut<[u8]>,
    Make: FnOnce(Scale) -> Machine<F, B>,
{
    type Value = Machine<F, B>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a machine's saved state")
    }

    fn visit_seq<L: SeqAccess<'de>>(self, mut list: L) -> Result<Self::Value, L::Error> {
        let missing = L::Error::missing_field;
        check_format(list.next_element()?.ok_or_else(|| missing("format"))?)?;
        let mut machine = self.machine(list.next_element()?.ok_or_else(|| missing("scale"))?)?;
        list.next_element_seed(ReadValues(&mut machine))?.ok_or_else(|| missing("values"))?;
        Ok(machine)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let field = || {
            Field(ByName {
                noun: "field",
                find: |name| FIELDS.iter().copied().find(|it| *it == name),
            })
        };
        let mut format = None;
        let mut scale = None;
        loop {
            match map.next_key_seed(field())?.ok_or_else(|| M::Error::missing_field("values"))? {
                "format" if format.is_none() => format = Some(check_format(map.next_value()?)?),
                "scale" if scale.is_none() => scale = Some(map.next_value()?),
                "values" => break,
                repeated => return Err(M::Error::duplicate_field(repeated)),
            }
        }
        let Some(((), scale)) = format.zip(scale) else {
            return Err(M::Error::custom("a state needs `format` and `scale` before its `values`"));
        };
        let mut machine = self.machine(scale)?;
        map.next_value_seed(ReadValues(&mut machine))?;
        map.next_key_seed(field())?.map_or(Ok(machine), |late| Err(M::Error::duplicate_field(late)))
    }
}

/// Reads the name of a field, which some formats do not write as a string.
struct Field(ByName<&'static str>);

impl<'de> DeserializeSeed<'de> for Field {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_identifier(self.0)
    }
}
