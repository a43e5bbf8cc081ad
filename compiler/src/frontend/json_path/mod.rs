//! Lowers JSON paths in the style of Go's gjson.

mod parse;

use parse::{Kind, Part};

use crate::frontend::grammar::check_size;
use crate::ir::{Axis, Expr, Function, Literal, Plan, Purpose, Range, Test, Type, Var};
use crate::limits;
use crate::mistake::Mistake;

/// Multipaths in a row multiply a value. A path may make this many copies, and one for each of its bytes.
const FREE_COPIES: usize = 4096;

/// The value at `path` from `value`. Only a path past the limits is a mistake.
pub(crate) fn select(path: &str, value: Var, plan: &mut Plan) -> Result<Expr, Mistake> {
    let mut lowering = Lowering { plan, whole: 0..path.len(), depth: 0, copies: 1 };
    let found = lowering.path(path, value.into())?;
    check_size(&found, lowering.whole).map(|()| found)
}

/// Of members with one key, the first counts.
fn member(object: Expr, test: Test) -> Expr {
    Expr::select_range(object, Axis::Members, test, Range::First, None)
}

struct Lowering<'p> {
    plan: &'p mut Plan,
    whole: std::ops::Range<usize>,
    /// How many calls of [`Lowering::parts`] are under way.
    depth: usize,
    /// How many times the value so far can hold one part of the input.
    copies: usize,
}

impl Lowering<'_> {
    fn path(&mut self, path: &str, value: Expr) -> Result<Expr, Mistake> {
        let parts = parse::parts(path, limits::depth());
        if parts.len() > limits::depth() {
            return Err(limits::too_deep(self.whole.clone()));
        }
        self.parts(&parts, value)
    }

    fn parts(&mut self, mut parts: &[Part<'_>], mut value: Expr) -> Result<Expr, Mistake> {
        if self.depth == limits::depth() {
            return Err(limits::too_deep(self.whole.clone()));
        }
        self.depth += 1;
        while let [first, rest @ ..] = parts {
            parts = rest;
            value = self.part(&first.kind, value, &mut parts)?;
            check_size(&value, self.whole.clone())?;
        }
        self.depth -= 1;
        Ok(value)
    }

    /// Applies one part, and takes from `rest` the parts that it applies to each element or member.
    fn part(&mut self, kind: &Kind<'_>, value: Expr, rest: &mut &[Part<'_>]) -> Result<Expr, Mistake> {
        match kind {
            Kind::Key(key) => Ok(match key.parse::<i64>() {
                Ok(index) if key.bytes().all(|byte| byte.is_ascii_digit()) => {
                    member(value, Test::KeyOrIndex(key.clone(), index))
                }
                _ => member(value, Test::Key(key.as_str().into())),
            }),
            Kind::Modifier(function) => Ok(match function {
                Some(function) => function.of([value]),
                None => value,
            }),
            Kind::Dig(name) => Ok(Function::Dig.of([value, name.as_str().into()])),
            Kind::Wildcard(pattern) => {
                let rest = std::mem::take(rest);
                self.with(value, |this, object| {
                    let found = this.map(
                        Expr::select(object, Axis::Members, Test::Wildcard((*pattern).to_owned()), None),
                        rest,
                    )?;
                    Ok(this
                        .plan
                        .each(Purpose::Filter, found, |_, one| Function::JsonExists.of([one.into()]))
                        .nth(0)
                        .or_default())
                })
            }
            Kind::Hash if rest.first().is_none_or(|next| next.is_piped) => self.with(value, |_, value| {
                let member = member(value.into(), Test::Key("#".into()));
                Ok(Expr::choose(
                    Function::IsArray.of([value.into()]),
                    Function::ArrayLength.of([value.into()]),
                    member,
                ))
            }),
            Kind::Hash => self.for_elements(value, None, rest),
            Kind::Query { condition, all: true } => self.for_elements(value, Some(condition), rest),
            Kind::Query { condition, all: false } => {
                self.with(value, |this, array| Ok(this.elements(array, Some(condition))?.nth(0).or_default()))
            }
            Kind::Array(paths) => {
                self.with(value, |this, value| Ok(Function::Array.of([this.each_of(paths, value)?])))
            }
            Kind::Object(members) => self.with(value, |this, value| {
                let (names, paths): (Vec<_>, Vec<_>) =
                    members.iter().map(|member| parse::member(member, limits::depth())).unzip();
                let names = names
                    .iter()
                    .map(String::as_str)
                    .chain([""])
                    .take(names.len().max(1))
                    .map(Expr::from)
                    .collect();
                Ok(Function::Object.of([Expr::Concat(names), this.each_of(&paths, value)?]))
            }),
        }
    }

    /// Names `value` for a `body` that reads it more than once, or borrows from it.
    fn with(
        &mut self,
        value: Expr,
        body: impl FnOnce(&mut Self, Var) -> Result<Expr, Mistake>,
    ) -> Result<Expr, Mistake> {
        if let Expr::Var(var) = value {
            return body(self, var);
        }
        let var = self.plan.item_of(&value);
        Ok(value.each(Purpose::With, var, body(self, var)?))
    }

    /// The value at each of `paths`. For none it is one missing value, which new values leave out.
    fn each_of(&mut self, paths: &[&str], value: Var) -> Result<Expr, Mistake> {
        let (before, mut copies, mut found) = (self.copies, 0, Vec::new());
        for path in paths {
            self.copies = before;
            found.push(self.path(path, value.into())?);
            copies += self.copies;
            if copies > FREE_COPIES + self.whole.len() {
                let mistake =
                    Mistake::new(self.whole.clone(), "this path can make too many copies of a value");
                return Err(mistake.help("use fewer `[ ]` and `{ }` in a row"));
            }
        }
        self.copies = copies.max(1);
        Ok(if found.is_empty() { Expr::Empty(Type::Json) } else { Expr::Concat(found) })
    }

    fn map(&mut self, values: Expr, parts: &[Part<'_>]) -> Result<Expr, Mistake> {
        if parts.is_empty() {
            return Ok(values);
        }
        let value = self.plan.item_of(&values);
        Ok(values.each(Purpose::Map, value, self.parts(parts, value.into())?))
    }

    /// A new array of the parts up to the next `|`, applied to each element that satisfies `condition`.
    fn for_elements(
        &mut self,
        array: Expr,
        condition: Option<&str>,
        rest: &mut &[Part<'_>],
    ) -> Result<Expr, Mistake> {
        let (each, after) = rest.split_at(rest.iter().position(|part| part.is_piped).unwrap_or(rest.len()));
        *rest = after;
        self.with(array, |this, array| {
            let elements = this.elements(array, condition)?;
            let new = Function::Array.of([this.map(elements, each)?]);
            Ok(Expr::choose(Function::IsArray.of([array.into()]), new, Expr::Empty(Type::Json)))
        })
    }

    fn elements(&mut self, array: Var, condition: Option<&str>) -> Result<Expr, Mistake> {
        let elements = Expr::select(array, Axis::Elements, Test::Any, None);
        let Some((path, comparison)) = condition.map(parse::condition) else { return Ok(elements) };
        let element = self.plan.item_of(&elements);
        let found = self.path(path, element.into())?;
        let test = match comparison {
            Some((operator, literal)) => Function::Compare.of([
                found,
                Expr::Literal(Literal::Operator(operator)),
                literal.as_str().into(),
            ]),
            None => Function::JsonExists.of([found]),
        };
        Ok(elements.filtered(element, test))
    }
}
