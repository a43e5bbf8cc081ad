//! Lowers location paths: axes, node tests and predicates.

use scrapec_runtime::case::folded;
use scrapec_runtime::dom::Kind;

use super::value::{Nodes, Order, Value};
use super::{Focus, Lowering, Pair, Rule};
use crate::frontend::grammar::{check_size, child, span};
use crate::ir::{Axis, Expr, Function, Literal, Part, Purpose, Range, Test, Type, Var};
use crate::limits;
use crate::mistake::Mistake;

const AXES: [(&str, Axis); 12] = [
    ("ancestor", Axis::Ancestors),
    ("ancestor-or-self", Axis::AncestorsOrSelf),
    ("attribute", Axis::Attributes),
    ("child", Axis::Children),
    ("descendant", Axis::Descendants),
    ("descendant-or-self", Axis::DescendantsOrSelf),
    ("following", Axis::Following),
    ("following-sibling", Axis::LaterSiblings),
    ("parent", Axis::Parent),
    ("preceding", Axis::Preceding),
    ("preceding-sibling", Axis::EarlierSiblings),
    ("self", Axis::Itself),
];

struct Step {
    axis: Axis,
    /// The node test, then the predicates.
    filters: Vec<Filter>,
    /// Only elements can pass.
    wants_elements: bool,
    /// The name, if the step is just `@name`.
    attribute: Option<String>,
}

enum Filter {
    /// A test of the node alone.
    Test(Var, Expr),
    /// The node at this index.
    Index(i64),
    /// A test that depends on positions.
    Counted(Purpose, Var, Expr),
}

impl Filter {
    fn apply(items: Expr, filter: Filter) -> Expr {
        match filter {
            Filter::Test(node, test) => items.filtered(node, test),
            Filter::Index(index) => items.nth(index),
            Filter::Counted(purpose, node, test) => items.each(purpose, node, test),
        }
    }
}

impl Step {
    fn ignores_positions(&self) -> bool {
        self.filters.iter().all(|filter| matches!(filter, Filter::Test(..)))
    }

    fn filter(self, candidates: Expr) -> Expr {
        self.filters.into_iter().fold(candidates, Filter::apply)
    }

    /// All the nodes on `axis` that the node test may pass.
    fn candidates(&self, from: impl Into<Expr>, axis: Axis, page: Var) -> Expr {
        Expr::select(from, axis, if self.wants_elements { Test::ELEMENT } else { Test::Any }, page)
    }

    /// Whether it runs against document order.
    fn is_reversed(&self) -> bool {
        matches!(self.axis, Axis::Ancestors | Axis::AncestorsOrSelf | Axis::EarlierSiblings | Axis::Preceding)
    }
}

