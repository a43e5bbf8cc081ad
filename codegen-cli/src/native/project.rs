//! The Cargo project of a built program.

use quote::{format_ident, quote};
use scrapec_compiler::Planned;
use scrapec_compiler::emit::{self, Target};

use super::Extra;
use crate::patterns::File;

pub fn manifest(files: &[File<Planned>], extras: &[Extra]) -> String {
    let jobs =
        || files.iter().filter_map(|file| if let Planned::Job(job) = &file.plan { Some(job) } else { None });
    let features = [
        ("program", true),
        ("interpreter", files.iter().any(|file| file.plan.needs_interpreter())),
        ("local-jobs", jobs().next().is_some()),
        ("sql", extras.contains(&Extra::Sql) || jobs().any(|job| job.needs_servers())),
        ("parquet", extras.contains(&Extra::Parquet)),
    ];
    let features =
        Vec::from_iter(features.into_iter().filter_map(|(name, is_needed)| is_needed.then_some(name)));
    format!(
        r#"[package]
name = "scrapec-program"
version = "0.0.0"
edition = "2024"

[workspace]

[dependencies]
scrapec = {{ path = "../scrapec", features = {features:?} }}

[profile.release]
strip = true

[profile.dev]
debug = false
incremental = false

# Vector code is unusably slow until it is inlined.
[profile.dev.package.scrapec-runtime]
opt-level = 2

[profile.dev.package.scrapec-job]
opt-level = 2
"#
    )
}

pub fn main(files: &[File<Planned>]) -> String {
    let (mut items, mut patterns, mut jobs) = (Vec::new(), Vec::new(), Vec::new());
    for (index, File { stem, plan, .. }) in files.iter().enumerate() {
        let (name, module) = (format_ident!("Pattern{index}"), format_ident!("job{index}"));
        let target = Target::public(name.clone());
        match plan {
            Planned::Pattern(plan) => {
                items.push(emit::items(plan, &target));
                patterns.push(quote!((#stem, &::scrapec::Matcher::<#name<'static>>::NEW)));
            }
            Planned::Job(job) => {
                items.push(emit::job::module(job, &module, &target));
                jobs.push(quote!((#stem, &#module::Job)));
            }
        }
    }
    let call = match jobs[..] {
        [] => quote!(main(&[#(#patterns),*])),
        _ => quote!(main_with_jobs(&[#(#patterns),*], &[#(#jobs),*])),
    };
    emit::pretty(quote! {
        #(#items)*

        fn main() -> ::std::process::ExitCode {
            ::scrapec::program::#call
        }
    })
}
