//! A result's type, as data.
