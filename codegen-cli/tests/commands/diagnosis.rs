//! `explain --on` and `check --against`.
