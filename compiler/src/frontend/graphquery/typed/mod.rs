//! Lowers the fields that declare a type. Their pipelines work item by item, and end in a conversion.

mod calls;
#[cfg(feature = "emit")]
mod handed;
mod items;
mod types;

use calls::Pipeline;
#[cfg(feature = "emit")]
pub(crate) use handed::type_in_plan;
use items::{Items, Values};
use types::{Conversion, ValueType};

use super::Lowering;
use super::parse::{Call, Children, Declared, Field};
use super::pipeline::Site;
use super::selection::{Selection, Sourced};
use crate::ir::{Expr, Function, Step, Type, Var};
use crate::mistake::Mistake;

/// What one pipeline gives. All but one of its branches are empty.
type Alternative = Vec<(Values, Conversion)>;

impl<'t> Lowering<'t> {
    /// What references to the field read, and its value.
    pub(super) fn typed_field(
        &mut self,
        field: &Field<'t>,
        declared: &Declared<'t>,
        parent: Sourced,
    ) -> (Sourced, Option<Expr>) {
        let ty = ValueType::of(declared).unwrap_or_else(|mistake| {
            self.mistakes.push(mistake);
            ValueType::Text
        });
        if !matches!(field.children, Children::None) {
            let mistake = Mistake::new(field.span.clone(), "a typed field cannot have children");
            self.mistakes.push(mistake.help("give the types to the children instead"));
        }
        let alternatives = Vec::from_iter(
            field.pipelines.iter().map(|calls| self.alternative(field, declared, ty, calls, parent)),
        );
        let name = Vec::from_iter(self.path.iter().copied().chain([field.name])).join(".");
        let since = self.builder.plan.now();
        let value = match ty {
            ValueType::Exists => self.exists(field.name, alternatives),
            _ if declared.is_list => self.list(field.name, &name, ty, alternatives),
            _ => self.single(field.name, &name, alternatives),
        };
        let (has_value, plain) = match ty {
            ValueType::Exists => (value.into(), value.into()),
            _ if declared.is_list => (Expr::from(value).exists(), Expr::Take(value)),
            _ if declared.is_required => (Expr::from(value).exists(), Expr::from(value).or_default()),
            _ => (true.into(), value.into()),
        };
        if declared.is_required {
            self.require(has_value, &name);
        }
        let printed = match declared.is_list {
            true => Expr::Empty(Type::Text.optional()),
            false => Function::Printed.of([value.into()]),
        };
        let printed = self.builder.bind("printed", printed);
        self.printed.insert(printed);
        self.builder.plan.place(since, field.span.clone());
        (Sourced { selection: Selection::Texts(printed), ..parent }, Some(plain))
    }

    fn alternative(
        &mut self,
        field: &Field<'t>,
        declared: &Declared<'t>,
        ty: ValueType,
        calls: &[Call<'t>],
        parent: Sourced,
    ) -> Alternative {
        let mut calls = self.valid_calls(calls);
        let argument = calls.pop_if(|last| ty.last_call() == Some(last.name)).map_or(Ok("".into()), |call| {
            self.conversion_argument(Site {
                call,
                own: field.name,
                input: parent.selection,
                origin: parent.origin,
            })
        });
        let argument = argument.unwrap_or_else(|mistake| {
            self.mistakes.push(mistake);
            "".into()
        });
        let pipeline = Pipeline { own: field.name, ty, is_list: declared.is_list };
        let (together, each) = calls.split_at(pipeline.start_of_removal(&calls));
        let branches = self.typed_pipeline(pipeline, together, parent);
        let since = self.builder.plan.now();
        let finish = |items: Items<'_, 't>| {
            let conversion = Conversion { ty, argument: argument.clone(), origin: items.origin };
            (self.read_each_after(each, items, pipeline), conversion)
        };
        let alternative = branches.into_iter().map(finish).collect();
        self.builder.plan.place(since, calls.last().map_or(&field.span, |last| &last.whole).clone());
        alternative
    }

    /// The others are mistakes.
    fn valid_calls<'c>(&mut self, calls: &'c [Call<'t>]) -> Vec<&'c Call<'t>> {
        calls
            .iter()
            .filter(|call| call.check().map_err(|mistake| self.mistakes.push(mistake)).is_ok())
            .collect()
    }

    fn exists(&mut self, key: &str, alternatives: Vec<Alternative>) -> Var {
        let plan = &mut self.builder.plan;
        let any = Expr::any(alternatives.into_iter().flatten().map(|(values, _)| values.all(plan).exists()));
        self.builder.bind(key, any)
    }

    /// Of the alternatives that have an item which does not convert, the last warns, and only if none has a value.
    fn single(&mut self, key: &str, name: &str, alternatives: Vec<Alternative>) -> Var {
        let mut firsts = Vec::new();
        for (values, conversion) in alternatives.into_iter().flatten() {
            let first = self.not_blank(values, conversion.ty).nth(0);
            firsts.push((self.builder.bind("first", first), conversion));
        }
        let converted = |this: &mut Self, (first, conversion): &(Var, Conversion), name: &str| {
            this.converted((*first).into(), conversion, name)
        };
        let mut value = converted(self, &firsts[0], name);
        for later in &firsts[1..] {
            value = Expr::choose(Expr::from(later.0).exists(), converted(self, later, name), value);
        }
        for earlier in firsts.iter().rev().skip(1) {
            let quietly = converted(self, earlier, "");
            let found = self.builder.bind("alternative", quietly);
            value = Expr::choose(Expr::from(found).exists(), found.into(), value);
        }
        self.builder.bind(key, value)
    }

    /// Only the last alternative warns, and only if it is reached.
    fn list(&mut self, key: &str, name: &str, ty: ValueType, alternatives: Vec<Alternative>) -> Var {
        let (count, mut earlier) = (alternatives.len(), Vec::<(Expr, Var)>::new());
        for (index, branches) in alternatives.into_iter().enumerate() {
            let list = self.builder.list(key, ty.in_plan());
            let name = if index + 1 == count { name } else { "" };
            let mut steps = Vec::new();
            for (values, conversion) in branches {
                steps.extend(self.push_converted(values, &conversion, name, list));
            }
            let is_reached = !Expr::any(earlier.iter().map(|(has_value, _)| has_value.clone()));
            self.builder.add(Step::all_if(is_reached, steps));
            let has_value = match ty.in_plan() {
                Type::Text => {
                    self.builder.plan.any_of(list.into(), |_, text| !Function::IsBlank.of([text.into()]))
                }
                _ => Expr::from(list).exists(),
            };
            earlier.push((has_value, list));
        }
        let last = earlier.pop().expect("a field has a pipeline").1;
        let choose =
            |later: Expr, (has_value, list): (Expr, Var)| Expr::choose(has_value, list.into(), later);
        self.builder.bind(key, earlier.into_iter().rfold(last.into(), choose))
    }

    /// Has the item of the nearest list left out, or else the page not match, unless `has_value` holds.
    fn require(&mut self, has_value: Expr, name: &str) {
        let found = Function::Required.of([has_value, name.into()]);
        match self.requirements.last_mut() {
            Some(requirements) => requirements.push(found.exists()),
            None => {
                let var = self.builder.plan.variable("required", Type::Bool);
                self.builder.add([Step::Expect(var, found)]);
            }
        }
    }
}
