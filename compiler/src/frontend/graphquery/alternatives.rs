//! Lowers `a || b` in a field without a type.

use super::Lowering;
use super::parse::{Children, Field};
use super::selection::{Dialect, Selection, Sourced};
use crate::frontend::xpath::Contexts;
use crate::ir::{Expr, Function};
use crate::mistake::Mistake;

impl<'t> Lowering<'t> {
    /// The field's selection, and its value too if it ends in `number()`.
    pub(super) fn alternatives(&mut self, field: &Field<'t>, parent: Sourced) -> (Sourced, Option<Expr>) {
        let all = Vec::from_iter(field.pipelines.iter().map(|calls| self.pipeline(field, calls, parent)));
        let since = self.builder.plan.now();
        let chosen = all.into_iter().rev().reduce(|(later, later_number), (first, number)| {
            let chosen = match field.children {
                Children::None => self.first_with_text([first, later], [number, later_number]),
                _ => self.first_with_items(first, later).map(|selection| (selection, None)),
            };
            chosen.unwrap_or_else(|(message, help)| {
                self.mistakes.push(Mistake::new(field.span.clone(), message).help(help));
                (first, None)
            })
        });
        self.builder.plan.place(since, field.span.clone());
        chosen.expect("a field has a pipeline")
    }

    fn first_with_text(
        &mut self,
        both: [Sourced; 2],
        numbers: [Option<Expr>; 2],
    ) -> Result<(Sourced, Option<Expr>), Refusal> {
        let [first, later] = both.map(|one| one.selection.text(&mut self.builder));
        let choose = |first_value, later_value| {
            Expr::choose(Function::IsBlank.of([first.into()]), later_value, first_value)
        };
        let number = match numbers {
            [None, None] => None,
            [Some(first), Some(later)] => Some(self.builder.bind("number", choose(first, later)).into()),
            _ => {
                return Err((
                    "some of this field's alternatives end in `number()`, and some do not",
                    "end all of them so, or declare the field as `name: number`",
                ));
            }
        };
        let text = self.builder.bind("text", choose(first.into(), later.into()));
        Ok((Sourced { selection: Selection::Texts(text), ..both[0] }, number))
    }

    fn first_with_items(&mut self, first: Sourced, later: Sourced) -> Result<Sourced, Refusal> {
        let has_items = first.selection.items().exists();
        let choose = |this: &mut Self, first: Expr, later: Expr| {
            this.builder.bind("chosen", Expr::choose(has_items, first, later))
        };
        let selection = match (first.selection, later.selection) {
            (Selection::Json(first), Selection::Json(later)) => {
                Selection::Json(choose(self, first.into(), later.into()))
            }
            (first @ Selection::Texts(_), later @ Selection::Texts(_)) => {
                Selection::Texts(choose(self, first.items().collect(), later.items().collect()))
            }
            (one @ Selection::Nodes { contexts, .. }, other @ Selection::Nodes { contexts: others, .. }) => {
                if contexts.page != others.page {
                    return Err((
                        "this field's alternatives select from different documents",
                        "give each of them a field of its own, or call `remove` in the children",
                    ));
                }
                let is_xpath = one.is_from_xpath() && other.is_from_xpath();
                let [one, other] = [one, other].map(|nodes| match is_xpath {
                    true => nodes.items().collect(),
                    false => Expr::from(nodes.roots(&mut self.builder).nodes).collect(),
                });
                let contexts = Contexts { nodes: choose(self, one, other), is_document: false, ..contexts };
                let made_by = if is_xpath { Dialect::Xpath } else { Dialect::Css };
                Selection::Nodes { contexts, made_by, texts: None }
            }
            _ => {
                return Err((
                    "this field's alternatives are of different kinds",
                    "its children need all of them to be nodes, all texts, or all JSON",
                ));
            }
        };
        Ok(first.then(selection, &self.builder))
    }
}

/// A mistake's message and help.
type Refusal = (&'static str, &'static str);
