//! Works out the trace of each value, from those of the values that it is made of.

use scrapec::Warning;
use scrapec::interpreter::inspect::PlanValue;
use scrapec::runtime::dom;
use scrapec::runtime::navigate::walk;
use scrapec_compiler::ir::{Expr, Function, Type, Var};

use super::state::Tracer;
use crate::diagnosis::findings::Depth;
use crate::diagnosis::grade::{Focus, Grade};
use crate::diagnosis::location::Location;
use crate::diagnosis::mismatch::{Mismatch, Problem};
use crate::diagnosis::plan_facts::{Slot, attribute_read, call_of, find};
use crate::diagnosis::text::{shortened, text_in};
use crate::diagnosis::trace::Trace;

/// How often one variable's emptiness is looked into on a page. Its later misses go unexplained.
const MOST_DIAGNOSES: usize = 8;

impl<'a> Tracer<'a, '_> {
    /// The mismatch that `grade` finds, unless reasons are not wanted or `var` has had its share.
    pub(super) fn diagnose(
        &mut self,
        var: Var,
        grade: impl FnOnce(&mut Self) -> Option<Grade>,
    ) -> Option<Mismatch> {
        let count = self.diagnoses.entry(var).or_default();
        *count += 1;
        if self.depth == Depth::Counts || *count > MOST_DIAGNOSES {
            return None;
        }
        self.candidates_graded = 0;
        self.graded.clear();
        let grade = grade(self);
        self.machine.context().take_warnings();
        let (passed, mut mismatch) =
            grade.and_then(|grade| Some((grade.passed, grade.mismatch.as_deref()?.clone())))?;
        // An element that has nothing in common with the one wanted is no near miss.
        if let Problem::Missing { wanted, found, is_alike: false } = &mut mismatch.problem {
            found.take_if(|_| passed == 0 && wanted.starts_with('<'));
        }
        Some(mismatch)
    }

    /// Where the attribute is that a call reads.
    pub(super) fn location_of_attribute(&mut self, call: &'a Expr) -> Option<Location> {
        let ((node, name), var) = (attribute_read(call)?, self.facts.page_of(call)?);
        let (node, page) = (self.machine.value(node).node()?, self.machine.page(var));
        let attribute = match page.is_json() {
            true => walk::member(node, &scrapec::Datum::Text(name.into()), page),
            false => dom::attribute(node, &name, page),
        };
        Some(self.location_of_node(attribute?, var))
    }

    /// Where the parts of pages are that an expression reads.
    pub(super) fn locations(&mut self, expr: &'a Expr) -> Vec<Location> {
        let is_part = matches!(self.plan.type_of(expr).item(), Type::Node | Type::Area | Type::Json);
        match expr {
            _ if self.depth == Depth::Counts => Vec::new(),
            _ if is_part => {
                let (items, page) = (self.machine.items(expr), self.facts.page_of(expr));
                items.iter().filter_map(|item| self.location_of(item, page)).collect()
            }
            Expr::Var(var) => {
                self.traces.get(&Slot::Var(*var)).map(|trace| trace.locations.clone()).unwrap_or_default()
            }
            Expr::For(each) => {
                match (self.machine.items(&each.over).as_slice(), attribute_read(&each.body)) {
                    ([only], Some(_)) => {
                        self.machine.set(each.item, only.clone());
                        self.locations(&each.body)
                    }
                    _ => self.locations(&each.over),
                }
            }
            // A base URL is no part of a capture.
            Expr::Call { function: Function::Absolute | Function::AbsoluteUrl, arguments, .. } => {
                self.locations(&arguments[0])
            }
            Expr::If(parts) => {
                let holds = self.machine.value(&parts[0]).is_true();
                self.locations(&parts[if holds { 1 } else { 2 }])
            }
            _ => match self.location_of_attribute(expr) {
                Some(location) => vec![location],
                None => expr.parts().into_iter().flat_map(|part| self.locations(part)).collect(),
            },
        }
    }

    /// The trace of an expression's value, which is going into `var`.
    pub(super) fn trace_of(&mut self, expr: &'a Expr, var: Var) -> Trace {
        if let Expr::Empty(_) | Expr::Literal(_) = expr {
            return Trace::default();
        }
        let (ty, read) = (self.plan.type_of(expr), expr.free_vars());
        let inputs = Vec::from_iter(read.iter().filter_map(|var| self.traces.get(&Slot::Var(*var))));
        let mut trace = Trace {
            locations: Vec::new(),
            miss: inputs.iter().find_map(|input| input.miss.clone()),
            several: inputs.iter().map(|input| input.several).max().unwrap_or(0),
            unconverted: inputs.iter().map(|input| input.unconverted).max().unwrap_or(0),
            unconverted_because: inputs.iter().find_map(|input| input.unconverted_because.clone()),
        };
        // A page that is made of nothing is empty for the same reason.
        let opens = matches!(&ty, Type::Result(page) if **page == Type::Page);
        if opens || call_of(expr, &[Function::Document]).is_some() {
            return Trace { miss: trace.miss, ..Trace::default() };
        }
        let value = self.machine.value(expr);
        let warnings = self.machine.context().take_warnings();
        trace.locations = self.captured(expr, &value);
        if matches!(ty.clone().item(), Type::Node | Type::Json) || picks_or_lists(expr) {
            trace.several = 0;
        } else if read.iter().any(|&var| self.machine.count(var) > 1) {
            trace.several = 1;
        }

        let place = [var].iter().chain(&read).find_map(|&var| self.plan[var].span.clone());
        let mut focus = Focus {
            place: place.unwrap_or_default(),
            location: trace.locations.first().cloned(),
            attribute: None,
        };
        if let Some(message) = self.unconverted(expr, &value, &warnings) {
            trace.unconverted = 1;
            trace.unconverted_because = focus.fails(0.0, message).mismatch.as_deref().cloned();
        }
        let selects = ty == Type::Node.list();
        // A later step may tell which of an earlier one's misses was meant.
        let goes_on = selects && read.iter().any(|var| self.empty_selections.contains_key(var));
        self.empty_selections.remove(&var);
        if selects && value.is_empty() && (trace.miss.is_none() || goes_on) {
            self.empty_selections.insert(var, expr);
        }
        if !value.is_empty() {
            trace.miss = None;
        } else if (trace.miss.is_none() || goes_on) && trace.unconverted == 0 {
            trace.miss = self.diagnose(var, |this| {
                let from =
                    read.iter().find_map(|var| this.traces.get(&Slot::Var(*var))?.locations.first().cloned());
                focus.location = focus.location.take().or(from);
                this.nearest(expr, &focus)
            });
        }
        trace
    }

    /// Where a value is written, or else what it was made from.
    fn captured(&mut self, expr: &'a Expr, value: &PlanValue<'a>) -> Vec<Location> {
        let is_text = self.depth == Depth::Reasons && value.datum().is_some();
        match is_text.then(|| self.location_of(value, None)).flatten() {
            Some(location) => vec![location],
            None => self.locations(expr),
        }
    }

    /// Why a conversion in an expression failed, if one did on text that was there.
    fn unconverted(&mut self, expr: &'a Expr, value: &PlanValue<'a>, warnings: &[Warning]) -> Option<String> {
        let warned = warnings.iter().find_map(|warning| match warning {
            Warning::NotANumber { text, .. } => Some((text.clone(), "a number")),
            Warning::NotConverted { text, wanted, .. } => Some((text.clone(), *wanted)),
            _ => None,
        });
        let readers = [Function::Number, Function::FirstNumber, Function::JsonNumber];
        let silent = find(expr, &|part| call_of(part, &readers)).filter(|_| value.is_empty());
        let (text, wanted) = warned.or_else(|| {
            let texts = self.machine.items(&silent?[0]);
            let text = texts.iter().map(text_in).find(|text| !text.trim().is_empty())?;
            // Control characters mark the superscripts.
            Some((text.replace(|c: char| c.is_control() && !c.is_whitespace(), ""), "a number"))
        })?;
        (!text.trim().is_empty()).then(|| format!("`{}` cannot be converted to {wanted}", shortened(&text)))
    }

    /// Hands the trace of a part of the result to its field, and those of its own parts to theirs.
    pub(super) fn trace_part(&mut self, expr: &'a Expr, var: Var) -> Trace {
        match expr {
            Expr::Record(record, values) => {
                for (index, value) in values.iter().enumerate() {
                    let trace = self.trace_part(value, var);
                    if let Some(field) = self.result_fields.index(*record, index) {
                        self.fields[field].extend(trace);
                    }
                }
                Trace::default()
            }
            Expr::Alternative(_, _, inner) | Expr::Narrow(inner, _) => self.trace_part(inner, var),
            Expr::OrDefault(inner) if matches!(**inner, Expr::Var(_) | Expr::TakeField(..)) => {
                self.trace_part(inner, var)
            }
            Expr::Collect(inner)
                if let Expr::For(each) = &**inner
                    && let Type::Rows { .. } = self.plan.type_of(&each.over) =>
            {
                self.trace_part(&each.body, var);
                self.trace_part(&each.over, var)
            }
            Expr::Var(var) if self.plan[*var].ty.clone().item() != Type::Node => {
                self.traces.get(&Slot::Var(*var)).cloned().unwrap_or_default()
            }
            Expr::TakeField(draft, index) => match self.plan[*draft].ty {
                Type::Record(record) => {
                    self.traces.remove(&Slot::Draft(record.0, *index)).unwrap_or_default()
                }
                _ => Trace::default(),
            },
            _ => self.trace_of(expr, var),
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
