//! Lowers CSS selectors to tests of one element.

mod attribute;
mod pseudo;

use crate::Mistake;
use crate::grammar::{self, check_size, span};
use crate::ir::{Along, Builder, Expr, Function, Purpose, Type, Var};

#[derive(pest_derive::Parser)]
#[grammar = "css/grammar.pest"]
struct Grammar;

type Pair<'t> = pest::iterators::Pair<'t, Rule>;

/// The elements inside `roots`, which are in document order, that match `selector`.
pub(crate) fn select(selector: &str, roots: Var, page: Var, builder: &mut Builder) -> Result<Expr, Mistake> {
    if selector.is_empty() {
        return Ok(roots.into());
    }
    let element = builder.plan.variable("node", Type::Node);
    let test = matches(selector, element, page, builder)?;
    Ok(Function::ElementsInside.on(page, [roots.into()]).each(Purpose::Filter, element, test))
}

/// Whether `element` matches `selector`.
pub(crate) fn matches(
    selector: &str,
    element: Var,
    page: Var,
    builder: &mut Builder,
) -> Result<Expr, Mistake> {
    grammar::check_depth::<_, Grammar>([Rule::outline, Rule::opener, Rule::closer], selector)?;
    let parsed = grammar::parse::<_, Grammar>(Rule::selector, selector, "CSS selector", describe)?;
    Lowering { builder, page }.list(&parsed.into_inner().next().expect("a selector has a list"), element)
}

fn describe(rule: Rule) -> &'static str {
    match rule {
        Rule::selector | Rule::list | Rule::complex | Rule::compound => "a selector",
        Rule::identifier | Rule::name => "a name (escape a leading digit, as in `\\31 0`)",
        Rule::string => "a value in quotes",
        Rule::operator => "an operator such as `=`",
        Rule::bracket_end => "`]`",
        Rule::paren_end => "`)`",
        Rule::series | Rule::odd | Rule::even | Rule::step | Rule::digits => {
            "a position such as `3`, `odd` or `2n+1`"
        }
        Rule::plain => "a pseudo-class",
        Rule::combinator | Rule::descendant => "a combinator",
        Rule::EOI => "the end",
        _ => "",
    }
}

/// The text of a name or string, with its escapes undone.
fn unescaped(pair: &Pair<'_>) -> String {
    let written = pair.as_str();
    let mut rest = if pair.as_rule() == Rule::string { &written[1..written.len() - 1] } else { written };
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once('\\') {
        text += before;
        let (digits, after) = after.split_at(after.bytes().take(6).take_while(u8::is_ascii_hexdigit).count());
        let mut chars = after.chars();
        rest = if let Ok(code) = u32::from_str_radix(digits, 16) {
            text.push(char::from_u32(code).filter(|&c| c != '\0').unwrap_or('\u{FFFD}'));
            after.strip_prefix(|c: char| c.is_ascii_whitespace()).unwrap_or(after)
        } else {
            text.extend(chars.next().filter(|&c| c != '\n'));
            chars.as_str()
        };
    }
    text + rest
}

struct Lowering<'b> {
    builder: &'b mut Builder,
    page: Var,
}

