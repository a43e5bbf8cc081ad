//! Lowers CSS selectors to tests of one element.

mod attribute;
mod forms;
mod pseudo;
mod scope;

use attribute::Caseless;
use scope::Scope;

use crate::frontend::grammar::{self, check_size, span};
use crate::frontend::xpath::Contexts;
use crate::ir::{Axis, Builder, Expr, Function, Purpose, Test, Type, Var};
use crate::mistake::Mistake;

#[derive(pest_derive::Parser)]
#[grammar = "frontend/css/grammar.pest"]
struct Grammar;

type Pair<'t> = pest::iterators::Pair<'t, Rule>;

/// The elements that match `selector` inside `roots`, which are in document order, and perhaps among them.
pub(crate) fn select(
    selector: &str,
    roots: Contexts,
    includes_roots: bool,
    builder: &mut Builder,
) -> Result<Expr, Mistake> {
    if selector.is_empty() {
        return Ok(roots.nodes.into());
    }
    grammar::check_depth::<_, Grammar>([Rule::outline, Rule::opener, Rule::closer], selector)?;
    let parsed = grammar::parse::<_, Grammar>(Rule::selector, selector, "CSS selector", describe)?;
    let list = parsed.into_inner().next().expect("a selector has a list");
    let includes_roots = includes_roots && !roots.is_document;
    let mut lowering = Lowering { builder, page: roots.page, includes_roots, scope: Scope::RootElement };
    if !roots.is_document && scope::is_mentioned_in(&list) {
        return lowering.scoped(&list, roots.nodes);
    }
    let element = lowering.node();
    let test = lowering.list(&list, element)?;
    Ok(lowering.search(roots.nodes, element, test))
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

/// The compounds of a complex selector, with the combinators between and before them.
fn parts_of(complex: Pair<'_>) -> Vec<Pair<'_>> {
    complex.into_inner().collect()
}

struct Lowering<'b> {
    builder: &'b mut Builder,
    page: Var,
    /// The nodes that are searched are candidates too.
    includes_roots: bool,
    scope: Scope,
}

impl Lowering<'_> {
    fn node(&mut self) -> Var {
        self.builder.plan.variable("node", Type::Node)
    }

    /// The candidates under `roots` for which `test` holds, in document order.
    fn search(&mut self, roots: Var, element: Var, test: Expr) -> Expr {
        let page = self.page;
        let inside =
            |test: Expr| Expr::elements(roots, Axis::Descendants, page).each(Purpose::Filter, element, test);
        if !self.includes_roots {
            return inside(test);
        }
        let root = self.node();
        let own_test = [Expr::is(root, Test::ELEMENT, page), test.clone().renamed(element, root)];
        let both = Expr::Concat(vec![Expr::from(roots).filtered(root, Expr::all(own_test)), inside(test)]);
        match self.builder.plan[roots].ty {
            Type::List(_) => Function::InDocumentOrder.of([both]),
            _ => both,
        }
    }

    fn list(&mut self, list: &Pair<'_>, element: Var) -> Result<Expr, Mistake> {
        if list.clone().into_inner().len() > 1 {
            self.builder.plan.place_one(element, span(list));
        }
        let tests = list.clone().into_inner().map(|complex| self.complex(&parts_of(complex), element));
        Ok(Expr::any(tests.collect::<Result<Vec<_>, _>>()?))
    }

    /// Whether `subject` matches, looking back from it through each combinator.
    fn complex(&mut self, parts: &[Pair<'_>], subject: Var) -> Result<Expr, Mistake> {
        if parts[0].as_rule() == Rule::combinator {
            let mistake = Mistake::new(span(&parts[0]), "invalid CSS selector: it starts with a combinator");
            return Err(
                mistake.help("name the parent, as in `ul > li`, or the selected node, as in `:scope > li`")
            );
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
            ">" => return Expr::elements(element, Axis::Parent, self.page).filtered(other, test).exists(),
            "+" => {
                return Expr::nearest(element, Axis::EarlierSiblings, self.page)
                    .filtered(other, test)
                    .exists();
            }
            "~" => Axis::EarlierSiblings,
            _ => Axis::Ancestors,
        };
        self.any_along(axis, element, other, test)
    }

    /// Whether `test` holds for some `other` element that `combinator` puts after `element`.
    fn look_on(&mut self, combinator: &str, element: Var, other: Var, test: Expr) -> Expr {
        let axis = match combinator {
            "+" => {
                return Expr::nearest(element, Axis::LaterSiblings, self.page).filtered(other, test).exists();
            }
            ">" => Axis::Children,
            "~" => Axis::LaterSiblings,
            _ => Axis::Descendants,
        };
        self.any_along(axis, element, other, test)
    }

    fn any_along(&mut self, axis: Axis, element: Var, other: Var, test: Expr) -> Expr {
        if self.scope.is_read_by(&test) {
            // A memo for each scope would cost more than it saves, as it is the size of the page.
            return Expr::elements(element, axis, self.page).filtered(other, test).exists();
        }
        let memo = self.builder.memo(self.page);
        Expr::from(element).each(Purpose::AnyAlong { axis, memo, page: self.page }, other, test)
    }

    /// Whether a relative selector matches something, looking on from `anchor`.
    fn relative(&mut self, parts: &[Pair<'_>], anchor: Var) -> Result<Expr, Mistake> {
        let (mut element, mut test) = (self.node(), Expr::from(true));
        for index in (0..parts.len()).rev().step_by(2) {
            let combinator = index.checked_sub(1).map_or(" ", |before| parts[before].as_str());
            let from = if index < 2 { anchor } else { self.node() };
            let whole = Expr::all([self.compound(&parts[index], element)?, test]);
            (element, test) = (from, self.look_on(combinator, from, element, whole));
            check_size(&test, span(&parts[index]))?;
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
                Rule::id => {
                    self.value_test(element, "id", Function::Equals, &inner(), Caseless::InQuirksMode)
                }
                Rule::class => {
                    self.value_test(element, "class", Function::HasWord, &inner(), Caseless::InQuirksMode)
                }
                Rule::attribute => self.attribute(simple, element)?,
                Rule::pseudo => self.pseudo(simple, element)?,
                _ => Expr::has_name(element, &unescaped(&simple), self.page),
            });
        }
        self.builder.plan.place(since, span(compound));
        Ok(Expr::all(tests))
    }
}
