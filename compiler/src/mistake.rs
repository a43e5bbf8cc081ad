//! A mistake in a pattern, before it is tied to a file.

use std::ops::Range;

#[derive(Clone, Debug)]
pub(crate) struct Mistake {
    /// Bytes of the pattern.
    pub span: Range<usize>,
    pub message: String,
    /// What to write instead.
    pub help: Option<String>,
}

impl Mistake {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Mistake { span, message: message.into(), help: None }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Suggests the one of `choices` that `wrong` is close to, or else lists them.
    pub fn suggest(self, wrong: &str, choices: &[&str]) -> Self {
        self.help(suggestion(wrong, choices))
    }

    /// The same mistake in a text that has `offset` bytes before the one that it was found in.
    pub fn shifted(mut self, offset: usize) -> Self {
        self.span = self.span.start + offset..self.span.end + offset;
        self
    }

    /// Checks a call with `count` arguments against functions' names and least and most arguments.
    pub fn check_call(
        what: &str,
        name: &str,
        span: Range<usize>,
        count: usize,
        functions: &[(&str, usize, usize)],
    ) -> Result<(), Self> {
        let Some(&(_, least, most)) = functions.iter().find(|(known, ..)| *known == name) else {
            let names: Vec<&str> = functions.iter().map(|&(name, ..)| name).collect();
            return Err(Mistake::new(span, format!("unknown {what} `{name}`")).suggest(name, &names));
        };
        let wanted = match most {
            _ if (least..=most).contains(&count) => return Ok(()),
            0 => "none".to_owned(),
            usize::MAX => format!("{least} or more"),
            _ if least == most => least.to_string(),
            _ => format!("{least} or {most}"),
        };
        Err(Mistake::new(span, format!("wrong number of arguments for `{name}`: {count}"))
            .help(format!("it takes {wanted}")))
    }

    pub fn too_deep(span: Range<usize>, limit: usize) -> Self {
        Mistake::new(span, format!("this nests more than {limit} levels deep"))
            .help("close what was left open, or leave out the outer levels")
    }
}

pub(crate) fn suggestion(wrong: &str, choices: &[&str]) -> String {
    let wrong: String = wrong.chars().take(40).flat_map(char::to_lowercase).collect();
    let closest = choices.iter().map(|choice| (strsim::osa_distance(&wrong, choice), choice)).min();
    match closest {
        Some((distance, choice)) if distance <= choice.len().div_ceil(4) => {
            format!("did you mean `{choice}`?")
        }
        _ => format!("expected one of `{}`", choices.join("`, `")),
    }
}
