//! The names of the functions that `regdef-core` generates. A variant or a constant of the same name
//! would clash. `tests/tables.rs` holds these lists against the core's source.

/// Those of every enum.
#[rustfmt::skip]
pub(crate) const ENUM: &[&str] = &[
    "all", "count", "id", "from_id", "from_name",
];

/// The others of `Reg`.
#[rustfmt::skip]
pub(crate) const REG: &[&str] = &[
    "bits", "flags", "is_constant", "is_scalable", "cost", "cost_in", "encoding", "encoding_in",
    "dwarf", "dwarf_in", "from_dwarf", "from_dwarf_in", "display_in", "parse_in", "sub_reg",
    "sub_reg_index", "has_sub_reg", "sub_regs", "parts", "super_regs", "whole", "wholes",
    "matching_super_reg", "overlaps", "aliases", "units", "storage", "lanes", "minimal_class",
    "base_class",
];

/// The others of `Class`.
#[rustfmt::skip]
pub(crate) const CLASS: &[&str] = &[
    "members", "order", "order_in", "first_free", "first_free_in", "free_regs", "free_regs_in",
    "weight", "pressure_sets", "contains", "position", "by_encoding", "by_encoding_in",
    "starting_at", "parse", "parse_in", "bits", "spill_bits", "align", "types", "flags",
    "copy_cost", "priority", "is_allocatable", "is_inferred", "derivation", "lanes",
    "has_sub_class", "sub_classes", "super_classes", "common_sub_class", "allocatable_sub_class",
    "sub_class_with", "sub_reg_class", "matching_super_class", "common_super_class",
];

/// The others of `SubIdx`.
#[rustfmt::skip]
pub(crate) const SUB_IDX: &[&str] = &[
    "bits", "offset", "ranges", "lanes", "is_scalable", "is_inferred", "compose", "at",
];

/// The others of `Set`.
#[rustfmt::skip]
pub(crate) const SET: &[&str] = &[
    "members", "members_in", "contains", "contains_in",
];

/// Those of `Flags`.
#[rustfmt::skip]
pub(crate) const FLAGS: &[&str] = &[
    "empty", "all", "bits", "from_bits", "from_bits_truncate", "from_bits_retain", "from_name",
    "is_empty", "is_all", "intersects", "contains", "insert", "remove", "toggle", "set",
    "complement", "iter", "iter_names", "union", "difference", "symmetric_difference",
    "intersection",
];

/// Those of `Mode`.
#[rustfmt::skip]
pub(crate) const MODE: &[&str] = &[
    "all", "id",
];
