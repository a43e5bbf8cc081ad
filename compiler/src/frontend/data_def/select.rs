//! Lowers the keywords of a node_def that pick children.

use scrapec_runtime::Datum;
use scrapec_runtime::value::{datum, filter};

use super::Format;
use super::json::Item;
use super::writer::{Slot, Writer};
use crate::ir::{AttributeStyle, Axis, Expr, Function, Literal, Part, Purpose, Range, Test, TextStyle, Var};
use crate::mistake::Mistake;

/// How the two sides of a comparison are made alike.
#[derive(Clone, Copy, PartialEq)]
enum Comparison {
    /// By type.
    Exact,
    /// Numbers count as text.
    AsText,
    /// Numbers count as text, and case does not count.
    InLowerCase,
}

/// The children that a node_def may move to.
pub(super) struct Candidates {
    /// The children in the order in which they are tested.
    pub nodes: Expr,
    /// Holds each.
    pub node: Var,
    pub test: Expr,
    pub is_single: bool,
}

/// Whether a node_def moves to children.
pub(super) fn picks_children(def: &Item<'_>) -> bool {
    match def.get("path") {
        Some(path) => path.as_str() == Some("all"),
        None => ["key", "tag", "keys", "tags", "index"].iter().any(|keyword| def.has(keyword)),
    }
}

