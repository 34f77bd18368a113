//! A crate that stores registers its own way, whoever turns the feature `serde` on.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

regdef::register_file! {
    #[no_serde]
    pub struct Cpu;
    mode Isa { Old, New }
    reg R[0..4] { bits = 32, encoding = n }
    class General { regs = R }
}

macro_rules! stored_as_null {
    ($($Type:ty),*) => {$(
        impl Serialize for $Type {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_unit()
            }
        }
    )*};
}
stored_as_null!(Class, SubIdx, Set, ValueType, Flags, Mode, Isa, class::General);

impl Serialize for Reg {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.encoding().serialize(to)
    }
}

impl<'de> Deserialize<'de> for Reg {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let reg = Class::General.by_encoding(u32::deserialize(from)?);
        reg.ok_or_else(|| serde::de::Error::custom("no such register"))
    }
}

#[test]
fn a_block_that_opts_out_leaves_the_impls_to_its_crate() {
    assert_eq!(serde_json::to_string(&(Reg::R2, Mode::DEFAULT)).unwrap(), "[2,null]");
    assert_eq!(serde_json::from_str::<Reg>("3").unwrap(), Reg::R3);
}
