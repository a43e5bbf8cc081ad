//! Lowers a path to nested loops, depth first.

use super::json::Item;
use super::kinds::{Kinds, NULL, OBJECT};
use super::select::picks_children;
use super::writer::{Slot, Typed, Writer};
use crate::ir::{Axis, Expr, Function, Step, Test, Type, Var};
use crate::mistake::Mistake;

/// What a path is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Init,
    Key,
    Value,
}

/// Where a walk is.
#[derive(Clone)]
pub(super) struct Walk {
    pub role: Role,
    /// The list that takes the results of a value_def.
    pub results: Option<Var>,
    /// The flags that end the loops with `first` or `last` around here, once there is a result.
    flags: Vec<Var>,
}

/// What a walk can yield.
#[derive(Default)]
pub(super) struct Yield {
    pub kinds: Kinds,
    pub may_be_none: bool,
    pub may_be_many: bool,
}

/// Writes what happens at the end of a path, and says what that yields.
pub(super) type End<'e, 'i, 't> =
    &'e mut dyn FnMut(&mut Writer<'i, 't>, Var) -> Result<Option<Typed>, Mistake>;

impl Walk {
    pub fn new(role: Role, results: Option<Var>) -> Walk {
        Walk { role, results, flags: Vec::new() }
    }
}

