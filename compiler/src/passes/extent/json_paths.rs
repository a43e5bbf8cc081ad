//! Finds the paths of the JSON values that a part reads.

use std::collections::{HashMap, HashSet};

use scrapec_runtime::Datum;
use scrapec_runtime::stream::JsonStep;

use super::Obstacle;
use super::slice::{NOT_IN_ONE_LOOP, READS_ALL_TEXT, Slice, is_input};
use crate::ir::{
    Axis, Expr, Form, Function, Literal, Part, Purpose, Range, Reads, Select, Step, Test, Type, Var,
};

const NOT_A_PATH: Obstacle = "its items are not those of an array or object at a fixed path";

#[derive(Clone, PartialEq)]
pub(super) enum Leg {
    To(JsonStep),
    /// To the child that this loop's item holds.
    Each(Var),
}

pub(super) type Path = Vec<Leg>;

#[derive(Default)]
pub(super) struct Paths {
    /// The values that each give some of a list's records.
    pub records: Option<Path>,
    /// Those values hold arrays of records.
    pub is_flattened: bool,
    /// The values that are read whole.
    pub values: Vec<Path>,
    /// The loops whose items' keys are read.
    pub keyed: HashSet<Var>,
    /// Where only an array is opened, and an object is one item.
    pub arrays: Vec<Path>,
}

#[derive(Clone)]
enum Found {
    /// Nothing of the input, or something in a value that is read whole.
    Other,
    At(Path),
    /// The children at this path, or what is made of each by itself.
    Children(Path),
    /// A new array of such.
    Array(Path),
}

pub(super) fn reads_of(slice: &Slice<'_>, record_loop: Option<Var>) -> Result<Paths, Obstacle> {
    let mut examiner =
        Examiner { slice, record_loop, found: HashMap::new(), visited: Vec::new(), reads: Paths::default() };
    examiner.block(&slice.plan.steps)?;
    examiner.read(slice.value)?;
    let Examiner { mut reads, visited, .. } = examiner;
    // That a member is there counts too, unless the records are inside it.
    reads.values.extend(
        visited
            .into_iter()
            .filter(|path| !reads.records.as_ref().is_some_and(|records| records.starts_with(path))),
    );
    if reads.values.iter().any(Vec::is_empty) { Err(READS_ALL_TEXT) } else { Ok(reads) }
}

struct Examiner<'s> {
    slice: &'s Slice<'s>,
    record_loop: Option<Var>,
    found: HashMap<Var, Found>,
    /// The values that loops on the way to the records are at.
    visited: Vec<Path>,
    reads: Paths,
}

fn joined(path: &Path, leg: Leg) -> Path {
    path.iter().cloned().chain([leg]).collect()
}

