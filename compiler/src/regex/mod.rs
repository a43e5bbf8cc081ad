//! Translates each dialect of regular expressions to the syntax of the runtime's engines.

pub(crate) mod cursor;
pub(crate) mod go;
pub(crate) mod java;
pub(crate) mod python;
