//! How a plan moves between the nodes of a document, and tests them.

use scrapec_runtime::NameSet;
use scrapec_runtime::dom::Kind;
use scrapec_runtime::set::Constraint;

use super::{Expr, Type, Var};

/// The nodes on an axis that pass a test.
#[derive(Clone, Debug)]
pub struct Select {
    /// A node or a JSON value, or any number of nodes in document order. From several, each node is
    /// found once, and only [`Axis::Descendants`] and [`Axis::DescendantsOrSelf`] keep the document's order.
    pub from: Expr,
    /// Where to look.
    pub axis: Axis,
    /// What to look for.
    pub test: Test,
    /// Which of those.
    pub range: Range,
    /// What its reader asks of each node next. The nodes that an index rules out may be left out.
    pub index: Option<Index>,
    /// The nodes' page. A JSON value that is read in place has none.
    pub page: Option<Var>,
}

/// A direction from a node. Those that lead backwards give the nearest node first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// The node.
    Itself,
    /// What holds it.
    Parent,
    /// What holds it, or the root itself.
    ParentOrSelf,
    /// All that holds it.
    Ancestors,
    /// The node, and then all that holds it.
    AncestorsOrSelf,
    /// What it holds directly. In JSON, every value counts as an element.
    Children,
    /// Its children, or the node itself if an HTML page leaves their tag out.
    ChildrenOrSelf,
    /// All that it holds.
    Descendants,
    /// The node, and then all that it holds.
    DescendantsOrSelf,
    /// Its parent's earlier children.
    EarlierSiblings,
    /// Its parent's later children.
    LaterSiblings,
    /// All that ends before it starts.
    Preceding,
    /// All that starts after it ends.
    Following,
    /// An element's attributes.
    Attributes,
    /// The children of a JSON value, by their keys.
    Members,
    /// The elements of a JSON array.
    Elements,
    /// The children of a JSON value, or a scalar itself.
    Items,
}

/// What a node can be asked without reading its attributes or its content.
#[derive(Clone, Debug)]
pub enum Test {
    /// Every node passes.
    Any,
    /// It is of this kind.
    Kind(Kind),
    /// It is anything but the doctype.
    NotDoctype,
    /// It is an element or attribute with this name, in any case.
    Name(String),
    /// Given that it has this name in some case, it has it in this one, or the page is HTML.
    Spelling(String),
    /// Its name holds this text.
    NamePart(String),
    /// Its key is this text or `Datum`.
    Key(Expr),
    /// It has this key in an object, or this index in an array.
    KeyOrIndex(String, i64),
    /// Its key fits a pattern with `*` and `?`.
    Wildcard(String),
    /// It is this element, or lies inside it.
    Within(Expr),
}

impl Test {
    /// It is an element.
    pub const ELEMENT: Test = Test::Kind(Kind::Element);

    /// Whether this is [`Test::ELEMENT`].
    pub fn is_element(&self) -> bool {
        matches!(self, Test::Kind(Kind::Element))
    }
}

/// Some of the nodes that pass a test.
#[derive(Clone, Debug)]
pub enum Range {
    /// All of them.
    All,
    /// The first, if there is one.
    First,
    /// The last, if there is one.
    Last,
    /// The children whose index is at least `from` and less than `to`.
    Between {
        /// An integer.
        from: Expr,
        /// An integer.
        to: Expr,
        /// The last comes first.
        backwards: bool,
    },
}

/// What nodes can be looked up by.
#[derive(Clone, Debug)]
pub enum Index {
    /// For children: their key.
    Key(Expr),
    /// For children: the name and the value of an attribute or a member.
    Property(Expr, Expr),
    /// For descendants: their names, and what a set's index knows.
    Candidates(Box<Candidates>),
}

/// What narrows down the elements that a search has to test.
#[derive(Clone, Debug)]
pub struct Candidates {
    /// The names that they may have.
    pub names: NameSet,
    /// The spellings of those, unless any name will do.
    pub spellings: Option<Vec<String>>,
    /// What narrows them down in a set.
    pub constraints: Vec<Constraint>,
}

/// Whether a node passes a test.
#[derive(Clone, Debug)]
pub struct Is {
    /// The node.
    pub node: Expr,
    /// The test.
    pub test: Test,
    /// The node's page.
    pub page: Var,
}

impl Select {
    pub(super) fn ty(&self) -> Type {
        let is_one = self.axis == Axis::Parent || matches!(self.range, Range::First | Range::Last);
        match (self.page, is_one) {
            _ if self.axis == Axis::ParentOrSelf => Type::Node,
            // A JSON value can itself be missing.
            (None, true) => Type::Json,
            (None, false) => Type::Sequence(Box::new(Type::Json)),
            (Some(_), true) => Type::Node.optional(),
            (Some(_), false) => Type::Sequence(Box::new(Type::Node)),
        }
    }

    /// Whether it gives every element on `axis`.
    pub(crate) fn takes_elements(&self, axis: Axis) -> bool {
        self.axis == axis && self.test.is_element() && matches!(self.range, Range::All)
    }

    /// Whether it starts from the node in `var`.
    pub(crate) fn is_from(&self, var: Var) -> bool {
        self.from.as_var() == Some(var)
    }
}

impl Expr {
    /// All the nodes on `axis` that pass `test`.
    pub(crate) fn select(
        from: impl Into<Expr>,
        axis: Axis,
        test: Test,
        page: impl Into<Option<Var>>,
    ) -> Expr {
        Expr::select_range(from, axis, test, Range::All, page)
    }

    pub(crate) fn select_range(
        from: impl Into<Expr>,
        axis: Axis,
        test: Test,
        range: Range,
        page: impl Into<Option<Var>>,
    ) -> Expr {
        Expr::Select(Box::new(Select {
            from: from.into(),
            axis,
            test,
            range,
            index: None,
            page: page.into(),
        }))
    }

    /// All the elements on `axis`.
    pub(crate) fn elements(from: impl Into<Expr>, axis: Axis, page: Var) -> Expr {
        Expr::select(from, axis, Test::ELEMENT, page)
    }

    /// The nearest element on `axis`, if there is one.
    pub(crate) fn nearest(from: Var, axis: Axis, page: Var) -> Expr {
        Expr::select_range(from, axis, Test::ELEMENT, Range::First, page)
    }

    pub(crate) fn is(node: Var, test: Test, page: Var) -> Expr {
        Expr::Is(Box::new(Is { node: node.into(), test, page }))
    }

    /// Whether `node` is called `spelling`.
    pub(crate) fn has_name(node: Var, spelling: &str, page: Var) -> Expr {
        Expr::is(node, Test::Name(spelling.to_owned()), page)
    }

    pub(crate) fn as_select(&self) -> Option<&Select> {
        if let Expr::Select(select) = self { Some(select) } else { None }
    }

    /// The test, if this tests the node in `var`.
    pub(crate) fn test_of(&self, var: Var) -> Option<&Test> {
        if let Expr::Is(is) = self { (is.node.as_var() == Some(var)).then_some(&is.test) } else { None }
    }
}
