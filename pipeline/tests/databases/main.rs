//! Queries, inserts and tables of results. The tests on servers are ignored: run them under `.ci/databases`.

mod addresses;
mod connections;
mod database;
mod relay;
mod results;
mod rows;
mod types;

/// Makes a test for each of these databases out of functions that take a [`database::Database`].
#[macro_export]
macro_rules! tests_on {
    ($engines:tt: $($test:ident),+ $(,)?) => { $($crate::tests_on!(@function $test $engines);)+ };
    (@function $test:ident [$($engine:ident),+]) => {
        mod $test { $($crate::tests_on!(@test $test $engine);)+ }
    };
    (@test $test:ident sqlite) => {
        #[test]
        fn sqlite() {
            super::$test(&$crate::database::Database::sqlite());
        }
    };
    (@test $test:ident $server:ident) => {
        #[test]
        #[ignore = "needs a server: see .ci/databases"]
        fn $server() {
            super::$test(&$crate::database::Database::$server());
        }
    };
}

#[track_caller]
fn assert_fails<T>(outcome: Result<T, impl std::fmt::Display>, mention: &str) {
    let Err(error) = outcome else { panic!("it worked, and should have failed with {mention:?}") };
    assert!(error.to_string().contains(mention), "{error} does not mention {mention:?}");
}
