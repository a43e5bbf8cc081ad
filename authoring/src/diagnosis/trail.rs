//! What is kept beside each value: where it came from, and what went wrong on the way.

use scrapec::Warning;
use scrapec::interpreter::probe::Held;
use scrapec::runtime::dom;
use scrapec::runtime::navigate::walk;
use scrapec_compiler::ir::{Expr, Function, Type, Var};

use super::conditions::text_in;
use super::fault::Problem;
use super::grade::{Focus, Grade};
use super::shape::{Slot, attribute_read, call_of, find};
use super::{Depth, Fault, Spot, Tracer, shortened};

/// How often one variable's emptiness is looked into on a page. Its later misses go unexplained.
const INQUIRIES: usize = 8;

#[derive(Clone, Default)]
pub struct Trail {
    /// What was captured.
    pub spots: Vec<Spot>,
    /// Why there is no value.
    pub miss: Option<Fault>,
    /// How many single values came from several matches.
    pub several: u64,
    /// How many values could not be converted, and why the first could not.
    pub unconverted: u64,
    pub unconverted_because: Option<Fault>,
}

impl Trail {
    /// Adds the trail of another value.
    pub(super) fn extend(&mut self, other: Trail) {
        self.spots.extend(other.spots);
        self.several += other.several;
        self.unconverted += other.unconverted;
        self.miss = self.miss.take().or(other.miss);
        self.unconverted_because = self.unconverted_because.take().or(other.unconverted_because);
    }
}

