//! Writes sequences as iterators.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::exprs::is_copy;
use crate::ir::{Access, Axis, Expr, For, Literal, Purpose, Type};

impl Emitter<'_> {
    /// An iterator over the items of any value.
    pub(super) fn items(&self, expr: &Expr) -> TokenStream {
        let ty = self.plan.type_of(expr);
        // Nodes lie inside their list, and moving those that were only just written stalls the processor.
        if let (Expr::Var(list) | Expr::Take(list), Type::List(item)) = (expr, &ty)
            && (matches!(expr, Expr::Var(_)) || **item == Type::Node)
        {
            let list = self.var(*list);
            return quote!(#list.iter().cloned());
        }
        let value = self.expr(expr);
        match ty {
            Type::Sequence(_) => value,
            Type::Option(_) | Type::List(_) | Type::Rows { .. } => quote!(#value.into_iter()),
            _ => quote!(::core::iter::once(#value)),
        }
    }

    /// As [`Emitter::items`], but holding no borrow of the context, which a loop's body may need.
    pub(super) fn items_to_loop_over(&self, expr: &Expr) -> TokenStream {
        let mut borrows_context = false;
        expr.walk(&mut |part| {
            borrows_context |=
                matches!(part, Expr::Call { function, .. } if function.signature().access == Access::Context)
        });
        let is_lazy = matches!(self.plan.type_of(expr), Type::Sequence(_));
        if borrows_context && is_lazy { self.collect(expr) } else { self.items(expr) }
    }

    pub(super) fn concat(&self, parts: &[Expr]) -> TokenStream {
        let is_single = |part: &Expr| {
            matches!(self.plan.type_of(part), Type::Text | Type::Json | Type::Datum | Type::Node)
        };
        if parts.iter().all(is_single) {
            let parts = parts.iter().map(|part| self.expr(part));
            return quote!([#(#parts),*].into_iter());
        }
        // Halving keeps the iterator's type shallow.
        let [first, second] = <[_; 2]>::from(parts.split_at(parts.len() / 2));
        if first.is_empty() {
            return self.items(&second[0]);
        }
        let (first, second) = (self.concat(first), self.concat(second));
        quote!(#first.chain(#second))
    }

    pub(super) fn collect(&self, items: &Expr) -> TokenStream {
        let is_nodes = self.plan.type_of(items).item() == Type::Node;
        let (list, items) =
            (if is_nodes { quote!(rt::Nodes) } else { quote!(::std::vec::Vec<_>) }, self.items(items));
        quote!(#items.collect::<#list>())
    }

    pub(super) fn exists(&self, items: &Expr) -> TokenStream {
        if let Expr::For(each) = items
            && matches!(each.purpose, Purpose::Filter)
        {
            let (items, item, test) =
                (self.items(&each.over), self.pattern(each.item, &self.usage), self.expr(&each.body));
            return quote!(#items.any(|#item| #test));
        }
        if let Expr::Var(var) | Expr::Take(var) = items
            && matches!(self.plan[*var].ty, Type::Option(_))
        {
            let option = self.var(*var);
            return quote!(#option.is_some());
        }
        let items = self.items(items);
        quote!(#items.next().is_some())
    }

    pub(super) fn nth(&self, items: &Expr, index: &Expr) -> TokenStream {
        if matches!(index, Expr::Literal(Literal::Int(0))) {
            return self.first(items);
        }
        let (items, value) = (self.items(items), self.expr(index));
        match self.plan.type_of(index) {
            Type::Int => quote!(rt::sequence::nth(#items, ::core::option::Option::Some(#value))),
            _ => quote!(rt::sequence::nth(#items, #value)),
        }
    }

    fn first(&self, items: &Expr) -> TokenStream {
        match (items, self.plan.type_of(items)) {
            (_, Type::Option(_)) => self.operand(items),
            (Expr::For(each), _) if matches!(each.purpose, Purpose::Map) => {
                let (first, item, body) =
                    (self.first(&each.over), self.pattern(each.item, &self.usage), self.expr(&each.body));
                quote!(#first.map(|#item| #body))
            }
            _ => {
                let items = self.items(items);
                quote!(#items.next())
            }
        }
    }

    pub(super) fn for_each(&self, For { purpose, item, over, body }: &For) -> TokenStream {
        let pattern = |var| self.pattern(var, &self.usage);
        let (is_copy, item) = (is_copy(&self.plan[*item].ty), pattern(*item));
        let over = if purpose.starts_from_one() { self.expr(over) } else { self.items(over) };
        let body = match (purpose, self.plan.type_of(body)) {
            // An iterator could not outlive the item that it borrows.
            (Purpose::FlatMap, Type::Option(_) | Type::List(_)) => self.expr(body),
            (Purpose::FlatMap, _) => self.collect(body),
            _ => self.expr(body),
        };
        match *purpose {
            Purpose::With => quote!(rt::sequence::with(#over, |#item| #body)),
            Purpose::Map => quote!(#over.map(|#item| #body)),
            Purpose::FlatMap => quote!(#over.flat_map(|#item| #body)),
            Purpose::Filter if is_copy => quote!(#over.filter(|&#item| #body)),
            Purpose::Filter => quote!(#over.filter(|#item| #body)),
            Purpose::Counted { position, size } => {
                let (position, size) = (pattern(position), pattern(size));
                quote!(rt::sequence::filter_counted(#over, |#item, #position, #size| #body))
            }
            Purpose::AnyAlong { axis, memo, page } => {
                let (memo, page) = (self.var(memo), self.var(page));
                let function = match axis {
                    Axis::Ancestors => quote!(any_ancestor),
                    Axis::EarlierSiblings => quote!(any_earlier_sibling),
                    Axis::LaterSiblings => quote!(any_later_sibling),
                    Axis::Descendants => quote!(any_descendant),
                    _ => quote!(any_child),
                };
                quote!(rt::navigate::#function(#over, &#memo, &#page, |#item| #body))
            }
            Purpose::PositionAmong { from_end, memo, page } => {
                let (memo, page) = (self.var(memo), self.var(page));
                let function =
                    if from_end { quote!(position_among_from_end) } else { quote!(position_among) };
                quote!(rt::navigate::#function(#over, &#memo, &#page, |#item| #body))
            }
        }
    }
}
