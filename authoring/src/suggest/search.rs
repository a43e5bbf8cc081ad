//! Puts a pattern together: a list if the values are one record of many, and else one object.

use super::draft::{Field, List};
use super::error::{Error, Goal, MissingValue};
use super::examples::{Example, ExamplePage, ExampleValues};
use super::listing::{self, Evidence};
use super::matcher::Matcher;
use super::names::Topic;
use super::nearest::nearest;
use super::recipes::{Lead, Task};
use super::records::{self, Records};
use super::spots::{self, Spot};
use super::syntax::Syntax;
use super::text::has_digit;
use super::trial::{self, Fit};

/// How many readings of the page as a list are tried, and how many selectors for each.
const MAX_LISTS: usize = 3;
const MAX_SELECTORS: usize = 12;
/// How many recipes one field may have, for pages of different layouts.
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
    /// For each page, its records or its one object, each as values in the order of the fields.
    pub results: Vec<Vec<Vec<String>>>,
    /// The fields that it finds by a figure beside them, which the next page is unlikely to have.
    pub brittle: Vec<String>,
}

struct Search<'a> {
    pages: &'a [Example<'a>],
    names: &'a [&'a str],
    syntax: Syntax,
    /// By page.
    matchers: &'a [Matcher<'a>],
    /// By page and field.
    spots: &'a [Vec<Vec<Spot>>],
}

