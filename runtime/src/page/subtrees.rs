//! Nothing is left here.
