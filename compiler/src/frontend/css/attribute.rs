//! Lowers attribute selectors.

use scrapec_runtime::navigate::is_caseless_attribute;

use super::{Lowering, Pair, Rule, unescaped};
use crate::frontend::grammar::span;
use crate::ir::{Expr, Function, Literal, Var};
use crate::mistake::Mistake;
use crate::regex::go;

/// When a comparison ignores ASCII case.
#[derive(Clone, Copy)]
pub(super) enum Caseless {
    Never,
    Always,
    OnHtmlElements,
    InQuirksMode,
}

/// Whether the regex written at `pair` matches in `text`.
pub(super) fn regex_test(pair: &Pair<'_>, text: Expr) -> Result<Expr, Mistake> {
    let regex = go::compile(pair.as_str()).map_err(|mistake| mistake.shifted(span(pair).start))?;
    Ok(Function::IsMatch.of([Expr::Literal(Literal::Regex(regex)), text]))
}

impl Lowering<'_> {
    pub(super) fn attribute(&mut self, attribute: Pair<'_>, element: Var) -> Result<Expr, Mistake> {
        let parts: Vec<Pair<'_>> = attribute.into_inner().collect();
        let name = unescaped(&parts[0]);
        if parts[1].as_rule() == Rule::bracket_end {
            return Ok(self.has_attribute(element, &name));
        }
        if parts[1].as_rule() == Rule::regex {
            let values = Expr::attribute(element, &name, self.page);
            let value = self.builder.plan.item_of(&values);
            return Ok(values.filtered(value, regex_test(&parts[1], value.into())?).exists());
        }
        let (operator, wanted) = (parts[1].as_str(), unescaped(&parts[2]));
        let function = match operator {
            "^=" | "$=" | "*=" if wanted.is_empty() => return Ok(false.into()),
            "^=" => Function::StartsWith,
            "$=" => Function::EndsWith,
            "*=" => Function::Contains,
            "~=" => Function::HasWord,
            "|=" => Function::HasCode,
            _ => Function::Equals,
        };
        let caseless = match parts[3].as_rule() {
            Rule::any_case => Caseless::Always,
            Rule::bracket_end if is_caseless_attribute(&name) => Caseless::OnHtmlElements,
            _ => Caseless::Never,
        };
        let test = self.value_test(element, &name, function, &wanted, caseless);
        Ok(if operator == "!=" { !test } else { test })
    }

    pub(super) fn has_attribute(&self, element: Var, name: &str) -> Expr {
        Expr::attribute(element, name, self.page).exists()
    }

    /// Whether `element` has the attribute `name`, and `function` holds of its value and `wanted`.
    pub(super) fn value_test(
        &mut self,
        element: Var,
        name: &str,
        function: Function,
        wanted: &str,
        caseless: Caseless,
    ) -> Expr {
        let page = self.page;
        let values = Expr::attribute(element, name, page);
        self.builder.plan.any_of(values, |_, value| {
            let exact = function.of([value.into(), wanted.into()]);
            let lowered = Function::AsciiLowerCase.of([value.into()]);
            let loose = function.of([lowered, wanted.to_ascii_lowercase().as_str().into()]);
            let ignores_case = match caseless {
                _ if !wanted.contains(|c: char| c.is_ascii_alphabetic()) => return exact,
                Caseless::Never => return exact,
                Caseless::Always => return loose,
                Caseless::OnHtmlElements => Function::IsHtml,
                Caseless::InQuirksMode => Function::IsInQuirksMode,
            };
            Expr::choose(ignores_case.on(page, [element.into()]), loose, exact)
        })
    }
}
