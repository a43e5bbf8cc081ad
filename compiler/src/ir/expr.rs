//! Expressions: they give a value and cannot fail.
//!
//! Wherever items are wanted, a sequence or list gives its own, an option none or one, and any other
//! value itself.

use scrapec_runtime::json::Operator;
use scrapec_runtime::navigate::ElementAxis;
use scrapec_runtime::prefilter::Prefilter;
use scrapec_runtime::stream::Role;
use scrapec_runtime::{Backtracking, Datum, Name, Regex};

use super::{
    Axis, Candidates, Function, Index, Is, Open, Part, Range, Read, RecordId, Select, Test, TextStyle, Type,
    Var,
};

/// Something that gives a value.
#[derive(Clone, Debug)]
pub enum Expr {
    /// A variable's value.
    Var(Var),
    /// A variable's value, moved out of it.
    Take(Var),
    /// One field of a record, moved out of it.
    TakeField(Var, usize),
    /// A value that the pattern spells out.
    Literal(Literal),
    /// The default of a type: nothing, no items, empty text, false.
    Empty(Type),
    /// A parsed document.
    Open(Box<Open>),
    /// The node that holds all of a page.
    Root(Var),
    /// Nodes that are reached from others.
    Select(Box<Select>),
    /// Whether a node passes a test.
    Is(Box<Is>),
    /// What a node holds.
    Read(Box<Read>),
    /// What a function of the runtime gives.
    Call {
        /// Which one.
        function: Function,
        /// One for each of its parameters.
        arguments: Vec<Expr>,
        /// The page that it reads, if it reads one.
        page: Option<Var>,
    },
    /// A record, with a value for each field.
    Record(RecordId, Vec<Expr>),
    /// A value as one of the alternatives of a choice.
    Alternative(RecordId, usize, Box<Expr>),
    /// What an option holds, or else the default of that type.
    OrDefault(Box<Expr>),
    /// A `Datum` as the type of the field that it goes into. With a list of values, the field is an
    /// option, and holds nothing for those.
    Narrow(Box<Expr>, Option<Datum<'static>>),
    /// Whether all hold. They are tried in order.
    All(Vec<Expr>),
    /// Whether any holds. They are tried in order.
    Any(Vec<Expr>),
    /// The opposite.
    Not(Box<Expr>),
    /// A condition, the value if it holds, and the value if not.
    If(Box<[Expr; 3]>),
    /// The items of each, one after another.
    Concat(Vec<Expr>),
    /// The items, as a list.
    Collect(Box<Expr>),
    /// Whether there is an item.
    Exists(Box<Expr>),
    /// Of some items, the one at an optional index, which counts from the end if it is negative.
    Nth(Box<[Expr; 2]>),
    /// Something worked out for each item.
    For(Box<For>),
}

/// A value that a pattern spells out.
#[derive(Clone, Debug)]
pub enum Literal {
    /// A boolean.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// A finite float.
    Float(f64),
    /// Text.
    Text(String),
    /// A name's number and spelling.
    TagName(Name, String),
    /// A regular expression.
    Regex(Regex),
    /// A regular expression with look-around and back-references.
    Backtracking(Backtracking),
    /// Any JSON value.
    Datum(Datum<'static>),
    /// A comparison of JSON values.
    Operator(Operator),
    /// What a node or an area is to a stream.
    Role(Role),
    /// An axis that the runtime keeps tables for.
    Axis(ElementAxis),
    /// What narrows down a search.
    Candidates(Box<Candidates>),
    /// What the source must have where some start tags are written.
    Prefilters(Vec<Prefilter>),
}

/// Works out `body` with `item` holding each of `over` in turn.
#[derive(Clone, Debug)]
pub struct For {
    /// What becomes of the bodies' values.
    pub purpose: Purpose,
    /// Holds each item.
    pub item: Var,
    /// The items.
    pub over: Expr,
    /// What is worked out.
    pub body: Expr,
}

/// What a [`For`] gives.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    /// The body's value for the one value that `over` is.
    With,
    /// Each body's value.
    Map,
    /// The items of each body.
    FlatMap,
    /// The items for which the body holds.
    Filter,
    /// As `Filter`, for a body that reads the item's position, from 1, or the number of items.
    Counted {
        /// Holds the position.
        position: Var,
        /// Holds the number of items.
        size: Var,
    },
    /// Whether the body holds for some element on an axis from the one node that `over` is.
    AnyAlong {
        /// Ancestors, descendants, children, or earlier or later siblings.
        axis: Axis,
        /// Remembers the answers, so the body must depend on nothing but the item.
        memo: Var,
        /// The node's page.
        page: Var,
    },
    /// The position, from 1, of the one element that `over` is among its siblings for which the body
    /// holds, or 0 if it does not hold for the element.
    PositionAmong {
        /// The last sibling comes first.
        from_end: bool,
        /// Remembers the answers, so the body must depend on nothing but the item.
        memo: Var,
        /// The element's page.
        page: Var,
    },
}

impl Purpose {
    /// Whether `over` is one value, and not items.
    pub fn starts_from_one(self) -> bool {
        matches!(self, Purpose::With | Purpose::AnyAlong { .. } | Purpose::PositionAmong { .. })
    }
}

/// Declares the accessor for the parts of an expression, for reading or for changing.
macro_rules! parts {
    ($parts:ident, $iter:ident $(, $mut:tt)?) => {
        /// The expressions directly inside this one.
        pub fn $parts(&$($mut)? self) -> Vec<&$($mut)? Expr> {
            match self {
                Expr::Var(_) | Expr::Take(_) | Expr::TakeField(..) | Expr::Literal(_) | Expr::Empty(_)
                | Expr::Root(_) => Vec::new(),
                Expr::Open(open) => vec![&$($mut)? open.text],
                Expr::Select(select) => {
                    let Select { from, test, range, index, .. } = &$($mut)? **select;
                    let mut parts = vec![from];
                    if let Test::Key(operand) | Test::Within(operand) = test {
                        parts.push(operand);
                    }
                    match index {
                        Some(Index::Key(key)) => parts.push(key),
                        Some(Index::Property(name, value)) => parts.extend([name, value]),
                        Some(Index::Candidates(_)) | None => {}
                    }
                    if let Range::Between { from, to, .. } = range {
                        parts.extend([from, to]);
                    }
                    parts
                }
                Expr::Is(is) => match &$($mut)? **is {
                    Is { node, test: Test::Key(key), .. } => vec![node, key],
                    Is { node, .. } => vec![node],
                },
                Expr::Read(read) => match &$($mut)? **read {
                    Read { node, part: Part::Attribute(other, _) | Part::Markdown(other), .. } => vec![node, other],
                    Read { node, .. } => vec![node],
                },
                Expr::Call { arguments: parts, .. } | Expr::Record(_, parts) | Expr::All(parts)
                | Expr::Any(parts) | Expr::Concat(parts) => parts.$iter().collect(),
                Expr::Alternative(_, _, part) | Expr::OrDefault(part) | Expr::Not(part) | Expr::Collect(part)
                | Expr::Exists(part) | Expr::Narrow(part, _) => vec![part],
                Expr::If(parts) => parts.$iter().collect(),
                Expr::Nth(parts) => parts.$iter().collect(),
                Expr::For(each) => vec![&$($mut)? each.over, &$($mut)? each.body],
            }
        }
    };
}

impl Expr {
    parts!(parts, iter);
    parts!(parts_mut, iter_mut, mut);

