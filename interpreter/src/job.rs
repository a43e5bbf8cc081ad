//! Runs the parts of a job that are plans.
