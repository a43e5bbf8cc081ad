//! Lowers pseudo-classes.

use scrapec_runtime::case::folded;
use scrapec_runtime::dom::Kind;

use super::attribute::regex_test;
use super::forms::CONTROLS;
use super::{Lowering, Pair, Rule, parts_of, unescaped};
use crate::frontend::grammar::{child, span};
use crate::ir::{Among, Axis, Expr, Function, Part, Purpose, Test, TextStyle, Var};
use crate::mistake::Mistake;

const PLAIN: [&str; 22] = [
    "active",
    "any-link",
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
    "optional",
    "required",
    "root",
    "scope",
    "target",
    "visited",
];
const WITH_ARGUMENT: [&str; 14] = [
    "contains",
    "containsown",
    "has",
    "haschild",
    "is",
    "lang",
    "matches",
    "matchesown",
    "not",
    "nth-child",
    "nth-last-child",
    "nth-last-of-type",
    "nth-of-type",
    "where",
];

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
            let style = if name.ends_with("own") { TextStyle::Own } else { TextStyle::Plain };
            Expr::read(element, Part::Text(style), page)
        };
        Ok(match name.as_str() {
            _ if parts[2].as_rule() == Rule::list => {
                self.position_among(&name, argument, &parts[2], element)?
            }
            "is" | "where" => self.list(argument, element)?,
            "not" => !self.list(argument, element)?,
            "has" | "haschild" => self.has(argument, element, name == "haschild")?,
            "contains" | "containsown" => Function::Contains
                .of([Function::LowerCase.of([text()]), folded(&unescaped(argument)).as_str().into()]),
            "matches" | "matchesown" => regex_test(argument, text())?,
            "lang" => {
                let memo = self.builder.memo(page);
                Function::HasLanguage
                    .on(page, [element.into(), unescaped(argument).as_str().into(), memo.into()])
            }
            "nth-child" => self.position(Among::default(), element, series(argument)?),
            "nth-last-child" => {
                self.position(Among { from_end: true, namesakes: false }, element, series(argument)?)
            }
            "nth-of-type" => self.position(Among::NAMESAKES, element, series(argument)?),
            _ => self.position(Among { from_end: true, namesakes: true }, element, series(argument)?),
        })
    }

    fn has(&mut self, list: &Pair<'_>, element: Var, children_only: bool) -> Result<Expr, Mistake> {
        let mut tests = Vec::new();
        for parts in list.clone().into_inner().map(parts_of) {
            if children_only {
                let child = self.node();
                let test = self.complex(&parts, child)?;
                tests.push(self.look_on(">", element, child, test));
            } else {
                tests.push(self.relative(&parts, element)?);
            }
        }
        Ok(Expr::any(tests))
    }

    fn plain(&mut self, name: &str, element: Var) -> Option<Expr> {
        let page = self.page;
        let lacks = |axis: Axis| !Expr::nearest(element, axis, page).exists();
        Some(match name {
            "root" => lacks(Axis::Parent),
            "first-child" => lacks(Axis::EarlierSiblings),
            "last-child" => lacks(Axis::LaterSiblings),
            "only-child" => Expr::all([lacks(Axis::EarlierSiblings), lacks(Axis::LaterSiblings)]),
            "first-of-type" => self.position(Among::NAMESAKES, element, (0, 1)),
            "last-of-type" => self.position(Among { from_end: true, namesakes: true }, element, (0, 1)),
            "only-of-type" => {
                Expr::all([self.plain("first-of-type", element)?, self.plain("last-of-type", element)?])
            }
            "scope" => self.is_scope(element),
            "empty" => {
                let child = self.node();
                let is_content =
                    [Kind::Element, Kind::Text].map(|kind| Expr::is(child, Test::Kind(kind), page));
                !Expr::select(element, Axis::Children, Test::Any, page)
                    .filtered(child, Expr::any(is_content))
                    .exists()
            }
            "link" | "any-link" => {
                Expr::all([self.is_among(element, &["a", "area"]), self.has_attribute(element, "href")])
            }
            "input" => self.is_among(element, &CONTROLS),
            "checked" => self.is_checked(element),
            "disabled" | "enabled" => self.is_disabled(element, name == "disabled"),
            "required" | "optional" => self.is_required(element, name == "required"),
            "visited" | "hover" | "active" | "focus" | "target" => false.into(),
            _ => return None,
        })
    }

    pub(super) fn is_among(&self, element: Var, names: &[&str]) -> Expr {
        Expr::any(names.iter().map(|name| Expr::has_name(element, name, self.page)))
    }

    /// `:nth-child(an+b of list)`, and the same from the end.
    fn position_among(
        &mut self,
        name: &str,
        an_b: &Pair<'_>,
        list: &Pair<'_>,
        element: Var,
    ) -> Result<Expr, Mistake> {
        if !name.ends_with("child") {
            let mistake = Mistake::new(span(list), format!("`:{name}` takes no `of` list"));
            return Err(mistake.help("only `:nth-child` and `:nth-last-child` do"));
        }
        let ((step, offset), sibling) = (series(an_b)?, self.node());
        let test = self.list(list, sibling)?;
        let (from_end, memo) = (name == "nth-last-child", self.memo_for(&test));
        let position = Expr::from(element).each(
            Purpose::PositionAmong { from_end, memo, page: self.page },
            sibling,
            test,
        );
        Ok(Function::FitsSeries.of([position, step.into(), offset.into()]))
    }

    pub(super) fn position(&mut self, among: Among, element: Var, (step, offset): (i64, i64)) -> Expr {
        let memo = self.builder.memo(self.page);
        Function::FitsSeries.of([
            Expr::read(element, Part::Position { among, memo }, self.page),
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
