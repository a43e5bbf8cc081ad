//! Puts a pattern together: a list if the values are one record of many, and else one object.

use super::draft::{Field, List};
use super::error::{Error, Goal, MissingValue};
use super::examples::{Example, ExamplePage, ExampleValues, Wanted};
use super::locators::{Requirements, Target};
use super::names::Keywords;
use super::nearest::nearest;
use super::occurrence::Occurrence;
use super::records::{self, Records};
use super::syntax::Syntax;
use super::text::has_digit;
use super::trial::{self, Fit};
use super::{finder, listing};

/// How many readings of the page as a list are tried, and how many selectors for each.
const MAX_LISTS: usize = 3;
const MAX_SELECTORS: usize = 12;
/// How many locators one field may have, for pages of different layouts.
const MAX_LAYOUTS: usize = 8;

/// What a pattern gives for a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One object.
    Single,
    /// A list of records.
    List,
}

/// A pattern that gives the example values.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suggestion {
    /// Its text.
    pub pattern: String,
    /// What it gives.
    pub shape: Shape,
    /// For each page, its records or its one object, each as values in the order of the fields. A typed
    /// value is as JSON prints it, without quotes, and null is empty.
    pub results: Vec<Vec<Vec<String>>>,
    /// The fields that it finds by a figure beside them, which the next page is unlikely to have.
    pub brittle: Vec<String>,
}

struct Search<'a> {
    pages: &'a [Example<'a>],
    fields: &'a [Wanted],
    names: &'a [&'a str],
    syntax: Syntax,
    /// By page and field.
    occurrences: &'a [Vec<Vec<Occurrence<'a>>>],
}

