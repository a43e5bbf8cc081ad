//! Writes what describes a plan's extent, or a job, as the expression that builds it.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use scrapec_job::*;
use scrapec_runtime::Backtracking;
use scrapec_runtime::stream::{Cutting, Extent, JsonRead, JsonStep, Part, Reach};

/// A value that can be written as an expression.
pub(super) trait Spelled {
    fn spelled(&self) -> TokenStream;
}

impl Spelled for String {
    fn spelled(&self) -> TokenStream {
        quote!(::std::borrow::ToOwned::to_owned(#self))
    }
}

macro_rules! spell_as_literals {
    ($($ty:ty),*) => {$(
        impl Spelled for $ty {
            fn spelled(&self) -> TokenStream {
                self.to_token_stream()
            }
        }
    )*};
}
spell_as_literals!(bool, u32, usize, &str);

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

/// Takes a module of the runtime, then a line for each type: its name, and the path and fields of each form.
macro_rules! spell {
    (in $module:ident; $($ty:ident: $($($path:ident)::+ { $($field:ident),* }),+;)*) => {$(
        impl Spelled for $ty {
            fn spelled(&self) -> TokenStream {
                match self {$(
                    $($path)::+ { $($field),* } => {
                        let names: &[&str] = &[$(stringify!($field)),*];
                        let values: &[TokenStream] = &[$($field.spelled()),*];
                        let names = names.iter().map(|name| format_ident!("{name}"));
                        quote!(rt::$module$(::$path)+ { #(#names: #values),* })
                    }
                )+}
            }
        }
    )*};
}

spell! {
    in stream;
    Extent: Extent { parts, cutting, charset, page_warnings };
    Part: Part { path, is_list, is_required, reach };
    Cutting: Cutting::Never {}, Cutting::Sequence {}, Cutting::Tree {}, Cutting::Json { is_strict };
    Reach: Reach {
        survives_cuts, can_settle, has_small_records, choices, reads_base, reads_root_attributes, stand_in, reads
    };
    JsonRead: JsonRead { path, gives_records };
}

impl Spelled for JsonStep {
    fn spelled(&self) -> TokenStream {
        match self {
            JsonStep::Child(key, index) => {
                let (key, index) = (key.spelled(), index.spelled());
                quote!(rt::stream::JsonStep::Child(#key, #index))
            }
            JsonStep::At(position) => quote!(rt::stream::JsonStep::At(#position)),
            JsonStep::Each { takes_items, takes_members } => {
                quote!(rt::stream::JsonStep::Each { takes_items: #takes_items, takes_members: #takes_members })
            }
        }
    }
}

spell! {
    in job;
    Job: Job { elements, import, filters, export };
    Element: Element { name, is_produced };
    Import: Import::Documents { source, encoding, selector }, Import::Query { database, sql };
    DocumentSource: DocumentSource::File { path }, DocumentSource::Url { site }, DocumentSource::UrlList { path }, DocumentSource::Pages { site, next };
    Endpoint: Endpoint { url, user, password };
    Secret: Secret::Literal { text }, Secret::Variable { name };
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
