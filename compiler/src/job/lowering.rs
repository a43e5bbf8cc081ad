//! What is gathered while a job is read, and the ways to read a setting.
//!
//! A setting that is wrong adds a mistake and reading goes on, so that all are reported at once.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use scrapec_job::{Element, Filter};

use super::location::Location;
use super::plan::{Presence, Stage};
use super::sections::{Section, Setting};
use crate::ir::Plan;
use crate::mistake::Mistake;
use crate::source::{Error, Source};

/// What a job's selector plan is made from.
pub(super) enum Selection<'s> {
    /// The names of the elements, and their locations.
    Locations(Vec<&'s str>, Vec<Location<'s>>),
    Pattern(Source),
    /// It has no plan. This is the header of its section.
    Rows(Range<usize>),
}

pub(super) struct Lowering<'s> {
    pub source: &'s Source,
    pub mistakes: Vec<Mistake>,
    /// The passwords that are written out.
    pub secrets: Vec<Mistake>,
    pub elements: Vec<Element>,
    numbers: HashMap<String, usize>,
    /// For each element, which rows have it after the selector and the filters so far.
    pub presence: Vec<Presence>,
    /// The presence of an element that nothing has named yet. A query may give any element.
    pub unnamed: Presence,
    pub selector: Option<Plan>,
    pub selection: Option<Selection<'s>>,
    pub pattern_file: Option<PathBuf>,
    /// The mistakes in that file.
    pub pattern_error: Option<Error>,
    pub filters: Vec<Filter>,
    pub stages: Vec<Stage>,
}

impl<'s> Lowering<'s> {
    pub fn new(source: &'s Source) -> Self {
        Lowering {
            source,
            mistakes: Vec::new(),
            secrets: Vec::new(),
            elements: Vec::new(),
            numbers: HashMap::new(),
            presence: Vec::new(),
            unnamed: Presence::Never,
            selector: None,
            selection: None,
            pattern_file: None,
            pattern_error: None,
            filters: Vec::new(),
            stages: Vec::new(),
        }
    }

    pub fn checked<T>(&mut self, outcome: Result<T, Mistake>) -> Option<T> {
        outcome.map_err(|mistake| self.mistakes.push(mistake)).ok()
    }

    /// The number of the element called `name`.
    pub fn element(&mut self, name: &str) -> usize {
        *self.numbers.entry(name.to_owned()).or_insert_with(|| {
            self.elements.push(Element { name: name.to_owned(), is_produced: false });
            self.presence.push(self.unnamed);
            self.elements.len() - 1
        })
    }

    /// As [`Lowering::element`], for one that a module gives values to.
    pub fn produce(&mut self, name: &str, presence: Presence) -> usize {
        let element = self.element(name);
        (self.elements[element].is_produced, self.presence[element]) = (true, presence);
        element
    }

    pub fn produced(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied().filter(|&element| self.elements[element].is_produced)
    }

    /// The section's type, which is one of `types`.
    pub fn kind(&mut self, section: &Section<'s>, types: &[&str]) -> Option<Setting<'s>> {
        let kind = self.required(section, "type")?;
        let unknown =
            || Mistake::new(kind.span(), format!("unknown type `{}` in `[{}]`", kind.value, section.name));
        self.checked(if types.contains(&kind.value) {
            Ok(kind)
        } else {
            Err(unknown().suggest(kind.value, types))
        })
    }

    /// Checks that each of two modules' types is one of a `pair` only if the other is.
    pub fn check_pair(&mut self, kinds: [Setting<'s>; 2], pair: [&str; 2]) -> Option<()> {
        let message = format!("`{}` does not go with `{}`", kinds[0].value, kinds[1].value);
        let mistake = Mistake::new(kinds[1].span(), message)
            .help(format!("`{}` and `{}` need each other", pair[0], pair[1]));
        self.checked(if (kinds[0].value == pair[0]) == (kinds[1].value == pair[1]) {
            Ok(())
        } else {
            Err(mistake)
        })
    }

    /// A setting that must be there, but may be empty.
    pub fn present(&mut self, section: &Section<'s>, key: &str) -> Option<Setting<'s>> {
        self.checked(section.get(key).ok_or_else(|| section.lacks(key)))
    }

    pub fn required(&mut self, section: &Section<'s>, key: &str) -> Option<Setting<'s>> {
        self.present(section, key).and_then(|setting| self.filled(setting))
    }

    /// A setting that may be left out, but not left empty.
    pub fn optional(&mut self, section: &Section<'s>, key: &str) -> Option<Setting<'s>> {
        section.get(key).and_then(|setting| self.filled(setting))
    }

    pub fn filled(&mut self, setting: Setting<'s>) -> Option<Setting<'s>> {
        self.checked(if setting.value.is_empty() {
            Err(setting.mistake("it needs a value"))
        } else {
            Ok(setting)
        })
    }

    /// The value of a required setting. After a mistake it does not matter.
    pub fn text(&mut self, section: &Section<'s>, key: &str) -> String {
        self.required(section, key).map_or("", |setting| setting.value).to_owned()
    }

    /// As [`Lowering::text`], for one that may be empty.
    pub fn text_or_empty(&mut self, section: &Section<'s>, key: &str) -> String {
        self.present(section, key).map_or("", |setting| setting.value).to_owned()
    }

    /// The elements that the settings `PREFIXN` name, in order.
    pub fn listed(&mut self, section: &Section<'s>, prefix: &str) -> Vec<usize> {
        let names = section.numbered(prefix).into_values();
        names.filter_map(|setting| self.filled(setting).map(|name| self.element(name.value))).collect()
    }

    /// Checks that there is some setting `PREFIXN`.
    pub fn check_listed(&mut self, section: &Section<'s>, prefix: &str) {
        if section.numbered(prefix).is_empty() {
            self.mistakes.push(section.lacks(&format!("{prefix}0")));
        }
    }

    /// The setting `separator`, whose value may be blank.
    pub fn separator(&mut self, section: &Section<'s>) -> Option<Setting<'s>> {
        let setting = self.present(section, "separator")?;
        let value = match setting.untrimmed {
            _ if !setting.value.is_empty() => setting.value,
            blank if blank.contains('\t') => "\t",
            blank if blank.contains("  ") => " ",
            _ => "",
        };
        Some(Setting { value, ..setting })
    }
}
