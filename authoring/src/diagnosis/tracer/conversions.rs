//! Notes the texts that are there, and are not of the type that the pattern asks for.

use scrapec::Warning;
use scrapec::interpreter::inspect::PlanValue;
use scrapec_compiler::ir::{Expr, Function, Step, Var};

use super::state::Tracer;
use crate::diagnosis::plan_facts::{CONVERSIONS, call_of, find, slots};
use crate::diagnosis::text::{shortened, text_in};
use crate::diagnosis::trace::Trace;

impl<'a> Tracer<'a, '_> {
    /// Why a conversion in an expression failed, if one did on text that was there. The expression must have
    /// just given `value`.
    pub(super) fn unconverted(&mut self, expr: &'a Expr, value: &PlanValue<'a>) -> Option<String> {
        let warned = self.machine.context().take_warnings().into_iter().find_map(|warning| match warning {
            Warning::NotANumber { text, .. } => Some((text, "a number")),
            Warning::NotConverted { text, wanted, .. } => Some((text, wanted)),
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

    /// A typed list stores an item in a loop `over` its converted value, which is none if it does not convert.
    pub(super) fn note_left_out(&mut self, each: &'a Step, item: Var, over: &'a Expr) {
        if find(over, &|part| call_of(part, &CONVERSIONS)).is_none() {
            return;
        }
        let Trace { unconverted, unconverted_because, .. } = self.trace_of(over, item);
        let lost = Trace { unconverted, unconverted_because, left_out: unconverted, ..Trace::default() };
        for slot in slots(each, self.plan) {
            self.traces.entry(slot).or_default().extend(lost.clone());
        }
    }
}
