//! The wording of compile errors. `TRYBUILD=overwrite cargo test --test mistakes` renews it.

#[test]
fn mistakes_are_compile_errors() {
    trybuild::TestCases::new().compile_fail("ui/*.rs");
}
