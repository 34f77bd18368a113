//! Containers whose size a register file fixes, so that nothing needs a heap.

pub(crate) mod bits;
pub(crate) mod bytes;
pub(crate) mod space;
