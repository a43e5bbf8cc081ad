//! Lowers fields and their children, and looks up the names that they refer to.

use std::collections::HashMap;

use super::Lowering;
use super::parse::{Children, Field, Query};
use super::selection::Selection;
use crate::ir::{Builder, Expr, Field as Alternative, Function, Plan, Record, RecordKind};

impl<'t> Lowering<'t> {
    pub(super) fn query(&mut self, query: &Query<'t>) -> Expr {
        let input = Selection::Texts(Plan::INPUT);
        match query {
            Query::Object(fields) => self.object("", fields, input),
            Query::Bare(field) => match self.level(std::slice::from_ref(field), input).pop() {
                Some((_, value)) => value,
                None => self.builder.plan.record("", Vec::new()),
            },
        }
    }

    /// The selection of the field that `name` refers to.
    pub(super) fn look_up(&mut self, name: &str) -> Option<Selection> {
        let field = self.levels.iter().rev().flatten().find(|(other, _)| *other == name);
        field.map(|&(_, selection)| selection).or_else(|| match name {
            "__ROOT__" => Some(Selection::Texts(Plan::INPUT)),
            "__URL__" => Some(Selection::Texts(self.builder.bind("url", Function::OwnUrl.of([])))),
            _ => None,
        })
    }

    /// The name and value of each of `fields` that is not hidden.
    fn level(&mut self, fields: &[Field<'t>], parent: Selection) -> Vec<(&'t str, Expr)> {
        // All the pipelines come first, since children may refer to later fields of this level.
        let depth = self.levels.len();
        self.levels.push(Vec::new());
        let mut numbers = Vec::new();
        for field in fields {
            let (selection, number) = self.pipeline(field, parent);
            self.levels[depth].push((field.name, selection));
            numbers.push(number);
        }
        let mut values = Vec::new();
        for (index, (field, number)) in fields.iter().zip(numbers).enumerate() {
            let since = self.builder.plan.now();
            let value = number.unwrap_or_else(|| self.value(field, depth, index));
            self.builder.plan.place(since, field.span.clone());
            values.extend((!field.is_hidden()).then_some((field.name, value)));
        }
        self.levels.pop();
        values
    }

    fn object(&mut self, name: &str, fields: &[Field<'t>], parent: Selection) -> Expr {
        let values = self.level(fields, parent);
        let last: HashMap<&str, usize> =
            values.iter().enumerate().map(|(index, &(name, _))| (name, index)).collect();
        let output = values.into_iter().enumerate().filter(|(index, (name, _))| last[name] == *index);
        self.builder.plan.record(name, output.map(|(_, (name, value))| (name.to_owned(), value)).collect())
    }

    /// The value of a field, which is at `index` in the level at `depth`.
    fn value(&mut self, field: &Field<'t>, depth: usize, index: usize) -> Expr {
        let selection = self.levels[depth][index].1;
        let (Children::Objects(fields) | Children::List(fields)) = &field.children else {
            return match &field.children {
                Children::Object(fields) => self.object(field.name, fields, selection),
                _ => selection.text(&mut self.builder).into(),
            };
        };
        let item_name = format!("{} item", field.name);
        let item = self.builder.start_list(&selection.items());
        // Under an array, the field's own name means the current item.
        let current = selection.with_items(item);
        self.levels[depth][index].1 = current;
        let values = match field.children {
            Children::Objects(_) => vec![self.object(&item_name, fields, current)],
            _ => {
                let values = self.level(fields, current);
                of_one_type(values, item_name, &mut self.builder)
            }
        };
        self.levels[depth][index].1 = selection;
        Expr::Take(self.builder.end_list(field.name, item, selection.items(), values))
    }
}

/// The values themselves if they have one type, or else as the alternatives of a choice.
fn of_one_type(values: Vec<(&str, Expr)>, name: String, builder: &mut Builder) -> Vec<Expr> {
    let (mut fields, mut indexes): (Vec<Alternative>, Vec<usize>) = (Vec::new(), Vec::new());
    for (key, value) in &values {
        let ty = builder.plan.type_of(value);
        indexes.push(fields.iter().position(|field| field.ty == ty).unwrap_or_else(|| {
            fields.push(Alternative::new(*key, ty));
            fields.len() - 1
        }));
    }
    let values = values.into_iter().map(|(_, value)| value);
    if fields.len() < 2 {
        return values.collect();
    }
    let choice = builder.plan.record_type(Record { name, fields, kind: RecordKind::Choice });
    values.zip(indexes).map(|(value, index)| Expr::Alternative(choice, index, Box::new(value))).collect()
}
