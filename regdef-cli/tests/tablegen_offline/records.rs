//! Builds JSON in the form of `llvm-tblgen --dump-json`.

use serde_json::{Map, Value, json};

#[derive(Default)]
pub struct Records(Map<String, Value>);

pub fn def(name: &str) -> Value {
    json!({ "kind": "def", "def": name, "printable": name })
}

/// A list of the records that `names` has between its spaces.
pub fn defs(names: &str) -> Value {
    names.split_whitespace().map(def).collect()
}

/// Reads a dag, such as `(rotl (sequence "R%u" 0 3) 1)`.
pub fn dag(text: &str) -> Value {
    fn read<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Value> {
        Some(match words.next().filter(|word| *word != ")")? {
            "(" => {
                let operator = read(words);
                let args: Vec<_> =
                    std::iter::from_fn(|| Some(json!([read(words)?, null]))).collect();
                json!({ "kind": "dag", "operator": operator, "args": args })
            }
            word => serde_json::from_str(word).unwrap_or_else(|_| def(word)),
        })
    }
    read(&mut text.replace('(', " ( ").replace(')', " ) ").split_whitespace()).unwrap()
}

impl Records {
    /// Adds a record of `class`, on a line of its own.
    pub fn add(&mut self, class: &str, name: &str, mut fields: Value) -> &mut Self {
        fields["!superclasses"] = json!(class.split(' ').collect::<Vec<_>>());
        fields["!locs"] = json!([format!("Toy.td:{}", self.0.len() + 1)]);
        self.0.insert(name.into(), fields);
        self
    }

    /// Sets a field of a record that was added before.
    pub fn set(&mut self, name: &str, field: &str, value: impl Into<Value>) -> &mut Self {
        self.0[name][field] = value.into();
        self
    }

    pub fn index(&mut self, name: &str, size: i64, offset: i64) -> &mut Self {
        self.add("SubRegIndex", name, json!({ "Size": size, "Offset": offset }))
    }

    pub fn regs(&mut self, names: &str) -> &mut Self {
        for name in names.split(' ') {
            self.add("Register", name, json!({ "AsmName": name.to_lowercase() }));
        }
        self
    }

    /// Adds a register that its parts cover.
    pub fn whole(&mut self, name: &str, indices: &str, parts: &str) -> &mut Self {
        self.regs(name).set(name, "SubRegIndices", defs(indices)).set(name, "SubRegs", defs(parts));
        self.set(name, "CoveredBySubRegs", 1)
    }

    pub fn tuples(&mut self, name: &str, indices: &str, lists: &[&str]) -> &mut Self {
        let lists: Vec<Value> = lists.iter().map(|list| dag(list)).collect();
        self.add(
            "RegisterTuples",
            name,
            json!({ "SubRegIndices": defs(indices), "SubRegs": lists }),
        )
    }

    pub fn class(&mut self, name: &str, size: i64, members: &str) -> &mut Self {
        self.add("RegisterClass", name, json!({ "Size": size, "MemberList": dag(members) }))
    }

    pub fn json(&self) -> Vec<u8> {
        let mut all = self.0.clone();
        let mut instances = Map::new();
        for (name, record) in &self.0 {
            for class in record["!superclasses"].as_array().unwrap() {
                let list = instances.entry(class.as_str().unwrap()).or_insert(json!([]));
                list.as_array_mut().unwrap().push(json!(name));
            }
        }
        all.insert("!instanceof".into(), instances.into());
        all.insert("!tablegen_json_version".into(), 1.into());
        serde_json::to_vec(&all).unwrap()
    }
}