impl<'a> Tracer<'a, '_> {
    /// The fault that `grade` finds, unless reasons are not wanted or `var` has had its share.
    pub(super) fn inquire(
        &mut self,
        var: Var,
        grade: impl FnOnce(&mut Self) -> Option<Grade>,
    ) -> Option<Fault> {
        let count = self.inquiries.entry(var).or_default();
        *count += 1;
        if self.depth == Depth::Counts || *count > INQUIRIES {
            return None;
        }
        self.effort = 0;
        self.graded.clear();
        let grade = grade(self);
        self.probe.context().take_warnings();
        let (passed, mut fault) =
            grade.and_then(|grade| Some((grade.passed, grade.fault.as_deref()?.clone())))?;
        // An element that has nothing in common with the one wanted is no near miss.
        if let Problem::Missing { wanted, found, is_alike: false } = &mut fault.problem {
            found.take_if(|_| passed == 0 && wanted.starts_with('<'));
        }
        Some(fault)
    }

    /// Where the attribute is that a call reads.
    pub(super) fn spot_of_attribute(&mut self, call: &'a Expr) -> Option<Spot> {
        let ((node, name), var) = (attribute_read(call)?, self.subject.shape.page_of(call)?);
        let (node, page) = (self.probe.value(node).node()?, self.probe.page(var));
        let attribute = match page.is_json() {
            true => walk::member(node, &scrapec::Datum::Text(name.into()), page),
            false => dom::attribute(node, &name, page),
        };
        Some(self.spot_of_node(attribute?, var))
    }

    /// Where the parts of pages are that an expression reads.
    pub(super) fn spots(&mut self, expr: &'a Expr) -> Vec<Spot> {
        let is_part = matches!(self.plan.type_of(expr).item(), Type::Node | Type::Area | Type::Json);
        match expr {
            _ if self.depth == Depth::Counts => Vec::new(),
            _ if is_part => {
                let (items, page) = (self.probe.items(expr), self.subject.shape.page_of(expr));
                items.iter().filter_map(|item| self.spot_of(item, page)).collect()
            }
            Expr::Var(var) => {
                self.trails.get(&Slot::Var(*var)).map(|trail| trail.spots.clone()).unwrap_or_default()
            }
            Expr::For(each) => match (self.probe.items(&each.over).as_slice(), attribute_read(&each.body)) {
                ([only], Some(_)) => {
                    self.probe.set(each.item, only.clone());
                    self.spots(&each.body)
                }
                _ => self.spots(&each.over),
            },
            // A base URL is no part of a capture.
            Expr::Call { function: Function::Absolute | Function::AbsoluteUrl, arguments, .. } => {
                self.spots(&arguments[0])
            }
            Expr::If(parts) => {
                let holds = self.probe.value(&parts[0]).is_true();
                self.spots(&parts[if holds { 1 } else { 2 }])
            }
            _ => match self.spot_of_attribute(expr) {
                Some(spot) => vec![spot],
                None => expr.parts().into_iter().flat_map(|part| self.spots(part)).collect(),
            },
        }
    }

    /// The trail of an expression's value, which is going into `var`.
    pub(super) fn trail_of(&mut self, expr: &'a Expr, var: Var) -> Trail {
        if let Expr::Empty(_) | Expr::Literal(_) = expr {
            return Trail::default();
        }
        let (ty, read) = (self.plan.type_of(expr), expr.free_vars());
        let inputs = Vec::from_iter(read.iter().filter_map(|var| self.trails.get(&Slot::Var(*var))));
        let mut trail = Trail {
            spots: Vec::new(),
            miss: inputs.iter().find_map(|input| input.miss.clone()),
            several: inputs.iter().map(|input| input.several).max().unwrap_or(0),
            unconverted: inputs.iter().map(|input| input.unconverted).max().unwrap_or(0),
            unconverted_because: inputs.iter().find_map(|input| input.unconverted_because.clone()),
        };
        // A page that is made of nothing is empty for the same reason.
        let opens = matches!(&ty, Type::Result(page) if **page == Type::Page);
        if opens || call_of(expr, &[Function::Document]).is_some() {
            return Trail { miss: trail.miss, ..Trail::default() };
        }
        let value = self.probe.value(expr);
        let warnings = self.probe.context().take_warnings();
        trail.spots = self.captured(expr, &value);
        if matches!(ty.clone().item(), Type::Node | Type::Json) || picks_or_lists(expr) {
            trail.several = 0;
        } else if read.iter().any(|&var| self.probe.count(var) > 1) {
            trail.several = 1;
        }

        let place = [var].iter().chain(&read).find_map(|&var| self.plan[var].span.clone());
        let mut focus =
            Focus { place: place.unwrap_or_default(), spot: trail.spots.first().cloned(), attribute: None };
        if let Some(message) = self.unconverted(expr, &value, &warnings) {
            trail.unconverted = 1;
            trail.unconverted_because = focus.fails(0.0, message).fault.as_deref().cloned();
        }
        let selects = ty == Type::Node.list();
        // A later step may tell which of an earlier one's misses was meant.
        let goes_on = selects && read.iter().any(|var| self.empty_selections.contains_key(var));
        self.empty_selections.remove(&var);
        if selects && value.is_empty() && (trail.miss.is_none() || goes_on) {
            self.empty_selections.insert(var, expr);
        }
        if !value.is_empty() {
            trail.miss = None;
        } else if (trail.miss.is_none() || goes_on) && trail.unconverted == 0 {
            trail.miss = self.inquire(var, |this| {
                let from =
                    read.iter().find_map(|var| this.trails.get(&Slot::Var(*var))?.spots.first().cloned());
                focus.spot = focus.spot.take().or(from);
                this.nearest(expr, &focus)
            });
        }
        trail
    }

    /// Where a value is written, or else what it was made from.
    fn captured(&mut self, expr: &'a Expr, value: &Held<'a>) -> Vec<Spot> {
        let is_text = self.depth == Depth::Reasons && value.datum().is_some();
        match is_text.then(|| self.spot_of(value, None)).flatten() {
            Some(spot) => vec![spot],
            None => self.spots(expr),
        }
    }

    /// Why a conversion in an expression failed, if one did on text that was there.
    fn unconverted(&mut self, expr: &'a Expr, value: &Held<'a>, warnings: &[Warning]) -> Option<String> {
        let warned = warnings.iter().find_map(|warning| match warning {
            Warning::NotANumber { text, .. } => Some((text.clone(), "a number")),
            Warning::NotConverted { text, wanted, .. } => Some((text.clone(), *wanted)),
            _ => None,
        });
        let readers = [Function::Number, Function::FirstNumber, Function::JsonNumber];
        let silent = find(expr, &|part| call_of(part, &readers)).filter(|_| value.is_empty());
        let (text, wanted) = warned.or_else(|| {
            let texts = self.probe.items(&silent?[0]);
            let text = texts.iter().map(text_in).find(|text| !text.trim().is_empty())?;
            // Control characters mark the superscripts.
            Some((text.replace(|c: char| c.is_control() && !c.is_whitespace(), ""), "a number"))
        })?;
        (!text.trim().is_empty()).then(|| format!("`{}` cannot be converted to {wanted}", shortened(&text)))
    }

    /// Hands the trail of a part of the result to its field, and those of its own parts to theirs.
    pub(super) fn note(&mut self, expr: &'a Expr, var: Var) -> Trail {
        match expr {
            Expr::Record(record, values) => {
                for (index, value) in values.iter().enumerate() {
                    let trail = self.note(value, var);
                    if let Some(field) = self.subject.fields.index(*record, index) {
                        self.fields[field].extend(trail);
                    }
                }
                Trail::default()
            }
            Expr::Alternative(_, _, inner) | Expr::Narrow(inner, _) => self.note(inner, var),
            Expr::OrDefault(inner) if matches!(**inner, Expr::Var(_) | Expr::TakeField(..)) => {
                self.note(inner, var)
            }
            Expr::Collect(inner)
                if let Expr::For(each) = &**inner
                    && let Type::Rows { .. } = self.plan.type_of(&each.over) =>
            {
                self.note(&each.body, var);
                self.note(&each.over, var)
            }
            Expr::Var(var) if self.plan[*var].ty.clone().item() != Type::Node => {
                self.trails.get(&Slot::Var(*var)).cloned().unwrap_or_default()
            }
            Expr::TakeField(draft, index) => match self.plan[*draft].ty {
                Type::Record(record) => {
                    self.trails.remove(&Slot::Draft(record.0, *index)).unwrap_or_default()
                }
                _ => Trail::default(),
            },
            _ => self.trail_of(expr, var),
        }
    }
}

/// Whether an expression is meant to be given several items.
fn picks_or_lists(expr: &Expr) -> bool {
    use Function::{FirstNumber, IsOne, LinkedGraph, LinkedObject, ListDatum, Matches};
    let is_pick = |expr: &Expr| matches!(expr, Expr::Nth(_));
    let is_meant = |part: &Expr| {
        call_of(part, &[Matches, ListDatum, IsOne, FirstNumber, LinkedGraph, LinkedObject]).map(drop)
    };
    is_pick(expr)
        || call_of(expr, &[Function::OneOrList]).is_some_and(|arguments| is_pick(&arguments[0]))
        || find(expr, &is_meant).is_some()
}
