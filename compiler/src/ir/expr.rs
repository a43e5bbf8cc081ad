//! Expressions: they give a value and cannot fail.

use super::{Function, RecordId, Type, Var};

/// Something that gives a value.
#[derive(Clone, Debug)]
pub enum Expr {
    /// A variable's value.
    Var(Var),
    /// A variable's value, moved out of it.
    Take(Var),
    /// One field of a record, moved out of it.
    TakeField(Var, usize),
    /// Literal text.
    Text(String),
    /// The default of a type: nothing, no items, empty text, false.
    Empty(Type),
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
    /// What an option holds, or else the default of that type.
    OrDefault(Box<Expr>),
    /// A list with one value for each item of another.
    Map {
        /// Holds each item in turn.
        item: Var,
        /// The items.
        over: Box<Expr>,
        /// What each becomes.
        value: Box<Expr>,
    },
}

impl From<Var> for Expr {
    fn from(var: Var) -> Expr {
        Expr::Var(var)
    }
}

impl From<&str> for Expr {
    fn from(text: &str) -> Expr {
        Expr::Text(text.to_owned())
    }
}

impl Function {
    /// A call of a function that reads no page.
    pub(crate) fn of<const N: usize>(self, arguments: [Expr; N]) -> Expr {
        Expr::Call { function: self, arguments: arguments.into(), page: None }
    }

    /// A call of a function that reads `page`.
    pub(crate) fn on<const N: usize>(self, page: Var, arguments: [Expr; N]) -> Expr {
        Expr::Call { function: self, arguments: arguments.into(), page: Some(page) }
    }
}

impl Expr {
    /// Calls `visit` with this expression and all those inside it.
    pub(crate) fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Expr)) {
        visit(self);
        match self {
            Expr::Var(_) | Expr::Take(_) | Expr::TakeField(..) | Expr::Text(_) | Expr::Empty(_) => {}
            Expr::Call { arguments: parts, .. } | Expr::Record(_, parts) => {
                parts.iter().for_each(|part| part.walk(visit));
            }
            Expr::OrDefault(value) => value.walk(visit),
            Expr::Map { over, value, .. } => {
                over.walk(visit);
                value.walk(visit);
            }
        }
    }
}
