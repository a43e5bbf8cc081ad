//! The option `--limit`.

use scrapec_runtime::Limits;

/// The option that every command has. [Apply](Limits::apply) its limits around the command.
#[derive(clap::Args, Clone, Default)]
#[command(about = None, long_about = None, next_help_heading = "Limits")]
pub struct LimitOptions {
    /// Set document-bytes, token-bytes, nodes-per-byte, steps-per-byte, pattern-bytes or pattern-depth; repeatable
    #[arg(long, global = true, value_name = "NAME=N", value_parser = check_limit)]
    limit: Vec<String>,
}

impl LimitOptions {
    /// Reads a command line that has this option, and the limits that it sets before and after the
    /// subcommand. As a global option, the later ones would replace the earlier.
    pub fn parse<Line: clap::Parser>(before: impl FnOnce(&Line) -> &LimitOptions) -> (Line, Limits) {
        let command = Line::command().mut_arg("limit", |option| option.global(false));
        let option = command.get_arguments().find(|option| option.get_id() == "limit").cloned();
        let matches = command.mut_subcommands(|subcommand| subcommand.args(option.clone())).get_matches();
        let line = Line::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let after = matches.subcommand().and_then(|(_, matches)| matches.get_many::<String>("limit"));
        let settings = Vec::from_iter(before(&line).limit.iter().chain(after.into_iter().flatten()).cloned());
        (line, settings.join(",").parse().expect("each was checked"))
    }
}

fn check_limit(text: &str) -> Result<String, scrapec_runtime::ParseLimitsError> {
    text.parse::<Limits>().map(|_| text.to_owned())
}
