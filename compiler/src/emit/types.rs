//! Writes the result's types.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::names::MARKER;
use super::{Emitter, Target};
use crate::ir::{Field, RecordId, RecordKind, Type};

impl Emitter<'_> {
    pub(super) fn types(&self, target: &Target) -> TokenStream {
        let docs = if target.docs.is_empty() {
            &quote!(#[doc = " What the pattern extracts."])
        } else {
            &target.docs
        };
        let records = (0..self.plan.records.len()).rev().map(RecordId).map(|record| match self.names.root {
            _ if self.plan[record].kind == RecordKind::Draft => self.draft(record),
            _ if self.plan[record].kind == RecordKind::Choice => self.choice(record, target),
            Some(root) if root == record => self.structure(record, docs, target),
            _ => self.structure(record, &quote!(#[doc = " A part of the result."]), target),
        });
        let newtype = self.names.root.is_none().then(|| self.newtype(docs, target));
        let name = &self.names.result;
        let entry_points =
            entry_points(quote!(rt::Matcher::<#name<'static>>::NEW.extract_with(input, context)));
        quote!(#newtype #(#records)* impl<'a> #name<'a> { #entry_points })
    }

    /// Whether a type has the input's lifetime.
    pub(super) fn borrows(&self, ty: &Type) -> bool {
        match ty {
            Type::Text | Type::Datum | Type::Converted(_) => true,
            Type::Option(item) | Type::List(item) | Type::OneOrMany(item) => self.borrows(item),
            _ => self.plan.fields(ty).iter().any(|field| self.borrows(&field.ty)),
        }
    }

    /// The extra field of a result that would otherwise have no use for its lifetime.
    pub(super) fn marker(&self, record: RecordId) -> Option<Ident> {
        (self.names.root == Some(record) && !self.borrows(&Type::Record(record)))
            .then(|| format_ident!("{MARKER}"))
    }

    /// `<'a>`, or the like, if the record has a lifetime.
    fn generics(&self, record: RecordId, lifetime: TokenStream) -> Option<TokenStream> {
        (self.names.root == Some(record) || self.borrows(&Type::Record(record))).then(|| quote!(<#lifetime>))
    }

    pub(super) fn ty(&self, ty: &Type) -> TokenStream {
        let generic = |path: TokenStream, item: &Type| {
            let item = self.ty(item);
            quote!(#path<#item>)
        };
        match ty {
            Type::Bool => quote!(bool),
            Type::Int => quote!(i64),
            Type::Float => quote!(f64),
            Type::Text => quote!(::std::borrow::Cow<'a, str>),
            Type::Option(item) => generic(quote!(::core::option::Option), item),
            Type::List(item) if **item == Type::Node => quote!(rt::Nodes),
            Type::List(item) => generic(quote!(::std::vec::Vec), item),
            Type::Rows { record, .. } => generic(quote!(rt::Rows), &Type::Record(*record)),
            Type::Record(_) if self.filling.is_some() => quote!(Self),
            Type::Record(record) => {
                let (name, generics) = (self.names.record(*record), self.generics(*record, quote!('a)));
                quote!(#name #generics)
            }
            Type::Datum => quote!(rt::Datum<'a>),
            Type::Timestamp => quote!(rt::jiff::Timestamp),
            Type::Date => quote!(rt::jiff::civil::Date),
            Type::Time => quote!(rt::jiff::civil::Time),
            Type::Duration => quote!(rt::Seconds),
            Type::OneOrMany(item) => generic(quote!(rt::OneOrMany), item),
            Type::Converted(item) => {
                let item = self.ty(item);
                quote!(rt::Converted<'a, #item>)
            }
            Type::Request => quote!(rt::PageRequest),
            Type::Json => quote!(rt::json::Json<'a>),
            Type::Memo => quote!(rt::navigate::Memo),
            _ => quote!(_),
        }
    }

    pub(super) fn owned(&self, value: TokenStream, ty: &Type) -> TokenStream {
        if self.borrows(ty) { quote!(rt::IntoOwned::into_owned(#value)) } else { value }
    }

    fn structure(&self, record: RecordId, docs: &TokenStream, target: &Target) -> TokenStream {
        let derive = derive(target);
        let (name, names, fields) =
            (self.names.record(record), self.names.fields(record), &self.plan[record].fields);
        let [generics, any, forever] =
            [quote!('a), quote!('_), quote!('static)].map(|lifetime| self.generics(record, lifetime));
        let marker = Vec::from_iter(self.marker(record));
        let field_docs = fields.iter().map(|field| format!(" The key `{:?}`.", field.key));
        let types = fields.iter().map(|field| self.ty(&field.ty));
        let owned = fields.iter().zip(names).map(|(field, name)| self.owned(quote!(self.#name), &field.ty));
        let serialize = serialize(quote!(#name #any), self.serialize_fields(record));
        let into_owned = into_owned(
            quote!(#name #any),
            quote!(#name #forever),
            quote! {
                #name { #(#names: #owned,)* #(#marker: ::core::marker::PhantomData)* }
            },
        );
        let renames = fields.iter().zip(names).map(|(Field { key, .. }, name)| {
            let is_renamed = quote!(#name).to_string().trim_start_matches("r#") != key;
            for_deserialize(target, quote!(rename = #key)).filter(|_| is_renamed)
        });
        let skip = for_deserialize(target, quote!(skip));
        let body = match self.plan[record].kind {
            RecordKind::Tuple => quote!((#(pub #types),*);),
            _ => quote!({
                #(#[doc = #field_docs] #renames pub #names: #types,)*
                #(#skip #marker: ::core::marker::PhantomData<&'a ()>,)*
            }),
        };
        quote! {
            #docs
            #derive
            pub struct #name #generics #body
            #serialize
            #into_owned
        }
    }

    fn serialize_fields(&self, record: RecordId) -> TokenStream {
        let (names, fields) = (self.names.fields(record), &self.plan[record].fields);
        let always = Literal::usize_unsuffixed(fields.iter().filter(|field| !field.is_omissible).count());
        if self.plan[record].kind == RecordKind::Tuple {
            return quote! {
                let mut tuple = serializer.serialize_tuple(#always)?;
                #(rt::serde::ser::SerializeTuple::serialize_element(&mut tuple, &self.#names)?;)*
                rt::serde::ser::SerializeTuple::end(tuple)
            };
        }
        let omissible =
            fields.iter().zip(names).filter(|(field, _)| field.is_omissible).map(|(_, name)| name);
        let (label, mutable) =
            (self.names.record(record).to_string(), (!fields.is_empty()).then(|| quote!(mut)));
        let writes = fields.iter().zip(names).map(|(Field { key, is_omissible, .. }, name)| {
            let write =
                quote!(rt::serde::ser::SerializeStruct::serialize_field(&mut object, #key, &self.#name)?;);
            if *is_omissible { quote!(if self.#name.is_some() { #write }) } else { write }
        });
        quote! {
            let #mutable object = serializer.serialize_struct(#label, #always #(+ self.#omissible.is_some() as usize)*)?;
            #(#writes)*
            rt::serde::ser::SerializeStruct::end(object)
        }
    }

    /// A result that is not an object.
    fn newtype(&self, docs: &TokenStream, target: &Target) -> TokenStream {
        let derive = derive(target);
        let (name, value) = (&self.names.result, self.plan.type_of(&self.plan.result));
        let (ty, owned) = (self.ty(&value), self.owned(quote!(self.0), &value));
        let marker = Vec::from_iter((!self.borrows(&value)).then(|| quote!(::core::marker::PhantomData)));
        let serialize =
            serialize(quote!(#name<'_>), quote!(rt::serde::Serialize::serialize(&self.0, serializer)));
        let into_owned =
            into_owned(quote!(#name<'_>), quote!(#name<'static>), quote!(#name(#owned #(, #marker)*)));
        let [transparent, skip] =
            [quote!(transparent), quote!(skip)].map(|word| for_deserialize(target, word));
        let conveniences = match value {
            Type::Text => Some(quote!(rt::text_result!(#name);)),
            Type::List(item) => {
                let item = self.ty(&item);
                Some(quote!(rt::list_result!(#name<'a>, #item);))
            }
            _ => None,
        };
        quote! {
            #docs
            #derive
            #transparent
            #[repr(transparent)]
            pub struct #name<'a>(pub #ty #(, #skip #marker<&'a ()>)*);

            impl<'a> ::core::ops::Deref for #name<'a> {
                type Target = #ty;

                fn deref(&self) -> &Self::Target {
                    &self.0
                }
            }
            #serialize
            #into_owned
            #conveniences
        }
    }

    /// An enum that is output as whichever value it holds.
    fn choice(&self, record: RecordId, target: &Target) -> TokenStream {
        let derive = derive(target);
        let (name, names, fields) =
            (self.names.record(record), self.names.fields(record), &self.plan[record].fields);
        let [generics, any, forever] =
            [quote!('a), quote!('_), quote!('static)].map(|lifetime| self.generics(record, lifetime));
        let docs = fields.iter().map(|field| format!(" A value like that of `{}`.", field.key));
        let types = fields.iter().map(|field| self.ty(&field.ty));
        let owned = fields.iter().map(|field| self.owned(quote!(value), &field.ty));
        let serialize = serialize(
            quote!(#name #any),
            quote! {
                match self { #(Self::#names(value) => rt::serde::Serialize::serialize(value, serializer),)* }
            },
        );
        let into_owned = into_owned(
            quote!(#name #any),
            quote!(#name #forever),
            quote! {
                match self { #(Self::#names(value) => #name::#names(#owned),)* }
            },
        );
        let untagged = for_deserialize(target, quote!(untagged));
        quote! {
            /// An item of a list whose items have several types.
            #derive
            #untagged
            pub enum #name #generics { #(#[doc = #docs] #names(#types)),* }
            #serialize
            #into_owned
        }
    }

    fn draft(&self, record: RecordId) -> TokenStream {
        let (name, names, fields) =
            (self.names.record(record), self.names.fields(record), &self.plan[record].fields);
        let [generics, any] = [quote!('a), quote!('_)].map(|lifetime| self.generics(record, lifetime));
        let (types, empty) =
            (fields.iter().map(|field| self.ty(&field.ty)), fields.iter().map(|field| self.empty(&field.ty)));
        quote! {
            struct #name #generics { #(#names: #types),* }

            impl #generics #name #generics {
                fn empty() -> Self {
                    Self { #(#names: #empty),* }
                }
            }

            impl rt::Draft for #name #any {
                fn clashes(&self, later: &Self) -> bool {
                    #(rt::Draft::clashes(&self.#names, &later.#names))||*
                }

                fn absorb(&mut self, later: Self, depth: usize) {
                    #(rt::Draft::absorb(&mut self.#names, later.#names, depth);)*
                }
            }
        }
    }
}

/// The methods of a result with the lifetime `'a`. `extract` has an `input` and a `context`.
pub(super) fn entry_points(extract: TokenStream) -> TokenStream {
    let result = quote!(::core::result::Result<Self, rt::Error>);
    quote! {
        /// Matches the pattern in text.
        pub fn extract(text: &'a str) -> #result {
            Self::extract_with(text, &mut rt::Context::new())
        }

        /// Matches the pattern in bytes, which are decoded as a browser would decode them.
        pub fn extract_bytes(bytes: &'a [u8]) -> #result {
            Self::extract_with(bytes, &mut rt::Context::new())
        }

        /// Matches the pattern with the settings of `context`, which collects the warnings.
        pub fn extract_with(input: impl ::core::convert::Into<rt::Input<'a>>, context: &mut rt::Context) -> #result {
            #extract
        }
    }
}

fn is_named(derive: &TokenStream, name: &str) -> bool {
    derive.clone().into_iter().last().is_some_and(|last| last.to_string() == name)
}

/// A derive that every result has is not repeated.
pub(super) fn derive(Target { derives, type_attributes, .. }: &Target) -> TokenStream {
    let is_new = |derive: &&TokenStream| {
        !["Debug", "Clone", "PartialEq", "Serialize"].iter().any(|name| is_named(derive, name))
    };
    let derives = derives.iter().filter(is_new);
    quote!(#[derive(::core::fmt::Debug, ::core::clone::Clone, ::core::cmp::PartialEq #(, #derives)*)] #type_attributes)
}

/// An attribute by which a derived `Deserialize` reads what the result serializes to, if there is that derive.
fn for_deserialize(target: &Target, option: TokenStream) -> Option<TokenStream> {
    target.derives.iter().any(|derive| is_named(derive, "Deserialize")).then(|| quote!(#[serde(#option)]))
}

pub(super) fn serialize(ty: TokenStream, body: TokenStream) -> TokenStream {
    quote! {
        impl rt::serde::Serialize for #ty {
            fn serialize<S: rt::serde::Serializer>(&self, serializer: S) -> ::core::result::Result<S::Ok, S::Error> {
                #body
            }
        }
    }
}

pub(super) fn into_owned(borrowed: TokenStream, owned: TokenStream, body: TokenStream) -> TokenStream {
    quote! {
        impl #borrowed {
            /// Copies whatever is borrowed from the input.
            pub fn into_owned(self) -> #owned {
                #body
            }
        }

        impl rt::IntoOwned for #borrowed {
            type Owned = #owned;

            fn into_owned(self) -> Self::Owned {
                Self::into_owned(self)
            }
        }
    }
}
