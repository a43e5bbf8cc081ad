//! Reads a job file's sections and settings.

use std::ops::Range;

use crate::mistake::Mistake;

pub(super) struct Section<'t> {
    pub name: &'t str,
    /// Its first header.
    pub span: Range<usize>,
    pub settings: Vec<Setting<'t>>,
}

#[derive(Clone, Copy)]
pub(super) struct Setting<'t> {
    pub key: &'t str,
    pub value: &'t str,
    /// All that follows the `=`.
    pub untrimmed: &'t str,
    /// The offset of the value.
    pub start: usize,
}

impl Setting<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.value.len()
    }

    /// A mistake at an offset in the value, which then names the key.
    pub fn place(&self, mistake: Mistake) -> Mistake {
        let message = format!("`{}`: {}", self.key, mistake.message);
        Mistake { message, ..mistake.shifted(self.start) }
    }

    pub fn mistake(&self, problem: impl Into<String>) -> Mistake {
        self.place(Mistake::new(0..self.value.len(), problem))
    }
}

fn is_blank(c: char) -> bool {
    c <= ' '
}

/// The sections that `is_known` wants, in the order in which they start.
pub(super) fn parse<'t>(
    text: &'t str,
    is_known: impl Fn(&str) -> bool,
    mistakes: &mut Vec<Mistake>,
) -> Vec<Section<'t>> {
    let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    let mut sections: Vec<Section<'t>> = Vec::new();
    // The section that is being read, and whether an earlier header gave it a type.
    let mut current = None;
    for line in text.split('\n') {
        let trimmed = line.trim_matches(is_blank);
        if let Some(name) = trimmed.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            current = is_known(name).then(|| {
                let index = sections.iter().position(|section| section.name == name).unwrap_or_else(|| {
                    let span = offset(trimmed)..offset(trimmed) + trimmed.len();
                    sections.push(Section { name, span, settings: Vec::new() });
                    sections.len() - 1
                });
                (index, sections[index].get("type").is_some())
            });
        } else if let Some(((index, has_type), (key, untrimmed))) = current.zip(line.split_once('=')) {
            let (section, value) = (&mut sections[index], untrimmed.trim_matches(is_blank));
            let setting = Setting { key: key.trim_matches(is_blank), value, untrimmed, start: offset(value) };
            if has_type && setting.key == "type" {
                let mistake =
                    Mistake::new(setting.span(), format!("`[{}]` has a second `type`", section.name));
                mistakes
                    .push(mistake.help("each filter needs a section of its own, such as `[Data Filter_1]`"));
            } else {
                section.settings.push(setting);
            }
        }
    }
    sections
}

/// The `N` of `PREFIXN`. One too large to count is the largest.
pub(super) fn number_after(prefix: &str, text: &str) -> Option<usize> {
    let digits = text.strip_prefix(prefix)?;
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| digits.parse().unwrap_or(usize::MAX))
}

impl<'t> Section<'t> {
    /// The last setting with this key.
    pub fn get(&self, key: &str) -> Option<Setting<'t>> {
        self.settings.iter().rfind(|setting| setting.key == key).copied()
    }

    /// The settings called `PREFIXN`, by number.
    pub fn numbered(&self, prefix: &str) -> std::collections::BTreeMap<usize, Setting<'t>> {
        self.settings
            .iter()
            .filter_map(|setting| Some((number_after(prefix, setting.key)?, *setting)))
            .collect()
    }

    pub fn lacks(&self, key: &str) -> Mistake {
        let mistake = Mistake::new(self.span.clone(), format!("`[{}]` has no setting `{key}`", self.name));
        match self.settings.iter().find(|setting| setting.key.eq_ignore_ascii_case(key)) {
            Some(near) => mistake.help(format!("keys are case-sensitive, so `{}` does not count", near.key)),
            None => mistake,
        }
    }
}
