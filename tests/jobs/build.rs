//! Compiles every case's job that has no mistake.

#[path = "src/cases.rs"]
mod cases;

use std::env;
use std::path::{Path, PathBuf};

use quote::{format_ident, quote};
use scrapec_compiler::Planned;
use scrapec_compiler::emit::{self, Target};

fn main() {
    println!("cargo::rerun-if-changed=cases");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let (mut modules, mut table) = (Vec::new(), Vec::new());
    for (index, (name, case)) in cases::all().iter().enumerate() {
        // A job's pattern is found from the current directory.
        cases::lay_out(case, &out.join(name));
        env::set_current_dir(out.join(name)).unwrap();
        if let Ok(Planned::Job(job)) = Planned::read(Path::new("case.job")) {
            let module = format_ident!("job{index}");
            modules.push(emit::job::module(&job, &module, &Target::public(module.clone())));
            table.push(quote!((#name, &#module::Job)));
        }
    }
    let code = quote! {
        #(#modules)*
        static JOBS: &[(&str, &dyn scrapec::runtime::job::Code)] = &[#(#table),*];
    };
    cases::write(&out.join("scrapec.rs"), emit::pretty(code));
}
