//! The commands, through real pipes and exit statuses. This executable is also the program under
//! test: with `AS_PROGRAM` set, it is a built program whose patterns are stand-ins.

mod archives;
mod damage;
mod files;
mod output;
mod patterns;
mod requests;
mod results;
mod resume;
mod sandbox;
#[path = "../../../pipeline/tests/support/server.rs"]
mod server;
mod settings;
mod urls;
mod warcs;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use scrapec_command::program;
use scrapec_runtime::Matcher;

const AS_PROGRAM: &str = "SCRAPEC_TEST_AS_PROGRAM";

type Tests = &'static [(&'static str, fn())];

/// Names each test after its function.
macro_rules! tests {
    ($($(#[$condition:meta])* $test:ident,)*) => {
        pub const TESTS: crate::Tests = &[$($(#[$condition])* (stringify!($test), $test)),*];
    };
}
use tests;

fn main() -> ExitCode {
    match std::env::var(AS_PROGRAM).as_deref() {
        Ok("one") => program::main(&[("script", &patterns::script)]),
        Ok("json") => program::main(&[("json", &patterns::Json)]),
        Ok("listing") => program::main(&[("listing", &Matcher::<patterns::Listing>::NEW)]),
        Ok(_) => program::main(&[("script", &patterns::script), ("length", &patterns::length)]),
        Err(_) => {
            let trial = |(name, test): (&str, fn())| {
                Trial::test(name, move || {
                    test();
                    Ok(())
                })
            };
            let trials = [
                archives::TESTS,
                damage::TESTS,
                results::TESTS,
                resume::TESTS,
                files::TESTS,
                output::TESTS,
                requests::TESTS,
                settings::TESTS,
                urls::TESTS,
            ]
            .concat()
            .into_iter()
            .map(trial)
            .collect();
            libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
        }
    }
}
