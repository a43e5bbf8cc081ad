//! Notes the required fields that have no value.

use scrapec_compiler::ir::{Expr, Function, Step, Var};

use super::state::Tracer;
use crate::diagnosis::plan_facts::{Slot, call_of, literal};
use crate::diagnosis::required::Unmet;

impl<'a> Tracer<'a, '_> {
    /// Looks at a step that is about to leave out an item or stop the match, if a required field has no value.
    pub(super) fn note_requirements(&mut self, step: &'a Step) {
        let mut required = Vec::new();
        step.exprs()[0].walk(&mut |part| required.extend(call_of(part, &[Function::Required])));
        let are_met =
            Vec::from_iter(required.iter().map(|arguments| self.machine.value(&arguments[0]).is_true()));
        if !are_met.contains(&false) {
            return;
        }
        let is_in_list = matches!(step, Step::If(..));
        for (arguments, is_met) in required.into_iter().zip(are_met) {
            self.note_requirement(arguments, is_met, is_in_list);
        }
    }

    fn note_requirement(&mut self, arguments: &[Expr], is_met: bool, is_in_list: bool) {
        let (value, path) = (arguments[0].free_vars()[0], literal(&arguments[1]).unwrap_or_default());
        let trace = self.traces.get(&Slot::Var(value)).cloned().unwrap_or_default();
        let field = self.field_of(value, &path);
        if let Some(tally) = field.map(|field| &mut self.tallies[field]) {
            // A page that does not match is counted with the result, and an item that is left out is not.
            tally.total += u64::from(is_in_list);
            tally.filled += u64::from(is_met);
            tally.unconverted += trace.unconverted;
        }
        if !is_met {
            let name = field.map_or(path, |field| self.result_fields.name(field).to_owned());
            let because = trace.unconverted_because.or(trace.miss);
            Unmet { name, field, is_in_list, count: 1, because }.add_to(&mut self.unmet);
        }
    }

    /// Fields with the same pipeline share their `value`, so the end of the dotted `path` tells them apart.
    fn field_of(&self, value: Var, path: &str) -> Option<usize> {
        let (key, mut outputs) = (path.rsplit('.').next()?, self.facts.outputs.get(&value)?.iter());
        let &(record, position) =
            outputs.find(|&&(record, position)| self.plan[record].fields[position].key == key)?;
        self.result_fields.index(record, position)
    }
}
