//! Writes a job's description as the expression that builds it.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use scrapec_runtime::Backtracking;
use scrapec_runtime::job::*;

/// A value that can be written as an expression.
pub(super) trait Spelled {
    fn spelled(&self) -> TokenStream;
}

impl Spelled for String {
    fn spelled(&self) -> TokenStream {
        quote!(#self.into())
    }
}

impl Spelled for bool {
    fn spelled(&self) -> TokenStream {
        self.to_token_stream()
    }
}

impl Spelled for usize {
    fn spelled(&self) -> TokenStream {
        Literal::usize_unsuffixed(*self).into_token_stream()
    }
}

impl Spelled for Backtracking {
    fn spelled(&self) -> TokenStream {
        let regex = super::literals::value(&crate::ir::Literal::Backtracking(self.clone()));
        quote!(::core::clone::Clone::clone(#regex))
    }
}

impl<T: Spelled> Spelled for Option<T> {
    fn spelled(&self) -> TokenStream {
        let value = self.as_ref().map(T::spelled);
        value.map_or(
            quote!(::core::option::Option::None),
            |value| quote!(::core::option::Option::Some(#value)),
        )
    }
}

impl<T: Spelled> Spelled for Vec<T> {
    fn spelled(&self) -> TokenStream {
        let items = self.iter().map(T::spelled);
        quote!(::std::vec![#(#items),*])
    }
}

/// A line for each type: its name, then the path and fields of each of its forms.
macro_rules! spell {
    ($($ty:ident: $($($path:ident)::+ { $($field:ident),* }),+;)*) => {$(
        impl Spelled for $ty {
            fn spelled(&self) -> TokenStream {
                match self {$(
                    $($path)::+ { $($field),* } => {
                        let names: &[&str] = &[$(stringify!($field)),*];
                        let values: &[TokenStream] = &[$($field.spelled()),*];
                        let names = names.iter().map(|name| format_ident!("{name}"));
                        quote!(rt::job$(::$path)+ { #(#names: #values),* })
                    }
                )+}
            }
        }
    )*};
}

spell! {
    Job: Job { elements, import, filters, export };
    Element: Element { name, is_produced };
    Import: Import::Documents { origin, encoding, selector }, Import::Query { database, sql };
    Origin: Origin::File { path }, Origin::Url { site }, Origin::UrlList { path }, Origin::Pages { site, next };
    Login: Login { url, user, password };
    Secret: Secret::Written { text }, Secret::Variable { name };
    Selector: Selector::Csv { separator, columns }, Selector::Tree { mappings },
        Selector::Pattern { list };
    Separator: Separator::Text { text }, Separator::Matches { regex };
    Column: Column { position, element };
    Mapping: Mapping { element, is_markup };
    Filter: Filter::Steps { stage }, Filter::DropEmpty {}, Filter::Number { element },
        Filter::Fold { separator, equal, joined };
    Export: Export::File { path, style }, Export::FilePerRow { prefix, element, postfix, style },
        Export::Table { database, table, fields, elements };
    Style: Style::Csv { separator, elements, escapes }, Style::Html { before, row, after, place, escapes },
        Style::JsonLines { elements };
}