/// Whether the first of `defs` reads a link that they store, which may then differ from child to child.
fn overwrites_own_link(defs: &[Item<'_>]) -> bool {
    fn reads(item: &Item<'_>, link: i64) -> bool {
        item.get("link").and_then(Item::as_int) == Some(link) || reads_within(item, link)
    }
    fn reads_within(item: &Item<'_>, link: i64) -> bool {
        let members = item.as_object().unwrap_or_default().iter().map(|(_, member)| member);
        members.chain(item.as_list().unwrap_or_default()).any(|part| reads(part, link))
    }
    defs.iter().filter_map(|def| def.get("link")?.as_int()).any(|link| reads_within(&defs[0], link))
}

impl Writer<'_, '_> {
    pub(super) fn stored(&self, slot: Slot, item: &Item<'_>) -> Result<Var, Mistake> {
        let keyword = if matches!(slot, Slot::Link(_)) { "link" } else { "node" };
        self.slots.vars.get(&slot).copied().filter(|_| self.slots.stored.contains(&slot)).ok_or_else(|| {
            item.mistake(&format!("but no earlier node_def stores that {keyword}")).help(format!(
                "add `\"{keyword}\": N` to a node_def of the init-path, or earlier in the same `iter` entry"
            ))
        })
    }

    /// The value that a link object stands for. `prepare` comes before its `calc`.
    fn linked(&self, link: &Item<'_>, prepare: Option<Function>) -> Result<Expr, Mistake> {
        let number = link.get("link").ok_or_else(|| link.must_be("a value, or an object with `link`"))?;
        let stored = Expr::from(self.stored(Slot::Link(number.int()?), number)?);
        let value = match prepare {
            Some(function) => function.of([stored]),
            None => stored,
        };
        let Some(calc) = link.given("calc") else { return Ok(value) };
        let amount = match calc.list()? {
            [sign, amount] if sign.as_str() == Some("plus") => amount.int()?,
            [sign, amount] if sign.as_str() == Some("min") => amount.int()?.saturating_neg(),
            _ => return Err(calc.must_be("[\"plus\", N] or [\"min\", N]")),
        };
        Ok(Function::AddToDatum.of([value, amount.into()]))
    }

    /// A value or a link, ready to compare.
    fn operand(&self, item: &Item<'_>, comparison: Comparison) -> Result<Expr, Mistake> {
        if let Some(literal) = item.scalar().cloned() {
            return Ok(match comparison {
                Comparison::Exact => literal,
                Comparison::AsText => datum::to_string(literal),
                Comparison::InLowerCase => filter::lower_case(datum::to_string(literal)),
            }
            .into());
        }
        let value = self.linked(item, None)?;
        Ok(match comparison {
            Comparison::Exact => value,
            Comparison::AsText => Function::ToString.of([value]),
            Comparison::InLowerCase => Function::LowerCase.of([Function::ToString.of([value])]),
        })
    }

    /// Whether `actual` is one of `wanted`. A link that is null matches nothing.
    fn is_one_of(&self, actual: Var, wanted: &[Item<'_>], comparison: Comparison) -> Result<Expr, Mistake> {
        let tests = wanted.iter().map(|item| {
            let same = Function::Same.of([actual.into(), self.operand(item, comparison)?]);
            Ok(if item.scalar().is_some() {
                same
            } else {
                Expr::all([same, !Function::IsNull.of([actual.into()])])
            })
        });
        Ok(Expr::any(tests.collect::<Result<Vec<_>, Mistake>>()?))
    }

    fn comparison(&self, in_markup: Comparison) -> Comparison {
        if self.definition.format == Format::Markup { in_markup } else { Comparison::Exact }
    }

    fn property_name(&self, name: &str) -> Expr {
        if self.definition.format == Format::Markup {
            name.to_lowercase().as_str().into()
        } else {
            name.into()
        }
    }

    /// Whether each pair of one of the objects in `sets` hits, or if not `must_hit`, none does.
    fn properties(&mut self, sets: &Item<'_>, must_hit: bool, node: Var) -> Result<Expr, Mistake> {
        let (mut alternatives, comparison) = (Vec::new(), self.comparison(Comparison::AsText));
        for set in sets.one_or_more() {
            let mut tests = Vec::new();
            for (name, wanted) in set.members()? {
                let values = Expr::read(
                    node,
                    Part::Attribute(self.property_name(name), AttributeStyle::Property),
                    self.page,
                );
                let value = self.plan.item_of(&values);
                let test = match wanted.get("not") {
                    Some(unwanted) => !self.is_one_of(value, unwanted.one_or_more(), comparison)?,
                    None if wanted.is_null() => true.into(),
                    None => self.is_one_of(value, wanted.one_or_more(), comparison)?,
                };
                let hits = values.filtered(value, test).exists();
                tests.push(if must_hit { hits } else { !hits });
            }
            alternatives.push(Expr::all(tests));
        }
        Ok(Expr::any(alternatives))
    }

    /// The indexes that one entry of `index` allows: from the first up to the second.
    fn index_range(&self, entry: &Item<'_>) -> Result<[Expr; 2], Mistake> {
        if entry.as_object().is_none() {
            let index =
                entry.as_str().and_then(|text| text.trim().parse().ok()).map_or_else(|| entry.int(), Ok)?;
            return Ok([index.into(), index.saturating_add(1).into()]);
        }
        // A link that is no index gives an empty range.
        let index = self.linked(entry, entry.given("calc").map(|_| Function::ToIndex))?;
        let bound = |plus: i64, otherwise: i64| {
            Function::IndexBound.of([index.clone(), plus.into(), otherwise.into()])
        };
        Ok(match (entry.has("previous"), entry.has("next")) {
            (true, _) => [0.into(), bound(0, 0)],
            (_, true) => [bound(1, i64::MAX), i64::MAX.into()],
            _ => [bound(0, 0), bound(1, 0)],
        })
    }

    /// The children of `parent` that the first of `defs`, which [picks children](picks_children), moves to.
    pub(super) fn candidates(
        &mut self,
        defs: &[Item<'_>],
        parent: Var,
        backwards: bool,
    ) -> Result<Candidates, Mistake> {
        let (def, may_look_up) = (&defs[0], !overwrites_own_link(defs));
        let (page, node) = (self.page, self.plan.variable("node", crate::ir::Type::Node));
        let mover = ["path", "key", "tag", "keys", "tags"]
            .into_iter()
            .find_map(|keyword| Some((keyword, def.get(keyword)?)));
        let old_childkeys = mover
            .filter(|(keyword, keys)| *keyword == "keys" && keys.as_object().is_some() && !keys.has("link"));
        let keys = match mover {
            None | Some(("path", _)) => None,
            Some((_, keys)) if keys.is_null() || old_childkeys.is_some() => None,
            Some(("key" | "tag", key)) => Some(std::slice::from_ref(key)),
            Some((_, keys)) => Some(keys.one_or_more()),
        };
        let keys = keys
            .map(|keys| keys.iter().map(|key| self.operand(key, self.comparison(Comparison::InLowerCase))));
        let keys: Option<Vec<Expr>> = keys.map(Iterator::collect).transpose()?;
        let wanted = def.given("attrs").or(def.given("childkeys")).or(old_childkeys.map(|(_, keys)| keys));
        let filters = self.filters(def, wanted, node)?;

        if let (Some(("key", _)), Some([key]), true) = (mover, keys.as_deref(), may_look_up) {
            let nodes = Expr::select_range(parent, Axis::Members, Test::Key(key.clone()), Range::Last, page);
            return Ok(Candidates { nodes, node, test: filters, is_single: true });
        }
        let index = def.get("index").filter(|_| !matches!(mover, Some(("path" | "key", _))));
        let entries = index.filter(|index| !index.is_null()).map(Item::one_or_more);
        let mut tests = Vec::from_iter(
            keys.iter()
                .map(|keys| Expr::any(keys.iter().map(|key| Expr::is(node, self.key_test(key), page)))),
        );
        let only_entry =
            entries.filter(|entries| entries.len() == 1 && may_look_up).map(|entries| &entries[0]);
        if let Some(entries) = entries.filter(|_| only_entry.is_none()) {
            let is_within = |[from, to]: [Expr; 2]| {
                Function::IsWithin.of([Expr::read(node, Part::Index, page), from, to])
            };
            tests.push(Expr::any(
                entries
                    .iter()
                    .map(|entry| self.index_range(entry).map(is_within))
                    .collect::<Result<Vec<_>, _>>()?,
            ));
        }
        let range = match only_entry.map(|only| self.index_range(only)).transpose()? {
            Some([from, to]) => Range::Between { from, to, backwards },
            None if backwards => Range::Between { from: 0.into(), to: i64::MAX.into(), backwards },
            None => Range::All,
        };
        let nodes = Expr::select_range(parent, Axis::Children, Test::ELEMENT, range, page);
        let is_single = only_entry.is_some_and(|only| !only.has("previous") && !only.has("next"));
        Ok(Candidates { nodes, node, test: Expr::all(tests.into_iter().chain([filters])), is_single })
    }

    fn key_test(&self, key: &Expr) -> Test {
        match (self.definition.format, key) {
            (Format::Markup, Expr::Literal(Literal::Datum(Datum::Text(name)))) => {
                Test::Name(name.to_string())
            }
            _ => Test::Key(key.clone()),
        }
    }

    /// Checks the filters of a node_def that ignores them.
    pub(super) fn check_filters(&mut self, def: &Item<'_>, node: Var) -> Result<(), Mistake> {
        self.filters(def, def.given("attrs").or(def.given("childkeys")), node).map(drop)
    }

    fn filters(&mut self, def: &Item<'_>, wanted: Option<&Item<'_>>, node: Var) -> Result<Expr, Mistake> {
        let mut tests = Vec::new();
        for (sets, must_hit) in [(wanted, true), (def.given("notattrs").or(def.given("notchildkeys")), false)]
        {
            tests.extend(sets.map(|sets| self.properties(sets, must_hit, node)).transpose()?);
        }
        for (keyword, style) in [("text", TextStyle::Leading), ("tail", TextStyle::Tail)] {
            let Some(wanted) = def.given(keyword) else { continue };
            let text = Function::LowerCase.of([Expr::read(node, Part::Text(style), self.page)]);
            let actual = self.plan.item_of(&text);
            tests.push(text.each(
                Purpose::With,
                actual,
                self.is_one_of(actual, wanted.one_or_more(), Comparison::InLowerCase)?,
            ));
        }
        Ok(Expr::all(tests))
    }
}
