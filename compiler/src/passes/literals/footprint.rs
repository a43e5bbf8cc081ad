//! Works out how far from the elements that a scan of a whole page finds a plan goes on to read.

use crate::ir::{Axis, Expr, Plan, Purpose, Range, Reads, Scan, Step, Test, Type, Var};

pub(super) struct Footprint {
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

impl Footprint {
    /// `root` is the document of `page`.
    pub fn of(plan: &Plan, page: Var, root: Var) -> Footprint {
        // Whoever is handed nodes may go anywhere from them.
        let fields = plan.records.iter().flat_map(|record| &record.fields);
        let looks_ahead = fields.into_iter().any(|field| field.ty == Type::Node.list());
        let mut footprint = Footprint { page, root, is_page_wide: false, looks_ahead, reads_wrappers: false };
        for step in &plan.steps {
            match step {
                Step::Let(var, _) if *var == root => {}
                Step::Scan(scan) if is_under(scan, root) => {
                    scan.arms.iter().for_each(|arm| footprint.test(&arm.test, scan.element));
                }
                _ => step.walk(&mut |step| {
                    step.exprs().into_iter().for_each(|expr| footprint.expr(expr, Nodes::Found))
                }),
            }
        }
        footprint.expr(&plan.result, Nodes::Found);
        footprint
    }

    /// For a test of an element that may be any.
    fn test(&mut self, test: &Expr, element: Var) {
        if !test.rules_out_wrappers(element) {
            test.walk(&mut |part| {
                self.reads_wrappers |= matches!(part.reads(), Some((_, Reads::Attributes)))
                    && !is_bound_inside(part.parts()[0], test);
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
                Purpose::AnyAlong { axis: Axis::Ancestors | Axis::EarlierSiblings, .. }
                | Purpose::PositionAmong { from_end: false, .. } => {
                    self.expr(&each.over, nodes);
                    return self.test(&each.body, each.item);
                }
                Purpose::AnyAlong { axis: Axis::Descendants | Axis::Children, .. } => {
                    self.looks_ahead |= nodes == Nodes::Any
                }
                Purpose::AnyAlong { .. } | Purpose::PositionAmong { .. } => self.looks_ahead = true,
                _ => {}
            },
            Expr::Root(page) => self.is_page_wide |= *page == self.page,
            Expr::Select(select) if select.page == Some(self.page) => {
                let leads_down = matches!(
                    select.axis,
                    Axis::Children | Axis::Descendants | Axis::DescendantsOrSelf | Axis::Attributes
                );
                self.looks_ahead |=
                    !leads_down || nodes == Nodes::Any || matches!(select.test, Test::Within(_));
            }
            _ if let Some((page, reads)) = expr.reads()
                && page == self.page =>
            {
                match reads {
                    // Whoever asks for the base is given a sign for it.
                    Reads::Name | Reads::Attributes | Reads::EarlierSiblings | Reads::Base => {}
                    Reads::InheritedAttributes => self.reads_wrappers = true,
                    Reads::Content => self.looks_ahead |= nodes == Nodes::Any,
                    Reads::Siblings => self.looks_ahead = true,
                    Reads::Anything => self.is_page_wide = true,
                }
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
    let select = items.as_select()?;
    let steps_back = matches!(
        (select.axis, &select.range),
        (Axis::Parent | Axis::Ancestors, _) | (Axis::EarlierSiblings, Range::First)
    );
    steps_back.then_some(&select.from).zip(select.page)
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