impl Lowering<'_> {
    fn node(&mut self) -> Var {
        self.builder.plan.variable("node", Type::Node)
    }

    fn list(&mut self, list: &Pair<'_>, element: Var) -> Result<Expr, Mistake> {
        if list.clone().into_inner().len() > 1 {
            self.builder.plan.place_one(element, span(list));
        }
        let tests = list.clone().into_inner().map(|complex| self.complex(complex, element));
        Ok(Expr::any(tests.collect::<Result<Vec<_>, _>>()?))
    }

    /// Whether `subject` matches, looking back from it through each combinator.
    fn complex(&mut self, complex: Pair<'_>, subject: Var) -> Result<Expr, Mistake> {
        let parts: Vec<Pair<'_>> = complex.into_inner().collect();
        if parts[0].as_rule() == Rule::combinator {
            let mistake = Mistake::new(span(&parts[0]), "invalid CSS selector: it starts with a combinator");
            return Err(mistake.help("only a selector in `:has()` can; name the parent, as in `ul > li`"));
        }
        let mut left: Option<(Var, Expr)> = None;
        for index in (0..parts.len()).step_by(2) {
            let element = if index + 1 == parts.len() { subject } else { self.node() };
            let own = self.compound(&parts[index], element)?;
            let related =
                left.map(|(other, test)| self.look_back(parts[index - 1].as_str(), element, other, test));
            let test = Expr::all([own].into_iter().chain(related));
            check_size(&test, span(&parts[index]))?;
            left = Some((element, test));
        }
        Ok(left.map_or(true.into(), |(_, test)| test))
    }

    /// Whether `test` holds for some `other` element that `combinator` puts before `element`.
    fn look_back(&mut self, combinator: &str, element: Var, other: Var, test: Expr) -> Expr {
        let axis = match combinator {
            ">" => {
                return Function::ParentElement
                    .on(self.page, [element.into()])
                    .filtered(other, test)
                    .exists();
            }
            "+" => {
                return Function::PreviousElement
                    .on(self.page, [element.into()])
                    .filtered(other, test)
                    .exists();
            }
            "~" => Along::EarlierSiblings,
            _ => Along::Ancestors,
        };
        self.any_along(axis, element, other, test)
    }

    /// Whether `test` holds for some `other` element that `combinator` puts after `element`.
    fn look_on(&mut self, combinator: &str, element: Var, other: Var, test: Expr) -> Expr {
        let nearby = match combinator {
            ">" => Function::ChildElements,
            "+" => Function::NextElement,
            "~" => return self.any_along(Along::LaterSiblings, element, other, test),
            _ => return self.any_along(Along::Descendants, element, other, test),
        };
        nearby.on(self.page, [element.into()]).filtered(other, test).exists()
    }

    fn any_along(&mut self, axis: Along, element: Var, other: Var, test: Expr) -> Expr {
        let memo = self.builder.memo(self.page);
        Expr::from(element).each(Purpose::AnyAlong { axis, memo, page: self.page }, other, test)
    }

    /// Whether a selector that starts with a combinator matches something, looking on from `anchor`.
    fn relative(&mut self, complex: Pair<'_>, anchor: Var) -> Result<Expr, Mistake> {
        let parts: Vec<Pair<'_>> = complex.into_inner().collect();
        let (mut element, mut test) = (self.node(), Expr::from(true));
        for (index, [combinator, compound]) in parts.as_chunks().0.iter().enumerate().rev() {
            let from = if index == 0 { anchor } else { self.node() };
            let whole = Expr::all([self.compound(compound, element)?, test]);
            (element, test) = (from, self.look_on(combinator.as_str(), from, element, whole));
            check_size(&test, span(compound))?;
        }
        Ok(test)
    }

    fn compound(&mut self, compound: &Pair<'_>, element: Var) -> Result<Expr, Mistake> {
        let (mut tests, since) = (Vec::new(), self.builder.plan.now());
        self.builder.plan.place_one(element, span(compound));
        for simple in compound.clone().into_inner() {
            let inner =
                || simple.clone().into_inner().next().map(|name| unescaped(&name)).unwrap_or_default();
            tests.push(match simple.as_rule() {
                Rule::id => self.value_test(element, "id", Function::Equals, &inner(), false),
                Rule::class => self.value_test(element, "class", Function::HasWord, &inner(), false),
                Rule::attribute => self.attribute(simple, element)?,
                Rule::pseudo => self.pseudo(simple, element)?,
                _ => Expr::has_name(element, &unescaped(&simple), self.page),
            });
        }
        self.builder.plan.place(since, span(compound));
        Ok(Expr::all(tests))
    }
}
