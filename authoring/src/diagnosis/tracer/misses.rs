//! Lists what an expression that gives nothing nearly gives.

use scrapec::interpreter::inspect::PlanValue;
use scrapec::runtime::navigate::walk;
use scrapec::runtime::{Node, counted, dom, json};
use scrapec_compiler::ir::{Expr, Function, Type, Var};

use super::candidates::{Candidate, dead_end};
use super::conditions::{BLANK, NULL};
use super::state::Tracer;
use crate::diagnosis::grade::{Focus, Grade, loss, narrow_down};
use crate::diagnosis::location::Location;
use crate::diagnosis::plan_facts::{CONVERSIONS, Slot, attribute_read};
use crate::diagnosis::text::{shortened, text_of};

/// How many elements inside misses are tried in one step.
const MOST_INSIDE: usize = 20_000;

impl<'a> Tracer<'a, '_> {
    /// The misses of an expression that gives nothing.
    pub(super) fn near(&mut self, items: &'a Expr, focus: &Focus) -> Vec<Candidate<'a>> {
        let nothing = |focus: &Focus, message: &str| dead_end(focus.fails(loss::NOTHING, message), focus);
        match items {
            Expr::Var(var) if let Some(&selection) = self.empty_selections.get(var) => {
                self.candidates(selection, &self.at(*var, focus))
            }
            Expr::Var(var) => match self.traces.get(&Slot::Var(*var)).and_then(|trace| trace.miss.clone()) {
                Some(miss) => dead_end(Grade::failed(loss::NOTHING, miss), focus),
                None => nothing(focus, "this finds nothing"),
            },
            Expr::If(parts) => match (self.machine.value(&parts[0]).is_true(), &parts[2]) {
                (true, _) => self.candidates(&parts[1], focus),
                (false, Expr::Empty(Type::Json)) => nothing(focus, "this needs a list, and there is none"),
                (false, otherwise) => self.candidates(otherwise, focus),
            },
            Expr::Nth(_) | Expr::For(_) => {
                let all = self.candidates(items.parts()[0], focus);
                let exact = Vec::from_iter(all.iter().filter(|one| one.grade.is_exact()));
                let Some(last) = exact.last() else { return all };
                let message =
                    format!("nothing is at this position among {}", counted(exact.len() as u64, "match"));
                dead_end(last.grade.clone().and(last.focus.fails(loss::OTHER_VALUE, message)), &last.focus)
            }
            Expr::Call { function, arguments, page } => {
                self.near_call(items, *function, arguments, *page, focus)
            }
            _ => nothing(focus, "this finds nothing"),
        }
    }

    fn near_call(
        &mut self,
        call: &'a Expr,
        function: Function,
        arguments: &'a [Expr],
        page: Option<Var>,
        focus: &Focus,
    ) -> Vec<Candidate<'a>> {
        use Function::*;
        let grade = match (function, page) {
            (InDocumentOrder | Outermost | Reversed | Array, _) => {
                return self.candidates(&arguments[0], focus);
            }
            (Member | Child, _) => return self.members(arguments, focus),
            (ElementsInside | NodesInside, Some(page)) => return self.inside(&arguments[0], page, focus),
            (MemberNode, Some(page)) => {
                let (wanted, mut all) =
                    (self.text(&arguments[1]), self.children(&arguments[0], &[], page, focus));
                for one in &mut all {
                    let Some(node) = one.item.as_ref().and_then(PlanValue::node) else {
                        one.grade = one.focus.lacks(loss::NOTHING, &wanted, quoted(&wanted), None, false);
                        continue;
                    };
                    let key = text_of(&walk::key(node, self.machine.page(page)));
                    one.grade = self.wrong_value(&wanted, &key, &one.focus, quoted);
                }
                narrow_down(&mut all, |one| &one.grade);
                return all;
            }
            (ChildrenBetween, _) => focus.fails(loss::NOTHING, "there is no such child"),
            (Matches, _) => {
                let text = shortened(&self.text(&arguments[1]));
                focus.fails(loss::NOTHING, format!("the regex finds nothing in `{text}`"))
            }
            (Assigned, _) if self.machine.value(call).json().is_some_and(json::exists) => {
                focus.fails(loss::CLOSE, "this list is empty")
            }
            (LinkedObject | Assigned | Microdata | Table | Pairs | LargestImages | Dig, _) => {
                // It may have been given no items, or JSON that is missing.
                let from = self.machine.items(&arguments[0]);
                if from.iter().all(|one| one.json().is_some() && one.is_empty()) {
                    return self.candidates(&arguments[0], focus);
                }
                let focus = focus.on(self.locations(&arguments[0]).into_iter().next());
                self.embedded(function, arguments, page, &focus)
            }
            (Leaves, _) if !self.machine.value(&arguments[0]).is_empty() => focus.fails(loss::NOTHING, NULL),
            // The misses are nodes of another tree than the copy, so no later step can go on from them.
            (Kept, _) => self.nearest(&arguments[0], focus).unwrap_or_default(),
            _ if CONVERSIONS.contains(&function) => focus.fails(loss::NOTHING, BLANK),
            (Required, _) => focus.fails(loss::NOTHING, "every item is left out"),
            (ReadJson, _) => focus.fails(loss::NOTHING, "the text here is not JSON"),
            (_, Some(page)) if let Some((node, name)) = attribute_read(call) => {
                let Some(node) = self.machine.value(node).node() else { return Vec::new() };
                let grade = self.no_attribute(node, &name, page, focus);
                return dead_end(grade, &Focus { attribute: Some(name), ..focus.clone() });
            }
            _ => {
                let is_lazy =
                    |argument: &&Expr| matches!(self.plan.type_of(argument), Type::Sequence(_) | Type::Json);
                let from = arguments.iter().find(is_lazy).and_then(|from| self.nearest(from, focus));
                let is_text = matches!(self.plan.type_of(call), Type::Text | Type::Datum | Type::Result(_));
                let message = if is_text { BLANK } else { "this finds nothing" };
                from.filter(|from| !from.is_exact()).unwrap_or_else(|| focus.fails(loss::NOTHING, message))
            }
        };
        dead_end(grade, focus)
    }

    fn of_nodes(
        &mut self,
        nodes: Vec<Node>,
        page: Var,
        from: &Candidate<'a>,
        focus: &Focus,
    ) -> Vec<Candidate<'a>> {
        if nodes.is_empty() {
            let focus = focus.on(from.focus.location.clone());
            return dead_end(
                from.grade.clone().and(focus.fails(loss::NOTHING, "there is nothing inside this")),
                &focus,
            );
        }
        let candidate = |node: Node| {
            let focus = focus.on(Some(self.location_of_node(node, page)));
            Candidate { item: Some(node.into()), grade: from.grade.clone(), focus }
        };
        nodes.into_iter().map(candidate).collect()
    }

    /// The children of a node, or those between two `bounds`.
    pub(super) fn children(
        &mut self,
        parent: &'a Expr,
        bounds: &'a [Expr],
        page: Var,
        focus: &Focus,
    ) -> Vec<Candidate<'a>> {
        let mut bounds =
            bounds.iter().map(|bound| self.machine.value(bound).datum().and_then(|bound| bound.as_i64()));
        let (from, to) = (bounds.next().flatten().unwrap_or(0), bounds.next().flatten().unwrap_or(i64::MAX));
        let Some(parent) = self.exact(parent, focus).pop() else { return Vec::new() };
        let node = parent.item.as_ref().and_then(PlanValue::node);
        let children =
            node.into_iter().flat_map(|node| walk::children(node, from, to, false, self.machine.page(page)));
        self.of_nodes(children.collect(), page, &parent, focus)
    }

    fn inside(&mut self, roots: &'a Expr, page: Var, focus: &Focus) -> Vec<Candidate<'a>> {
        let (mut roots, mut found) = (self.candidates(roots, focus), Vec::new());
        // Small ones first, or the page's wrappers would use up the allowance.
        let size = |one: &Candidate<'_>| one.focus.location.as_ref().map(Location::len);
        roots.sort_by(|a, b| a.grade.compare(&b.grade).then(size(a).cmp(&size(b))));
        for root in roots {
            match root.item.as_ref().and_then(PlanValue::node) {
                Some(node) if found.len() < MOST_INSIDE => {
                    let inside = dom::descendant_elements(node, self.machine.page(page)).collect();
                    found.extend(self.of_nodes(inside, page, &root, focus));
                }
                Some(_) => break,
                None => found.push(root),
            }
        }
        found
    }

    /// The members that may be the one which a JSON path wants.
    fn members(&mut self, arguments: &'a [Expr], focus: &Focus) -> Vec<Candidate<'a>> {
        let (wanted, mut found) = (self.text(&arguments[1]), Vec::new());
        for one in self.candidates(&arguments[0], focus) {
            let Some(object) = one.item.as_ref().and_then(PlanValue::json) else {
                found.push(one);
                continue;
            };
            let none = one.focus.lacks(loss::NOTHING, &wanted, quoted(&wanted), None, false);
            found.extend(dead_end(one.grade.clone().and(none), &one.focus));
            for (key, value) in json::members(object).take(MOST_INSIDE) {
                let focus = focus.on(Some(self.location_of_json(&value, Some(&key))));
                let (item, grade) = match (PlanValue::from(value), key == wanted) {
                    (item, false) => (item, self.wrong_value(&wanted, &key, &focus, quoted)),
                    (item, true) if item.is_empty() => (item, focus.fails(loss::CLOSE, "this list is empty")),
                    (item, true) => (item, Grade::PASSED),
                };
                found.push(Candidate { item: Some(item), grade: one.grade.clone().and(grade), focus });
            }
        }
        narrow_down(&mut found, |one| &one.grade);
        found
    }
}

fn quoted(key: &str) -> String {
    format!("\"{key}\"")
}
