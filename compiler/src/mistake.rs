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

    pub fn too_deep(span: Range<usize>) -> Self {
        Mistake::new(span, format!("the pattern nests more than {} levels deep", crate::MAX_PATTERN_DEPTH))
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
