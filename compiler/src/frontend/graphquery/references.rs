//! Looks up the names that fields refer to, and fills placeholders.

use std::ops::Range;

use super::Lowering;
use super::parse::{Argument, Call};
use super::pipeline::Site;
use super::selection::{Origin, Selection, Sourced};
use crate::ir::{Expr, Function, Type, Var};
use crate::mistake::Mistake;

/// Each `{$name}` and `{$}` in `text`, with its place.
fn placeholders(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut searched = 0;
    let all = std::iter::from_fn(move || {
        let (before, after) = text[searched..].split_once("{$")?;
        let (start, name) = (searched + before.len(), after.split_once('}')?.0);
        searched = start + name.len() + "{$}".len();
        Some((start..searched, name))
    });
    all.filter(|(_, name)| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'))
}

impl Call<'_> {
    /// Whether a placeholder stands for the call's input, in the field called `own`.
    pub(super) fn reads_input(&self, own: &str) -> bool {
        let mut names = self.arguments.iter().flat_map(|argument| placeholders(&argument.text));
        names.any(|(_, name)| name.is_empty() || name == own)
    }
}

impl<'t> Lowering<'t> {
    /// The field that `name` refers to, if one is in scope.
    pub(super) fn look_up(&mut self, name: &str) -> Option<Sourced> {
        let field = self.levels.iter().rev().flatten().find(|(other, _)| *other == name);
        field.map(|&(_, field)| field).or_else(|| match name {
            "__ROOT__" => Some(self.root),
            "__URL__" => {
                let url = self.builder.bind("url", Function::OwnUrl.of([]));
                Some(Sourced { selection: Selection::Texts(url), ..self.root })
            }
            _ => None,
        })
    }

    /// The mistake of using `name`, at `span` in an argument, where it is not in scope.
    pub(super) fn not_in_scope(&self, name: &str, span: Range<usize>, argument: &Argument<'t>) -> Mistake {
        let fields = self.levels.iter().flatten().map(|&(name, _)| name);
        let in_scope = Vec::from_iter(fields.take(20).chain(["__ROOT__", "__URL__"]));
        let message =
            format!("`{name}` is no earlier field of this level, and no field of a level around it");
        argument.locate(Mistake::new(span, message).suggest(name, &in_scope))
    }

    /// Where the result of a call comes from, if that is not where its input does.
    pub(super) fn other_origin(&mut self, call: &Call<'t>, own: &str, is_on_input: bool) -> Option<Origin> {
        let argument = call.arguments.first()?.text.as_str();
        let name = match call.name {
            "json" if is_on_input => return Some(Origin::Json),
            "link" => argument,
            "template" => placeholders(argument).next()?.1,
            _ => return None,
        };
        self.look_up(name).filter(|_| name != own).map(|field| field.origin)
    }

    /// Whether each typed field that a call's placeholders name has a value.
    pub(super) fn has_references(&mut self, call: &Call<'t>, own: &str) -> Expr {
        let names = call.arguments.iter().flat_map(|argument| placeholders(&argument.text));
        let typed = names.filter(|(_, name)| *name != own).filter_map(|(_, name)| self.printed_value(name));
        Expr::all(Vec::from_iter(typed.map(|value| Expr::from(value).exists())))
    }

    /// The value of the typed field called `name`, as it is printed, if that name refers to one.
    pub(super) fn printed_value(&mut self, name: &str) -> Option<Var> {
        let Selection::Texts(text) = self.look_up(name)?.selection else { return None };
        self.printed.contains(&text).then_some(text)
    }

    /// An argument with its placeholders filled. It is literal if it has none.
    pub(super) fn argument(&mut self, site: Site<'_, 't>, index: usize) -> Expr {
        let argument = &site.call.arguments[index];
        let (text, mut parts, mut copied) = (argument.text.as_str(), Vec::new(), 0);
        for (span, name) in placeholders(text) {
            let value = match self.look_up(name) {
                _ if name.is_empty() || name == site.own => site.input.string(&mut self.builder).into(),
                Some(field) => field.selection.text(&mut self.builder).into(),
                None => {
                    self.mistakes.push(self.not_in_scope(name, span.clone(), argument));
                    Expr::Empty(Type::Text)
                }
            };
            parts.extend(
                (copied < span.start).then(|| text[copied..span.start].into()).into_iter().chain([value]),
            );
            copied = span.end;
        }
        parts.extend((parts.is_empty() || copied < text.len()).then(|| text[copied..].into()));
        if parts.len() == 1 { parts.remove(0) } else { Function::Join.of([Expr::Concat(parts), "".into()]) }
    }
}
