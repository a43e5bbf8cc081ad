//! Lists the items that an expression gives, each with its grade.

use scrapec::interpreter::inspect::PlanValue;
use scrapec::runtime::Datum;
use scrapec::runtime::json::{self, Json};
use scrapec_compiler::ir::{Expr, For, Function, Purpose, Type};

use super::state::Tracer;
use crate::diagnosis::grade::{Focus, Grade, best, narrow_down};
use crate::diagnosis::mismatch::Problem;
use crate::diagnosis::plan_facts::{attribute_read, find, literal};

/// How many candidates one diagnosis grades, past which it makes do with the best so far.
pub(super) const MOST_CANDIDATES: usize = 200_000;

#[derive(Clone)]
pub(super) struct Candidate<'a> {
    /// None if there is no way on from it.
    pub item: Option<PlanValue<'a>>,
    pub grade: Grade,
    pub focus: Focus,
}

pub(super) fn dead_end<'a>(grade: Grade, focus: &Focus) -> Vec<Candidate<'a>> {
    vec![Candidate { item: None, grade, focus: focus.clone() }]
}

/// Whether a value is empty, or an object without members.
pub(super) fn is_nothing(value: &PlanValue<'_>) -> bool {
    let is_bare = |json: &Json<'_>| {
        json::members(json).next().is_none() && {
            let (text, range) = json.written();
            text[range].starts_with('{')
        }
    };
    value.is_empty()
        || value.json().is_some_and(is_bare)
        || matches!(value.datum(), Some(Datum::Object(members)) if members.is_empty())
}

impl<'a> Tracer<'a, '_> {
    /// The grade of the item that comes nearest.
    pub(super) fn nearest(&mut self, items: &'a Expr, focus: &Focus) -> Option<Grade> {
        best(self.candidates(items, focus).into_iter().map(|one| (one.grade, one.focus.location)))
    }

    pub(super) fn candidates(&mut self, items: &'a Expr, focus: &Focus) -> Vec<Candidate<'a>> {
        match items {
            Expr::Collect(inner) | Expr::OrDefault(inner) => return self.candidates(inner, focus),
            Expr::Concat(parts) => {
                return parts.iter().flat_map(|part| self.candidates(part, focus)).collect();
            }
            Expr::For(each) if !matches!(each.purpose, Purpose::Counted { .. }) => {
                return self.through(each, focus);
            }
            Expr::Call {
                function: Function::ChildrenKeyed | Function::ChildrenHaving,
                arguments,
                page: Some(page),
            } => {
                // These only spare looking at each child. The test that follows has the last word.
                return self.children(&arguments[0], &arguments[arguments.len() - 3..], *page, focus);
            }
            Expr::Call { function: Function::Pairs, .. } if is_nothing(&self.machine.value(items)) => {
                return self.near(items, focus);
            }
            _ => {}
        }
        let exact = self.exact(items, focus);
        if exact.is_empty() { self.near(items, focus) } else { exact }
    }

    pub(super) fn exact(&mut self, items: &'a Expr, focus: &Focus) -> Vec<Candidate<'a>> {
        let (page, read) = (self.facts.page_of(items), attribute_read(items));
        let found = self.machine.items(items).into_iter().filter(|item| !item.is_empty());
        let candidate = |item: PlanValue<'a>| {
            let attribute = read.as_ref().map(|(_, name)| name.clone());
            let location = self.location_of_attribute(items).or_else(|| self.location_of(&item, page));
            Candidate {
                item: Some(item),
                grade: Grade::default(),
                focus: Focus { attribute, ..focus.on(location) },
            }
        };
        let mut found = Vec::from_iter(found.map(candidate));
        if read.is_none() && page.is_some() && !matches!(self.plan.type_of(items).item(), Type::Node) {
            found.iter_mut().for_each(|one| one.focus.attribute.clone_from(&focus.attribute));
        }
        found
    }

    /// The candidates of a filter, or of something that is worked out for each item.
    fn through(&mut self, each: &'a For, focus: &Focus) -> Vec<Candidate<'a>> {
        let (focus, mut found) = (self.at(each.item, focus), Vec::new());
        for one in self.candidates(&each.over, &focus) {
            let Some(item) = one.item.clone() else {
                let one = with_wanted_value(one, each);
                found.push(Candidate { grade: self.untested(one.grade, &each.body), ..one });
                continue;
            };
            if self.candidates_graded > MOST_CANDIDATES && !found.is_empty() {
                break;
            }
            self.candidates_graded += 1;
            self.machine.set(each.item, item);
            let focus = Focus { place: focus.place.clone(), ..one.focus };
            if let Purpose::Filter = each.purpose {
                let grade = one.grade.and(self.condition(&each.body, &focus));
                found.push(Candidate { item: one.item, grade, focus });
            } else {
                let next = self.candidates(&each.body, &focus).into_iter();
                found.extend(next.map(|next| Candidate { grade: one.grade.clone().and(next.grade), ..next }));
            }
        }
        narrow_down(&mut found, |one| &one.grade);
        found
    }
}

/// Has the mismatch of a missing attribute name the value that the filter wanted of it.
fn with_wanted_value<'a>(one: Candidate<'a>, filter: &For) -> Candidate<'a> {
    let Some(((_, name), value)) = attribute_read(&filter.over).zip(find(&filter.body, &literal)) else {
        return one;
    };
    let grade = one.grade.amend(|mismatch| {
        if let Problem::Missing { wanted, .. } = &mut mismatch.problem {
            (*wanted, mismatch.literal) = (format!("{name}=\"{value}\""), value);
        }
    });
    Candidate { grade, ..one }
}
