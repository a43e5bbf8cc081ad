//! Grades the functions that find data in a page's scripts, tables and attributes.

use scrapec::runtime::{Datum, dom};
use scrapec_compiler::ir::{Expr, Function, Var};

use super::state::Tracer;
use crate::diagnosis::grade::{Focus, Grade, best, loss};
use crate::diagnosis::text::text_in;

/// How many of a page's types, or of the names that its scripts assign to, are compared with the one wanted.
const MOST_NAMES: usize = 300;

impl<'a> Tracer<'a, '_> {
    /// The grade of a call that gives nothing, although its first argument has scripts, nodes or JSON.
    pub(super) fn embedded(
        &mut self,
        function: Function,
        arguments: &'a [Expr],
        page: Option<Var>,
        focus: &Focus,
    ) -> Grade {
        let message = match (function, page) {
            (Function::LinkedObject, _) => return self.linked_types(arguments, focus),
            (Function::Assigned, _) => return self.assigned_names(arguments, focus),
            (Function::Microdata, Some(page)) => return self.item_types(arguments, page, focus),
            (Function::Dig, _) => {
                &format!("nothing is called `\"{}\"` at any depth here", self.text(&arguments[1]))
            }
            (Function::Table, _) => "there is no table with a row of data here",
            (Function::Pairs, _) => "there is no `dt` with a `dd` here, and no row of two cells",
            _ => "there is no `img` or `source` with a URL here",
        };
        focus.fails(loss::NOTHING, message)
    }

    fn linked_types(&mut self, arguments: &'a [Expr], focus: &Focus) -> Grade {
        let scripts = Vec::from_iter(self.machine.items(&arguments[0]).iter().map(text_in));
        let wanted = self.text(&arguments[1]);
        let members = scripts.iter().flat_map(|script| script.split("\"@type\"").skip(1));
        let types = members.filter_map(|rest| rest.split('"').nth(1)).take(MOST_NAMES);
        let spell = |name: &str| format!("\"@type\": \"{name}\"");
        best(types.map(|actual| (self.wrong_value(&wanted, actual, focus, spell), None)))
            .unwrap_or_else(|| focus.fails(loss::NOTHING, "the JSON-LD here has no `@type`"))
    }

    fn item_types(&mut self, arguments: &'a [Expr], var: Var, focus: &Focus) -> Grade {
        let (wanted, roots) = (self.text(&arguments[1]), self.machine.items(&arguments[0]));
        let page = self.machine.page(var);
        let nodes =
            roots.iter().filter_map(|root| root.node()).flat_map(|root| dom::descendants_or_self(root, page));
        let types =
            Vec::from_iter(nodes.filter_map(|node| dom::attribute(node, "itemtype", page)).take(MOST_NAMES));
        let grades = types.into_iter().map(|attribute| {
            let focus = focus.on(Some(self.location_of_node(attribute, var)));
            let url = dom::text(attribute, self.machine.page(var));
            let actual = url.trim().rsplit(['/', '#']).next().unwrap_or_default();
            match actual == wanted {
                true => {
                    (focus.fails(0.0, "this element has the type, but is no item without `itemscope`"), None)
                }
                false => {
                    (self.wrong_value(&wanted, actual, &focus, |name| format!("itemtype=\"…/{name}\"")), None)
                }
            }
        });
        best(grades).unwrap_or_else(|| focus.fails(loss::NOTHING, "nothing here has an `itemtype`"))
    }

    fn assigned_names(&mut self, arguments: &'a [Expr], focus: &Focus) -> Grade {
        let wanted = self.text(&arguments[1]);
        let scripts = self.machine.items(&arguments[0]);
        let scripts = Vec::from_iter(scripts.iter().filter_map(|script| match script.datum()? {
            Datum::Text(text) => Some(text),
            _ => None,
        }));
        let is_wanted = |name: &str| global(name) == global(&wanted);
        let assignments = scripts.iter().flat_map(|script| assignments(script));
        // Minified code assigns to thousands of names, and few of them are given data.
        let names = assignments.filter(|&(name, is_data)| is_wanted(name) || (is_data && name.len() > 2));
        let grades = names.take(MOST_NAMES).map(|(name, _)| {
            let focus = focus.on(self.location_of_text(name));
            let grade = match is_wanted(name) {
                true => {
                    focus.fails(0.0, format!("`{name}` is assigned no literal here, and no script is run"))
                }
                false => self.wrong_value(global(&wanted), global(name), &focus, |name| format!("{name} =")),
            };
            (grade, None)
        });
        best(grades).unwrap_or_else(|| focus.fails(loss::NOTHING, format!("no script assigns to `{wanted}`")))
    }
}

/// A name without the parts that are optional.
fn global(name: &str) -> &str {
    let name = name.split_whitespace().next_back().unwrap_or_default();
    name.strip_prefix("window.").or(name.strip_prefix("self.")).unwrap_or(name)
}

/// Each name before a `=`, and whether data follows. It only looks for a near miss, so it need not parse.
fn assignments(script: &str) -> impl Iterator<Item = (&str, bool)> {
    script.match_indices('=').filter_map(|(at, _)| {
        let is_in_name = |c: char| c.is_alphanumeric() || "_$.".contains(c);
        let name = script[..at].trim_end().rsplit(|c| !is_in_name(c)).next()?;
        let value = script[at + 1..].trim_start();
        let is_data = value.starts_with(['{', '[']) || value.starts_with("JSON.parse");
        (!name.is_empty() && !value.starts_with(['=', '>'])).then_some((name, is_data))
    })
}
