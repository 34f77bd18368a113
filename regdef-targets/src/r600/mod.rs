//! The r600 target.
