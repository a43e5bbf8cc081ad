//! Writes expressions.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::{Emitter, names};
use crate::ir::{Access, Expr, Function, Parameter, RecordId, Type, Var};

impl Emitter<'_> {
    pub(super) fn var(&self, var: Var) -> Ident {
        names::variable(self.plan, var)
    }

    pub(super) fn expr(&self, expr: &Expr) -> TokenStream {
        match expr {
            Expr::Var(var) | Expr::Take(var) => self.var(*var).into_token_stream(),
            Expr::TakeField(var, index) => {
                let Type::Record(record) = self.plan[*var].ty else {
                    unreachable!("only records have fields")
                };
                let (var, field) = (self.var(*var), &self.names.fields(record)[*index]);
                quote!(#var.#field)
            }
            Expr::Text(text) => quote!(rt::Text::Borrowed(#text)),
            Expr::Empty(ty) => self.empty(ty),
            Expr::Call { function, arguments, page } => self.call(*function, arguments, *page),
            Expr::Record(record, values) => self.record(*record, values),
            Expr::OrDefault(value) => {
                let method = if matches!(self.plan.type_of(expr), Type::Option(_)) {
                    quote!(flatten)
                } else {
                    quote!(unwrap_or_default)
                };
                let value = self.expr(value);
                quote!(#value.#method())
            }
            Expr::Map { item, over, value } => {
                let (item, over, value) =
                    (self.pattern(*item, &self.usage), self.expr(over), self.expr(value));
                quote!(rt::map(#over, |#item| #value))
            }
        }
    }

    /// Text as a `&str`.
    pub(super) fn borrowed(&self, text: &Expr) -> TokenStream {
        match text {
            Expr::Text(literal) => quote!(#literal),
            other => {
                let text = self.expr(other);
                quote!(&#text)
            }
        }
    }

    pub(super) fn empty(&self, ty: &Type) -> TokenStream {
        match ty {
            Type::Option(_) => quote!(::core::option::Option::None),
            Type::List(_) => quote!(::std::vec::Vec::new()),
            Type::Rows { record, depth } => {
                let (draft, depth) = (self.names.record(*record), Literal::usize_unsuffixed(*depth));
                quote!(rt::Rows::<#draft>::new(#depth))
            }
            _ => quote!(::core::default::Default::default()),
        }
    }

    fn call(&self, function: Function, arguments: &[Expr], page: Option<Var>) -> TokenStream {
        let signature = function.signature();
        let path = signature.path.iter().map(|segment| format_ident!("{segment}"));
        let arguments =
            arguments.iter().zip(signature.parameters).map(|(argument, parameter)| match parameter {
                Parameter::Str => self.borrowed(argument),
                _ => self.expr(argument),
            });
        let page = page.map(|page| self.var(page));
        let last = match signature.access {
            Access::Nothing => None,
            Access::Page => Some(quote!(&#page)),
            Access::PageMut => Some(quote!(&mut #page)),
            Access::Context => Some(quote!(context)),
        };
        let arguments = arguments.chain(last);
        quote!(rt::#(#path)::*(#(#arguments),*))
    }

    fn record(&self, record: RecordId, values: &[Expr]) -> TokenStream {
        let (name, marker) = (self.names.record(record), self.marker(record));
        let fields = self.names.fields(record).iter().zip(values).map(|(field, value)| {
            let value = self.expr(value);
            if *field == value.to_string() { value } else { quote!(#field: #value) }
        });
        let fields = fields.chain(marker.map(|marker| quote!(#marker: ::core::marker::PhantomData)));
        quote!(#name { #(#fields),* })
    }

    /// The value that the matcher returns.
    pub(super) fn result(&self) -> TokenStream {
        let (name, value) = (&self.names.result, self.expr(&self.plan.result));
        match self.names.root {
            Some(_) => value,
            None if self.borrows(&self.plan.type_of(&self.plan.result)) => quote!(#name(#value)),
            None => quote!(#name(#value, ::core::marker::PhantomData)),
        }
    }
}
