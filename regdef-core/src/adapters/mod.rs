//! Adapters to other crates, each behind the feature of that name.
