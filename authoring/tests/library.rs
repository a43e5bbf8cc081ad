//! What a caller of the library gets. The program's tests cover the searches themselves.

use std::error::Error as _;

use scrapec::{Context, Input, Language};
use scrapec_authoring::check::{Baseline, BaselineError, Regression, Share, Survey};
use scrapec_authoring::diagnosis::{Depth, TracedPattern};
use scrapec_authoring::suggest::{Error, ExamplePage, ExampleValues, Shape, Suggestion, Syntax, suggest};

fn suggestion(
    pages: &[Input<'_>],
    pairs: &[(&str, &str)],
    shape: Option<Shape>,
) -> Result<Suggestion, Error> {
    let page = |&input| ExamplePage { name: "page", input, context: Context::new() };
    let values = ExampleValues::new(pairs.iter().copied(), Syntax::GraphQuery)?;
    suggest(&Vec::from_iter(pages.iter().map(page)), &values, shape)
}

#[test]
fn a_suggestion_has_the_results_of_its_pattern() {
    let page = "<ul><li class=tree><b>Yew</b> <i>3</i><li class=tree><b>Oak</b> <i>5</i></ul>";
    let found = suggestion(&[page.into()], &[("name", "Yew"), ("stock", "3")], None).unwrap();
    assert_eq!(found.shape, Shape::List);
    assert_eq!(found.results, [[["Yew", "3"], ["Oak", "5"]]]);
}

#[test]
fn each_refusal_to_suggest_has_its_own_error() {
    let (page, title) = (["<title>Shop</title><h1>European larch</h1>".into()], [("title", "larch")]);
    assert!(matches!(suggestion(&[], &title, None), Err(Error::NoPages)));
    assert!(matches!(suggestion(&page, &[], None), Err(Error::NoFields)));
    assert!(matches!(suggestion(&page, &[("a-b", "larch")], None), Err(Error::BadName { .. })));
    assert!(matches!(
        suggestion(&page, &[("site", "Shop"), title[0]], Some(Shape::List)),
        Err(Error::NotInList)
    ));

    let Err(Error::NotFound(missing)) = suggestion(&page, &[("title", "Europaen Larch")], None) else {
        panic!("the value is misspelled");
    };
    assert_eq!(missing[0].nearest.as_deref(), Some("European larch"));

    let cut_off = suggestion(&["<?xml version='1.0'?><feed><title>larch".into()], &title, None).unwrap_err();
    assert!(matches!(cut_off, Error::Unreadable { .. }));
    assert!(cut_off.source().is_some_and(|source| source.is::<scrapec::Error>()));
}

#[test]
fn a_baseline_names_what_has_got_worse() {
    let survey = |pattern: &str, page: &str| {
        let pattern = TracedPattern::parse(pattern, Language::ScrapeMark).unwrap();
        let mut survey = Survey::new(&pattern);
        survey.add("page", &pattern.examine(page.into(), Depth::Counts, &mut Context::new()).unwrap());
        survey
    };
    let saved = Baseline::text_of(&survey("<b>{{ name }}</b><i>{{ stock }}</i>", "<b>Yew</b><i>3</i>"));
    let found =
        Baseline::parse(saved.as_bytes()).unwrap().regressions(&survey("<b>{{ name }}</b>", "<b></b>"), 0.1);
    let (was, now) = (Share { part: 1, total: 1 }, Share { part: 0, total: 1 });
    let filled = Regression::Filled { field: "name".into(), was, now, page: Some("page".into()) };
    assert_eq!(found, [filled, Regression::Removed { field: "stock".into() }]);

    assert!(matches!(Baseline::parse(br#"{"version": 2}"#), Err(BaselineError::Newer { version: 2 })));
    assert!(Baseline::parse(b"{").is_err_and(|error| error.source().is_some()));
}
