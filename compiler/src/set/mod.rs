//! Plans several patterns as one matcher.
