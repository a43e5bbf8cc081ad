//! Works out how far from the elements that a scan of a whole page finds a plan goes on to read.

use crate::ir::{Along, Expr, Function, Parameter, Plan, Purpose, Scan, Step, Var};

pub(super) struct Reach {
    page: Var,
    root: Var,
    /// It reads the page even where the scans find nothing.
    pub is_page_wide: bool,
    /// It reads more than the elements found, and the start tags of their ancestors and earlier siblings.
    pub looks_ahead: bool,
    /// It may read an attribute of `html` or `body`.
    pub reads_wrappers: bool,
}

/// The nodes that an expression can have at hand.
#[derive(Clone, Copy, PartialEq)]
enum Nodes {
    /// Elements that were found, and what is inside them.
    Found,
    /// Also elements that may end after the last one that is found.
    Any,
}

impl Reach {
    /// `root` is the document of `page`.
    pub fn of(plan: &Plan, page: Var, root: Var) -> Reach {
        let mut reach = Reach { page, root, is_page_wide: false, looks_ahead: false, reads_wrappers: false };
        for step in &plan.steps {
            match step {
                Step::Let(var, _) if *var == root => {}
                Step::Scan(scan) if is_under(scan, root) => {
                    scan.arms.iter().for_each(|arm| reach.test(&arm.test, scan.element));
                }
                _ => step.walk(&mut |step| {
                    step.exprs().into_iter().for_each(|expr| reach.expr(expr, Nodes::Found))
                }),
            }
        }
        reach.expr(&plan.result, Nodes::Found);
        reach
    }

    /// For a test of an element that may be any.
    fn test(&mut self, test: &Expr, element: Var) {
        if !test.rules_out_wrappers(element) {
            test.walk(&mut |part| {
                self.reads_wrappers |= matches!(part, Expr::Call { function, arguments, .. }
                    if reads_attribute(*function) && !is_bound_inside(&arguments[0], test));
            });
        }
        self.expr(test, Nodes::Any);
    }

    fn expr(&mut self, expr: &Expr, nodes: Nodes) {
        match expr {
            Expr::Var(var) | Expr::Take(var) => self.is_page_wide |= *var == self.root,
            Expr::Exists(items) => match &**items {
                Expr::For(each)
                    if matches!(each.purpose, Purpose::Filter) && self.steps_back(&each.over, nodes) =>
                {
                    return self.test(&each.body, each.item);
                }
                items if self.steps_back(items, nodes) => return,
                _ => {}
            },
            Expr::For(each) => match each.purpose {
                Purpose::AnyAlong { page, .. } | Purpose::PositionAmong { page, .. } if page != self.page => {
                }
                Purpose::AnyAlong { axis: Along::Ancestors | Along::EarlierSiblings, .. }
                | Purpose::PositionAmong { from_end: false, .. } => {
                    self.expr(&each.over, nodes);
                    return self.test(&each.body, each.item);
                }
                Purpose::AnyAlong { axis: Along::Descendants | Along::Children, .. } => {
                    self.looks_ahead |= nodes == Nodes::Any
                }
                Purpose::AnyAlong { .. } | Purpose::PositionAmong { .. } => self.looks_ahead = true,
                _ => {}
            },
            // Whoever asks for the base is given a prefilter for it.
            Expr::Call { function: Function::BaseUrl, .. } => {}
            Expr::Call { function, page: Some(page), .. } if *page == self.page => {
                let signature = function.signature();
                let starts_at_node =
                    matches!(signature.parameters.first(), Some(Parameter::Node | Parameter::Nodes));
                self.is_page_wide |= !starts_at_node;
                self.reads_wrappers |= *function == Function::HasLanguage;
                self.looks_ahead |=
                    !(reads_tag(*function) || nodes == Nodes::Found && reads_inside(*function));
            }
            _ => {}
        }
        expr.parts().into_iter().for_each(|part| self.expr(part, nodes));
    }

    /// Whether `items` are a [`step_back`] on this page. The node that it starts from is looked into.
    fn steps_back(&mut self, items: &Expr, nodes: Nodes) -> bool {
        let Some((from, page)) = step_back(items) else { return false };
        self.expr(from, nodes);
        page == self.page
    }
}

pub(super) fn is_under(scan: &Scan, root: Var) -> bool {
    matches!(scan.roots, Expr::Var(roots) if roots == root)
}

/// The node and its page, if `items` are its ancestors or its previous sibling.
fn step_back(items: &Expr) -> Option<(&Expr, Var)> {
    use Function::{Ancestors, Parent, ParentElement, PreviousElement};
    match items {
        Expr::Call { function: Parent | ParentElement | Ancestors | PreviousElement, arguments, page } => {
            Some((&arguments[0], (*page)?))
        }
        _ => None,
    }
}

/// Whether `node` is the item of a step back inside `test`, which has a test of its own.
fn is_bound_inside(node: &Expr, test: &Expr) -> bool {
    let mut is_bound = false;
    test.walk(&mut |part| {
        if let (Expr::For(each), Expr::Var(node)) = (part, node) {
            let steps_back =
                matches!(each.purpose, Purpose::AnyAlong { .. }) || step_back(&each.over).is_some();
            is_bound |= steps_back && each.item == *node;
        }
    });
    is_bound
}

fn reads_attribute(function: Function) -> bool {
    use Function::*;
    matches!(function, HasAttribute | AttributeValue | NamedValue | MayMention)
}

/// Whether nothing after a node's start tag can change what `function` gives.
fn reads_tag(function: Function) -> bool {
    use Function::*;
    reads_attribute(function)
        || matches!(function, HasName | NodeName | LocalName | Position | TypePosition)
        || matches!(function, IsElement | IsText | IsComment | IsInstruction | IsDoctype)
        || matches!(function, IsHtml | IsInQuirksMode | HasLanguage | XmlBase)
        || matches!(function, Note | CountChildren | IsDue)
}

/// Whether nothing after a node's end can change what `function` gives, and any nodes that it gives lie inside.
fn reads_inside(function: Function) -> bool {
    use Function::*;
    matches!(function, Children | ChildElements | DescendantsOrSelf | AllDescendantsOrSelf)
        || matches!(function, ElementsInside | NodesInside | Outermost | Scope | Attributes | AttributeNode)
        || matches!(function, NodeText | AllText | OwnText | AllMarkup | TextContains | NumeralText)
}
