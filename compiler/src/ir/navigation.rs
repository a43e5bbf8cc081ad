//! What every front end says about documents: open one, select nodes, test a node, and read from it.
//!
//! A language's quirk is a named style here, and no pass knows which language asked for it. The last pass
//! replaces all of these by calls of the runtime, so the back ends never see them.

use scrapec_runtime::dom::Kind;
use scrapec_runtime::prefilter::Prefilter;
use scrapec_runtime::set::Constraint;
use scrapec_runtime::{Datum, NameSet};

use super::{Expr, Function, Literal, Reads, Type, Var};

/// Parses text as a document.
#[derive(Clone, Debug)]
pub struct Open {
    /// The text.
    pub text: Expr,
    /// How it is parsed.
    pub form: Form,
    /// What the markup must have for the plan to find anything, if a pass has worked that out.
    pub wanted: Option<Wanted>,
}

/// A way to parse a document.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// HTML or XML under the plan's tree rule, parsed no further than that rule needs.
    Markup,
    /// The same, parsed to its end.
    WholeMarkup,
    /// HTML or XML with no implied end tags. The elements in the list have no content.
    LiteralMarkup(Datum<'static>),
    /// JSON as RFC 8259 defines it. A fault anywhere is an error.
    StrictJson,
    /// JSON or a JavaScript literal, read in place. It gives a JSON value, and no page.
    LenientJson,
}

/// The text that stands wherever a wanted start tag is written.
#[derive(Clone, Debug)]
pub struct Wanted {
    /// For the elements that are all wanted.
    pub every: Vec<Prefilter>,
    /// For those of which only the first is wanted. Without this list, the tree is built whole or not at all.
    pub first: Option<Vec<Prefilter>>,
    /// The plan may read an attribute of `html` or `body`, which any later tag can add.
    pub reads_wrappers: bool,
}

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

/// A value that a document spells out.
#[derive(Clone, Debug)]
pub struct Read {
    /// A node, an area or a JSON value. The text and the markup of several nodes are joined.
    pub node: Expr,
    /// What is read.
    pub part: Part,
    /// The node's page. A JSON value that is read in place has none.
    pub page: Option<Var>,
}

/// What can be read.
#[derive(Clone, Debug)]
pub enum Part {
    /// The value of the attribute with this name.
    Attribute(Expr, AttributeStyle),
    /// The text.
    Text(TextStyle),
    /// The markup. A node is written anew, and an area or JSON is given as it is spelled.
    Markup,
    /// A node's markup, with no more escapes than it needs.
    PlainMarkup,
    /// The name as markup has it.
    Name,
    /// The name without its prefix.
    LocalName,
    /// A member's name, an item's index or an element's name in lower case, as a `Datum`.
    Key,
}

/// How an attribute is found, and what is given for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeStyle {
    /// Its decoded value, if it is there.
    Decoded,
    /// The area of its value, if it is there.
    Source,
    /// Its decoded value or empty text. The node may be that attribute itself.
    OrItself,
    /// As `Decoded`, but case matters in XML, and an empty `checked` or the like gives its name.
    Spelled,
    /// Its trimmed value, or that of a JSON member, as a `Datum` if it is there.
    Property,
}

/// Which text is meant, and how it is put together.
#[derive(Clone, Debug)]
pub enum TextStyle {
    /// All of it, decoded.
    Plain,
    /// What stands directly inside an element.
    Own,
    /// Without scripts, with a space at the edges of blocks, and with each run of spaces made one.
    Collapsed,
    /// With superscripts marked, to read a number from.
    Numeral,
    /// As a reader sees it. The memo remembers which elements are preformatted.
    Readable(Var),
    /// A JSON string without the markup that it holds.
    Stripped,
    /// The tidied text before an element's first child, or a JSON scalar, as a `Datum`.
    Leading,
    /// The tidied text after an element's end, as a `Datum`.
    Tail,
    /// The leading text and the tails of an element and its descendants, as a `Datum`.
    Inclusive {
        /// How many levels of descendants count.
        depth: i64,
        /// A list of names.
        names: Datum<'static>,
        /// Only the elements with those names count, and not all the others.
        are_included: bool,
    },
}

/// A test that a node has an attribute or a member with some value.
pub(crate) struct PropertyTest<'e> {
    pub node: &'e Expr,
    pub name: &'e Expr,
    pub value: &'e Expr,
    pub page: Var,
}

/// Declares the expressions directly inside each of these, once for reading and once for changing.
macro_rules! parts {
    ($parts:ident $(, $mut:tt)?) => {
        impl Test {
            fn $parts(&$($mut)? self) -> Option<&$($mut)? Expr> {
                if let Test::Key(operand) | Test::Within(operand) = self { Some(operand) } else { None }
            }
        }

        impl Select {
            pub(super) fn $parts(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                let mut parts = vec![&$($mut)? self.from];
                parts.extend(self.test.$parts());
                match &$($mut)? self.index {
                    Some(Index::Key(key)) => parts.push(key),
                    Some(Index::Property(name, value)) => parts.extend([name, value]),
                    Some(Index::Candidates(_)) | None => {}
                }
                if let Range::Between { from, to, .. } = &$($mut)? self.range {
                    parts.extend([from, to]);
                }
                parts
            }
        }

        impl Is {
            pub(super) fn $parts(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                [&$($mut)? self.node].into_iter().chain(self.test.$parts()).collect()
            }
        }

        impl Read {
            pub(super) fn $parts(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                match &$($mut)? self.part {
                    Part::Attribute(name, _) => vec![&$($mut)? self.node, name],
                    _ => vec![&$($mut)? self.node],
                }
            }
        }
    };
}
parts!(parts);
parts!(parts_mut, mut);