    /// Calls `visit` with this expression and all those inside it.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Expr)) {
        visit(self);
        self.parts().into_iter().for_each(|part| part.walk(visit));
    }

    /// As [`Expr::walk`], to change them.
    pub(crate) fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        visit(self);
        self.parts_mut().into_iter().for_each(|part| part.walk_mut(visit));
    }

    /// The variables that this expression itself reads, leaving out its parts.
    pub(crate) fn own_vars(&self) -> impl Iterator<Item = Var> + use<> {
        let vars = match self {
            Expr::Var(var) | Expr::Take(var) | Expr::TakeField(var, _) | Expr::Root(var) => {
                [Some(*var), None]
            }
            Expr::Select(select) => [select.page, None],
            Expr::Is(is) => [Some(is.page), None],
            Expr::Read(read) => match read.part {
                Part::Text(TextStyle::Readable(memo)) | Part::Position { memo, .. } => {
                    [read.page, Some(memo)]
                }
                _ => [read.page, None],
            },
            Expr::Call { page, .. } => [*page, None],
            Expr::For(each) => match each.purpose {
                Purpose::AnyAlong { memo, page, .. } | Purpose::PositionAmong { memo, page, .. } => {
                    [Some(memo), Some(page)]
                }
                _ => [None, None],
            },
            _ => [None, None],
        };
        vars.into_iter().flatten()
    }

    /// The variables that it reads and does not bind itself, with repeats.
    pub fn free_vars(&self) -> Vec<Var> {
        let mut vars: Vec<Var> =
            self.parts().into_iter().flat_map(Expr::free_vars).chain(self.own_vars()).collect();
        if let Expr::For(each) = self {
            vars.retain(|&var| match each.purpose {
                Purpose::Counted { position, size } => ![each.item, position, size].contains(&var),
                _ => var != each.item,
            });
        }
        vars
    }

    /// How many levels it has.
    pub(crate) fn depth(&self) -> usize {
        1 + self.parts().into_iter().map(Expr::depth).max().unwrap_or(0)
    }
}