impl Examiner<'_> {
    fn block(&mut self, steps: &[Step]) -> Result<(), Obstacle> {
        steps.iter().filter(|step| self.slice.needs(step)).try_for_each(|step| self.step(step))
    }

    fn step(&mut self, step: &Step) -> Result<(), Obstacle> {
        match step {
            // Where the document's first character decides its kind, only JSON is cut.
            Step::Let(_, Expr::Call { function: Function::LooksLikeJson, .. }) => {}
            Step::Try(page, opened) if opened.forms().contains(&&Form::StrictJson) => {
                self.found.insert(*page, Found::At(Vec::new()));
            }
            Step::Let(var, value)
            | Step::Try(var, value)
            | Step::Set(var, value)
            | Step::KeepFirst(var, value) => {
                let found = match (self.expr(value)?, self.found.get(var)) {
                    (Found::At(new), Some(Found::At(old))) if new != *old => {
                        return Err("a stored node can be at several paths");
                    }
                    (found, _) => found,
                };
                self.found.insert(*var, found);
            }
            Step::Each { item, over, body, .. } => {
                let leads_to_records = self.reads.records.is_none() && self.slice.adds_records(step);
                let found = match self.expr(over)? {
                    Found::Children(path) if leads_to_records => Found::At(joined(&path, Leg::Each(*item))),
                    Found::Other if leads_to_records => return Err(NOT_A_PATH),
                    Found::At(path) => Found::At(path),
                    Found::Children(path) | Found::Array(path) => {
                        self.reads.values.push(path.clone());
                        if self.slice.picks_start(step) {
                            return Err("its start node is searched for among an array's items");
                        }
                        Found::At(joined(&path, Leg::Each(*item)))
                    }
                    Found::Other => Found::Other,
                };
                if let Found::At(path) = &found {
                    self.visited.push(path.clone());
                    if Some(*item) == self.record_loop {
                        self.enter_records(path.clone())?;
                    }
                }
                self.found.insert(*item, found);
                self.block(body)?;
            }
            other => {
                other.exprs().into_iter().try_for_each(|expr| self.read(expr))?;
                other.blocks().into_iter().try_for_each(|block| self.block(block))?;
            }
        }
        Ok(())
    }

    /// The records must be the children of one value, and every other loop so far must lead to it.
    fn enter_records(&mut self, path: Path) -> Result<(), Obstacle> {
        let is_on_the_way = |leg: &Leg| !matches!(leg, Leg::Each(_)) || path.contains(leg);
        if !matches!(path.last(), Some(Leg::Each(_))) || !self.visited.iter().flatten().all(is_on_the_way) {
            return Err(NOT_IN_ONE_LOOP);
        }
        self.reads.records = Some(path);
        Ok(())
    }

    fn read(&mut self, expr: &Expr) -> Result<(), Obstacle> {
        self.expr(expr).map(|found| _ = self.whole(found))
    }

    /// Has the window keep all of what was found, after which nothing inside it needs a path.
    fn whole(&mut self, found: Found) -> Found {
        if let Found::At(path) | Found::Children(path) | Found::Array(path) = found {
            self.reads.values.push(path);
        }
        Found::Other
    }

    fn expr(&mut self, expr: &Expr) -> Result<Found, Obstacle> {
        match expr {
            _ if is_input(expr) => return Err(READS_ALL_TEXT),
            Expr::Var(var) | Expr::Take(var) | Expr::Root(var) => {
                return Ok(self.found.get(var).cloned().unwrap_or(Found::Other));
            }
            Expr::Open(open) if open.form == Form::LenientJson && is_input(&open.text) => {
                return Ok(Found::At(Vec::new()));
            }
            Expr::Select(_) | Expr::Is(_) | Expr::Read(_) | Expr::Call { .. }
                if let [first, others @ ..] = &expr.parts()[..] =>
            {
                others.iter().try_for_each(|other| self.read(other))?;
                return self.expr(first).map(|from| self.applied(expr, from));
            }
            Expr::Nth(parts) if self.slice.plan.type_of(&parts[0]) == Type::Node => {
                return self.expr(&parts[0]);
            }
            // Elements are taken only from an array anyway.
            Expr::If(parts)
                if matches!(
                    &**parts,
                    [Expr::Call { function: Function::IsArray, .. }, _, Expr::Empty(_)]
                ) =>
            {
                return self.expr(&parts[1]);
            }
            Expr::If(parts) if self.slice.plan.type_of(expr) == Type::Node => return self.expr(&parts[1]),
            Expr::For(each) => {
                let over = match (each.purpose, self.expr(&each.over)?) {
                    (Purpose::With, found) => {
                        self.found.insert(each.item, found);
                        return self.expr(&each.body);
                    }
                    (Purpose::Map | Purpose::Filter, children @ Found::Children(_)) => children,
                    (_, found) => self.whole(found),
                };
                return self.read(&each.body).map(|()| over);
            }
            _ => {}
        }
        expr.parts().into_iter().try_for_each(|part| self.read(part)).map(|()| Found::Other)
    }

    /// What `expr` gives, if its first part gives `from`.
    fn applied(&mut self, expr: &Expr, from: Found) -> Found {
        match (expr, from) {
            (Expr::Select(select), from) => self.selected(select, from),
            (Expr::Read(read), Found::At(path))
                if let Part::Attribute(name, _) = &read.part
                    && let Some(key) = name.as_text() =>
            {
                self.whole(child(&path, key, None))
            }
            (_, Found::At(path)) if matches!(expr.reads(), Some((_, Reads::Name))) => {
                self.reads.keyed.extend(if let Some(Leg::Each(item)) = path.last() {
                    Some(*item)
                } else {
                    None
                });
                Found::Other
            }
            (_, Found::At(path)) if matches!(expr.reads(), Some((_, Reads::EarlierSiblings))) => {
                self.whole(parent(&path))
            }
            (Expr::Call { function: Function::Array, .. }, Found::Children(path)) => Found::Array(path),
            (Expr::Call { function: Function::Leaves, .. }, Found::Array(path)) => Found::Children(path),
            // A stream always opens the outermost object.
            (Expr::Call { function: Function::Leaves, .. }, Found::At(path)) if !path.is_empty() => {
                self.reads.arrays.push(path.clone());
                Found::Children(path)
            }
            (Expr::Call { function: Function::Flatten, .. }, Found::Array(path)) => {
                self.reads.is_flattened = true;
                Found::Array(path)
            }
            (_, from) => self.whole(from),
        }
    }

    fn selected(&mut self, select: &Select, from: Found) -> Found {
        use Literal::{Int, Text};
        let path = match (select.axis, from) {
            (Axis::Elements | Axis::Items, Found::At(path) | Found::Array(path)) => {
                return Found::Children(path);
            }
            (_, Found::At(path)) => path,
            (_, from) => return self.whole(from),
        };
        match (select.axis, &select.test, &select.range) {
            (Axis::Parent | Axis::ParentOrSelf, ..) => parent(&path),
            (_, Test::Key(Expr::Literal(Text(key))), _) => child(&path, key, None),
            (_, Test::Key(Expr::Literal(Literal::Datum(Datum::Text(key)))), _) => child(&path, key, None),
            (_, Test::Key(Expr::Literal(Literal::Datum(Datum::Int(index @ 0..)))), _) => {
                child(&path, &index.to_string(), Some(*index))
            }
            (_, Test::KeyOrIndex(key, index @ 0..), _) => child(&path, key, Some(*index)),
            (Axis::Children, _, Range::All) => Found::Children(path),
            (
                _,
                _,
                Range::Between { from: Expr::Literal(Int(from @ 0..)), to: Expr::Literal(Int(to)), .. },
            ) if to - from == 1 => Found::At(joined(&path, Leg::To(JsonStep::At(*from as usize)))),
            _ if select.page.is_none() => self.whole(Found::At(path)),
            _ => {
                // A move up from such a child must still lead somewhere known.
                self.reads.values.push(path.clone());
                Found::At(joined(&path, Leg::To(JsonStep::At(usize::MAX))))
            }
        }
    }
}

fn child(path: &Path, key: &str, index: Option<i64>) -> Found {
    let index = index.and_then(|index| index.try_into().ok());
    Found::At(joined(path, Leg::To(JsonStep::Child(key.to_owned(), index))))
}

fn parent(path: &Path) -> Found {
    Found::At(path[..path.len().saturating_sub(1)].to_vec())
}
