//! Runs a plan by calling the same runtime functions that generated code calls.

mod calls;
#[doc(hidden)]
pub mod dynamic;
mod exprs;
#[doc(hidden)]
pub mod inspect;
mod items;
#[doc(hidden)]
pub mod job;
mod lookup;
pub mod pattern;
mod scan;
mod slots;
mod steps;
mod stream;
mod value;

use std::ops::Deref;
use std::rc::Rc;

use scrapec_compiler::ir::Var;
use scrapec_compiler::{Plan, with_stack_for};
use scrapec_runtime::stream::{Trial, Visitor, unless_tried};
use scrapec_runtime::{Context, Document, Error, Input, Origin, Page, PageRequest, extraction};
use serde::Serialize;
use steps::Observer;
#[doc(hidden)]
pub use value::Extracted;
use value::{Value, mistyped};

/// Matches a plan in a document. The result serializes exactly as that of the compiled pattern does.
#[doc(hidden)]
pub fn extract<'a>(plan: &'a Plan, input: Input<'a>, context: &mut Context) -> Result<Extracted<'a>, Error> {
    with_stack_for(plan.stack_levels, || {
        let outcome = extraction::run(input, plan.charset, plan.weight, context, |document, context| {
            run(plan, document, context)
        });
        unless_tried(outcome, input, |result, trial| result.visit(&mut AsJson(trial)))
    })
}

fn run<'a>(plan: &'a Plan, document: Document<'a>, context: &mut Context) -> Result<Extracted<'a>, Error> {
    let mut machine = Machine::on(plan, document, context);
    match machine.run(&plan.steps)? {
        Some(failed) => Err(Error::NoMatch { line: plan.line_of(&plan.steps[failed]) }),
        None => Ok(machine.result()),
    }
}

/// Shows a trial the parts of a result as JSON.
struct AsJson<'t>(&'t mut Trial);

impl Visitor for AsJson<'_> {
    fn list<T: Serialize>(&mut self, part: usize, items: &[T]) {
        self.0.list(part, serde_json::to_string(items).ok());
    }

    fn field<T: Serialize>(&mut self, _: usize, value: &T) {
        self.0.fields(serde_json::to_string(value).ok());
    }
}

/// The request that gets a plan's page, if it describes one.
#[doc(hidden)]
pub fn page_request(plan: &Plan, context: &mut Context) -> Option<Result<PageRequest, Error>> {
    let built = extract(plan.request.as_ref()?, Input::Text(""), context);
    Some(built.map(|request| if let Value::Request(request) = request.0 { *request } else { mistyped() }))
}

/// The state of one extraction.
#[doc(hidden)]
pub struct Machine<'a, 'c> {
    plan: &'a Plan,
    /// By variable.
    values: Vec<Value<'a>>,
    /// One more than the plan has, for a value on its way to its reader.
    spare: Var,
    /// That of the input.
    origin: Origin,
    context: &'c mut Context,
}

/// A page that an iterator can hold on to while the machine goes on running.
#[derive(Clone)]
#[doc(hidden)]
pub enum SharedPage<'a> {
    Own(Rc<Page<'a>>),
    /// That of the matcher which called the interpreter for one argument.
    Lent(&'a Page<'a>),
}

impl<'a> Deref for SharedPage<'a> {
    type Target = Page<'a>;

    #[inline]
    fn deref(&self) -> &Page<'a> {
        match self {
            SharedPage::Own(page) => page,
            SharedPage::Lent(page) => page,
        }
    }
}

impl<'a, 'c> Machine<'a, 'c> {
    fn new(plan: &'a Plan, context: &'c mut Context) -> Self {
        let spare = Var(plan.variables.len());
        Machine {
            plan,
            values: (0..=spare.0).map(|_| Value::Unset).collect(),
            spare,
            origin: Origin::default(),
            context,
        }
    }

    /// A machine whose input is `document`.
    #[inline]
    pub fn on(plan: &'a Plan, Document { text, origin }: Document<'a>, context: &'c mut Context) -> Self {
        let mut machine = Machine::new(plan, context);
        (machine.values[Plan::INPUT.0], machine.origin) = (Value::Text(text), origin);
        machine
    }

    /// The page that a variable holds.
    #[inline]
    pub fn page(&self, var: Var) -> &SharedPage<'a> {
        let Value::Page(page) = &self.values[var.0] else { mistyped() };
        page
    }

    /// A page whose tape may be filled further. No iterator ever holds such a page.
    #[inline]
    pub fn page_mut(&mut self, var: Var) -> &mut Page<'a> {
        let Value::Page(SharedPage::Own(page)) = &mut self.values[var.0] else { mistyped() };
        Rc::get_mut(page).unwrap_or_else(|| mistyped())
    }
}