impl Lowering<'_> {
    pub(super) fn path(&mut self, parts: &[Pair<'_>], focus: Focus) -> Result<Value, Mistake> {
        let single = |node: Var| Nodes::new(node.into(), Order::Document, true);
        let (mut nodes, steps) = match parts[0].as_rule() {
            Rule::filtered if parts.len() == 1 => return self.filtered(&parts[0], focus),
            Rule::filtered => (self.filtered(&parts[0], focus)?.nodes(span(&parts[0]))?, &parts[1..]),
            Rule::root => (single(self.root), &[][..]),
            Rule::slashes if !self.root_is_document && starts_at_html(parts) => {
                (Nodes::new(Expr::Root(self.page), Order::Document, true), parts)
            }
            Rule::slashes => (single(self.root), parts),
            _ => (single(focus.node), parts),
        };
        for (index, pair) in steps.iter().enumerate().filter(|(_, pair)| pair.as_rule() == Rule::step) {
            let since = self.plan.now();
            let step = self.step(pair)?;
            nodes = match index.checked_sub(1).map(|before| steps[before].as_str()) {
                Some("//") => {
                    let is_absolute = index == 1 && parts[0].as_rule() == Rule::slashes;
                    self.anywhere_under(nodes, step, is_absolute && !self.root_is_document)
                }
                _ => self.walk(nodes, step),
            };
            self.plan.place(since, span(pair));
            check_size(&nodes.items, span(pair))?;
        }
        Ok(Value::Nodes(nodes))
    }

    /// A primary expression with its predicates.
    fn filtered(&mut self, pair: &Pair<'_>, focus: Focus) -> Result<Value, Mistake> {
        let primary = pair.clone().into_inner().next().expect("there is a primary expression");
        let text = primary.as_str();
        let value = match primary.as_rule() {
            Rule::literal => Value::Text(text[1..text.len() - 1].into()),
            Rule::number => Value::Number(text.parse().unwrap_or(0.0).into()),
            Rule::call => self.call(primary.clone(), focus)?,
            Rule::variable => {
                let mistake = Mistake::new(
                    span(&primary),
                    format!("XPath variables such as `{text}` are not supported"),
                );
                return Err(mistake.help(format!("refer to a field with `{{{text}}}`")));
            }
            _ => self.expr(primary.clone(), focus)?,
        };
        let filters = self.predicates(pair)?;
        if filters.is_empty() {
            return Ok(value);
        }
        let nodes = value.nodes(span(&primary))?;
        let (order, is_flat) =
            (if nodes.order == Order::Chosen { Order::Chosen } else { Order::Document }, nodes.is_flat);
        Ok(Value::Nodes(Nodes::new(
            filters.into_iter().fold(nodes.in_order(), Filter::apply),
            order,
            is_flat,
        )))
    }

    fn predicates(&mut self, pair: &Pair<'_>) -> Result<Vec<Filter>, Mistake> {
        let mut filters = Vec::new();
        for predicate in pair.clone().into_inner().filter(|part| part.as_rule() == Rule::predicate) {
            if filters.len() == limits::depth() {
                return Err(limits::too_deep(span(&predicate)));
            }
            let node = self.plan.variable("node", Type::Node);
            let [position, size] = ["position", "size"].map(|name| self.plan.variable(name, Type::Float));
            let inside = predicate.into_inner().next().expect("a predicate has an expression");
            let test = match self.expr(inside, Focus { node, counts: Some((position, size)) })? {
                Value::Number(Expr::Literal(Literal::Float(wanted @ 1.0..))) if wanted.fract() == 0.0 => {
                    filters.push(Filter::Index(wanted as i64 - 1));
                    continue;
                }
                Value::Number(Expr::Var(var)) if var == size => {
                    filters.push(Filter::Index(-1));
                    continue;
                }
                Value::Number(wanted) => Function::SameNumber.of([position.into(), wanted]),
                other => other.boolean(),
            };
            let counts = test.free_vars().iter().any(|var| [position, size].contains(var));
            filters.push(if counts {
                Filter::Counted(Purpose::Counted { position, size }, node, test)
            } else {
                Filter::Test(node, test)
            });
        }
        Ok(filters)
    }

    fn step(&mut self, pair: &Pair<'_>) -> Result<Step, Mistake> {
        let first = pair.clone().into_inner().next().expect("a step has a test");
        let axis = match first.as_rule() {
            Rule::parent => Axis::Parent,
            Rule::itself => Axis::Itself,
            Rule::at => Axis::Attributes,
            Rule::axis => {
                AXES.iter().find(|(name, _)| *name == first.as_str()).map(|&(_, axis)| axis).ok_or_else(
                    || {
                        Mistake::new(span(&first), format!("unknown XPath axis `{}`", first.as_str()))
                            .suggest(first.as_str(), &AXES.map(|(name, _)| name))
                    },
                )?
            }
            _ => Axis::Children,
        };
        let node = self.plan.variable("node", Type::Node);
        let name = child(pair, Rule::name_test).map(|name| name.as_str());
        let test = match (name, child(pair, Rule::kind_test)) {
            (Some(name), _) => self.name_test(name, axis, node),
            (_, Some(kind)) => self.kind_test(&kind, node),
            _ => true.into(),
        };
        let filters: Vec<Filter> =
            [Filter::Test(node, test)].into_iter().chain(self.predicates(pair)?).collect();
        let attribute =
            name.filter(|name| axis == Axis::Attributes && filters.len() == 1 && !name.ends_with('*'));
        let wants_elements = name.is_some() && axis != Axis::Attributes;
        Ok(Step { axis, filters, wants_elements, attribute: attribute.map(str::to_owned) })
    }

    fn name_test(&self, name: &str, axis: Axis, node: Var) -> Expr {
        let has_name = match name.strip_suffix('*') {
            Some("") => true.into(),
            Some(prefix) => {
                let name = Function::LowerCase.of([Expr::read(node, Part::Name, self.page)]);
                Function::StartsWith.of([name, folded(prefix).as_str().into()])
            }
            None => Expr::has_name(node, name, self.page),
        };
        // The other axes are asked for elements, or give only attributes.
        let is_element = (axis == Axis::Itself).then(|| Expr::is(node, Test::ELEMENT, self.page));
        Expr::all([has_name].into_iter().chain(is_element))
    }

    fn kind_test(&self, test: &Pair<'_>, node: Var) -> Expr {
        let target = child(test, Rule::literal).map(|target| {
            let name = &target.as_str()[1..target.as_str().len() - 1];
            Function::Equals.of([Expr::read(node, Part::Name, self.page), name.into()])
        });
        let kind = match child(test, Rule::kind).map(|kind| kind.as_str()) {
            Some("node") => Test::NotDoctype,
            Some("text") => Test::Kind(Kind::Text),
            Some("comment") => Test::Kind(Kind::Comment),
            _ => Test::Kind(Kind::Instruction),
        };
        Expr::all([Expr::is(node, kind, self.page)].into_iter().chain(target))
    }

    /// `nodes//step`. If it `includes_root`, the root counts as the only child of some parent.
    fn anywhere_under(&mut self, nodes: Nodes, step: Step, includes_root: bool) -> Nodes {
        let (page, root) = (self.page, self.root);
        if matches!(step.axis, Axis::Children | Axis::Descendants) && step.ignores_positions() {
            let mut candidates = step.candidates(nodes.in_document_order(), Axis::Descendants, page);
            if includes_root {
                let itself = self
                    .plan
                    .each(Purpose::Filter, root.into(), |_, node| Expr::is(node, Test::ELEMENT, page));
                candidates = Expr::Concat(vec![itself, candidates]);
            }
            return Nodes::new(step.filter(candidates), Order::Document, false);
        }
        // Only these axes give nothing from an attribute or the doctype.
        if !matches!(step.axis, Axis::Children | Axis::Descendants | Axis::Attributes) {
            let all =
                Expr::select(nodes.in_document_order(), Axis::DescendantsOrSelf, Test::NotDoctype, page);
            return self.walk(Nodes::new(all, Order::Document, false), step);
        }
        let outermost = Function::Outermost.on(page, [nodes.in_document_order()]);
        let all = self.plan.each(Purpose::FlatMap, outermost, |_, node| {
            Expr::select(node, Axis::DescendantsOrSelf, Test::Any, page)
        });
        if step.axis != Axis::Children || !includes_root {
            return self.walk(Nodes::new(all, Order::Document, false), step);
        }
        let parents = Expr::Concat(vec![Expr::select(root, Axis::Parent, Test::Any, page), all]);
        let found = self.plan.each(Purpose::FlatMap, parents, |plan, parent| {
            let children = Expr::select(parent, Axis::Children, Test::Within(root.into()), page);
            let is_wanted = |_: &mut _, node: Var| {
                if step.wants_elements { Expr::is(node, Test::ELEMENT, page) } else { true.into() }
            };
            let children = plan.each(Purpose::Filter, children, is_wanted);
            step.filter(children)
        });
        Nodes::new(found, Order::Unknown, false)
    }

    /// `nodes/step`
    fn walk(&mut self, nodes: Nodes, step: Step) -> Nodes {
        let (page, axis) = (self.page, step.axis);
        if let Expr::Var(node) = nodes.items {
            let texts = step.attribute.as_deref().map(|name| Expr::attribute(node, name, page));
            let order = if step.is_reversed() { Order::Unknown } else { Order::Document };
            let is_flat = matches!(
                axis,
                Axis::Itself | Axis::Parent | Axis::Attributes | Axis::Children | Axis::LaterSiblings
            );
            return Nodes { items: from_one(node, step, page), order, is_flat, texts };
        }
        if axis == Axis::Descendants && step.ignores_positions() {
            let candidates = step.candidates(nodes.in_document_order(), Axis::Descendants, page);
            return Nodes::new(step.filter(candidates), Order::Document, false);
        }
        // Walks from neighbours overlap on these axes, so one walk serves all the nodes.
        let overlaps = step.is_reversed()
            || matches!(axis, Axis::DescendantsOrSelf | Axis::LaterSiblings | Axis::Following);
        if overlaps && step.ignores_positions() {
            let candidates = match axis {
                Axis::DescendantsOrSelf if !step.wants_elements => {
                    Expr::select(nodes.in_document_order(), axis, Test::NotDoctype, page)
                }
                _ => step.candidates(nodes.in_document_order(), axis, page),
            };
            return Nodes::new(step.filter(candidates), Order::Unknown, false);
        }
        let is_flat =
            axis == Axis::Attributes || (nodes.is_flat && matches!(axis, Axis::Itself | Axis::Children));
        let order = if is_flat || axis == Axis::Itself { Order::Document } else { Order::Unknown };
        Nodes::new(
            self.plan.each(Purpose::FlatMap, nodes.in_document_order(), |_, node| from_one(node, step, page)),
            order,
            is_flat,
        )
    }
}

/// Whether a path starts with `/html`, which leads from the real root wherever it is used.
fn starts_at_html(parts: &[Pair<'_>]) -> bool {
    let first = parts[1].clone().into_inner().next();
    parts[0].as_str() == "/" && first.is_some_and(|test| test.as_str().eq_ignore_ascii_case("html"))
}

/// The nodes that `step` reaches from `node`, in the order of its axis.
fn from_one(node: Var, step: Step, page: Var) -> Expr {
    let candidates = match (&step.attribute, step.axis) {
        (Some(name), axis) => {
            return Expr::select_range(node, axis, Test::Name(name.clone()), Range::First, page);
        }
        (_, Axis::Itself) => node.into(),
        (_, axis) => step.candidates(node, axis, page),
    };
    step.filter(candidates)
}
