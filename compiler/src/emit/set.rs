//! Writes a set of patterns as one matcher.
