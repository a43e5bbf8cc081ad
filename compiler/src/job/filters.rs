//! Filters. Those that test or change a value become steps, and neighbours among them share a plan.

use scrapec_job::Filter;
use scrapec_runtime::Reading;

use super::lowering::Lowering;
use super::plan::{Presence, Stage};
use super::sections::Section;
use crate::ir::{Expr, Function, Literal, Plan, Step, Type, Var};
use crate::regex::java;

const FILTERS: [&str; 5] =
    ["RegExpFilter", "ReplaceFilter", "RemoveEmptyLinesFilter", "AddIndexDataElementFilter", "ConCatFilter"];

impl<'s> Lowering<'s> {
    pub fn filter(&mut self, section: &Section<'s>) {
        let filter = match self.kind(section, &FILTERS).map(|kind| kind.value) {
            None => return,
            Some("RegExpFilter") => return self.keep_matching(section),
            Some("ReplaceFilter") => return self.replace(section),
            Some("RemoveEmptyLinesFilter") => Filter::DropEmpty {},
            Some("AddIndexDataElementFilter") => {
                let name = self.text(section, "Index element name");
                Filter::Number { element: self.produce(&name, Presence::Index) }
            }
            Some(_) => self.fold(section),
        };
        self.filters.push(filter);
    }

    /// The plan that further steps go into, and its variable for an element.
    fn cell(&mut self, element: usize) -> (&mut Plan, Var) {
        if !matches!(self.filters.last(), Some(Filter::Steps { .. })) {
            self.filters.push(Filter::Steps { stage: self.stages.len() });
            self.stages.push(Stage { plan: Plan::new(Reading::default()), cells: Vec::new() });
        }
        let Stage { plan, cells } = self.stages.last_mut().expect("the last filter has a stage");
        let known = cells.iter().find_map(|&(other, var)| (other == element).then_some(var));
        let var = known.unwrap_or_else(|| {
            cells.push((element, plan.variable(&self.elements[element].name, Type::Text.optional())));
            cells[cells.len() - 1].1
        });
        (plan, var)
    }

    fn keep_matching(&mut self, section: &Section<'s>) {
        let name = self.text(section, "NameOfAtom");
        let Some(regex) = self.present(section, "RegularExpression").and_then(|source| {
            self.checked(java::compile_whole(source.value).map_err(|mistake| source.place(mistake)))
        }) else {
            return;
        };
        let element = self.element(&name);
        if self.presence[element] == Presence::Maybe {
            self.presence[element] = Presence::Always;
        }
        let (plan, cell) = self.cell(element);
        let text = plan.variable("text", Type::Text);
        let mut steps = vec![Step::Expect(text, cell.into())];
        let (is_linear, arguments) =
            (matches!(regex, Literal::Regex(_)), [Expr::Literal(regex), Expr::Take(text)]);
        let matches = match is_linear {
            true => Function::IsMatch.of(arguments),
            false => plan.bind("matches", Function::IsBacktrackingMatch.of(arguments), &mut steps).into(),
        };
        plan.steps.extend(steps.into_iter().chain([Step::Check(matches)]));
    }

    fn replace(&mut self, section: &Section<'s>) {
        let (name, new) =
            (self.text(section, "Element to change"), self.text_or_empty(section, "Replace with"));
        let (element, old) = (self.element(&name), section.get("Search for").map(|setting| setting.value));
        if old.is_none() || self.presence[element] == Presence::Index {
            self.produce(&name, Presence::Always);
        }
        let (plan, cell) = self.cell(element);
        let set = |value: Expr| vec![Step::Set(cell, value.nth(0))];
        let step = match old {
            None => Step::If(!Expr::from(cell).exists(), set(new.as_str().into())),
            Some("") => {
                let is_empty =
                    plan.any_of(cell.into(), |_, text| Function::Equals.of([text.into(), "".into()]));
                Step::If(is_empty, set(new.as_str().into()))
            }
            Some(old) => {
                let item = plan.variable("text", Type::Text);
                let body = set(Function::Replace.of([Expr::Take(item), old.into(), new.as_str().into()]));
                Step::Each { item, over: cell.into(), body, until: None }
            }
        };
        plan.steps.push(step);
    }

    fn fold(&mut self, section: &Section<'s>) -> Filter {
        let separator = self.text_or_empty(section, "ConCatSeparator");
        let [equal, joined] = ["FieldThatMustBeEqual_", "FieldsThatWillBeConCatenated_"].map(|prefix| {
            let mut elements = self.listed(section, prefix);
            elements.sort_unstable();
            elements.dedup();
            elements
        });
        self.unnamed = Presence::Never;
        for (element, presence) in self.presence.iter_mut().enumerate() {
            *presence = match *presence {
                _ if !equal.contains(&element) && !joined.contains(&element) => Presence::Never,
                Presence::Index => Presence::Always,
                other => other,
            };
        }
        Filter::Fold { separator, equal, joined }
    }
}
