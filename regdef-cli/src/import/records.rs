//! Reads the records that bear on registers from TableGen's JSON, and skips the rest.

use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::io::{BufReader, Cursor, Read};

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

const HOW: &str = "run `llvm-tblgen -I LLVM/include --dump-json Target.td -o target.json`, and \
                   import `target.json`";

/// The value of a field.
#[derive(Clone)]
pub enum Value {
    /// `?`, or something that TableGen could not resolve.
    Unset,
    Int(i64),
    Text(String),
    /// The name of a record.
    Def(String),
    List(Vec<Value>),
    /// An operator's name, and its arguments.
    Dag(String, Vec<Value>),
    Record(Record),
}

/// The fields of one `def`. One that is absent or of another type reads as unset or empty.
#[derive(Clone)]
pub struct Record {
    pub name: String,
    fields: Vec<(String, Value)>,
}

/// The kept records.
pub struct Records(HashMap<String, Record>);

impl Value {
    pub fn int(&self) -> Option<i64> {
        if let Self::Int(int) = self { Some(*int) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn def(&self) -> Option<&str> {
        if let Self::Def(name) = self { Some(name) } else { None }
    }
}

impl Record {
    pub fn get(&self, field: &str) -> &Value {
        self.fields.iter().find(|(name, _)| name == field).map_or(&Value::Unset, |(_, value)| value)
    }

    pub fn list(&self, field: &str) -> &[Value] {
        if let Value::List(list) = self.get(field) { list } else { &[] }
    }

    pub fn is_set(&self, field: &str) -> bool {
        self.get(field).int().is_some_and(|bit| bit != 0)
    }

    /// A field as a number, unless it is negative. Of `bits<n>`, those that are unset count as 0.
    pub fn number(&self, field: &str) -> Option<u64> {
        match self.get(field) {
            Value::List(bits) => Some(
                bits.iter()
                    .rev()
                    .fold(0, |number, bit| number << 1 | u64::from(bit.int() == Some(1))),
            ),
            other => other.int()?.try_into().ok(),
        }
    }

    pub fn is_a(&self, class: &str) -> bool {
        self.list("!superclasses").iter().any(|name| name.text() == Some(class))
    }

    /// Sorts as the source does, and the records of one line by the numbers in their names.
    fn source_order(&self) -> (&str, u32, usize, &str) {
        let place = self.list("!locs").last().and_then(Value::text).unwrap_or_default();
        let (file, line) = place.rsplit_once(':').unwrap_or_default();
        (file, line.parse().unwrap_or(0), self.name.len(), &self.name)
    }
}

impl Records {
    pub fn get(&self, name: &str) -> Option<&Record> {
        self.0.get(name)
    }

    /// The record that `value` names.
    pub fn follow(&self, value: &Value) -> Option<&Record> {
        self.get(value.def()?)
    }

    /// The records of a TableGen class, in the order written.
    pub fn all(&self, class: &str) -> Vec<&Record> {
        let mut records: Vec<_> = self.0.values().filter(|record| record.is_a(class)).collect();
        records.sort_by_cached_key(|record| record.source_order());
        records
    }
}

/// Reads the whole of `input`, holding only what is kept.
pub fn read(input: impl Read) -> Result<Records, String> {
    let unreadable = |error: &dyn fmt::Display| format!("cannot read the input: {error}");
    let mut input = super::encoding::utf8(input).map_err(|error| unreadable(&error))?;
    let mut start = Vec::new();
    input.by_ref().take(1 << 16).read_to_end(&mut start).map_err(|error| unreadable(&error))?;
    check_start(&String::from_utf8_lossy(&start)).map_err(|cause| help(cause, HOW))?;

    let input = BufReader::new(Cursor::new(start).chain(input));
    serde_json::from_reader(input).map_err(|error| match error.classify() {
        Category::Io => unreadable(&error),
        Category::Eof => help(
            "the JSON stops before its end",
            "check that `llvm-tblgen` finished, and that the whole file was copied",
        ),
        Category::Syntax => help(&format!("this is not valid JSON: {error}"), HOW),
        Category::Data => help("this JSON is not a dump of TableGen's records", HOW),
    })
}

/// An error's cause, with the next step.
pub fn help(cause: &str, next_step: &str) -> String {
    format!("{cause}\nhelp: {next_step}")
}

/// Tells what a file is that cannot be JSON, by how it starts.
fn check_start(start: &str) -> Result<(), &'static str> {
    let starts_line = |word| start.lines().any(|line| line.trim_start().starts_with(word));
    match start.trim_start().chars().next() {
        Some('{' | '[') => Ok(()),
        None => Err("the input is empty"),
        _ if start.starts_with("------------- Classes") => {
            Err("this is `llvm-tblgen`'s plain list of records, not its JSON")
        }
        _ if start.contains("register_file!") => Err("this is a Rust file, not JSON"),
        _ if ["include ", "def ", "class ", "let ", "foreach "].into_iter().any(starts_line) => {
            Err("this is TableGen source, not JSON")
        }
        _ => Err("this is not JSON"),
    }
}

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
        let (mut records, mut wanted) = (HashMap::new(), None::<HashSet<String>>);
        let mut is_dump = false;
        while let Some(name) = map.next_key::<String>()? {
            is_dump |= name == "!instanceof" || name == "!tablegen_json_version";
            if name == "!instanceof" {
                let mut classes: HashMap<String, Vec<String>> = map.next_value()?;
                let kept = KEPT.iter().filter_map(|class| classes.remove(*class));
                wanted = Some(kept.flatten().collect());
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
        let mut record = Record { name: String::new(), fields: Vec::new() };
        while let Some(field) = map.next_entry()? {
            record.fields.push(field);
        }
        // Each argument of a dag is a value and a name.
        let argument = |pair: &Value| match pair {
            Value::List(pair) => pair.first().cloned().unwrap_or(Value::Unset),
            _ => Value::Unset,
        };
        Ok(match (record.get("kind").text(), record.get("def").text()) {
            _ if !record.list("!superclasses").is_empty() => Value::Record(record),
            (Some("def"), Some(name)) => Value::Def(name.into()),
            (Some("dag"), _) => Value::Dag(
                record.get("operator").def().unwrap_or("?").into(),
                record.list("args").iter().map(argument).collect(),
            ),
            _ => Value::Unset,
        })
    }
}