/// Finds a pattern that gives the values on every page. Without a `shape`, the page decides it.
pub fn suggest(
    pages: &[ExamplePage<'_>],
    values: &ExampleValues,
    shape: Option<Shape>,
) -> Result<Suggestion, Error> {
    let (pages, names) = (Example::all(pages, values)?, Vec::from_iter(values.names()));
    let occurrences = pages.iter().map(|page| locate(page, &values.fields)).collect::<Result<Vec<_>, _>>()?;
    let search = Search {
        pages: &pages,
        fields: &values.fields,
        names: &names,
        syntax: values.syntax,
        occurrences: &occurrences,
    };
    let has_several_records = pages[0].values.iter().any(|values| values.len() > 1);
    match shape.or(has_several_records.then_some(Shape::List)) {
        Some(Shape::Single) if has_several_records => Err(Error::SeveralRecords),
        Some(Shape::Single) => search.object(),
        Some(Shape::List) => search.list(true).unwrap_or(Err(Error::NotInList)),
        None => search.list(false).unwrap_or_else(|| search.object()),
    }
}

/// The occurrences of each field's first value. The error lists every value that is missing.
fn locate<'a>(page: &'a Example<'a>, fields: &[Wanted]) -> Result<Vec<Vec<Occurrence<'a>>>, Error> {
    let (mut all, mut missing) = (Vec::new(), Vec::new());
    for (field, values) in fields.iter().zip(&page.values) {
        let mut first = Vec::new();
        for (index, value) in values.iter().enumerate().filter(|(_, value)| !value.is_empty()) {
            match finder::find(page, field, value) {
                found if found.is_empty() => missing.push(MissingValue {
                    field: field.name.clone(),
                    value: value.clone(),
                    page: page.name.to_owned(),
                    nearest: nearest(&page.tree, value),
                }),
                found if index == 0 => first = found,
                _ => {}
            }
        }
        all.push(first);
    }
    if missing.is_empty() { Ok(all) } else { Err(Error::NotFound(missing)) }
}

impl<'a> Search<'a> {
    fn target(&self, index: usize, field: usize) -> Option<Target<'a>> {
        let (page, name) = (&self.pages[index], self.names[field]);
        let (value, occurrences) = (page.value(field)?, &self.occurrences[index][field]);
        Some(Target {
            name,
            ty: self.fields[field].ty,
            field,
            value,
            keywords: Keywords::new(name, value),
            occurrences,
            page,
            syntax: self.syntax,
        })
    }

    fn object(&self) -> Result<Suggestion, Error> {
        let fields = (0..self.names.len()).map(|field| self.object_field(field));
        let fields = fields.collect::<Result<Vec<_>, _>>()?;
        self.checked(None, &fields).next().ok_or(Error::NoPattern(Goal::Object))
    }

    /// One locator for all the pages, or else one for each kind of page.
    fn object_field(&self, field: usize) -> Result<Field<'a>, Error> {
        let targets = Vec::from_iter((0..self.pages.len()).filter_map(|page| self.target(page, field)));
        let (name, ty, mut pages) = (targets[0].name, targets[0].ty, Vec::from_iter(self.pages));
        if let Some(choice) = targets[0].choose(&Requirements { pages: &pages, list: None, may_skip: false })
        {
            return Ok(Field { name, ty, locators: vec![choice.locator], is_optional: choice.has_gaps });
        }
        let is_lacking = |page: &Example<'_>| page.values[field] == [""];
        let mut locators = Vec::new();
        while let Some(&page) = pages.iter().find(|page| !is_lacking(page)) {
            let target = targets.iter().find(|target| std::ptr::eq(target.page, page)).unwrap_or(&targets[0]);
            let choice = target.choose(&Requirements { pages: &pages, list: None, may_skip: true });
            let count = pages.len();
            let mut fits = choice.iter().flat_map(|choice| &choice.fits);
            pages.retain(|page| fits.next().is_none_or(|fit| *fit == Fit::Blank) || is_lacking(page));
            match choice.filter(|_| pages.len() < count && locators.len() < MAX_LAYOUTS) {
                Some(choice) => locators.push(choice.locator),
                None if page.values[field].is_empty() => {
                    let [field, page, example] = [name, page.name, target.page.name].map(str::to_owned);
                    return Err(Error::NoCounterpart { field, page, example });
                }
                None => return Err(Error::NoPattern(Goal::Field(name.to_owned()))),
            }
        }
        Ok(Field { name, ty, locators, is_optional: true })
    }

    /// `None` if the values are not in a list.
    fn list(&self, is_asked_for: bool) -> Option<Result<Suggestion, Error>> {
        let (index, targets) = (0..self.pages.len()).find_map(|page| {
            let targets = (0..self.names.len()).map(|field| self.target(page, field));
            Some((page, targets.collect::<Option<Vec<_>>>()?))
        })?;
        let mut readings = records::find(&self.occurrences[index]);
        readings.retain(|records| is_asked_for || listing::is_meant(records, &targets));
        readings.first()?;
        let mut found = None;
        for records in readings.iter().take(MAX_LISTS) {
            let Some(suggestion) = self.list_of(records, index, &targets) else { continue };
            let complete = suggestion.results[index].iter().filter(|row| !row.contains(&String::new()));
            if 2 * complete.count() > records.complete {
                return Some(Ok(suggestion));
            }
            found.get_or_insert(suggestion);
        }
        Some(found.ok_or(Error::NoPattern(Goal::List)))
    }

    fn list_of(&self, records: &Records<'a>, index: usize, targets: &[Target<'a>]) -> Option<Suggestion> {
        let pages = Vec::from_iter(self.pages);
        let (start, count) = (records.example.first, records.members.len());
        let miss = |suggestion: &Suggestion| suggestion.results[index].len().abs_diff(count);
        let mut best = None::<Suggestion>;
        let selectors = listing::selectors(records, &pages[index].values.concat());
        for selector in selectors.iter().take(MAX_SELECTORS) {
            let outer = selector.steps[0].element;
            let has_groups = records.members.iter().any(|member| !outer.contains(member.first));
            let list = List { selector, start, is_spread: records.is_spread, has_groups, count };
            let requirements = Requirements { pages: &pages, list: Some((list, records)), may_skip: false };
            let field = |target: &Target<'a>| {
                let choice = target.choose(&requirements)?;
                Some(Field {
                    name: target.name,
                    ty: target.ty,
                    locators: vec![choice.locator],
                    is_optional: choice.has_gaps,
                })
            };
            let Some(fields) = targets.iter().map(field).collect::<Option<Vec<_>>>() else { continue };
            best = best.into_iter().chain(self.checked(Some(list), &fields)).min_by_key(miss);
            if best.as_ref().is_some_and(|best| miss(best) == 0) {
                break;
            }
        }
        best
    }

    /// The ways to write a draft that give the example values on every page.
    fn checked(&self, list: Option<List<'_, '_>>, fields: &[Field<'_>]) -> impl Iterator<Item = Suggestion> {
        let shape = if list.is_some() { Shape::List } else { Shape::Single };
        trial::write(list, fields, self.syntax).into_iter().filter_map(move |pattern| {
            let compiled = trial::compile(&pattern, self.syntax)?;
            let run = |page| {
                Some(trial::run(&compiled, page, self.names)).filter(|rows| trial::has_examples(rows, page))
            };
            let results = self.pages.iter().map(run).collect::<Option<_>>()?;
            let is_brittle = |field: &&Field<'_>| {
                let mut substrings = field.locators.iter().filter_map(|locator| locator.substring.as_ref());
                substrings.any(|substring| has_digit(&substring.before) || has_digit(&substring.after))
            };
            let brittle = fields.iter().filter(is_brittle).map(|field| field.name.to_owned()).collect();
            Some(Suggestion { pattern, shape, results, brittle })
        })
    }
}
