//! Lowers location paths: axes, node tests and predicates.

use scrapec_runtime::case::folded;

use super::value::{Nodes, Order, Value};
use super::{Focus, Lowering, Pair, Rule};
use crate::frontend::grammar::{check_size, child, span};
use crate::ir::{Expr, Function, Literal, Purpose, Type, Var};
use crate::{Mistake, limits};

#[derive(Clone, Copy, PartialEq)]
enum Axis {
    Itself,
    Parent,
    Attribute,
    Child,
    Descendant,
    DescendantOrSelf,
    FollowingSibling,
    Following,
    /// One that runs against document order.
    Reverse(Function),
}

const AXES: [(&str, Axis); 12] = [
    ("ancestor", Axis::Reverse(Function::Ancestors)),
    ("ancestor-or-self", Axis::Reverse(Function::AncestorsOrSelf)),
    ("attribute", Axis::Attribute),
    ("child", Axis::Child),
    ("descendant", Axis::Descendant),
    ("descendant-or-self", Axis::DescendantOrSelf),
    ("following", Axis::Following),
    ("following-sibling", Axis::FollowingSibling),
    ("parent", Axis::Parent),
    ("preceding", Axis::Reverse(Function::Preceding)),
    ("preceding-sibling", Axis::Reverse(Function::PrecedingSiblings)),
    ("self", Axis::Itself),
];

