//! Inputs that would overflow a recursive reader, or never end in a quadratic one.

use scrapec::compiler::{Language, Source, plan};
use scrapec::{Context, interpreter, scrape};

const MANY: usize = 300_000;

scrape! { struct Last = scrapemark "{* <div><q/></div> *}{* <x-a class='z'/> *}{* missing words *}{* <b>{{ b }}</b> *}"; }

fn last_bold(before: &str) -> Option<String> {
    Last::extract(&format!("<body>{before}<b>end</b>")).unwrap().b.map(Into::into)
}

#[test]
fn deep_nesting_and_stray_end_tags() {
    for page in [
        "<div>".repeat(MANY),
        "<div>".repeat(MANY) + &"</div>".repeat(MANY),
        "<div>".repeat(MANY) + &"</span></x-b>".repeat(MANY),
        "<x-a>".repeat(MANY) + &"<i></u></i>".repeat(MANY),
        "<span>".repeat(MANY) + &"<li><td><p>".repeat(MANY),
        (0..MANY).map(|index| format!("<n{index}></m{index}>")).collect(),
    ] {
        assert_eq!(last_bold(&page).as_deref(), Some("end"));
    }
}

#[test]
fn long_runs_of_one_construct() {
    let attributes: String = (0..MANY).map(|index| format!(" a{index}='>'")).collect();
    let units = [
        "<",
        "< ",
        "< a ",
        "&",
        "&#1",
        "&amp",
        "<!---->",
        "missing ",
        "missing<!---->  ",
        "\"='",
        ">",
        "</>",
    ];
    for page in units.map(|unit| unit.repeat(MANY)).into_iter().chain([format!("<x-a{attributes} class=y>")])
    {
        assert_eq!(last_bold(&format!("{page}.")).as_deref(), Some("end"), "{}", &page[..20]);
    }
}

#[test]
fn what_is_never_closed_hides_the_rest() {
    for unit in ["<!-- ", "<a b=\"'", "<script><!--<script>", "<textarea></textare>", "<plaintext>"] {
        assert_eq!(last_bold(&unit.repeat(MANY + 1)), None, "{unit}");
    }
}

#[test]
fn a_page_that_ends_in_open_tables_streams_to_its_end() {
    scrape! { struct Cells = graphquery r#"a `css("td > b")` [ b `text()` ]"#; }
    let page =
        format!("<html><body>{}<b>x</b><td><b>y</b></body></HTML>\n", "<table><tr><td>".repeat(MANY / 10));
    assert_eq!(Vec::from_iter(Cells::records().read(page.as_bytes())), [Ok("x".into()), Ok("y".into())]);
}

#[test]
fn a_pattern_past_the_limits_is_refused() {
    let mixed = format!("{}{}", "{* <a><b><i>".repeat(60), "*}".repeat(60));
    let long_name = format!("{{{{ {}z }}}}", "a.".repeat(50_000));
    let long_chain = format!("{{{{ a{} }}}}", "|abs".repeat(50_000));
    let deep = ["{*", "<a>", "<a b='{@", "{* {# *} #}"].map(|unit| unit.repeat(50_000));
    for pattern in deep.into_iter().chain([mixed, long_name, long_chain]) {
        let error = plan(&Source::new("deep", &pattern, Language::ScrapeMark)).unwrap_err().to_string();
        assert!(error.contains("more than 100 levels") && error.len() < 20_000, "{error}");
    }
    let error = plan(&Source::new("long", &"a ".repeat(1 << 20), Language::ScrapeMark)).unwrap_err();
    assert!(error.to_string().contains("limit of 1 MiB"));
}

#[test]
fn a_pattern_at_the_limit_runs() {
    let pattern = format!("{}{{{{ }}}}{}", "{* <a>".repeat(49), "*}".repeat(49));
    let plan = plan(&Source::new("deep", &pattern, Language::ScrapeMark)).unwrap();
    let page = "<a>".repeat(49) + "in";
    assert_eq!(
        serde_json::to_value(interpreter::extract(&plan, (&page).into(), &mut Context::new()).unwrap())
            .unwrap(),
        "in"
    );
}
