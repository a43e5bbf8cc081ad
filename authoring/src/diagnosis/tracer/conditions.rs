//! Grades conditions.

use scrapec::runtime::navigate::walk;
use scrapec::runtime::{Node, dom};
use scrapec_compiler::ir::{Axis, Expr, For, Function, Purpose, Var};

use super::state::Tracer;
use crate::diagnosis::grade::{Focus, Grade, best, loss};
use crate::diagnosis::plan_facts::{attribute_read, call_of, find, literal};
use crate::diagnosis::text::{text_in, text_of};

/// How many siblings or descendants of one candidate are graded.
const RELATIVES: usize = 100;
const UNMET: &str = "nothing here meets this condition";
pub(super) const BLANK: &str = "this matches, but gives no text";
pub(super) const NULL: &str = "the value here is `null`";

impl<'a> Tracer<'a, '_> {
    /// The same focus, at the part of the pattern that `var` was made for.
    pub(super) fn at(&self, var: Var, focus: &Focus) -> Focus {
        Focus { place: self.plan[var].span.clone().unwrap_or(focus.place.clone()), ..focus.clone() }
    }

    pub(super) fn condition(&mut self, condition: &'a Expr, focus: &Focus) -> Grade {
        if let Expr::All(parts) = condition {
            return parts.iter().fold(Grade::default(), |all, part| all.and(self.condition(part, focus)));
        }
        if self.machine.value(condition).is_true() {
            return Grade::PASSED;
        }
        let grade = match condition {
            Expr::Any(parts) => {
                parts.iter().map(|part| self.condition(part, focus)).min_by(|a, b| a.loss.total_cmp(&b.loss))
            }
            Expr::Exists(items) => self.nearest(items, focus),
            Expr::If(parts) => {
                let holds = self.machine.value(&parts[0]).is_true();
                Some(self.condition(&parts[if holds { 1 } else { 2 }], focus))
            }
            Expr::Not(inner) if call_of(inner, &[Function::IsBlank, Function::IsBlankJson]).is_some() => {
                Some(focus.fails(loss::RULED_OUT, BLANK))
            }
            Expr::Not(_) => Some(focus.fails(loss::RULED_OUT, UNMET)),
            Expr::For(each) => self.related(each, focus),
            Expr::Call { function, arguments, page } => self.comparison(*function, arguments, *page, focus),
            _ => None,
        };
        grade.filter(|grade| !grade.is_exact()).unwrap_or_else(|| focus.fails(loss::OTHER_VALUE, UNMET))
    }

    /// A condition on a value that is worked out, or on some relative of a node.
    fn related(&mut self, each: &'a For, focus: &Focus) -> Option<Grade> {
        let (from, focus) = (self.machine.value(&each.over), self.at(each.item, focus));
        let Purpose::AnyAlong { axis, page: var, .. } = each.purpose else {
            self.machine.set(each.item, from);
            return Some(self.condition(&each.body, &focus));
        };
        let (node, page) = (from.node()?, self.machine.page(var));
        let relatives: Vec<Node> = match axis {
            Axis::Ancestors => dom::ancestor_elements(node, page).take(RELATIVES).collect(),
            Axis::Descendants => dom::descendant_elements(node, page).take(RELATIVES).collect(),
            Axis::Children => dom::child_elements(node, page).take(RELATIVES).collect(),
            _ => {
                let next = match axis {
                    Axis::EarlierSiblings => dom::previous_element_sibling,
                    _ => dom::next_element_sibling,
                };
                std::iter::successors(next(node, page), |&node| next(node, page)).take(RELATIVES).collect()
            }
        };
        let grades = relatives.into_iter().map(|node| {
            let key = (&raw const each.body, node);
            if !self.graded.contains_key(&key) {
                self.machine.set(each.item, node);
                let focus = focus.on(Some(self.location_of_node(node, var)));
                let grade = self.condition(&each.body, &focus);
                self.graded.insert(key, grade);
            }
            (self.graded[&key].clone(), None)
        });
        best(grades).or_else(|| Some(self.untested(focus.fails(loss::NOTHING, UNMET), &each.body)))
    }

    /// A selector is tested from its end, so a miss that never got to `test` has not passed the steps in it.
    pub(super) fn untested(&self, grade: Grade, test: &Expr) -> Grade {
        grade.amend(|mismatch| {
            test.walk(&mut |part| {
                if let Expr::For(each) = part
                    && let Some(span) = &self.plan[each.item].span
                {
                    mismatch.step = mismatch.step.min(span.start);
                }
            })
        })
    }

    fn comparison(
        &mut self,
        function: Function,
        arguments: &'a [Expr],
        page: Option<Var>,
        focus: &Focus,
    ) -> Option<Grade> {
        use Function::*;
        let (wanted, other) = match function {
            HasName | IsSpelled | NameContains | HasKey | HasAttribute | TextContains => {
                let (node, wanted) = (self.machine.value(&arguments[0]).node()?, self.text(&arguments[1]));
                return Some(self.wrong_node(function, node, &wanted, page?, focus));
            }
            HasJsonValue => return Some(focus.fails(loss::NOTHING, NULL)),
            JsonExists => return self.nearest(&arguments[0], focus),
            Compare if self.machine.value(&arguments[0]).is_empty() => {
                return self.nearest(&arguments[0], focus);
            }
            Compare => (&arguments[2], &arguments[0]),
            Equals | Same | IsMatch if literal(&arguments[0]).is_some() => (&arguments[0], &arguments[1]),
            Equals | Same | Contains | StartsWith | EndsWith | HasWord | HasCode => {
                (&arguments[1], &arguments[0])
            }
            _ => return None,
        };
        // A message quotes the page's own spelling.
        let other = call_of(other, &[AsciiLowerCase]).map_or(other, |arguments| &arguments[0]);
        let (wanted, value) = (self.text(wanted), self.machine.value(other));
        // An XPath function reads its attribute itself.
        let read = find(other, &attribute_read).map(|(_, name)| name);
        let key = call_of(other, &[Member]).and_then(|arguments| literal(&arguments[1]));
        let location = value.json().map(|json| self.location_of_json(json, key.as_deref()));
        let spell = |text: &str| match (&key, read.as_ref().or(focus.attribute.as_ref())) {
            (Some(key), _) => format!("\"{key}\": \"{text}\""),
            (_, Some(name)) => format!("{name}=\"{text}\""),
            _ => text.to_owned(),
        };
        Some(self.wrong_value(&wanted, &text_in(&value), &focus.on(location), spell))
    }

    fn wrong_node(
        &mut self,
        function: Function,
        node: Node,
        wanted: &str,
        page: Var,
        focus: &Focus,
    ) -> Grade {
        match function {
            Function::HasAttribute => self.no_attribute(node, wanted, page, focus),
            Function::TextContains => {
                self.wrong_value(wanted, &dom::text(node, self.machine.page(page)), focus, str::to_owned)
            }
            Function::HasKey if self.is_json(page) => {
                let key = text_of(&walk::key(node, self.machine.page(page)));
                self.wrong_value(wanted, &key, focus, |key| format!("\"{key}\""))
            }
            _ => self.wrong_name(wanted, &dom::markup_name(node, self.machine.page(page)), focus),
        }
    }

    /// The grade of a node that lacks the attribute, or the member, called `wanted`.
    pub(super) fn no_attribute(&mut self, node: Node, wanted: &str, var: Var, focus: &Focus) -> Grade {
        let page = self.machine.page(var);
        let names: Vec<(String, Node)> = match self.is_json(var) {
            true => walk::children(node, 0, RELATIVES as i64, false, page)
                .map(|member| (text_of(&walk::key(member, page)), member))
                .collect(),
            false => {
                dom::attributes(node, page).map(|one| (dom::markup_name(one, page).into(), one)).collect()
            }
        };
        let grades = names.into_iter().map(|(name, one)| {
            let focus = focus.on(Some(self.location_of_node(one, var)));
            match name.eq_ignore_ascii_case(wanted) {
                true => (focus.fails(loss::CLOSE, format!("`{name}` is empty")), None),
                false => (self.wrong_value(wanted, &name, &focus, str::to_owned), None),
            }
        });
        // Short names are too easily alike for that to count as a close miss.
        let alike = best(grades)
            .filter(Grade::is_close)
            .map(|grade| Grade { loss: grade.loss + loss::CLOSE, ..grade });
        alike.unwrap_or_else(|| {
            let location = self.location_of_node(node, var);
            let tag = Some(location.sample(self.input)).filter(|tag| tag.starts_with('<')).map(str::to_owned);
            focus.on(Some(location)).lacks(loss::NO_ATTRIBUTE, wanted, wanted.to_owned(), tag, false)
        })
    }

    pub(super) fn is_json(&self, page: Var) -> bool {
        self.machine.page(page).is_json()
    }

    /// The text that an argument stands for.
    pub(super) fn text(&mut self, expr: &'a Expr) -> String {
        literal(expr).unwrap_or_else(|| text_in(&self.machine.value(expr)))
    }
}
