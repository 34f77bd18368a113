/// Something that is legal, but likely a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lint {
    /// A class is wider than all its members.
    ClassWiderThanMembers,
    /// A class's spill slot is narrower than its values.
    SpillNarrowerThanClass,
    /// None of a tuple's registers is in a class.
    TupleInNoClass,
    /// A tuple makes no registers.
    EmptyTuple,
    /// A class has no members.
    EmptyClass,
    /// No register has a part at an index.
    UnusedIndex,
    /// The sets of a zipped tuple differ in length.
    UnequalZip,
    /// One class causes most of a great many inferred ones.
    ManyInferredClasses,
    /// A member of a class inherits an encoding that another member has.
    InheritedEncodingClash,
    /// The registers of one item all get the same `also`.
    SharedAlso,
}

impl Lint {
    /// Every lint.
    pub const ALL: [Self; 10] = [
        Self::ClassWiderThanMembers,
        Self::SpillNarrowerThanClass,
        Self::TupleInNoClass,
        Self::EmptyTuple,
        Self::EmptyClass,
        Self::UnusedIndex,
        Self::UnequalZip,
        Self::ManyInferredClasses,
        Self::InheritedEncodingClash,
        Self::SharedAlso,
    ];

    /// The name that `#[allow]` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::ClassWiderThanMembers => "class_wider_than_members",
            Self::SpillNarrowerThanClass => "spill_narrower_than_class",
            Self::TupleInNoClass => "tuple_in_no_class",
            Self::EmptyTuple => "empty_tuple",
            Self::EmptyClass => "empty_class",
            Self::UnusedIndex => "unused_index",
            Self::UnequalZip => "unequal_zip",
            Self::ManyInferredClasses => "many_inferred_classes",
            Self::InheritedEncodingClash => "inherited_encoding_clash",
            Self::SharedAlso => "shared_also",
        }
    }
}
