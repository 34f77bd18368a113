use crate::{Lists, table};

table! {
    /// What GDB is told. An *entry* is one register as GDB sees it. Entries are in GDB's order, so
    /// those of a feature are neighbours.
    ///
    /// A cell that names a text holds its position in `texts` plus one, or zero for none.
    GdbTable {
        /// Each text, as code points.
        texts: Lists,
        /// The text that names the architecture.
        architecture,
        /// The text that names the system.
        osabi,
        /// Whether values travel highest byte first.
        big_endian,
        /// The number of entries.
        count,
        /// Each entry's register.
        regs,
        /// The text of each entry's name. With none, it is the spelling in the default mode.
        names,
        /// Each entry's profile.
        profiles,
        /// The text of each profile's feature.
        features,
        /// The text of each profile's group.
        groups,
        /// Each profile's first byte in the register.
        offsets,
        /// Each profile's size in bytes, or zero for all of a scalable register.
        sizes,
        /// Each profile's types, as positions in [`GdbType::ALL`].
        types: Lists,
        /// Each profile's fields: a register, the text of a name, a first bit and a last bit.
        fields: Lists,
    }
}

/// A type that GDB knows without being told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GdbType {
    /// Its name in a description.
    pub name: &'static str,
    /// Its size. That of a pointer is the architecture's.
    pub bytes: Option<u32>,
}

impl GdbType {
    /// The elements of a register that has no other type.
    pub const BYTE: Self = Self::sized("uint8", 1);

    /// All of them.
    pub const ALL: [Self; 19] = [
        Self::sized("bool", 1),
        Self::sized("int8", 1),
        Self::sized("int16", 2),
        Self::sized("int32", 4),
        Self::sized("int64", 8),
        Self::sized("int128", 16),
        Self::BYTE,
        Self::sized("uint16", 2),
        Self::sized("uint32", 4),
        Self::sized("uint64", 8),
        Self::sized("uint128", 16),
        Self { name: "code_ptr", bytes: None },
        Self { name: "data_ptr", bytes: None },
        Self::sized("ieee_half", 2),
        Self::sized("ieee_single", 4),
        Self::sized("ieee_double", 8),
        Self::sized("bfloat16", 2),
        Self::sized("i387_ext", 10),
        Self::sized("arm_fpa_ext", 12),
    ];

    const fn sized(name: &'static str, bytes: u32) -> Self {
        Self { name, bytes: Some(bytes) }
    }
}
