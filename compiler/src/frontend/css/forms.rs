//! Lowers the pseudo-classes for the states of form controls.

use super::Lowering;
use super::attribute::Caseless;
use crate::ir::{Among, Expr, Function, Var};

pub(super) const CONTROLS: [&str; 4] = ["input", "select", "textarea", "button"];
/// The types of `input` to which `required` does not apply.
const NEVER_REQUIRED: [&str; 7] = ["hidden", "range", "color", "submit", "image", "reset", "button"];

impl Lowering<'_> {
    pub(super) fn is_checked(&mut self, element: Var) -> Expr {
        let input =
            [self.is_with(element, "input", "checked"), self.has_type(element, &["checkbox", "radio"])];
        Expr::any([Expr::all(input), self.is_with(element, "option", "selected")])
    }

    /// `:disabled`, or else `:enabled`.
    pub(super) fn is_disabled(&mut self, element: Var, wanted: bool) -> Expr {
        let can_be = self.is_among(element, &[&CONTROLS[..], &["fieldset", "option", "optgroup"]].concat());
        let (group, around) = (self.node(), self.node());
        let in_group = self.look_back(">", element, group, self.is_with(group, "optgroup", "disabled"));
        let [own, outer] = [element, around].map(|node| self.is_disabled_by_parent(node));
        let in_fieldset = Expr::any([own, self.look_back(" ", element, around, outer)]);
        let is_disabled = Expr::any([
            self.has_attribute(element, "disabled"),
            Expr::all([self.is_among(element, &["option"]), in_group]),
            Expr::all([!self.is_among(element, &["option", "optgroup"]), in_fieldset]),
        ]);
        Expr::all([can_be, if wanted { is_disabled } else { !is_disabled }])
    }

    /// A disabled fieldset disables all its children but the first legend.
    fn is_disabled_by_parent(&mut self, element: Var) -> Expr {
        let parent = self.node();
        let is_exempt =
            [self.is_among(element, &["legend"]), self.position(Among::NAMESAKES, element, (0, 1))];
        let in_fieldset = self.look_back(">", element, parent, self.is_with(parent, "fieldset", "disabled"));
        Expr::all([in_fieldset, !Expr::all(is_exempt)])
    }

    /// `:required`, or else `:optional`.
    pub(super) fn is_required(&mut self, element: Var, wanted: bool) -> Expr {
        let input = Expr::all([self.is_among(element, &["input"]), !self.has_type(element, &NEVER_REQUIRED)]);
        let can_be = Expr::any([input, self.is_among(element, &["select", "textarea"])]);
        let is_required = self.has_attribute(element, "required");
        Expr::all([can_be, if wanted { is_required } else { !is_required }])
    }

    fn is_with(&self, element: Var, name: &str, attribute: &str) -> Expr {
        Expr::all([self.is_among(element, &[name]), self.has_attribute(element, attribute)])
    }

    fn has_type(&mut self, input: Var, types: &[&str]) -> Expr {
        Expr::any(
            types.iter().map(|kind| self.value_test(input, "type", Function::Equals, kind, Caseless::Always)),
        )
    }
}
