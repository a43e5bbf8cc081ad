//! The options that become a pattern's [`Context`].
//!
//! Clap repeats a value that it rejects, so variables and filters are plain strings here.

use scrapec_runtime::jiff::Timestamp;
use scrapec_runtime::jiff::tz::TimeZone;
use scrapec_runtime::value::datum::SettingNames;
use scrapec_runtime::{Context, Datum, Format, Limits, time_zone};

use super::fetch::split_pairs;
use super::json_argument;
use crate::error::RunError;

/// The options that `run`, `crawl` and `url` share.
#[derive(clap::Args, Clone, Default)]
#[command(about = None, long_about = None, next_help_heading = "Dates, and settings of a data_def")]
pub struct Settings {
    /// The current time, such as 2024-03-13T10:00:00Z [default: the start of the run]
    #[arg(long, value_name = "RFC3339", value_parser = parse_now)]
    pub now: Option<Timestamp>,

    /// The zone of local dates and times, such as Europe/Amsterdam [default: a data_def's, or UTC]
    #[arg(long, value_name = "NAME", value_parser = parse_zone)]
    pub timezone: Option<TimeZone>,

    /// Set a variable of the URL, to JSON if VALUE parses and else to text; repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    pub var: Vec<String>,

    /// Set the list of values that a value filter lets through; repeatable
    #[arg(long, value_name = "NAME=JSON")]
    pub filter: Vec<String>,

    /// Give null for the link functions that only Rust code can supply
    #[arg(long)]
    pub skip_functions: bool,

    /// Read every input as html, xml or json, whatever its name, header and first bytes say
    #[arg(long, value_name = "FORMAT", value_parser = parse_format, help_heading = "Options")]
    pub format: Option<Format>,
}

impl Settings {
    /// Reads the clock and the thread's limits, so a run calls it once.
    pub fn context(&self) -> Result<Context, RunError> {
        let now = self.now.unwrap_or_else(Timestamp::now);
        let mut context =
            Context::new().now(now).skip_functions(self.skip_functions).limits(Limits::current());
        context = self.format.into_iter().fold(context, Context::format);
        if let Some(zone) = &self.timezone {
            context = context.timezone(zone.clone());
        }
        for (name, text) in named_values(&self.var, "--var takes NAME=VALUE")? {
            context = context.var(name, json_argument::parse_or_text(&text));
        }
        for (name, text) in named_values(&self.filter, "--filter takes NAME=JSON")? {
            let Some(Datum::List(values)) = json_argument::parse(&text) else {
                return Err(RunError::mistake(format!(
                    r#"--filter {name} takes a JSON list, such as '{name}=["one", 2]'"#
                )));
            };
            context = context.filter(name, values);
        }
        Ok(context)
    }

    /// A warning for each variable and filter that is set, and is not among the `names` that the patterns read.
    /// There are none if those are not known.
    pub fn unused(&self, names: Option<SettingNames<'_>>) -> Vec<String> {
        let mut warnings = Vec::new();
        let Some(SettingNames { variables, filters }) = names else { return warnings };
        let options = [
            ("--var", &self.var, "variable", variables),
            ("--filter", &self.filter, "value filter", filters),
        ];
        for (option, texts, what, known) in options {
            // A malformed option is refused where the context is made.
            let given = named_values(texts, option).unwrap_or_default();
            for (name, _) in given.iter().filter(|(name, _)| !known.contains(&name.as_str())) {
                let hint = hint(name, &known);
                warnings
                    .push(format!("{option} {name} has no effect: the pattern uses no such {what}{hint}"));
            }
        }
        warnings
    }

    /// All that it changes in results, for a resumed run to compare.
    pub(crate) fn describe(&self) -> String {
        let Settings { now, timezone, var, filter, skip_functions, format } = self;
        let zone = timezone.as_ref().map(TimeZone::iana_name);
        // Saved states hold a hash of this, so it stays the same for a run without the later options.
        let format = format.map(|format| format!(" {format:?}")).unwrap_or_default();
        format!("{now:?} {zone:?} {var:?} {filter:?} {skip_functions}{format}")
    }
}

/// The one of `known` that `name` is close to, or else all of them.
fn hint(name: &str, known: &[&str]) -> String {
    let distance = |other: &str| strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase());
    match known.iter().map(|other| (distance(other), other)).min() {
        Some((distance, other)) if distance <= other.len().div_ceil(4) => {
            format!("; did you mean `{other}`?")
        }
        Some(_) => format!("; it uses `{}`", known.join("`, `")),
        None => String::new(),
    }
}

fn named_values(texts: &[String], usage: &str) -> Result<Vec<(String, String)>, RunError> {
    let pairs = split_pairs(texts, '=', usage)?;
    if pairs.iter().any(|(name, _)| name.is_empty()) { Err(RunError::mistake(usage)) } else { Ok(pairs) }
}

fn parse_now(text: &str) -> Result<Timestamp, &'static str> {
    text.parse().map_err(|_| "expected a date and time with an offset, such as 2024-03-13T10:00:00Z")
}

/// Reads the value of `--format`.
pub fn parse_format(name: &str) -> Result<Format, &'static str> {
    match name.to_ascii_lowercase().as_str() {
        "html" => Ok(Format::Html),
        "xml" => Ok(Format::Xml),
        "json" => Ok(Format::Json),
        _ => Err("expected html, xml or json"),
    }
}

fn parse_zone(name: &str) -> Result<TimeZone, &'static str> {
    time_zone(name).ok_or("expected the IANA name of a time zone, such as Europe/Amsterdam")
}
