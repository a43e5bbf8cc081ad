//! Gives Rust code the defaults that the command line has.

use clap::{Args, Command};

/// The options as they are when none is given, even if the command line requires some.
pub(crate) fn defaults<Options: Args>() -> Options {
    let command = Options::augment_args(Command::new("defaults")).mut_args(|option| option.required(false));
    let options =
        command.try_get_matches_from(["defaults"]).and_then(|none| Options::from_arg_matches(&none));
    options.expect("every default is valid")
}
