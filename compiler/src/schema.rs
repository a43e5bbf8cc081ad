//! Reads a result's schema off its plan.
