//! Ways to put expressions together. They simplify as they go, so that no pass meets a messy tree.

use std::collections::HashMap;

use scrapec_runtime::stream::Role;
use scrapec_runtime::{Backtracking, Datum, Name};

use super::{Expr, For, Function, Literal, Part, Plan, Purpose, Test, Type, Var};

impl From<Var> for Expr {
    fn from(var: Var) -> Expr {
        Expr::Var(var)
    }
}

impl From<&str> for Expr {
    fn from(text: &str) -> Expr {
        Expr::Literal(Literal::Text(text.to_owned()))
    }
}

impl From<bool> for Expr {
    fn from(value: bool) -> Expr {
        Expr::Literal(Literal::Bool(value))
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Expr {
        Expr::Literal(Literal::Int(value))
    }
}

impl From<f64> for Expr {
    fn from(value: f64) -> Expr {
        match value {
            f64::INFINITY => Function::Divide.of([1.0.into(), 0.0.into()]),
            _ => Expr::Literal(Literal::Float(value)),
        }
    }
}

impl From<Datum<'static>> for Expr {
    fn from(value: Datum<'static>) -> Expr {
        Expr::Literal(Literal::Datum(value))
    }
}

impl From<Role> for Expr {
    fn from(role: Role) -> Expr {
        Expr::Literal(Literal::Role(role))
    }
}

impl From<Backtracking> for Expr {
    fn from(regex: Backtracking) -> Expr {
        Expr::Literal(Literal::Backtracking(regex))
    }
}

impl std::ops::Not for Expr {
    type Output = Expr;

