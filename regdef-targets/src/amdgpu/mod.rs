//! The amdgpu target.
