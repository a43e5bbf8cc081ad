//! A job file gives a located mistake, or else a plan that can be explained and emitted, and whose
//! selector and filters run. Nothing is imported or exported: the document comes with the input.

use scrapec_compiler::emit::{self, Target};
use scrapec_compiler::{JobPlan, Language, Planned, Source, Unoptimized, job};
use scrapec_interpreter::job::Interpreted;
use scrapec_job::{Batch, Cell, Code, Filters, Import, Selector, Splitter};
use scrapec_runtime::Context;

pub fn check(input: &[u8]) {
    let (text, document) = crate::divide(input);
    // Checking this selector reads the file that it names.
    if text.to_lowercase().contains("patternimport") {
        return;
    }
    let source = Source::new("pattern", &text, Language::Job);
    let plan = match Planned::of(&source) {
        Ok(Planned::Job(plan)) => plan,
        Ok(Planned::Pattern(_)) => unreachable!("the language is that of jobs"),
        Err(error) => return crate::pattern::check_mistake(&error),
    };
    if crate::rng_for(input).u8(..6) == 0 {
        let name = emit::module_name("job");
        emit::pretty(emit::job::module(&plan, &name, &Target::public(name.clone())));
        job::explain(&plan);
    }
    run(&plan, source, &String::from_utf8_lossy(document));
}

fn run(plan: &JobPlan, source: Source, document: &str) {
    let (code, width) = (Interpreted::new(plan), plan.job.elements.len());
    let mut batch = Batch::new(width);
    match &plan.job.import {
        Import::Documents { selector: Selector::Csv { separator, columns }, .. } => {
            _ = Splitter::new(separator, columns).split(document, true, &mut batch);
        }
        Import::Documents { selector: Selector::Tree { mappings }, .. } => {
            let mut plain = plan.clone();
            plain.selector = Some(Unoptimized::of(source).unwrap().plan);
            let found = code.locate(document.into(), &mut Context::new());
            assert_eq!(found, Interpreted::new(&plain).locate(document.into(), &mut Context::new()));
            let row = batch.push_row();
            for (mapping, values) in mappings.iter().zip(found.unwrap_or_default()) {
                row[mapping.element].text = values.into_iter().next();
            }
        }
        _ => batch.push_row().fill(Cell::plain(document)),
    }
    let mut filters = Filters::new(&plan.job.filters, width);
    _ = filters.apply(&mut batch, &code).and_then(|()| filters.finish(&code));
}
