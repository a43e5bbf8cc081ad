//! How a plan gets values from a document. A language's way of reading is a named style.

use scrapec_runtime::Datum;

use super::{Expr, Function, Literal, Reads, Type, Var};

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
    /// The content as Markdown, with its links resolved against this base URL.
    Markdown(Expr),
    /// The name as markup has it.
    Name,
    /// The name without its prefix.
    LocalName,
    /// A member's name, an item's index or an element's name in lower case, as a `Datum`.
    Key,
    /// Its place among its parent's children, from 0.
    Index,
    /// An element's place among the elements beside it, from 1.
    Position {
        /// Which of those count, and from which end.
        among: Among,
        /// Remembers the answers.
        memo: Var,
    },
}

/// The siblings that an element's position is counted among.
#[derive(Clone, Copy, Debug, Default)]
pub struct Among {
    /// The last comes first.
    pub from_end: bool,
    /// Only those with the element's own name count.
    pub namesakes: bool,
}

impl Among {
    /// The siblings of the same name, from the first.
    pub(crate) const NAMESAKES: Among = Among { from_end: false, namesakes: true };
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
    /// As `Decoded`, but the node may be that attribute itself.
    DecodedOrItself,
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
    /// One line, without what a browser does not show, and with each run of any white space made one space.
    Visible,
    /// The same, with superscripts marked.
    VisibleNumeral,
    /// The same as `Visible`, with a line for each block.
    Lines,
    /// An element's `href` or `src`, or else the same as `Visible`.
    Link,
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

impl Read {
    pub(super) fn ty(&self) -> Type {
        match &self.part {
            Part::Attribute(
                _,
                AttributeStyle::Decoded | AttributeStyle::DecodedOrItself | AttributeStyle::Spelled,
            ) => Type::Text.optional(),
            Part::Attribute(_, AttributeStyle::Source) => Type::Area.optional(),
            Part::Attribute(_, AttributeStyle::Property) => Type::Datum.optional(),
            Part::Index | Part::Position { .. } => Type::Int,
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
            Part::Text(TextStyle::Tail) | Part::Position { among: Among { from_end: true, .. }, .. } => {
                Reads::Siblings
            }
            Part::Index | Part::Position { .. } => Reads::EarlierSiblings,
            _ => Reads::Content,
        }
    }
}

impl Expr {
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
}
