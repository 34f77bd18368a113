//! Makes [`Records`] of the JSON as it streams by.
//!
//! Most of a target's dump is instructions and patterns, so only the records that bear on registers
//! are built. The rest are skipped.

use super::{Field, Record, Records, Value};
use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::collections::{HashMap, HashSet};
use std::fmt;

/// The TableGen classes whose records are kept.
const KEPT: &[&str] = &[
    "CalleeSavedRegs",
    "HwMode",
    "RegAltNameIndex",
    "RegInfo",
    "RegInfoByHwMode",
    "Register",
    "RegisterCategory",
    "RegisterClass",
    "RegisterTuples",
    "SubRegIndex",
    "SubRegRange",
    "SubRegRangeByHwMode",
    "Target",
    "ValueType",
];

impl<'de> Deserialize<'de> for Records {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(RecordsVisitor)
    }
}

struct RecordsVisitor;

impl<'de> Visitor<'de> for RecordsVisitor {
    type Value = Records;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("TableGen's records")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Records, A::Error> {
        // The list of each class's records comes first, unless a tool has reordered the keys.
        let mut wanted: Option<HashSet<String>> = None;
        let mut records = HashMap::new();
        let mut is_dump = false;
        while let Some(name) = map.next_key::<String>()? {
            is_dump |= name == "!instanceof" || name == "!tablegen_json_version";
            if name == "!instanceof" {
                wanted = Some(names_to_keep(map.next_value()?));
            } else if wanted.as_ref().is_some_and(|wanted| !wanted.contains(&name)) {
                map.next_value::<IgnoredAny>()?;
            } else if let Value::Record(record) = map.next_value()?
                && KEPT.iter().any(|class| record.is_a(class))
            {
                records.insert(name.clone(), Record { name, ..record });
            }
        }
        if is_dump { Ok(Records(records)) } else { Err(de::Error::missing_field("!instanceof")) }
    }
}

fn names_to_keep(mut records_by_class: HashMap<String, Vec<String>>) -> HashSet<String> {
    KEPT.iter().filter_map(|class| records_by_class.remove(*class)).flatten().collect()
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a TableGen value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Unset)
    }

    fn visit_bool<E>(self, bit: bool) -> Result<Value, E> {
        Ok(Value::Int(bit.into()))
    }

    fn visit_i64<E>(self, int: i64) -> Result<Value, E> {
        Ok(Value::Int(int))
    }

    fn visit_u64<E>(self, int: u64) -> Result<Value, E> {
        Ok(int.try_into().map_or(Value::Unset, Value::Int))
    }

    fn visit_f64<E>(self, _: f64) -> Result<Value, E> {
        Ok(Value::Unset)
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element()? {
            list.push(item);
        }
        Ok(Value::List(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut fields = Vec::new();
        while let Some((name, value)) = map.next_entry()? {
            fields.push(Field { name, value });
        }
        Ok(value_of_object(Record { name: String::new(), fields }))
    }
}

/// A JSON object is a record, or else has a `kind` that tells what it is.
fn value_of_object(object: Record) -> Value {
    if !object.list("!superclasses").is_empty() {
        return Value::Record(object);
    }
    match object.get("kind").text() {
        Some("def") => {
            object.get("def").text().map_or(Value::Unset, |name| Value::Def(name.into()))
        }
        Some("dag") => Value::Dag {
            operator: object.get("operator").def().unwrap_or("?").into(),
            arguments: object.list("args").iter().map(value_of_argument).collect(),
        },
        _ => Value::Unset,
    }
}

/// Each argument of a dag is a list of its value and its name.
fn value_of_argument(argument: &Value) -> Value {
    match argument {
        Value::List(value_and_name) => value_and_name.first().cloned().unwrap_or(Value::Unset),
        _ => Value::Unset,
    }
}
