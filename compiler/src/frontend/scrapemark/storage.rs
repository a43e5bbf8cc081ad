//! Decides where each capture is stored, and how the stored values become the result.
//!
//! A list whose row scope always gives exactly one record is built straight from variables. Any
//! other is built from drafts, which the runtime merges.

use std::collections::HashMap;

use super::ast::{Id, Scalar};
use super::shape::{Member, Scope, Shape};
use crate::ir::{Expr, Field, Plan, Purpose, Record, RecordKind, Step, Type, Var};

/// Where a capture's value goes.
pub(super) enum Target {
    Let(Var),
    KeepFirst(Var),
    Push(Var),
    Merge(Var, Vec<usize>),
}

/// What surrounds the captures of the whole pattern or of one iteration.
#[derive(Default)]
pub(super) struct Frame {
    pub before: Vec<Step>,
    pub after: Vec<Step>,
    /// The outer drafts that it stores into.
    pub rows: Vec<Var>,
}

#[derive(Default)]
pub(super) struct Storage {
    pub targets: HashMap<Id, Target>,
    /// By repeat. `None` is the whole pattern.
    pub frames: HashMap<Option<Id>, Frame>,
}

/// Sets the plan's result, and says what must be stored for it.
pub(super) fn lay_out(members: &[Member], plan: &mut Plan) -> Storage {
    let mut layout = Layout { plan, storage: Storage::default() };
    layout.plan.result = match members {
        [only] if only.key.is_empty() => layout.member(only, &[]),
        _ => layout.object("", members, &[]),
    };
    layout.storage
}

struct Layout<'p> {
    plan: &'p mut Plan,
    storage: Storage,
}

fn type_of(scalar: Scalar) -> Type {
    match scalar {
        Scalar::Text => Type::Text,
        Scalar::Int => Type::Int.optional(),
        Scalar::Float => Type::Float.optional(),
        Scalar::Bool => Type::Bool,
        Scalar::Date => Type::Date.optional(),
        Scalar::Timestamp => Type::Timestamp.optional(),
        Scalar::Duration => Type::Duration.optional(),
    }
}

/// The value of a single `member` from the option that it was stored in.
fn with_default(member: &Member, home: &Scope, stored: Expr) -> Expr {
    let stays_optional = member.shape == Shape::Value(Scalar::Text) && !member.is_captured_in(home);
    if stays_optional { stored } else { stored.or_default() }
}

impl Layout<'_> {
    fn frame(&mut self, scope: &Scope) -> &mut Frame {
        self.storage.frames.entry(scope.last().copied()).or_default()
    }

    /// A variable that starts empty in each iteration of `home`.
    fn declare(&mut self, member: &Member, ty: Type, home: &Scope) -> Var {
        let var = self.plan.variable(&member.key, ty.clone());
        self.frame(home).before.push(Step::Let(var, Expr::Empty(ty)));
        var
    }

    fn direct(&mut self, member: &Member, target: impl Fn() -> Target) {
        self.storage.targets.extend(member.captures.iter().map(|&(id, _)| (id, target())));
    }

    fn object(&mut self, name: &str, members: &[Member], home: &Scope) -> Expr {
        let fields = members.iter().map(|member| (member.key.clone(), self.member(member, home))).collect();
        self.plan.record(name, fields)
    }

    /// The value of `member` at the end of an iteration of `home`.
    fn member(&mut self, member: &Member, home: &Scope) -> Expr {
        match member.shape {
            Shape::Value(scalar) if member.is_set_once_in(home) => {
                let var = self.plan.variable(&member.key, type_of(scalar));
                self.direct(member, || Target::Let(var));
                Expr::Take(var)
            }
            Shape::Value(scalar) => {
                let var = self.declare(member, type_of(scalar).optional(), home);
                self.direct(member, || Target::KeepFirst(var));
                with_default(member, home, Expr::Take(var))
            }
            Shape::Values(scalar) => {
                let var = self.declare(member, type_of(scalar).list(), home);
                self.direct(member, || Target::Push(var));
                Expr::Take(var)
            }
            Shape::Object => self.object(&member.key, &member.members, home),
            Shape::Records => self.records(member, home),
        }
    }

    fn records(&mut self, list: &Member, home: &Scope) -> Expr {
        let row = list.row_scope();
        if list.is_captured_in(row) && list.members.iter().all(|member| member.is_set_once_in(row)) {
            let record = self.object(&format!("{} item", list.key), &list.members, row);
            let var = self.declare(list, self.plan.type_of(&record).list(), home);
            self.frame(row).after.push(Step::Push(var, record));
            return Expr::Take(var);
        }
        let mut paths = Vec::new();
        let ty = self.draft(list, &[], &mut paths);
        let var = self.declare(list, ty, home);
        self.storage.targets.extend(paths.into_iter().map(|(id, path)| (id, Target::Merge(var, path))));
        for repeat in list.captures.iter().flat_map(|(_, scope)| &scope[home.len()..]) {
            let rows = &mut self.frame(&[*repeat]).rows;
            if rows.last() != Some(&var) {
                rows.push(var);
            }
        }
        self.finish(list, Expr::Take(var))
    }

    /// The type of the drafts of `list`. Adds to `paths` the fields that lead to each capture's place.
    fn draft(&mut self, list: &Member, path: &[usize], paths: &mut Vec<(Id, Vec<usize>)>) -> Type {
        let mut fields = Vec::new();
        for member in leaves(&list.members) {
            let path = [path, &[fields.len()]].concat();
            let ty = match member.shape {
                Shape::Value(scalar) => type_of(scalar).optional(),
                Shape::Values(scalar) => type_of(scalar).list(),
                Shape::Object | Shape::Records => self.draft(member, &path, paths),
            };
            if member.members.is_empty() {
                paths.extend(member.captures.iter().map(|&(id, _)| (id, path.clone())));
            }
            fields.push(Field::new(&member.key, ty));
        }
        let record = self.plan.record_type(Record {
            name: format!("{} draft", list.key),
            fields,
            kind: RecordKind::Draft,
        });
        Type::Rows { record, depth: list.row_scope().len() }
    }

    /// Turns the `drafts` of `list` into its records.
    fn finish(&mut self, list: &Member, drafts: Expr) -> Expr {
        let item = self.plan.variable("draft", self.plan.type_of(&drafts).item());
        let value = self.finish_object(list, list.row_scope(), item, &mut 0);
        drafts.each(Purpose::Map, item, value).collect()
    }

    /// Takes the fields of `draft`, from `next` on, in the order of [`leaves`].
    fn finish_object(&mut self, object: &Member, home: &Scope, draft: Var, next: &mut usize) -> Expr {
        let mut fields = Vec::new();
        for member in &object.members {
            let stored = Expr::TakeField(draft, *next);
            *next += usize::from(member.shape != Shape::Object);
            let value = match member.shape {
                Shape::Value(_) => with_default(member, home, stored),
                Shape::Values(_) => stored,
                Shape::Object => self.finish_object(member, home, draft, next),
                Shape::Records => self.finish(member, stored),
            };
            fields.push((member.key.clone(), value));
        }
        let suffix = if object.shape == Shape::Records { " item" } else { "" };
        self.plan.record(&format!("{}{suffix}", object.key), fields)
    }
}

/// `members` with each object replaced by what it holds. A draft is flat.
fn leaves(members: &[Member]) -> Vec<&Member> {
    let flatten = |member| match member {
        &Member { shape: Shape::Object, .. } => leaves(&member.members),
        _ => vec![member],
    };
    members.iter().flat_map(flatten).collect()
}
