//! AMD's GCN, CDNA and RDNA processors, from GFX6 to GFX12.

mod registers;

pub use registers::*;