impl Axis {
    /// What walks it from many nodes at once, if their walks can overlap.
    fn shared(self) -> Option<Function> {
        Some(match self {
            Axis::DescendantOrSelf => Function::AllDescendantsOrSelf,
            Axis::FollowingSibling => Function::AllFollowingSiblings,
            Axis::Following => Function::AllFollowing,
            Axis::Reverse(Function::Ancestors) => Function::AllAncestors,
            Axis::Reverse(Function::AncestorsOrSelf) => Function::AllAncestorsOrSelf,
            Axis::Reverse(Function::PrecedingSiblings) => Function::AllPrecedingSiblings,
            Axis::Reverse(Function::Preceding) => Function::AllPreceding,
            _ => return None,
        })
    }
}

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

    fn inside(&self) -> Function {
        if self.wants_elements { Function::ElementsInside } else { Function::NodesInside }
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
                (Nodes::new(Function::Document.on(self.page, []), Order::Document, true), parts)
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
            Rule::at => Axis::Attribute,
            Rule::axis => {
                AXES.iter().find(|(name, _)| *name == first.as_str()).map(|&(_, axis)| axis).ok_or_else(
                    || {
                        Mistake::new(span(&first), format!("unknown XPath axis `{}`", first.as_str()))
                            .suggest(first.as_str(), &AXES.map(|(name, _)| name))
                    },
                )?
            }
            _ => Axis::Child,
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
            name.filter(|name| axis == Axis::Attribute && filters.len() == 1 && !name.ends_with('*'));
        let wants_elements = name.is_some() && axis != Axis::Attribute;
        Ok(Step { axis, filters, wants_elements, attribute: attribute.map(str::to_owned) })
    }

    fn name_test(&self, name: &str, axis: Axis, node: Var) -> Expr {
        let of_node = |function: Function| function.on(self.page, [node.into()]);
        let has_name = match name.strip_suffix('*') {
            Some("") => true.into(),
            Some(prefix) => Function::StartsWith
                .of([Function::LowerCase.of([of_node(Function::NodeName)]), folded(prefix).as_str().into()]),
            None => Expr::has_name(node, name, self.page),
        };
        // These axes give nothing but what a name can stand for.
        let is_principal = matches!(axis, Axis::Attribute | Axis::Child | Axis::Descendant);
        Expr::all([has_name].into_iter().chain((!is_principal).then(|| of_node(Function::IsElement))))
    }

    fn kind_test(&self, test: &Pair<'_>, node: Var) -> Expr {
        let of_node = |function: Function| function.on(self.page, [node.into()]);
        let target = child(test, Rule::literal).map(|target| {
            Function::Equals
                .of([of_node(Function::NodeName), target.as_str()[1..target.as_str().len() - 1].into()])
        });
        let kind = match child(test, Rule::kind).map(|kind| kind.as_str()) {
            Some("node") => !of_node(Function::IsDoctype),
            Some("text") => of_node(Function::IsText),
            Some("comment") => of_node(Function::IsComment),
            _ => of_node(Function::IsInstruction),
        };
        Expr::all([kind].into_iter().chain(target))
    }

    /// `nodes//step`. If it `includes_root`, the root counts as the only child of some parent.
    fn anywhere_under(&mut self, nodes: Nodes, step: Step, includes_root: bool) -> Nodes {
        let (page, root) = (self.page, self.root);
        if matches!(step.axis, Axis::Child | Axis::Descendant) && step.ignores_positions() {
            let mut candidates = step.inside().on(page, [nodes.in_document_order()]);
            if includes_root {
                let itself = self.plan.each(Purpose::Filter, root.into(), |_, node| {
                    Function::IsElement.on(page, [node.into()])
                });
                candidates = Expr::Concat(vec![itself, candidates]);
            }
            return Nodes::new(step.filter(candidates), Order::Document, false);
        }
        // Only these axes give nothing from an attribute or the doctype.
        if !matches!(step.axis, Axis::Child | Axis::Descendant | Axis::Attribute) {
            let all = Function::AllDescendantsOrSelf.on(page, [nodes.in_document_order()]);
            return self.walk(Nodes::new(all, Order::Document, false), step);
        }
        let outermost = Function::Outermost.on(page, [nodes.in_document_order()]);
        let all = self
            .plan
            .each(Purpose::FlatMap, outermost, |_, node| Function::DescendantsOrSelf.on(page, [node.into()]));
        if step.axis != Axis::Child || !includes_root {
            return self.walk(Nodes::new(all, Order::Document, false), step);
        }
        let parents = Expr::Concat(vec![Function::Parent.on(page, [root.into()]), all]);
        let found = self.plan.each(Purpose::FlatMap, parents, |plan, parent| {
            let children = Function::ChildrenWithin.on(page, [parent.into(), root.into()]);
            let is_wanted = |_: &mut _, node: Var| {
                if step.wants_elements { Function::IsElement.on(page, [node.into()]) } else { true.into() }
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
            let texts = step
                .attribute
                .as_deref()
                .map(|name| Function::AttributeValue.on(page, [node.into(), name.into()]));
            let order = if matches!(axis, Axis::Reverse(_)) { Order::Unknown } else { Order::Document };
            let is_flat = matches!(
                axis,
                Axis::Itself | Axis::Parent | Axis::Attribute | Axis::Child | Axis::FollowingSibling
            );
            return Nodes { items: from_one(node, step, page), order, is_flat, texts };
        }
        if axis == Axis::Descendant && step.ignores_positions() {
            let candidates = step.inside().on(page, [nodes.in_document_order()]);
            return Nodes::new(step.filter(candidates), Order::Document, false);
        }
        if let Some(function) = axis.shared().filter(|_| step.ignores_positions()) {
            let candidates = function.on(page, [nodes.in_document_order()]);
            return Nodes::new(step.filter(candidates), Order::Unknown, false);
        }
        let is_flat =
            axis == Axis::Attribute || (nodes.is_flat && matches!(axis, Axis::Itself | Axis::Child));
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
    if let Some(name) = &step.attribute {
        return Function::AttributeNode.on(page, [node.into(), name.as_str().into()]);
    }
    let function = match step.axis {
        Axis::Itself => return step.filter(node.into()),
        Axis::Parent => Function::Parent,
        Axis::Attribute => Function::Attributes,
        Axis::Child if step.wants_elements => Function::ChildElements,
        Axis::Child => Function::Children,
        Axis::Descendant => step.inside(),
        Axis::DescendantOrSelf => Function::DescendantsOrSelf,
        Axis::FollowingSibling if step.wants_elements => Function::LaterElements,
        Axis::FollowingSibling => Function::FollowingSiblings,
        Axis::Following => Function::Following,
        Axis::Reverse(function) => function,
    };
    step.filter(function.on(page, [node.into()]))
}
