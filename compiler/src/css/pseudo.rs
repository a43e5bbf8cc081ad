//! Lowers pseudo-classes.

use scrapec_runtime::case::folded;

use super::attribute::regex_test;
use super::{Lowering, Pair, Rule, unescaped};
use crate::Mistake;
use crate::grammar::{child, span};
use crate::ir::{Expr, Function, Var};

const PLAIN: [&str; 18] = [
    "active",
    "checked",
    "disabled",
    "empty",
    "enabled",
    "first-child",
    "first-of-type",
    "focus",
    "hover",
    "input",
    "last-child",
    "last-of-type",
    "link",
    "only-child",
    "only-of-type",
    "root",
    "target",
    "visited",
];
const WITH_ARGUMENT: [&str; 12] = [
    "contains",
    "containsown",
    "has",
    "haschild",
    "lang",
    "matches",
    "matchesown",
    "not",
    "nth-child",
    "nth-last-child",
    "nth-last-of-type",
    "nth-of-type",
];
const CONTROLS: [&str; 4] = ["input", "select", "textarea", "button"];

impl Lowering<'_> {
    pub(super) fn pseudo(&mut self, pseudo: Pair<'_>, element: Var) -> Result<Expr, Mistake> {
        let parts: Vec<Pair<'_>> = pseudo.into_inner().collect();
        let name = unescaped(&parts[0]).to_ascii_lowercase();
        if parts[0].as_rule() == Rule::plain {
            let test = self.plain(&name, element).filter(|_| parts.len() == 1);
            return test.ok_or_else(|| unknown(&name, &parts[0]));
        }
        let (argument, page) = (&parts[1], self.page);
        let text = || {
            if name.ends_with("own") { Function::OwnText } else { Function::NodeText }
                .on(page, [element.into()])
        };
        Ok(match name.as_str() {
            "not" => !self.list(argument, element)?,
            "has" | "haschild" => self.has(argument, element, name == "haschild")?,
            "contains" => Function::TextContains
                .on(page, [element.into(), folded(&unescaped(argument)).as_str().into()]),
            "containsown" => Function::Contains
                .of([Function::LowerCase.of([text()]), folded(&unescaped(argument)).as_str().into()]),
            "matches" | "matchesown" => regex_test(argument, text())?,
            "lang" => {
                let [own, around] = [element, self.node()].map(|node| {
                    (node, self.value_test(node, "lang", Function::HasCode, &unescaped(argument), false))
                });
                Expr::any([own.1, self.look_back(" ", element, around.0, around.1)])
            }
            "nth-child" => self.position(Function::Position, element, series(argument)?),
            "nth-last-child" => self.position(Function::PositionFromEnd, element, series(argument)?),
            "nth-of-type" => self.position(Function::TypePosition, element, series(argument)?),
            _ => self.position(Function::TypePositionFromEnd, element, series(argument)?),
        })
    }

    fn has(&mut self, list: &Pair<'_>, element: Var, children_only: bool) -> Result<Expr, Mistake> {
        let mut tests = Vec::new();
        for complex in list.clone().into_inner() {
            if !children_only && complex.as_str().starts_with(['>', '+', '~']) {
                tests.push(self.relative(complex, element)?);
            } else {
                let inner = self.node();
                let test = self.complex(complex, inner)?;
                tests.push(self.look_on(if children_only { ">" } else { " " }, element, inner, test));
            }
        }
        Ok(Expr::any(tests))
    }

    fn plain(&mut self, name: &str, element: Var) -> Option<Expr> {
        let page = self.page;
        let lacks = |relative: Function| !relative.on(page, [element.into()]).exists();
        Some(match name {
            "root" => lacks(Function::ParentElement),
            "first-child" => lacks(Function::PreviousElement),
            "last-child" => lacks(Function::NextElement),
            "only-child" => Expr::all([lacks(Function::PreviousElement), lacks(Function::NextElement)]),
            "first-of-type" => self.position(Function::TypePosition, element, (0, 1)),
            "last-of-type" => self.position(Function::TypePositionFromEnd, element, (0, 1)),
            "only-of-type" => {
                Expr::all([self.plain("first-of-type", element)?, self.plain("last-of-type", element)?])
            }
            "empty" => {
                let is_blank = Function::IsBlank.of([Function::NodeText.on(page, [element.into()])]);
                Expr::all([lacks(Function::ChildElements), is_blank])
            }
            "input" => self.is_among(element, &CONTROLS),
            "link" => Expr::all([
                self.is_among(element, &["a", "area", "link"]),
                self.has_attribute(element, "href"),
            ]),
            "checked" => {
                let kinds = ["checkbox", "radio"]
                    .map(|kind| self.value_test(element, "type", Function::Equals, kind, true));
                let input = [
                    self.is_among(element, &["input"]),
                    self.has_attribute(element, "checked"),
                    Expr::any(kinds),
                ];
                let option = [self.is_among(element, &["option"]), self.has_attribute(element, "selected")];
                Expr::any([Expr::all(input), Expr::all(option)])
            }
            "disabled" | "enabled" => {
                let can_be =
                    self.is_among(element, &[&CONTROLS[..], &["option", "optgroup", "fieldset"]].concat());
                let is_disabled = self.is_disabled(element);
                Expr::all([can_be, if name == "disabled" { is_disabled } else { !is_disabled }])
            }
            "visited" | "hover" | "active" | "focus" | "target" => false.into(),
            _ => return None,
        })
    }

    fn is_among(&self, element: Var, names: &[&str]) -> Expr {
        Expr::any(names.iter().map(|name| Expr::has_name(element, name, self.page)))
    }

    fn is_disabled(&mut self, element: Var) -> Expr {
        let fieldset = self.node();
        let disables =
            Expr::all([self.is_among(fieldset, &["fieldset"]), self.has_attribute(fieldset, "disabled")]);
        let inherits =
            Expr::all([self.is_among(element, &CONTROLS), self.look_back(" ", element, fieldset, disables)]);
        Expr::any([self.has_attribute(element, "disabled"), inherits])
    }

    fn position(&mut self, counted_by: Function, element: Var, (step, offset): (i64, i64)) -> Expr {
        let memo = self.builder.memo(self.page);
        Function::FitsSeries.of([
            counted_by.on(self.page, [element.into(), memo.into()]),
            step.into(),
            offset.into(),
        ])
    }
}

