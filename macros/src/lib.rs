//! The doorway from `scrapec::scrape!` and `scrapec::Scrape` to the compiler.

use proc_macro::TokenStream;

/// Expands `(path to scrapec) arguments`. Use it through `scrapec::scrape!`.
#[proc_macro]
pub fn scrape(input: TokenStream) -> TokenStream {
    scrapec_compiler::invocation::expand(input.into()).into()
}

/// Fills a struct from a page, by the selectors on its fields.
#[proc_macro_derive(Scrape, attributes(scrape))]
pub fn derive_scrape(input: TokenStream) -> TokenStream {
    scrapec_compiler::invocation::derive(input.into()).into()
}
