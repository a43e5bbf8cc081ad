//! Compiles every case's pattern, and the generated ones, as `scrapec gen` would.

#[path = "src/cases.rs"]
mod cases;
#[path = "src/generate/mod.rs"]
mod generate;

use std::collections::BTreeSet;
use std::path::PathBuf;

use quote::{format_ident, quote};
use scrapec_compiler::emit::{self, Target};
use scrapec_compiler::{Language, Source, plan};

fn main() {
    println!("cargo::rerun-if-changed=../cases");
    let of_cases = cases::all().into_iter().map(|case| (case.language, case.pattern));
    let generated = generate::LANGUAGES
        .iter()
        .flat_map(|one| one.patterns().map(|pattern| (one.name.to_owned(), pattern)));
    let generated =
        generated.chain(generate::needles::patterns(0).map(|(name, text, _)| (name.to_owned(), text)));
    let generated = generated
        .chain(generate::records::patterns(0).into_iter().map(|(name, text, _)| (name.to_owned(), text)));
    let (mut items, mut table) = (Vec::new(), Vec::new());
    for (index, (language, pattern)) in of_cases.chain(generated).collect::<BTreeSet<_>>().iter().enumerate()
    {
        let source = Source::new("pattern", pattern, Language::named(language).expect("a language's folder"));
        let Ok(plan) = plan(&source) else { continue };
        let name = format_ident!("Pattern{index}");
        items.push(emit::items(&plan, &Target::public(name.clone())));
        table.push(quote!((#language, #pattern, crate::run_compiled::<#name<'static>>, <#name<'static> as scrapec::Compiled>::page_request, <#name<'static> as scrapec::Compiled>::extent)));
    }
    let code = emit::pretty(quote! {
        #(#items)*
        pub static ALL: &[(&str, &str, crate::Run, crate::Request, crate::GetExtent)] = &[#(#table),*];
    });
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    std::fs::write(folder.join("compiled.rs"), code).expect("OUT_DIR can be written");
}
