//! A large enum's `Clone`, `Ord` and `Hash` are written out, where a small one's are derived.

use regdef_targets::{amdgpu, arm};
use std::hash::{BuildHasher, RandomState};

#[test]
fn a_large_enum_compares_and_hashes_as_a_small_one_does() {
    let hasher = RandomState::new();
    let both = Vec::from_iter(amdgpu::Reg::all().iter().zip(arm::Reg::all()));
    for &(large, small) in &both {
        assert_eq!(hasher.hash_one(large), hasher.hash_one(small));
        assert_eq!(Clone::clone(large), *large);
        for &(other_large, other_small) in &both {
            assert_eq!(large.cmp(other_large), small.cmp(other_small));
            assert_eq!(large.partial_cmp(other_large), small.partial_cmp(other_small));
        }
    }
    assert!(amdgpu::Reg::all().is_sorted_by(|low, high| low < high));
}
