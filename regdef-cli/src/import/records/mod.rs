//! TableGen's records, as its JSON gives them.
//!
//! A record is a name and fields, with its classes and variables already filled in. Nothing here
//! knows what a field means, and no field is trusted to have the type that `Target.td` gives it.

mod encoding;
mod input;
mod json;

pub use input::read;

use std::collections::HashMap;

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
    /// Such as `(add R0, R1)`.
    Dag {
        operator: String,
        arguments: Vec<Value>,
    },
    Record(Record),
}

/// The fields of one `def`. One that is absent or of another type reads as unset or empty.
#[derive(Clone)]
pub struct Record {
    pub name: String,
    fields: Vec<Field>,
}

#[derive(Clone)]
struct Field {
    name: String,
    value: Value,
}

/// The kept records, by name.
pub struct Records(HashMap<String, Record>);

/// Sorts records as the source does, and those of one line by the numbers in their names.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SourceOrder<'a> {
    file: &'a str,
    line: u32,
    /// It puts `R9` before `R10`.
    name_length: usize,
    name: &'a str,
}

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
        self.fields.iter().find(|it| it.name == field).map_or(&Value::Unset, |it| &it.value)
    }

    pub fn list(&self, field: &str) -> &[Value] {
        if let Value::List(list) = self.get(field) { list } else { &[] }
    }

    pub fn is_set(&self, field: &str) -> bool {
        self.get(field).int().is_some_and(|bit| bit != 0)
    }

    /// A field as a number, unless it is negative. Of `bits<n>`, those that are unset count as 0.
    pub fn number(&self, field: &str) -> Option<u64> {
        let append = |number: u64, bit: &Value| number << 1 | u64::from(bit.int() == Some(1));
        match self.get(field) {
            Value::List(lowest_first) => Some(lowest_first.iter().rev().fold(0, append)),
            other => other.int()?.try_into().ok(),
        }
    }

    pub fn is_a(&self, class: &str) -> bool {
        self.list("!superclasses").iter().any(|name| name.text() == Some(class))
    }

    fn source_order(&self) -> SourceOrder<'_> {
        let place = self.list("!locs").last().and_then(Value::text).unwrap_or_default();
        let (file, line) = place.rsplit_once(':').unwrap_or_default();
        let line = line.parse().unwrap_or(0);
        SourceOrder { file, line, name_length: self.name.len(), name: &self.name }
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
