//! The constraints in a test of one element.

use scrapec_runtime::Name;
use scrapec_runtime::set::Constraint;

use super::{Chain, MOST_ALTERNATIVES, has_attribute, is, of_literal};
use crate::ir::{AttributeStyle, Axis, Expr, Function, Purpose, Test, Var};

/// The ways in which `element` can pass `test`. There is at least one.
pub(super) fn of_test(test: &Expr, element: Var) -> Vec<Chain> {
    let ways = match test {
        Expr::All(tests) => tests.iter().fold(vec![Chain::default()], |ways, test| {
            let more = of_test(test, element);
            if ways.len() * more.len() > MOST_ALTERNATIVES {
                return ways;
            }
            ways.iter().flat_map(|way| more.iter().map(|other| way.clone().and(other))).collect()
        }),
        Expr::Any(tests) => tests.iter().flat_map(|test| of_test(test, element)).collect(),
        _ => of_relative(test, element)
            .unwrap_or_else(|| vec![Chain::own(of_own(test, element).unwrap_or_default())]),
    };
    if (1..=MOST_ALTERNATIVES).contains(&ways.len()) { ways } else { vec![Chain::default()] }
}

/// For a test that some other element passes a test of its own.
fn of_relative(test: &Expr, element: Var) -> Option<Vec<Chain>> {
    let Expr::For(each) = (if let Expr::Exists(items) = test { &**items } else { test }) else { return None };
    let is_around = match (each.purpose, &each.over) {
        (Purpose::AnyAlong { axis, .. }, from) if is(from, element) => matches!(axis, Axis::Ancestors),
        (Purpose::Filter, Expr::Select(select)) if select.is_from(element) => match select.axis {
            Axis::Parent | Axis::Ancestors => true,
            Axis::Children | Axis::Descendants | Axis::EarlierSiblings | Axis::LaterSiblings
                if select.test.is_element() =>
            {
                false
            }
            _ => return None,
        },
        _ => return None,
    };
    let related = |way: Chain| match way.constraints() {
        around if is_around => Chain { around, ..Chain::default() },
        constraints => Chain::elsewhere(constraints),
    };
    Some(of_test(&each.body, each.item).into_iter().map(related).collect())
}

/// For a test of the element's name or of one attribute.
fn of_own(test: &Expr, element: Var) -> Option<Vec<Constraint>> {
    let attribute = |value| Expr::attribute_of(value, element, AttributeStyle::Decoded);
    match test {
        _ if let Some(Test::Name(name)) = test.test_of(element) => {
            Some(vec![Constraint::Named(Name::of(name.as_bytes()))])
        }
        Expr::Exists(items) => match &**items {
            _ if let Some(each) = items.as_filter() => {
                let name = attribute(&each.over)?;
                of_comparison(each.body.ignoring_case(), &|value| is(value, each.item).then_some(name))
                    .or_else(|| has_attribute(name))
            }
            Expr::Select(select) if select.axis == Axis::Attributes && select.is_from(element) => {
                match &select.test {
                    Test::Name(name) => has_attribute(&name.as_str().into()),
                    _ => None,
                }
            }
            value => has_attribute(attribute(value)?),
        },
        _ => of_comparison(test, &|value| {
            if let Expr::OrDefault(value) = value { attribute(value) } else { None }
        }),
    }
}

/// For a comparison of literal text with a value, whose attribute `name_of` knows.
fn of_comparison<'e>(
    test: &'e Expr,
    name_of: &dyn Fn(&'e Expr) -> Option<&'e Expr>,
) -> Option<Vec<Constraint>> {
    let Expr::Call { function, arguments, .. } = test else { return None };
    let (value, literal, edges) = match (function, arguments.as_slice()) {
        (Function::Equals, [literal @ Expr::Literal(_), value]) => (value, literal, [true, true]),
        (Function::Equals | Function::HasWord, [value, literal]) => (value, literal, [true, true]),
        (Function::StartsWith | Function::HasCode, [value, literal]) => (value, literal, [true, false]),
        (Function::EndsWith, [value, literal]) => (value, literal, [false, true]),
        (Function::Contains, [value, literal]) => (value, literal, [false, false]),
        _ => return None,
    };
    of_literal(name_of(with_same_words(value))?, literal.as_text()?, edges)
}

/// What `value` is made from by changing only its case and its spaces.
fn with_same_words(value: &Expr) -> &Expr {
    let is_blank = |part: &Expr| part.as_text().is_some_and(|text| text.trim_ascii().is_empty());
    let Expr::Call { function, arguments, .. } = value else { return value };
    match (function, arguments.as_slice()) {
        (Function::LowerCase | Function::AsciiLowerCase | Function::NormalizeSpace, [inner]) => {
            with_same_words(inner)
        }
        (Function::Join, [Expr::Concat(parts), separator]) if is_blank(separator) => {
            match Vec::from_iter(parts.iter().filter(|part| !is_blank(part)))[..] {
                [only] => with_same_words(only),
                _ => value,
            }
        }
        _ => value,
    }
}
