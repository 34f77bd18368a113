//! The YAML before a function's body. LLVM always lays it out alike, so it is edited as lines.

use super::{Label, VReg};
use anyhow::{Context, Result};
use std::collections::HashMap;
use std::fmt;

/// Each top-level key, and all the text up to the next.
#[derive(Clone, Debug, Default)]
pub struct Header(Vec<(String, String)>);

impl Header {
    pub fn parse(text: &str) -> Result<Self> {
        let mut fields = Vec::<(String, String)>::new();
        for line in text.split_inclusive('\n') {
            match (fields.last_mut(), line.starts_with(' ')) {
                (Some((_, value)), true) => *value += line,
                _ => {
                    let (key, value) =
                        line.split_once(':').with_context(|| format!("`{line}` has no key"))?;
                    fields.push((key.into(), value.into()));
                }
            }
        }
        Ok(Self(fields))
    }

    /// It is empty if there is no such key.
    pub fn get(&self, key: &str) -> &str {
        self.0.iter().find(|(its, _)| its == key).map_or("", |(_, value)| value)
    }

    pub fn set(&mut self, key: &str, value: String) {
        match self.0.iter_mut().find(|(its, _)| its == key) {
            Some((_, old)) => *old = value,
            None => self.0.push((key.into(), value)),
        }
    }

    /// The items of a list of `- { .. }`, without their braces.
    pub fn items(&self, key: &str) -> Vec<&str> {
        let items = self.get(key).split("  - {").skip(1);
        items.map(|item| item.trim_end().trim_end_matches('}').trim()).collect()
    }

    pub fn set_items(&mut self, key: &str, items: &[String]) {
        let lines = String::from_iter(items.iter().map(|item| format!("  - {{ {item} }}\n")));
        self.set(key, if items.is_empty() { " []\n".into() } else { format!("\n{lines}") });
    }

    /// The name of each virtual register's class.
    pub fn classes(&self) -> Result<HashMap<VReg, &str>> {
        let items = self.items("registers").into_iter();
        items.map(|item| Ok((VReg(field(item, "id")?.parse()?), field(item, "class")?))).collect()
    }

    /// Declares a new virtual register.
    pub fn add_register(&mut self, class: &str) -> Result<VReg> {
        let all = self.get("registers").to_string();
        let last = all
            .rsplit("  - {")
            .next()
            .filter(|_| all.contains('{'))
            .context("the function has no registers")?;
        let id = field(last, "id")?.parse::<u32>()? + 1;
        self.set("registers", format!("{all}  - {{ id: {id}, class: {class} }}\n"));
        Ok(VReg(id))
    }

    /// Has each entry of jump table `id` that leads to `old` lead to `new`. Tells whether any did.
    pub fn retarget_jump_table(&mut self, id: usize, old: Label, new: Label) -> bool {
        let mut tables = Vec::from_iter(self.get("jumpTable").split("- id:").map(String::from));
        let [old, new] = [old, new].map(|label| format!("'{label}'"));
        let Some(table) = tables.get_mut(id + 1).filter(|table| table.contains(&old)) else {
            return false;
        };
        *table = table.replace(&old, &new);
        self.set("jumpTable", tables.join("- id:"));
        true
    }
}

/// The value of `key` in an item of a list.
pub fn field<'a>(item: &'a str, key: &str) -> Result<&'a str> {
    let mut pairs = item.split(',').filter_map(|pair| pair.split_once(':'));
    let (_, value) = pairs
        .find(|(its, _)| its.trim() == key)
        .with_context(|| format!("`{item}` has no {key}"))?;
    Ok(value.trim())
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(key, value)| write!(f, "{key}:{value}"))
    }
}
