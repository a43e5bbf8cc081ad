//! The options that become a pattern's [`Context`].
//!
//! Clap repeats a value that it rejects, so variables and filters are plain strings here.

use scrapec_runtime::datum::SettingNames;
use scrapec_runtime::jiff::Timestamp;
use scrapec_runtime::jiff::tz::TimeZone;
use scrapec_runtime::{Context, Datum, Limits, time_zone};

use super::json_argument;
use super::split_pairs;

/// The options that `run`, `crawl` and `url` share.
#[derive(clap::Args, Clone, Default)]
#[command(about = None, long_about = None, next_help_heading = "Settings of a data_def")]
pub struct Settings {
    /// The current time, such as 2024-03-13T10:00:00Z [default: the start of the run]
    #[arg(long, value_name = "RFC3339", value_parser = parse_now)]
    pub now: Option<Timestamp>,

    /// The zone of local dates and times, such as Europe/Amsterdam [default: the pattern's]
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
}

impl Settings {
    /// Reads the clock and the thread's limits, so a run calls it once. An error is a mistake on the command line.
    pub fn context(&self) -> Result<Context, String> {
        let now = self.now.unwrap_or_else(Timestamp::now);
        let mut context =
            Context::new().now(now).skip_functions(self.skip_functions).limits(Limits::current());
        if let Some(zone) = &self.timezone {
            context = context.timezone(zone.clone());
        }
        for (name, text) in named_values(&self.var, "--var takes NAME=VALUE")? {
            context = context.var(name, json_argument::parse_or_text(&text));
        }
        for (name, text) in named_values(&self.filter, "--filter takes NAME=JSON")? {
            let Some(Datum::List(values)) = json_argument::parse(&text) else {
                return Err(format!(r#"--filter {name} takes a JSON list, such as '{name}=["one", 2]'"#));
            };
            context = context.filter(name, values);
        }
        Ok(context)
    }

    /// A warning for each variable and filter that is set and is not among the `names` that the patterns
    /// read. There is none if those are not known.
    pub fn unused(&self, names: Option<SettingNames<'_>>) -> Vec<String> {
        let Some(SettingNames { variables, filters }) = names else { return Vec::new() };
        let options = [
            ("--var", &self.var, "variable", variables),
            ("--filter", &self.filter, "value filter", filters),
        ];
        let mut warnings = Vec::new();
        for (option, texts, what, known) in options {
            for (name, _) in named_values(texts, "").unwrap_or_default() {
                if !known.contains(&name.as_str()) {
                    let hint = hint(&name, &known);
                    warnings.push(format!("warning: {option} {name} has no effect: the pattern uses no {what} of that name{hint}"));
                }
            }
        }
        warnings
    }

    /// All that it changes in results, for a resumed run to compare.
    pub fn describe(&self) -> String {
        let Settings { now, timezone, var, filter, skip_functions } = self;
        let zone = timezone.as_ref().map(TimeZone::iana_name);
        format!("{now:?} {zone:?} {var:?} {filter:?} {skip_functions}")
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

fn named_values(texts: &[String], usage: &str) -> Result<Vec<(String, String)>, String> {
    let pairs = split_pairs(texts, '=', usage)?;
    if pairs.iter().any(|(name, _)| name.is_empty()) { Err(usage.to_owned()) } else { Ok(pairs) }
}

fn parse_now(text: &str) -> Result<Timestamp, &'static str> {
    text.parse().map_err(|_| "expected a date and time with an offset, such as 2024-03-13T10:00:00Z")
}

fn parse_zone(name: &str) -> Result<TimeZone, &'static str> {
    time_zone(name).ok_or("expected the IANA name of a time zone, such as Europe/Amsterdam")
}
