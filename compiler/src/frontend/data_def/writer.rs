//! The state of lowering one plan, and ways to add steps to it.

use std::collections::{BTreeSet, HashMap};

use scrapec_runtime::{Datum, Reading};

use super::kinds::Kinds;
use super::{Definition, Format};
use crate::ir::{Expr, Function, Literal, Plan, Step, Type, Var};
use crate::mistake::Mistake;

/// An expression for a `Datum`, and what it can be.
#[derive(Clone)]
pub(super) struct Typed {
    pub expr: Expr,
    pub kinds: Kinds,
}

impl From<Datum<'static>> for Typed {
    fn from(datum: Datum<'static>) -> Typed {
        Typed { kinds: Kinds::of_datum(&datum), expr: datum.into() }
    }
}

/// Links and nodes are numbered separately.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Slot {
    Link(i64),
    Node(i64),
}

#[derive(Clone, Default)]
pub(super) struct Slots {
    pub vars: HashMap<Slot, Var>,
    /// Those that an earlier node_def stores.
    pub stored: BTreeSet<Slot>,
}

pub(super) struct Writer<'i, 't> {
    pub definition: &'i Definition<'i, 't>,
    pub plan: Plan,
    /// The block being written.
    pub steps: Vec<Step>,
    pub page: Var,
    pub is_json: Expr,
    pub slots: Slots,
    /// The ids of the caller's functions that are called.
    pub functions: BTreeSet<i64>,
}

impl<'i, 't> Writer<'i, 't> {
    pub fn new(definition: &'i Definition<'i, 't>) -> Self {
        Writer {
            definition,
            plan: Plan::new(Reading::default()),
            steps: Vec::new(),
            page: Plan::INPUT,
            is_json: (definition.format == Format::Json).into(),
            slots: Slots::default(),
            functions: BTreeSet::new(),
        }
    }

    /// The plan that shows a document as the pattern sees it.
    pub fn outline(definition: &'i Definition<'i, 't>) -> Result<Plan, Mistake> {
        let mut writer = Writer::new(definition);
        writer.open()?;
        let outline = Function::Outline.on(writer.page, []);
        Ok(writer.finish(outline, Function::RequireLinkFunctions))
    }

    /// Ends the plan. It starts by checking with `require` that the caller's functions are there.
    pub fn finish(mut self, result: Expr, require: Function) -> Plan {
        if !self.functions.is_empty() {
            let ids = Datum::List(self.functions.iter().copied().map(Datum::Int).collect());
            self.steps.insert(0, Step::Run(require.of([ids.into()])));
        }
        Plan { steps: self.steps, result, ..self.plan }
    }

    pub fn bind(&mut self, name: &str, value: Expr) -> Var {
        self.plan.bind(name, value, &mut self.steps)
    }

    /// A variable that starts as the default of its type.
    pub fn declare(&mut self, name: &str, ty: Type) -> Var {
        self.bind(name, Expr::Empty(ty))
    }

    /// Works out `value` now, as a `Datum`, to be used once.
    pub fn computed(&mut self, value: Expr, kinds: Kinds) -> Typed {
        let var = self.bind("value", value);
        let expr = match self.plan[var].ty {
            Type::Text => Function::DatumOfText.of([Expr::Take(var)]),
            Type::Bool => Function::DatumOfBool.of([var.into()]),
            Type::Int => Function::DatumOfInt.of([var.into()]),
            _ => Expr::Take(var),
        };
        Typed { expr, kinds }
    }

    /// Passes `value`, and then `others`, to a function. `kinds` says what that makes of its kinds.
    pub fn apply(
        &mut self,
        function: Function,
        value: Typed,
        others: impl IntoIterator<Item = Expr>,
        kinds: impl FnOnce(Kinds) -> Kinds,
    ) -> Typed {
        let arguments = [value.expr].into_iter().chain(others).collect();
        self.computed(Expr::Call { function, arguments, page: None }, kinds(value.kinds))
    }

    /// As [`Writer::apply`], for a function that keeps each value's kind.
    pub fn edit(
        &mut self,
        function: Function,
        value: Typed,
        others: impl IntoIterator<Item = Expr>,
    ) -> Typed {
        self.apply(function, value, others, |same| same)
    }

    /// The steps that `write` adds, as a block of their own.
    pub fn block(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<(), Mistake>,
    ) -> Result<Vec<Step>, Mistake> {
        let outer = std::mem::take(&mut self.steps);
        write(self)?;
        Ok(std::mem::replace(&mut self.steps, outer))
    }

    pub fn add_if(&mut self, condition: Expr, steps: Vec<Step>) {
        match condition {
            Expr::Literal(Literal::Bool(holds)) => self.steps.extend(steps.into_iter().filter(|_| holds)),
            _ => self.steps.extend((!steps.is_empty()).then_some(Step::If(condition, steps))),
        }
    }

    /// Runs what `write` adds for each of `items`, until the flag `until` is set.
    pub fn for_each(
        &mut self,
        items: Expr,
        until: Option<Var>,
        write: impl FnOnce(&mut Self, Var) -> Result<(), Mistake>,
    ) -> Result<(), Mistake> {
        let item = self.plan.item_of(&items);
        let body = self.block(|this| write(this, item))?;
        self.steps.push(Step::Each { item, over: items, body, until });
        Ok(())
    }

    pub fn by_format(&self, json: Expr, markup: Expr) -> Expr {
        match self.definition.format {
            Format::Json => json,
            Format::Markup => markup,
            Format::Either => Expr::choose(self.is_json.clone(), json, markup),
        }
    }
}
