//! Runs the parts of a job that are plans.

use scrapec_compiler::{JobPlan, Plan, schema};
use scrapec_job::{Code, Job, Table};
use scrapec_runtime::schema::Schema;
use scrapec_runtime::stream::Extent;
use scrapec_runtime::{Context, Error, Input, Text};

use crate::Machine;
use crate::slots::FromValue;
use crate::steps::Stop;
use crate::value::{Value, mistyped};

/// A job, as the pipeline takes it.
pub struct Interpreted<'p>(pub &'p JobPlan);

impl Interpreted<'_> {
    fn selector(&self) -> &Plan {
        self.0.selector.as_ref().unwrap_or_else(|| mistyped())
    }
}

impl Code for Interpreted<'_> {
    fn job(&self) -> Job {
        self.0.job.clone()
    }

    fn locate<'a>(&'a self, input: Input<'a>, context: &mut Context) -> Result<Vec<Vec<Text<'a>>>, Error> {
        let Value::Record(_, lists) = crate::extract(self.selector(), input, context)?.0 else { mistyped() };
        let texts = |list: Value<'a>| match list {
            Value::List(values) => values.into_iter().map(Text::from_value).collect(),
            _ => mistyped(),
        };
        Ok(lists.into_iter().map(texts).collect())
    }

    fn extract(&self, input: Input<'_>, context: &mut Context) -> Result<String, Error> {
        let result = crate::extract(self.selector(), input, context)?;
        Ok(serde_json::to_string(&result).expect("a result has a JSON form"))
    }

    fn schema(&self) -> Schema {
        schema::of(self.selector())
    }

    fn extent(&self) -> &Extent {
        &self.selector().extent
    }

    fn filter<'a>(&'a self, stage: usize, table: &mut Table<'a>) -> Result<(), Error> {
        let (stage, mut context) = (&self.0.stages[stage], Context::new());
        let mut machine = Machine::new(&stage.plan, &mut context);
        table.retain(|row| {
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