/// The `a` and `b` of `an+b`.
fn series(series: &Pair<'_>) -> Result<(i64, i64), Mistake> {
    let text = |rule| child(series, rule).map(|part| part.as_str());
    let number = |text: String| {
        let too_large = |_| {
            Mistake::new(span(series), "this position is too large").help("no element has so many siblings")
        };
        text.parse::<i32>().map(i64::from).map_err(too_large)
    };
    if text(Rule::odd).or(text(Rule::even)).is_some() {
        return Ok((2, text(Rule::odd).is_some().into()));
    }
    let step = match text(Rule::step) {
        Some(sign @ ("" | "+" | "-")) => format!("{sign}1"),
        other => other.unwrap_or("0").to_owned(),
    };
    Ok((number(step)?, number([text(Rule::sign).unwrap_or(""), text(Rule::digits).unwrap_or("0")].concat())?))
}

fn unknown(name: &str, pair: &Pair<'_>) -> Mistake {
    let at = |message: String| Mistake::new(span(pair), message);
    match name {
        _ if name.starts_with(':') => at(format!("the pseudo-element `:{name}` selects no element"))
            .help("select the element, then take `text()` or `attr(\"name\")`"),
        _ if PLAIN.contains(&name) => {
            at(format!("`:{name}` takes no argument")).help("leave out the brackets")
        }
        _ if WITH_ARGUMENT.contains(&name) => {
            at(format!("`:{name}` needs an argument")).help("add it in brackets")
        }
        "first" | "last" | "eq" | "nth" => at(format!("unknown pseudo-class `:{name}`")).help(
            "pick one match with `eq(\"0\")` after the selector, or use `:first-child` or `:nth-child()`",
        ),
        _ => at(format!("unknown pseudo-class `:{name}`"))
            .suggest(name, &[&PLAIN[..], &WITH_ARGUMENT].concat()),
    }
}