impl<'i, 't> Writer<'i, 't> {
    /// Gives the links and nodes that `paths` store variables of their own, which start as copies.
    pub(super) fn own_slots<'d>(
        &mut self,
        paths: impl IntoIterator<Item = &'d [Item<'t>]>,
    ) -> Result<(), Mistake>
    where
        't: 'd,
    {
        let mut slots = std::collections::BTreeSet::new();
        for def in paths.into_iter().flatten() {
            slots.extend(def.given("link").map(Item::int).transpose()?.map(Slot::Link));
            slots.extend(def.given("node").map(Item::int).transpose()?.map(Slot::Node));
        }
        for slot in slots {
            let (name, ty) = if matches!(slot, Slot::Link(_)) {
                ("link", Type::Datum)
            } else {
                ("kept", Type::Node.optional())
            };
            let start = self.slots.vars.get(&slot).map_or(Expr::Empty(ty), |&outer| outer.into());
            let var = self.bind(name, start);
            self.slots.vars.insert(slot, var);
        }
        Ok(())
    }

    /// Walks `defs` from `node`.
    pub(super) fn walk(
        &mut self,
        defs: &[Item<'t>],
        node: Var,
        walk: &Walk,
        end: End<'_, 'i, 't>,
    ) -> Result<Yield, Mistake> {
        let Some(def) = defs.first() else {
            let value = end(self, node)?;
            let kinds = value.as_ref().map(|value| value.kinds.clone()).unwrap_or_default();
            self.give(value.map(|value| value.expr), walk);
            return Ok(Yield { kinds, ..Yield::default() });
        };
        let since = self.plan.now();
        let found = match def.given("name") {
            None => self.step(defs, node, walk, end),
            Some(name) if walk.role == Role::Value => self.named(name, defs, node, walk, end),
            Some(name) => {
                Err(name.mistake("but only a value_def can have a name").help("move it to `values`"))
            }
        };
        self.plan.place(since, def.span.clone());
        found
    }

    fn give(&mut self, value: Option<Expr>, walk: &Walk) {
        if let Some((results, value)) = walk.results.zip(value) {
            self.steps.push(Step::Push(results, value));
        }
        self.steps.extend(walk.flags.iter().map(|&flag| Step::Set(flag, true.into())));
    }

    /// Makes all the results of the rest of the walk one, under a name.
    fn named(
        &mut self,
        name: &Item<'t>,
        defs: &[Item<'t>],
        node: Var,
        walk: &Walk,
        end: End<'_, 'i, 't>,
    ) -> Result<Yield, Mistake> {
        name.members()?;
        let Typed { expr: name, kinds } = self.node_value(name, node)?;
        let inner = self.declare("named", Type::Datum.list());
        self.plan.variables[inner.0].is_mostly_single = true;
        let rest = self.step(defs, node, &Walk::new(Role::Value, Some(inner)), end)?;
        self.for_each(Function::UnderName.of([name, Expr::Take(inner)]), None, |this, result| {
            this.give(Some(Expr::Take(result)), walk);
            Ok(())
        })?;
        let object = Kinds::of(OBJECT).because("`name` takes its keys from the document");
        Ok(if kinds.can_be(NULL) {
            Yield { kinds: object.or(rest.kinds), ..rest }
        } else {
            Yield { kinds: object, ..Yield::default() }
        })
    }

    /// Moves by the first of `defs`, and walks on from each node that it reaches.
    fn step(
        &mut self,
        defs: &[Item<'t>],
        node: Var,
        walk: &Walk,
        end: End<'_, 'i, 't>,
    ) -> Result<Yield, Mistake> {
        let def = &defs[0];
        if picks_children(def) {
            return self.step_to_children(defs, node, walk, end);
        }
        self.check_filters(def, node)?;
        let reached = match def.get("path").map(|path| (path, path.as_str(), path.as_int())) {
            None => return self.arrive(defs, node, walk, end),
            Some((_, Some("root"), _)) => {
                let root = self.bind("root", Expr::Root(self.page));
                return self.arrive(defs, root, walk, end);
            }
            Some((_, Some("parent"), _)) => Expr::select(node, Axis::Parent, Test::Any, self.page),
            Some((path, _, Some(number))) => self.stored(Slot::Node(number), path)?.into(),
            Some((path, word, _)) => {
                let mistake = path.mistake("which is no path word and no node's number");
                return Err(mistake.suggest(word.unwrap_or_default(), &["all", "parent", "root"]));
            }
        };
        let mut found = Yield::default();
        self.for_each(reached, None, |this, node| {
            this.arrive(defs, node, walk, end).map(|rest| found = rest)
        })?;
        Ok(Yield { may_be_none: true, ..found })
    }

    fn step_to_children(
        &mut self,
        defs: &[Item<'t>],
        parent: Var,
        walk: &Walk,
        end: End<'_, 'i, 't>,
    ) -> Result<Yield, Mistake> {
        let backwards = defs[0].has("last") && !defs[0].has("first");
        let candidates = self.candidates(defs, parent, backwards)?;
        let takes_one = backwards || defs[0].has("first") || walk.role == Role::Init;
        let until = (takes_one && !candidates.is_single).then(|| self.declare("done", Type::Bool));
        let walk = Walk { flags: walk.flags.iter().copied().chain(until).collect(), ..walk.clone() };
        let mut found = Yield::default();
        let body = self.block(|this| {
            let steps =
                this.block(|this| this.arrive(defs, candidates.node, &walk, end).map(|rest| found = rest))?;
            this.add_if(candidates.test, steps);
            Ok(())
        })?;
        self.steps.push(Step::Each { item: candidates.node, over: candidates.nodes, body, until });
        Ok(Yield {
            may_be_none: true,
            may_be_many: found.may_be_many || !(takes_one || candidates.is_single),
            ..found
        })
    }

    /// Stores what the first of `defs` stores for the `node` that it reached, and walks on.
    fn arrive(
        &mut self,
        defs: &[Item<'t>],
        node: Var,
        walk: &Walk,
        end: End<'_, 'i, 't>,
    ) -> Result<Yield, Mistake> {
        let def = &defs[0];
        if let Some(number) = def.given("node") {
            self.store(Slot::Node(number.int()?), Expr::from(node).nth(0));
        }
        if let Some(number) = def.given("link") {
            let value = self.node_value(def, node)?;
            self.store(Slot::Link(number.int()?), value.expr);
        } else if defs.len() > 1 || walk.role == Role::Init {
            // Its value keywords serve nothing here, but a mistake in them is still one.
            self.block(|this| this.node_value(def, node).map(drop))?;
        }
        self.walk(&defs[1..], node, walk, end)
    }

    fn store(&mut self, slot: Slot, value: Expr) {
        self.steps.push(Step::Set(self.slots.vars[&slot], value));
        self.slots.stored.insert(slot);
    }
}
