//! The Cargo project of a built program.

use quote::{format_ident, quote};
use scrapec_compiler::emit::{self, Target};

use crate::patterns::Pattern;

pub fn manifest(patterns: &[Pattern]) -> String {
    let interpreter = patterns.iter().any(|pattern| pattern.plan.needs_interpreter());
    let features = if interpreter { r#"["program", "interpreter"]"# } else { r#"["program"]"# };
    format!(
        r#"[package]
name = "scrapec-program"
version = "0.0.0"
edition = "2024"

[workspace]

[dependencies]
scrapec = {{ path = "../scrapec", features = {features} }}

[profile.release]
strip = true

[profile.dev]
debug = false
incremental = false

# Vector code is unusably slow until it is inlined.
[profile.dev.package.scrapec-runtime]
opt-level = 2
"#
    )
}

pub fn main(patterns: &[Pattern]) -> String {
    let names: Vec<_> = (0..patterns.len()).map(|index| format_ident!("Pattern{index}")).collect();
    let items = patterns
        .iter()
        .zip(&names)
        .map(|(pattern, name)| emit::items(&pattern.plan, &Target::public(name.clone())));
    let stems = patterns.iter().map(|pattern| &pattern.stem);
    emit::pretty(quote! {
        #(#items)*

        fn main() -> ::std::process::ExitCode {
            ::scrapec::program::main(&[#((#stems, &::scrapec::Matcher::<#names<'static>>::NEW)),*])
        }
    })
}
