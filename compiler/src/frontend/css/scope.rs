//! Lowers selectors with `:scope`, whose answers depend on the node that is searched.

use super::{Lowering, Pair, Rule, parts_of, unescaped};
use crate::frontend::grammar::{check_size, span};
use crate::ir::{Axis, Expr, Function, Purpose, Test, Type, Var};
use crate::mistake::Mistake;

/// What `:scope` stands for in the part of a selector that is being lowered.
pub(super) enum Scope {
    /// A whole document is searched.
    RootElement,
    /// The element that is tested is known to be the scope.
    Given,
    /// Each root is searched by itself, with `memos` of its own.
    Of { root: Var, memos: Vec<Var> },
}

impl Scope {
    /// Whether the answer to `test` can differ from one root to the next.
    pub fn is_read_by(&self, test: &Expr) -> bool {
        matches!(self, Scope::Of { root, .. } if test.free_vars().contains(root))
    }
}

fn is_scope(pair: &Pair<'_>) -> bool {
    let name = pair.clone().into_inner().next().filter(|_| pair.as_rule() == Rule::pseudo);
    name.is_some_and(|name| name.as_rule() == Rule::plain && unescaped(&name).eq_ignore_ascii_case("scope"))
}

fn mentions(pair: &Pair<'_>) -> usize {
    pair.clone().into_inner().flatten().filter(is_scope).count()
}

pub(super) fn is_mentioned_in(pair: &Pair<'_>) -> bool {
    mentions(pair) > 0
}

impl Lowering<'_> {
    /// What `list` selects under any of `roots`, each of which is the scope of its own search.
    pub(super) fn scoped(&mut self, list: &Pair<'_>, roots: Var) -> Result<Expr, Mistake> {
        let mut found = Vec::new();
        for complex in list.clone().into_inner() {
            let (count, parts) = (mentions(&complex), parts_of(complex));
            let own = parts.iter().position(|part| part.clone().into_inner().any(|simple| is_scope(&simple)));
            found.push(match (count, own) {
                (0, _) => {
                    let element = self.node();
                    let test = self.complex(&parts, element)?;
                    self.search(roots, element, test)
                }
                (1, Some(index)) => self.onwards(parts.split_at(index + 1), roots)?,
                _ => self.under_each(&parts, roots)?,
            });
        }
        let found = if found.len() == 1 { found.remove(0) } else { Expr::Concat(found) };
        Ok(Function::InDocumentOrder.of([found]))
    }

    /// Moves from all the scopes at once through the parts `after` them, which is linear however they nest.
    fn onwards(&mut self, (up_to, after): (&[Pair<'_>], &[Pair<'_>]), roots: Var) -> Result<Expr, Mistake> {
        let (page, root, element) = (self.page, self.node(), self.node());
        self.scope = Scope::Given;
        let test = self.complex(up_to, element)?;
        // The scope of a search of the document is its root element.
        let top = Expr::elements(root, Axis::Children, page).nth(0);
        let mut scopes = Expr::choose(Expr::is(root, Test::ELEMENT, page), Expr::from(root).nth(0), top);
        // Siblings lie outside the root, and the scope itself lies inside it only if that is the document.
        match after.first().map(Pair::as_str) {
            Some("+" | "~") => scopes = scopes.filtered(self.node(), false.into()),
            None if !self.includes_roots => {
                let is_document = !Expr::is(root, Test::ELEMENT, page);
                scopes = scopes.filtered(self.node(), is_document);
            }
            _ => {}
        }
        let mut found = Expr::from(roots).each(Purpose::FlatMap, root, scopes).filtered(element, test);
        for [combinator, compound] in after.as_chunks().0 {
            let (from, element) = (self.node(), self.node());
            let test = self.compound(compound, element)?;
            found = match combinator.as_str() {
                ">" => found.each(Purpose::FlatMap, from, Expr::elements(from, Axis::Children, page)),
                "+" => found.each(Purpose::FlatMap, from, Expr::nearest(from, Axis::LaterSiblings, page)),
                "~" => Expr::elements(found, Axis::LaterSiblings, page),
                _ => Expr::elements(Function::InDocumentOrder.of([found]), Axis::Descendants, page),
            }
            .filtered(element, test);
            check_size(&found, span(compound))?;
        }
        Ok(found)
    }

    /// Searches each root by itself.
    fn under_each(&mut self, parts: &[Pair<'_>], roots: Var) -> Result<Expr, Mistake> {
        let (root, element) = (self.node(), self.node());
        self.scope = Scope::Of { root, memos: Vec::new() };
        let test = self.complex(parts, element)?;
        let mut found = self.search(root, element, test);
        if let Scope::Of { memos, .. } = std::mem::replace(&mut self.scope, Scope::Given) {
            for memo in memos {
                found = Expr::Empty(Type::Memo).each(Purpose::With, memo, found.collect());
            }
        }
        Ok(Expr::from(roots).each(Purpose::FlatMap, root, found))
    }

    /// Whether `element` matches `:scope`.
    pub(super) fn is_scope(&self, element: Var) -> Expr {
        match self.scope {
            Scope::RootElement => !Expr::elements(element, Axis::Parent, self.page).exists(),
            Scope::Given => true.into(),
            Scope::Of { root, .. } => Function::IsScope.on(self.page, [element.into(), root.into()]),
        }
    }

    /// A memo for the answers to `test`.
    pub(super) fn memo_for(&mut self, test: &Expr) -> Var {
        match (self.scope.is_read_by(test), &mut self.scope) {
            (true, Scope::Of { memos, .. }) => {
                let memo = self.builder.plan.variable("memo", Type::Memo);
                memos.push(memo);
                memo
            }
            _ => self.builder.memo(self.page),
        }
    }
}
