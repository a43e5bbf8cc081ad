//! Writes expressions.

use proc_macro2::{Ident, Literal as Number, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::{Emitter, literals, names};
use crate::ir::{Access, Expr, Function, Parameter, RecordId, Type, Var};

pub(super) fn is_copy(ty: &Type) -> bool {
    match ty {
        Type::Option(item) => is_copy(item),
        _ => matches!(
            ty,
            Type::Bool
                | Type::Int
                | Type::Float
                | Type::Date
                | Type::Timestamp
                | Type::Duration
                | Type::Area
                | Type::Node
        ),
    }
}

impl Emitter<'_> {
    pub(super) fn var(&self, var: Var) -> Ident {
        names::variable(self.plan, var)
    }

    pub(super) fn expr(&self, expr: &Expr) -> TokenStream {
        match expr {
            Expr::Var(var) if !is_copy(&self.plan[*var].ty) => {
                let var = self.var(*var);
                quote!(#var.clone())
            }
            Expr::Var(var) | Expr::Take(var) => self.var(*var).into_token_stream(),
            Expr::TakeField(var, index) => {
                let Type::Record(record) = self.plan[*var].ty else {
                    unreachable!("only records have fields")
                };
                let (var, field) = (self.var(*var), &self.names.fields(record)[*index]);
                quote!(#var.#field)
            }
            Expr::Literal(value) => literals::value(value),
            Expr::Empty(ty) => self.empty(ty),
            Expr::Call { function, arguments, page } => self.call(*function, arguments, *page),
            Expr::Open(_) | Expr::Root(_) | Expr::Select(_) | Expr::Is(_) | Expr::Read(_) => {
                unreachable!("a finished plan has calls in their place")
            }
            Expr::Record(record, values) => self.record(*record, values),
            Expr::Alternative(choice, index, value) => {
                let (name, variant, value) =
                    (self.names.record(*choice), &self.names.fields(*choice)[*index], self.expr(value));
                quote!(#name::#variant(#value))
            }
            Expr::Narrow(value, omitted) => {
                let value = self.expr(value);
                match omitted.as_ref().map(literals::items) {
                    Some(omitted) => quote!(rt::value::datum::narrow_unless(#value, #omitted)),
                    None => quote!(rt::value::datum::narrow(#value)),
                }
            }
            Expr::OrDefault(value) => {
                let is_nested = matches!(self.plan.type_of(expr), Type::Option(_));
                let (method, value) =
                    (if is_nested { quote!(flatten) } else { quote!(unwrap_or_default) }, self.expr(value));
                quote!(#value.#method())
            }
            Expr::All(conditions) => {
                let conditions = conditions.iter().map(|condition| self.operand(condition));
                quote!(#(#conditions)&&*)
            }
            Expr::Any(conditions) => {
                let conditions = conditions.iter().map(|condition| self.operand(condition));
                quote!(#(#conditions)||*)
            }
            Expr::Not(condition) => {
                let condition = self.operand(condition);
                quote!(!#condition)
            }
            Expr::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.expr(part));
                quote!(if #condition { #then } else { #otherwise })
            }
            Expr::Concat(parts) => self.concat(parts),
            Expr::Collect(items) => self.collect(items),
            Expr::Exists(items) => self.exists(items),
            Expr::Nth(parts) => self.nth(&parts[0], &parts[1]),
            Expr::For(each) => self.for_each(each),
        }
    }

    /// An expression that can stand beside an operator.
    pub(super) fn operand(&self, expr: &Expr) -> TokenStream {
        let tokens = self.expr(expr);
        if matches!(expr, Expr::All(_) | Expr::Any(_) | Expr::If(_)) { quote!((#tokens)) } else { tokens }
    }

    /// Text as a `&str`.
    pub(super) fn borrowed(&self, text: &Expr) -> TokenStream {
        text.as_text().map_or_else(|| self.reference(text), |literal| quote!(#literal))
    }

    pub(super) fn reference(&self, value: &Expr) -> TokenStream {
        let tokens = match value {
            Expr::Literal(literal) => return literals::reference(literal),
            Expr::Var(var) => self.var(*var).into_token_stream(),
            other => self.operand(other),
        };
        quote!(&#tokens)
    }

    pub(super) fn empty(&self, ty: &Type) -> TokenStream {
        match ty {
            Type::Option(item) => {
                let item = self.ty(item);
                quote!(::core::option::Option::<#item>::None)
            }
            Type::List(item) if **item == Type::Node => quote!(rt::Nodes::new()),
            Type::List(item) => {
                let item = self.ty(item);
                quote!(::std::vec::Vec::<#item>::new())
            }
            Type::Rows { record, depth } => {
                let (draft, depth) = (self.names.record(*record), Number::usize_unsuffixed(*depth));
                quote!(rt::Rows::<#draft>::new(#depth))
            }
            other => {
                let ty = self.ty(other);
                quote!(<#ty as ::core::default::Default>::default())
            }
        }
    }

    fn call(&self, function: Function, arguments: &[Expr], page: Option<Var>) -> TokenStream {
        let signature = function.signature();
        let path = signature.path.iter().map(|segment| format_ident!("{segment}"));
        let arguments =
            arguments.iter().zip(signature.parameters).map(|(argument, parameter)| match parameter {
                Parameter::Str | Parameter::Field => self.borrowed(argument),
                Parameter::Document => {
                    let kind =
                        literals::variant(quote!(rt::DocumentKind), &self.plan.document_kind(argument));
                    let text = self.expr(argument);
                    quote!(origin.document(#text, #kind))
                }
                Parameter::TextRef
                | Parameter::DatumRef
                | Parameter::Backtracking
                | Parameter::Json
                | Parameter::Regex
                | Parameter::Memo => self.reference(argument),
                Parameter::Data | Parameter::Nodes | Parameter::Texts | Parameter::Jsons => {
                    self.items(argument)
                }
                _ => self.expr(argument),
            });
        let page = page.map(|page| self.var(page));
        let last = match signature.access {
            Access::Nothing => None,
            Access::Page => Some(quote!(&#page)),
            Access::PageMut => Some(quote!(&mut #page)),
            Access::Context => Some(quote!(context)),
            Access::Origin => Some(quote!(&origin)),
            Access::Reading => Some(quote!(READING, context)),
        };
        let arguments = arguments.chain(last);
        quote!(rt::#(#path)::*(#(#arguments),*))
    }

    fn record(&self, record: RecordId, values: &[Expr]) -> TokenStream {
        if let Some(filling) = self.filling {
            return filling.record(values, self);
        }
        let (name, marker) = (self.names.record(record), self.marker(record));
        let fields = self.names.fields(record).iter().zip(values).map(|(field, value)| {
            let value = self.expr(value);
            if field.to_token_stream().to_string() == value.to_string() {
                value
            } else {
                quote!(#field: #value)
            }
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
