//! Works out the trace of each value, from those of the values that it is made of.

use scrapec::interpreter::inspect::PlanValue;
use scrapec::runtime::dom;
use scrapec::runtime::navigate::walk;
use scrapec_compiler::ir::{Expr, Function, Literal, Purpose, Type, Var};

use super::candidates::is_nothing;
use super::state::Tracer;
use crate::diagnosis::findings::Depth;
use crate::diagnosis::grade::{Focus, Grade};
use crate::diagnosis::location::Location;
use crate::diagnosis::mismatch::{Mismatch, Problem};
use crate::diagnosis::plan_facts::{Slot, attribute_read, call_of, find};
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
            Expr::Nth(parts) if let Some(location) = self.location_of_first(expr, parts) => vec![location],
            // A base URL is no part of a capture.
            Expr::Call {
                function:
                    Function::Absolute | Function::AbsoluteUrl | Function::HtmlToMarkdown | Function::Markdown,
                arguments,
                ..
            } => self.locations(&arguments[0]),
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

    /// Where the one item is that `nth` takes, if that is the first to pass a test.
    fn location_of_first(&mut self, nth: &'a Expr, [items, index]: &'a [Expr; 2]) -> Option<Location> {
        let is_filter = matches!(items, Expr::For(each) if matches!(each.purpose, Purpose::Filter));
        if !is_filter
            || !matches!(index, Expr::Literal(Literal::Int(0)))
            || self.machine.value(nth).is_empty()
        {
            return None;
        }
        self.candidates_graded = 0;
        self.candidates(items, &Focus::default()).into_iter().find(|one| one.grade.is_exact())?.focus.location
    }

    /// What the value of `expr` takes over from the variables that it reads.
    fn inherited(&self, expr: &Expr, read: &[Var]) -> Trace {
        let inputs = Vec::from_iter(read.iter().filter_map(|var| self.traces.get(&Slot::Var(*var))));
        let most = |count: fn(&Trace) -> u64| inputs.iter().map(|input| count(input)).max().unwrap_or(0);
        let mut misses = inputs.iter().filter_map(|input| input.miss.clone());
        let has_alternatives = self.facts.is_graph_query && matches!(expr, Expr::If(_));
        Trace {
            miss: if has_alternatives { Mismatch::of_alternatives(misses) } else { misses.next() },
            several: most(|input| input.several),
            unconverted: most(|input| input.unconverted),
            unconverted_because: inputs.iter().find_map(|input| input.unconverted_because.clone()),
            left_out: most(|input| input.left_out),
            ..Trace::default()
        }
    }

    /// The trace of an expression's value, which is going into `var`.
    pub(super) fn trace_of(&mut self, expr: &'a Expr, var: Var) -> Trace {
        // Neither a missing base URL nor having nothing to remove is why a field is empty.
        let is_aside = call_of(expr, &[Function::BaseUrl, Function::Without]).is_some();
        if is_aside || matches!(expr, Expr::Empty(_) | Expr::Literal(_)) {
            return Trace::default();
        }
        let (ty, read) = (self.plan.type_of(expr), expr.free_vars());
        let mut trace = self.inherited(expr, &read);
        // A page that is made of nothing is empty for the same reason.
        let opens = matches!(&ty, Type::Result(page) if **page == Type::Page);
        if opens || call_of(expr, &[Function::Document]).is_some() {
            return Trace { miss: trace.miss, ..Trace::default() };
        }
        self.machine.context().take_warnings();
        let value = self.machine.value(expr);
        let unconverted = self.unconverted(expr, &value);
        trace.locations = self.captured(expr, &value);
        let takes_all = self.facts.is_graph_query && matches!(ty, Type::List(_) | Type::Bool);
        if matches!(ty.clone().item(), Type::Node | Type::Json) || takes_all || picks_or_lists(expr) {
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
        trace.code = self.code_in(&value, expr, &read, &focus);
        if let Some(message) = unconverted {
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
        let is_absent = self.facts.is_graph_query && ty == Type::Bool && !value.is_true();
        if !is_nothing(&value) && !is_absent {
            trace.miss = None;
        } else if (trace.miss.is_none() || goes_on) && trace.unconverted == 0 {
            trace.miss = self.diagnose(var, |this| {
                let from =
                    read.iter().find_map(|var| this.traces.get(&Slot::Var(*var))?.locations.first().cloned());
                focus.location = focus.location.take().or(from);
                if is_absent { Some(this.condition(expr, &focus)) } else { this.nearest(expr, &focus) }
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
            // The alternatives that were not chosen do not count, unless none has a value.
            Expr::If(parts) if self.facts.is_graph_query && !self.machine.value(expr).is_empty() => {
                let holds = self.machine.value(&parts[0]).is_true();
                self.trace_part(&parts[if holds { 1 } else { 2 }], var)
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