impl Open {
    pub(super) fn ty(&self) -> Type {
        if self.form == Form::LenientJson { Type::Json } else { Type::Page.fallible() }
    }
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

impl Read {
    pub(super) fn ty(&self) -> Type {
        match &self.part {
            Part::Attribute(_, AttributeStyle::Decoded | AttributeStyle::Spelled) => Type::Text.optional(),
            Part::Attribute(_, AttributeStyle::Source) => Type::Area.optional(),
            Part::Attribute(_, AttributeStyle::Property) => Type::Datum.optional(),
            Part::Key | Part::Text(TextStyle::Leading | TextStyle::Tail | TextStyle::Inclusive { .. }) => {
                Type::Datum
            }
            // The markup in a JSON string is parsed, which has limits.
            Part::Text(_) if self.page.is_none() => Type::Text.fallible(),
            _ => Type::Text,
        }
    }

    fn reads(&self) -> Reads {
        match self.part {
            Part::Attribute(..) => Reads::Attributes,
            Part::Name | Part::LocalName | Part::Key => Reads::Name,
            Part::Text(TextStyle::Tail) => Reads::Siblings,
            _ => Reads::Content,
        }
    }
}

impl Expr {
    pub(crate) fn open(text: impl Into<Expr>, form: Form) -> Expr {
        Expr::Open(Box::new(Open { text: text.into(), form, wanted: None }))
    }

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

    pub(crate) fn read(node: impl Into<Expr>, part: Part, page: impl Into<Option<Var>>) -> Expr {
        Expr::Read(Box::new(Read { node: node.into(), part, page: page.into() }))
    }

    /// All of a node's text.
    pub(crate) fn text(node: impl Into<Expr>, page: Var) -> Expr {
        Expr::read(node, Part::Text(TextStyle::Plain), page)
    }

    /// The decoded value of an attribute, if it is there.
    pub(crate) fn attribute(element: Var, name: &str, page: Var) -> Expr {
        Expr::read(element, Part::Attribute(name.into(), AttributeStyle::Decoded), page)
    }

    /// What this opens, if it opens anything.
    pub(crate) fn as_open(&self) -> Option<&Open> {
        if let Expr::Open(open) = self { Some(open) } else { None }
    }

    pub(crate) fn as_select(&self) -> Option<&Select> {
        if let Expr::Select(select) = self { Some(select) } else { None }
    }

    /// The test, if this tests the node in `var`.
    pub(crate) fn test_of(&self, var: Var) -> Option<&Test> {
        if let Expr::Is(is) = self { (is.node.as_var() == Some(var)).then_some(&is.test) } else { None }
    }

    /// The attribute's name, if this reads one in `style` from the node in `var`.
    pub(crate) fn attribute_of(&self, var: Var, style: AttributeStyle) -> Option<&Expr> {
        let Expr::Read(read) = self else { return None };
        let Part::Attribute(name, its_style) = &read.part else { return None };
        (read.node.as_var() == Some(var) && *its_style == style).then_some(name)
    }

    /// The parts of a test that a property is the same as one value which is not null, if this is one.
    pub(crate) fn as_property_test(&self) -> Option<PropertyTest<'_>> {
        let Expr::Exists(items) = self else { return None };
        let each = items.as_filter()?;
        let Expr::Read(read) = &each.over else { return None };
        let Part::Attribute(name, AttributeStyle::Property) = &read.part else { return None };
        let [actual, value] = each.body.conditions()[0].arguments_of(Function::Same)? else { return None };
        let refuses_null = match &each.body.conditions()[1..] {
            [] => matches!(value, Expr::Literal(Literal::Datum(value)) if !value.is_null()),
            [Expr::Not(is_null)] => is_null.arguments_of(Function::IsNull)?[0].as_var() == Some(each.item),
            _ => false,
        };
        let test = PropertyTest { node: &read.node, name, value, page: read.page? };
        (refuses_null && actual.as_var() == Some(each.item)).then_some(test)
    }

    /// The page, and what is read of it around the node that is the first of [`Expr::parts`]. A
    /// [`Select`] has none, as its axis says more.
    pub(crate) fn reads(&self) -> Option<(Var, Reads)> {
        match self {
            Expr::Is(is) => Some((is.page, Reads::Name)),
            Expr::Read(read) => Some((read.page?, read.reads())),
            Expr::Call { function, page, .. } => Some(((*page)?, function.signature().reads)),
            _ => None,
        }
    }

    /// The forms that this may open a document in.
    pub(crate) fn forms(&self) -> Vec<&Form> {
        match self {
            Expr::Open(open) => vec![&open.form],
            Expr::If(parts) => parts[1..].iter().flat_map(Expr::forms).collect(),
            _ => Vec::new(),
        }
    }
}
