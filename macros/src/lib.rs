//! The doorway from `scrapec::scrape!` to the compiler.

use proc_macro::TokenStream;

/// Expands `(path to scrapec) arguments`. Use it through `scrapec::scrape!`.
#[proc_macro]
pub fn scrape(input: TokenStream) -> TokenStream {
    scrapec_compiler::invocation::expand(input.into()).into()
}