/// Finds a pattern that gives the values on every page. Without a `shape`, the page decides it.
pub fn suggest(
    pages: &[ExamplePage<'_>],
    values: &ExampleValues,
    shape: Option<Shape>,
) -> Result<Suggestion, Error> {
    let (pages, names) = (Example::all(pages, values)?, Vec::from_iter(values.names()));
    let spots = pages.iter().map(|page| locate(page, &names)).collect::<Result<Vec<_>, _>>()?;
    let matchers = Vec::from_iter(pages.iter().map(|page| Matcher::new(&page.tree)));
    let search =
        Search { pages: &pages, names: &names, syntax: values.syntax, matchers: &matchers, spots: &spots };
    let has_several_records = pages[0].values.iter().any(|values| values.len() > 1);
    match shape.or(has_several_records.then_some(Shape::List)) {
        Some(Shape::Single) if has_several_records => Err(Error::SeveralRecords),
        Some(Shape::Single) => search.object(),
        Some(Shape::List) => search.list(true).unwrap_or(Err(Error::NotInList)),
        None => search.list(false).unwrap_or_else(|| search.object()),
    }
}

/// The spots of each field's first value. The error lists every value that is missing.
fn locate(page: &Example<'_>, names: &[&str]) -> Result<Vec<Vec<Spot>>, Error> {
    let (mut all, mut missing) = (Vec::new(), Vec::new());
    for (&name, values) in names.iter().zip(&page.values) {
        let mut first = Vec::new();
        for (index, value) in values.iter().enumerate().filter(|(_, value)| !value.is_empty()) {
            match spots::find(&page.tree, value, &Topic::new(name, value)) {
                found if found.is_empty() => missing.push(MissingValue {
                    field: name.to_owned(),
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
    fn lead(&self, index: usize, field: usize) -> Option<Lead<'a>> {
        let (page, name) = (&self.pages[index], self.names[field]);
        let (value, spots, matcher) = (page.value(field)?, &self.spots[index][field], &self.matchers[index]);
        Some(Lead {
            name,
            field,
            value,
            topic: Topic::new(name, value),
            spots,
            page,
            matcher,
            syntax: self.syntax,
        })
    }

    fn object(&self) -> Result<Suggestion, Error> {
        let fields = (0..self.names.len()).map(|field| self.object_field(field));
        let fields = fields.collect::<Result<Vec<_>, _>>()?;
        self.checked(None, &fields).next().ok_or(Error::NoPattern(Goal::Object))
    }

    /// One recipe for all the pages, or else one for each kind of page.
    fn object_field(&self, field: usize) -> Result<Field<'a>, Error> {
        let leads = Vec::from_iter((0..self.pages.len()).filter_map(|page| self.lead(page, field)));
        let (name, mut pages) = (leads[0].name, Vec::from_iter(self.pages));
        if let Some(choice) = leads[0].choose(&Task { pages: &pages, list: None, may_skip: false }) {
            return Ok(Field { name, recipes: vec![choice.recipe], is_optional: choice.has_gaps });
        }
        let is_lacking = |page: &Example<'_>| page.values[field] == [""];
        let mut recipes = Vec::new();
        while let Some(&page) = pages.iter().find(|page| !is_lacking(page)) {
            let lead = leads.iter().find(|lead| std::ptr::eq(lead.page, page)).unwrap_or(&leads[0]);
            let choice = lead.choose(&Task { pages: &pages, list: None, may_skip: true });
            let count = pages.len();
            let mut fits = choice.iter().flat_map(|choice| &choice.fits);
            pages.retain(|page| fits.next().is_none_or(|fit| *fit == Fit::Blank) || is_lacking(page));
            match choice.filter(|_| pages.len() < count && recipes.len() < MAX_LAYOUTS) {
                Some(choice) => recipes.push(choice.recipe),
                None if page.values[field].is_empty() => {
                    let [field, page, example] = [name, page.name, lead.page.name].map(str::to_owned);
                    return Err(Error::NoCounterpart { field, page, example });
                }
                None => return Err(Error::NoPattern(Goal::Field(name.to_owned()))),
            }
        }
        Ok(Field { name, recipes, is_optional: true })
    }

    /// `None` if the values are not in a list.
    fn list(&self, is_asked_for: bool) -> Option<Result<Suggestion, Error>> {
        let (index, leads) = (0..self.pages.len()).find_map(|page| {
            let leads = (0..self.names.len()).map(|field| self.lead(page, field));
            Some((page, leads.collect::<Option<Vec<_>>>()?))
        })?;
        let tree = &self.pages[index].tree;
        let evidence = Vec::from_iter(leads.iter().map(|lead| Evidence {
            value: lead.value,
            topic: &lead.topic,
            spots: lead.spots,
        }));
        let mut readings = records::find(tree, &self.spots[index]);
        readings.retain(|records| is_asked_for || listing::is_meant(tree, records, &evidence));
        readings.first()?;
        let mut found = None;
        for records in readings.iter().take(MAX_LISTS) {
            let Some(suggestion) = self.list_of(records, index, &leads) else { continue };
            let complete = suggestion.results[index].iter().filter(|row| !row.contains(&String::new()));
            if 2 * complete.count() > records.complete {
                return Some(Ok(suggestion));
            }
            found.get_or_insert(suggestion);
        }
        Some(found.ok_or(Error::NoPattern(Goal::List)))
    }

    fn list_of(&self, records: &Records<'_>, index: usize, leads: &[Lead<'a>]) -> Option<Suggestion> {
        let (pages, tree) = (Vec::from_iter(self.pages), &self.pages[index].tree);
        let (start, count) = (records.example.start, records.members.len());
        let miss = |suggestion: &Suggestion| suggestion.results[index].len().abs_diff(count);
        let mut best = None::<Suggestion>;
        let selectors = listing::selectors(&self.matchers[index], records, &pages[index].values.concat());
        for selector in selectors.iter().take(MAX_SELECTORS) {
            let outer = tree.subtree(selector.steps[0].element);
            let has_groups = records.members.iter().any(|member| !outer.contains(&member.start));
            let list = List { selector, start, is_spread: records.is_spread, has_groups, count };
            let task = Task { pages: &pages, list: Some((list, records)), may_skip: false };
            let field = |lead: &Lead<'a>| {
                let choice = lead.choose(&task)?;
                Some(Field { name: lead.name, recipes: vec![choice.recipe], is_optional: choice.has_gaps })
            };
            let Some(fields) = leads.iter().map(field).collect::<Option<Vec<_>>>() else { continue };
            best = best.into_iter().chain(self.checked(Some(list), &fields)).min_by_key(miss);
            if best.as_ref().is_some_and(|best| miss(best) == 0) {
                break;
            }
        }
        best
    }

    /// The ways to write a draft that give the example values on every page.
    fn checked(&self, list: Option<List<'_>>, fields: &[Field<'_>]) -> impl Iterator<Item = Suggestion> {
        let shape = if list.is_some() { Shape::List } else { Shape::Single };
        trial::write(list, fields, self.syntax).into_iter().filter_map(move |pattern| {
            let compiled = trial::compile(&pattern, self.syntax)?;
            let run = |page| {
                Some(trial::run(&compiled, page, self.names)).filter(|rows| trial::has_examples(rows, page))
            };
            let results = self.pages.iter().map(run).collect::<Option<_>>()?;
            let is_brittle = |field: &&Field<'_>| {
                let mut cuts = field.recipes.iter().filter_map(|recipe| recipe.cut.as_ref());
                cuts.any(|cut| has_digit(&cut.before) || has_digit(&cut.after))
            };
            let brittle = fields.iter().filter(is_brittle).map(|field| field.name.to_owned()).collect();
            Some(Suggestion { pattern, shape, results, brittle })
        })
    }
}
