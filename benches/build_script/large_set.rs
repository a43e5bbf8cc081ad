//! A set of a hundred patterns, against its own members. No peer can express them all.

use std::hint::black_box;
use std::path::Path;

use scrapec::compiler::{Language, Plan, Source, plan};
use scrapec::{Compiled, Context};
use scrapec_bench_harness::{Entrant, Input, Leaves, Page, Race};

use crate::backends::{self, input};
use crate::hundred::{All, MEMBERS};

/// One pattern of the set.
pub struct Member {
    name: &'static str,
    form: &'static str,
    text: &'static str,
    /// It adds its result to the leaves, if there are any.
    compiled: fn(&Page, Option<&mut Leaves>),
}

impl Member {
    pub const fn of<P: Compiled>(name: &'static str, form: &'static str, text: &'static str) -> Member {
        let compiled = |page: &Page, leaves: Option<&mut Leaves>| {
            let result = black_box(P::extract_with(input(page), &mut Context::new()).ok());
            leaves.into_iter().for_each(|leaves| leaves.add(&result));
        };
        Member { name, form, text, compiled }
    }

    fn plan(&self) -> &'static Plan {
        let source = match Language::named(self.form) {
            Some(language) => Source::new(self.name, self.text, language),
            None => Source::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(self.text)).unwrap(),
        };
        Box::leak(Box::new(plan(&source).unwrap()))
    }
}

pub fn races() -> [Race; 2] {
    let one_by_one = Entrant::unchecked("all, one by one", |page| {
        MEMBERS.iter().for_each(|one| (one.compiled)(page, None))
    })
    .answering(|page| {
        Leaves::gather(|leaves| MEMBERS.iter().for_each(|one| (one.compiled)(page, Some(leaves))))
    });
    let links = MEMBERS.iter().find(|member| member.name == "links").unwrap().compiled;
    let row = backends::set::<All<'_>>(MEMBERS.iter().map(Member::plan).collect());
    [one_by_one, Entrant::unchecked("links.gq alone", move |page| links(page, None))]
        .map(|peer| Race::against(peer, "set of 100", Input::Corpus, vec![row.clone()]))
}
