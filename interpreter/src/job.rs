//! Runs the parts of a job that are plans.

use scrapec_compiler::JobPlan;
use scrapec_job::{Batch, Code, Job};
use scrapec_runtime::extractor::Extractor;
use scrapec_runtime::{Context, Error, Input, Text};

use crate::Machine;
use crate::pattern::Pattern;
use crate::slots::FromValue;
use crate::steps::Stop;
use crate::value::{Value, mistyped};

/// A job, as the pipeline takes it.
pub struct Interpreted<'p> {
    plan: &'p JobPlan,
    selector: Option<Pattern>,
}

impl<'p> Interpreted<'p> {
    /// The job with this plan.
    pub fn new(plan: &'p JobPlan) -> Self {
        Interpreted { plan, selector: plan.selector.clone().map(Pattern::from) }
    }
}

impl Code for Interpreted<'_> {
    fn job(&self) -> Job {
        self.plan.job.clone()
    }

    fn locate<'a>(&'a self, input: Input<'a>, context: &mut Context) -> Result<Vec<Vec<Text<'a>>>, Error> {
        let Some(selector) = &self.plan.selector else { mistyped() };
        let Value::Record(_, lists) = crate::extract(selector, input, context)?.0 else { mistyped() };
        let texts = |list: Value<'a>| match list {
            Value::List(values) => values.into_iter().map(Text::from_value).collect(),
            _ => mistyped(),
        };
        Ok(lists.into_iter().map(texts).collect())
    }

    fn selector(&self) -> Option<&dyn Extractor> {
        self.selector.as_ref().map(|selector| selector as _)
    }

    fn filter<'a>(&'a self, stage: usize, batch: &mut Batch<'a>) -> Result<(), Error> {
        let (stage, mut context) = (&self.plan.stages[stage], Context::new());
        let mut machine = Machine::new(&stage.plan, &mut context);
        batch.retain(|row| {
            for &(element, var) in &stage.cells {
                machine.put(var, row[element].text.take());
            }
            match machine.block(&stage.plan.steps) {
                Ok(()) => {}
                Err(Stop::Error(error)) => return Err(*error),
                Err(_) => return Ok(false),
            }
            for &(element, var) in &stage.cells {
                row[element].text = FromValue::taken(&mut machine.values[var.0]);
            }
            Ok(true)
        })
    }
}