    fn not(self) -> Expr {
        match self {
            Expr::Not(opposite) => *opposite,
            Expr::Literal(Literal::Bool(value)) => (!value).into(),
            other => Expr::Not(Box::new(other)),
        }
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
    pub(crate) fn tag_name(spelling: &str) -> Expr {
        Expr::Literal(Literal::TagName(Name::of(spelling.as_bytes()), spelling.to_owned()))
    }

    pub(crate) fn all(conditions: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::junction(conditions, true)
    }

    pub(crate) fn any(conditions: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::junction(conditions, false)
    }

    fn junction(conditions: impl IntoIterator<Item = Expr>, is_all: bool) -> Expr {
        let mut parts = Vec::new();
        for condition in conditions {
            match condition {
                Expr::Literal(Literal::Bool(value)) if value == is_all => {}
                Expr::Literal(Literal::Bool(value)) => return value.into(),
                Expr::All(inner) if is_all => parts.extend(inner),
                Expr::Any(inner) if !is_all => parts.extend(inner),
                other => parts.push(other),
            }
        }
        match parts.len() {
            0 => is_all.into(),
            1 => parts.remove(0),
            _ if is_all => Expr::All(parts),
            _ => Expr::Any(parts),
        }
    }

    /// Any number of `Datum`s, as items.
    pub(crate) fn list_of(values: Vec<Expr>) -> Expr {
        if values.is_empty() { Expr::Empty(Type::Datum.list()) } else { Expr::Concat(values) }
    }

    pub(crate) fn choose(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        Expr::If(Box::new([condition, then, otherwise]))
    }

    pub(crate) fn each(self, purpose: Purpose, item: Var, body: Expr) -> Expr {
        Expr::For(Box::new(For { purpose, item, over: self, body }))
    }

    /// The items for which `test` holds of `item`.
    pub(crate) fn filtered(self, item: Var, test: Expr) -> Expr {
        match (self, test) {
            (items, Expr::Literal(Literal::Bool(true))) => items,
            (Expr::For(each), test) if matches!(each.purpose, Purpose::Filter) => each.over.each(
                Purpose::Filter,
                each.item,
                Expr::all([each.body, test.renamed(item, each.item)]),
            ),
            (items, test) => items.each(Purpose::Filter, item, test),
        }
    }

    pub(crate) fn exists(self) -> Expr {
        match self {
            // Stopping at the first inner item spares collecting each body.
            Expr::For(each) if matches!(each.purpose, Purpose::FlatMap) => {
                each.over.filtered(each.item, each.body.exists()).exists()
            }
            other => Expr::Exists(Box::new(other)),
        }
    }

    pub(crate) fn nth(self, index: impl Into<Expr>) -> Expr {
        Expr::Nth(Box::new([self, index.into()]))
    }

    pub(crate) fn collect(self) -> Expr {
        Expr::Collect(Box::new(self))
    }

    pub(crate) fn or_default(self) -> Expr {
        Expr::OrDefault(Box::new(self))
    }

    /// With `new` read wherever `old` was.
    pub(crate) fn renamed(mut self, old: Var, new: Var) -> Expr {
        self.walk_mut(&mut |expr| {
            if matches!(expr, Expr::Var(var) if *var == old) {
                *expr = new.into();
            }
        });
        self
    }

    /// Whether this is the literal `true`.
    pub(crate) fn is_true(&self) -> bool {
        matches!(self, Expr::Literal(Literal::Bool(true)))
    }

    /// The variable, if this is one.
    pub(crate) fn as_var(&self) -> Option<Var> {
        if let Expr::Var(var) = self { Some(*var) } else { None }
    }

    /// The arguments, if this is a call of `wanted`.
    pub(crate) fn arguments_of(&self, wanted: Function) -> Option<&[Expr]> {
        let Expr::Call { function, arguments, .. } = self else { return None };
        (*function == wanted).then_some(arguments)
    }

    /// The loop, if this is one that only filters.
    pub(crate) fn as_filter(&self) -> Option<&For> {
        if let Expr::For(each) = self {
            matches!(each.purpose, Purpose::Filter).then_some(each)
        } else {
            None
        }
    }

    /// The conditions that must all hold for this one to.
    pub(crate) fn conditions(&self) -> &[Expr] {
        if let Expr::All(conditions) = self { conditions } else { std::slice::from_ref(self) }
    }

    /// Replaces this expression by what `change` makes of it.
    pub(crate) fn replace(&mut self, change: impl FnOnce(Expr) -> Expr) {
        *self = change(std::mem::replace(self, false.into()));
    }

    /// The text, if this is literal text.
    pub(crate) fn as_text(&self) -> Option<&str> {
        match self {
            Expr::Literal(Literal::Text(text)) => Some(text),
            _ => None,
        }
    }

    /// If the page decides whether this comparison ignores case, the one that does. That passes all that
    /// the other passes.
    pub(crate) fn ignoring_case(&self) -> &Expr {
        use Function::{IsHtml, IsInQuirksMode};
        match self {
            Expr::If(parts) if matches!(parts[0], Expr::Call { function: IsHtml | IsInQuirksMode, .. }) => {
                &parts[1]
            }
            other => other,
        }
    }

    /// The names that `element` can have if it passes this test, if the test tells.
    pub(crate) fn possible_names(&self, element: Var) -> Option<Vec<String>> {
        let of_part = |test: &Expr| test.possible_names(element);
        match self {
            _ if let Some(Test::Name(spelling)) = self.test_of(element) => Some(vec![spelling.clone()]),
            Expr::All(tests) => tests.iter().find_map(of_part),
            Expr::Any(tests) => Some(tests.iter().map(of_part).collect::<Option<Vec<_>>>()?.concat()),
            _ => None,
        }
    }

    /// Whether this test fails for `html` and `body`, to which later tags can give attributes.
    pub(crate) fn rules_out_wrappers(&self, element: Var) -> bool {
        let is_wrapper = |name: &String| [Name::HTML, Name::BODY].contains(&Name::of(name.as_bytes()));
        self.possible_names(element).is_some_and(|names| !names.iter().any(is_wrapper))
    }

    /// What is the same for two expressions only if they are the same.
    pub(crate) fn fingerprint(&self) -> String {
        format!("{self:?}")
    }

    /// What is the same for two expressions only if they differ in no more than their memos and the names of their items.
    pub(crate) fn meaning(&self, plan: &Plan) -> String {
        let (mut renamed, mut items) = (self.clone(), HashMap::new());
        let any_memo = Var(usize::MAX);
        renamed.walk_mut(&mut |expr| match expr {
            Expr::For(each) => {
                let renumbered = Var(any_memo.0 - 1 - items.len());
                each.item = *items.entry(each.item).or_insert(renumbered);
                if let Purpose::AnyAlong { memo, .. } | Purpose::PositionAmong { memo, .. } =
                    &mut each.purpose
                {
                    *memo = any_memo;
                }
            }
            Expr::Read(read) => {
                if let Part::Position { memo, .. } = &mut read.part {
                    *memo = any_memo;
                }
            }
            Expr::Var(var) if plan[*var].ty == Type::Memo => *var = any_memo,
            Expr::Var(var) => *var = items.get(var).copied().unwrap_or(*var),
            _ => {}
        });
        renamed.fingerprint()
    }
}

impl Plan {
    /// A variable for each of `items` in turn.
    pub(crate) fn item_of(&mut self, items: &Expr) -> Var {
        let ty = self.type_of(items).item();
        let name = match ty {
            Type::Node => "node",
            Type::Text => "text",
            _ => "item",
        };
        self.variable(name, ty)
    }

    /// Works out a body for each of `items`.
    pub(crate) fn each(
        &mut self,
        purpose: Purpose,
        items: Expr,
        body: impl FnOnce(&mut Plan, Var) -> Expr,
    ) -> Expr {
        if let (Expr::Var(var), Purpose::With) = (&items, purpose) {
            return body(self, *var);
        }
        let item = self.item_of(&items);
        let body = body(self, item);
        match purpose {
            Purpose::Filter => items.filtered(item, body),
            _ => items.each(purpose, item, body),
        }
    }

    /// Whether `test` holds for any of `items`.
    pub(crate) fn any_of(&mut self, items: Expr, test: impl FnOnce(&mut Plan, Var) -> Expr) -> Expr {
        self.each(Purpose::Filter, items, test).exists()
    }

    /// What `value` gives for the first of `items`, or the default of its type.
    pub(crate) fn of_first(&mut self, items: Expr, value: impl FnOnce(&mut Plan, Var) -> Expr) -> Expr {
        if self.type_of(&items) == Type::Node {
            return self.each(Purpose::With, items, value);
        }
        self.each(Purpose::Map, items.nth(0), value).nth(0).or_default()
    }
}
