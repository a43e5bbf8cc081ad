//! Reads and writes tables in databases.
