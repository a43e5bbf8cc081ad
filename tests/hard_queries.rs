//! Queries, pages and arguments that would overflow a recursive reader, or never end in a quadratic
//! one. Tests run on 2 MB stacks.

use scrapec::compiler::{Error, Language, Plan, Source, plan};
use scrapec::{Context, interpreter};
use serde_json::{Value, json};

const MANY: usize = 300_000;

fn compile(query: &str) -> Result<Plan, Error> {
    plan(&Source::new("hard", query, Language::GraphQuery))
}

fn run(query: &str, page: &str) -> Value {
    let plan = compile(query).unwrap();
    serde_json::to_value(interpreter::extract(&plan, page.into(), &mut Context::new()).unwrap()).unwrap()
}

fn nested(open: &str, inside: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + inside + &close.repeat(depth)
}

/// Checks the `id` of the last node that each selector or path finds.
fn assert_last_ids(page: &str, function: &str, cases: &[(&str, &str)]) {
    let fields: String = (cases.iter().enumerate())
        .map(|(index, (argument, _))| format!(r#"f{index} `{function}("{argument}");eq("-1");attr("id")`"#))
        .collect();
    let result = run(&format!("{{ {fields} }}"), page);
    for (index, (argument, id)) in cases.iter().enumerate() {
        assert_eq!(result[format!("f{index}")], *id, "{argument}");
    }
}

#[test]
fn selectors_and_paths_on_nested_elements() {
    let page = format!("<main id=top>{}<div id=last><b id=b>x", "<div>".repeat(MANY));
    let selectors = [
        ("main div div > b", "b"),
        ("p div", ""),
        ("div:has(b)", "last"),
        ("div:has(p)", ""),
        ("div:contains(X)", "last"),
        ("div:contains(y)", ""),
        ("div:has(> div p)", ""),
        ("div:not(:empty):only-child", "last"),
        ("div:matches(^x$)", "last"),
        ("div:has(div b)", ""),
        (":is(main div) > b:not(:lang(en))", "b"),
        ("div:has(> :enabled, :disabled)", ""),
    ];
    assert_last_ids(&page, "css", &selectors);
    let paths = [
        ("//div//div/b", "b"),
        ("//div[.//b]", "last"),
        ("//div[ancestor::main]", "last"),
        ("//div/ancestor::main", "top"),
        ("//div/descendant-or-self::b", "b"),
        ("//div[1]/..//b", "b"),
        ("//div/following::* | //div/preceding::*[1]/../body/main", "top"),
        ("//div[not(following::b)]", "last"),
        ("//div[contains(., 'x')][. = 'x'][normalize-space() = 'x']", "last"),
        ("//div[count(ancestor::div) = 300000][count(.//*) = 1]", "last"),
        ("//div/ancestor::*[last()]/body/*", "top"),
    ];
    assert_last_ids(&page, "xpath", &paths);
    let scoped = r##"{ child `css("div");css(":scope > b");attr("id")` below `xpath("//div");css(":scope div b");attr("id")`
        own `xpath("//div");css("#last");attr("id")` }"##;
    assert_eq!(run(scoped, &page), json!({"child": "b", "below": "b", "own": "last"}));
    let markup = run(r#"a `css("main");xpath("//main");string()`"#, &page);
    assert!(markup.as_str().unwrap().ends_with("</div></div></main>"));
}

#[test]
fn text_is_found_in_large_elements_as_in_small_ones() {
    for filler in [String::new(), "<br>".repeat(1000)] {
        let contents = ["É", "&amp;é", "É<b>&amp;</b>", "", "<!--é&-->", "éé&", "&"];
        let page: String = (contents.iter().enumerate())
            .map(|(id, content)| format!("<div id={id}>{filler}{content}</div>"))
            .collect();
        let query = r#"{ some `css("div:contains('é&')")` [ id `attr("id")` ] all `css("div:contains('')")` [ id `template("")` ] }"#;
        assert_eq!(run(query, &page), json!({"some": ["2", "5"], "all": vec![""; contents.len()]}));
    }
}

#[test]
fn links_in_nested_elements_find_their_xml_base() {
    let feed = format!("<feed xml:base='http://a.test/'>{}</feed>", nested("<e href='x'>", "", "</e>", MANY));
    let links = run(r#"links `xpath("//@href")` [ link `absolute()` ]"#, &feed);
    assert_eq!(links, json!(vec!["http://a.test/x"; MANY]));
}

#[test]
fn each_link_pays_for_a_huge_base() {
    let page =
        format!("<base href='http://a.test/{}'>{}", "x".repeat(4 * MANY), "<a href=/b>".repeat(MANY / 3));
    let plan = compile(r#"links `css("a")` [ link `attr("href");absolute()` ]"#).unwrap();
    let outcome = interpreter::extract(&plan, (&page).into(), &mut Context::new());
    assert_eq!(outcome.err(), Some(scrapec::Error::TooManySteps));
}

#[test]
fn selectors_and_paths_on_siblings() {
    let page = format!("<h1 id=first></h1>{}<i id=last></i><b id=b></b>", "<i></i>".repeat(MANY));
    let selectors = [
        ("h1 ~ i ~ i + b", "b"),
        ("p ~ i", ""),
        ("i:has(~ b)", "last"),
        ("body:has(> b) > i", "last"),
        (":nth-child(300001 of i, p), :nth-last-child(300003 of p, i)", "last"),
        ("i:nth-last-of-type(odd):nth-child(n+2)", "last"),
    ];
    assert_last_ids(&page, "css", &selectors);
    let paths = [
        ("//i[last()]", "last"),
        ("//i[following-sibling::b][preceding-sibling::h1]", "last"),
        ("//i/following-sibling::*[1]", "b"),
        ("//i/following-sibling::b", "b"),
        ("//i/preceding-sibling::h1", "first"),
        ("//i/following::b", "b"),
        ("//i/preceding::h1", "first"),
        ("//i[count(preceding-sibling::i) = 300000][count(following::*) = 1]", "last"),
        ("//i/following-sibling::i[last()]", "last"),
        ("//i/preceding::h1[1]", "first"),
        ("//i[count(../i) = 300001][../i[last()]/@id = 'last']", "last"),
    ];
    assert_last_ids(&page, "xpath", &paths);
    let names: String = (0..MANY / 3).map(|index| format!("<n{index} id={index}></n{index}>")).collect();
    assert_last_ids(
        &format!("<body>{names}<n7 id=again>"),
        "css",
        &[(":nth-of-type(2)", "again"), (":nth-last-of-type(2)", "7")],
    );
}

#[test]
fn each_row_of_a_long_table_reads_the_headings_around_it() {
    let page = format!("<h1>Stock</h1><table><tr><th>Tree<th>Price{}", "<tr><td>a<td>b".repeat(20_000));
    let query = r#"rows `xpath("//tr")` [{ title `xpath("ancestor::body//h1")` head `xpath("ancestor::table//th[1]")` }]"#;
    assert_eq!(run(query, &page)[20_000], serde_json::json!({"title": "Stock", "head": "Tree"}));
}

#[test]
fn many_attributes_above_many_children() {
    let page = format!("<div {}class=x>{}<p id=last>", "a ".repeat(MANY), "<p>".repeat(MANY / 10));
    assert_last_ids(&page, "css", &[(".x > p", "last"), ("[z] > p", "")]);
}

#[test]
fn each_of_many_nested_elements_is_read() {
    let page = nested("<div>", "<a href=y>x</a>", "</div>", MANY / 3);
    let rows = run(r#"a `css("div")` [{ text `text()` link `css("a");attr("href")` }]"#, &page);
    assert_eq!(rows, Value::from(vec![json!({"text": "x", "link": "y"}); MANY / 3]));
}

/// A test that is always true hides each question from the pass that would give it a table.
#[test]
fn tables_give_the_answers_of_walks() {
    let mut random = fastrand::Rng::with_seed(9);
    let units =
        ["<a>", "<a>", "<b>", "<b>", "<b>", "</b>", "<c/>", "<a/>", "<b/>", "<!---->", "x", "xy", "&lt;"];
    let mut page = "<?xml version='1.0'?><c>".to_owned();
    for id in 0..900 {
        let unit = if id / 300 == 1 { random.choice(&units[6..]) } else { random.choice(&units) };
        page += &unit.unwrap().replacen("<a", &format!("<a id='{id}'"), 1).replacen(
            "<b",
            &format!("<b id='{id}'"),
            1,
        );
    }
    page += "</c>";
    let for_each = |path: &str| run(&format!(r#"a `xpath("//*")` [ b `xpath("{path}")` ]"#), &page);
    for axis in [
        "ancestor",
        "child",
        "parent::*/child",
        "descendant",
        "preceding",
        "following",
        "preceding-sibling",
        "following-sibling",
    ] {
        for form in
            ["count(_)", "string(_[1]/@id)", "string(_[last()]/@id)", "string((_)[1]/@id)", "boolean(_)"]
        {
            for name in ["a", "*"] {
                let path = |test: &str| form.replace('_', &format!("{axis}::{name}{test}"));
                assert_eq!(for_each(&path("")), for_each(&path("[not(@z)]")), "{}", path(""));
            }
        }
    }
    for form in ["contains(_, 'y<xy')", "_ = 'xy'", "_ != 'x'", "starts-with(_, 'xyx')"] {
        assert_eq!(
            for_each(&form.replace('_', ".")),
            for_each(&form.replace('_', "concat(., '')")),
            "{form}"
        );
    }
    let texts = run(r#"a `xpath("//*")` [ b `xpath(".//text()")` ]"#, &page);
    assert_eq!(for_each("string(.)"), texts);
}

/// Each function with an argument that grows in one way with `size`.
fn growing_arguments(size: usize) -> Vec<(&'static str, String)> {
    let chain = |link: &str| link.repeat(size) + "a";
    let predicates = format!("){}", "[1]".repeat(99));
    vec![
        ("css", nested(":not(", "a", ")", size)),
        ("css", nested("a:has(> a ", "a", ")", size)),
        ("css", chain("a ")),
        ("css", chain("a>")),
        ("css", format!(":has({})", chain(">a "))),
        ("xpath", nested("(", "//a", ")", size)),
        ("xpath", nested("(", "//a", &predicates, size.min(1000))),
        ("xpath", nested("//a[", "a", "]", size)),
        ("xpath", nested("//a[.=a|", "a", "]", size)),
        ("xpath", nested("substring(", "'a'", ",1,2)", size)),
        ("xpath", nested("id(", "'a'", ")", size)),
        ("xpath", "//".to_owned() + &chain("a/")),
        ("xpath", "//".to_owned() + &chain("a[1]//")),
        ("xpath", "//a".to_owned() + &"[position()=1]".repeat(size)),
        ("xpath", chain("1+")),
        ("xpath", chain("a=")),
        ("json", nested("[", "0", "]", size)),
        ("json", nested("#(", "0", ")", size)),
        ("json", chain("0.")),
        ("json", chain("#.")),
        ("json", chain("#(0)|")),
        ("json", chain("*.")),
        ("json", chain("[@this,@this].")),
        ("regex", nested("(", "a", ")*", size)),
        ("regex", nested("(b|c", "a", ")+", size)),
        ("regex", nested("(?:b|", "a", ")", size)),
    ]
}

/// A page in which such arguments reach their innermost parts.
fn page_for(function: &str) -> String {
    if function == "json" { nested("[", "1", "]", 120) } else { format!("<svg>{}", "<a>".repeat(120)) }
}

#[test]
fn the_largest_argument_that_is_accepted_runs() {
    for kind in 0..growing_arguments(0).len() {
        let call = |size: usize| growing_arguments(size).swap_remove(kind);
        let field = |(function, argument): &(&str, String)| format!(r#"a `{function}("{argument}")`"#);
        let sizes: Vec<usize> = (1..300).collect();
        let largest = call(sizes.partition_point(|&size| compile(&field(&call(size))).is_ok()));
        let (function, argument) = &largest;
        // Searches nested in searches take time exponential in their depth, so those get a shallow page.
        let page = if argument.contains("//a[") { "<a>".to_owned() } else { page_for(function) };
        let dynamic = format!(r#"__x__ `template("{argument}")` a `{function}("{{$__x__}}")`"#);
        let [literal, dynamic] =
            [field(&largest), dynamic].map(|inner| run(&nested("a `` [", &inner, "]", 99), &page));
        assert_eq!(literal, dynamic, "{argument}");
    }
}

#[test]
fn an_argument_past_the_limits_is_a_mistake_or_selects_nothing() {
    let unclosed = [("css", "/* "), ("css", ":not("), ("xpath", "a["), ("regex", "[[:a")];
    let unclosed = unclosed.map(|(function, unit)| (function, unit.repeat(50_000)));
    for (function, argument) in growing_arguments(5000).into_iter().chain(unclosed) {
        let error = compile(&format!(r#"a `{function}("{argument}")`"#)).unwrap_err().to_string();
        assert!(error.contains("hard:1:") && error.len() < 20_000, "{error}");
        let query = format!(r#"{{ __from__ `` a `template("<a>[1]");{function}("{{$__from__}}")` }}"#);
        assert_eq!(run(&query, &argument), json!({"a": ""}), "{}", &argument[..40]);
    }
}

#[test]
fn a_query_past_the_limits_is_refused() {
    for query in ["a `` {".repeat(50_000), "a `` [{".repeat(50_000), "\\\"".repeat(MANY)] {
        assert!(compile(&query).unwrap_err().to_string().len() < 20_000);
    }
}

#[test]
fn long_and_wide_queries() {
    const WIDE: usize = 20_000;
    let arguments = [
        ("css", "p,".repeat(WIDE) + "b"),
        ("css", "b".to_owned() + &".c".repeat(WIDE)),
        ("xpath", "//p|".repeat(WIDE) + "//b"),
        ("xpath", format!("//b[{}1]", "p or ".repeat(WIDE))),
        ("xpath", format!("concat({}//b)", "'',".repeat(WIDE))),
        ("xpath", format!("//b[{}1]", "--".repeat(WIDE))),
    ];
    for (function, argument) in arguments {
        assert_eq!(run(&format!(r#"a `{function}("{argument}")`"#), "<b class=c>x"), "x");
    }
    assert_eq!(run(&format!("a `{}`", r#"css("b");string();"#.repeat(WIDE / 4)), "<b>x"), "<b>x</b>");
    let fields: String = (0..WIDE / 4).map(|index| format!(r#"f{index} `css("b,.c{index}")`"#)).collect();
    assert_eq!(run(&format!("{{ {fields} }}"), "<b>x")["f4999"], "x");
}

#[test]
fn deep_json() {
    let query = r#"{ a `json("@flatten|@reverse|#.#.#|#")` b `json("*.*.@keys")` }"#;
    assert_eq!(run(query, &nested("[", "1", "]", MANY)), json!({"a": "1", "b": ""}));
    assert_eq!(run(query, &nested(r#"{"k":"#, "1", "}", MANY)), json!({"a": "", "b": "[\"k\"]"}));
    let graphs = nested(r#"{"@graph":["#, r#"{"@type":"P","n":1}"#, "]}", MANY);
    assert_eq!(
        run(r#"n `jsonld("P");json("n")`"#, &format!("<script type=application/ld+json>{graphs}")),
        "1"
    );
}

#[test]
fn a_mistake_points_inside_its_argument() {
    let cases = [
        (r#"a `css("[x=\"é\"] > >")`"#, ">\")"),
        (r#"a `css("p:matches(a(?=b))")`"#, "(?="),
        (r#"a `xpath("//a[@x=\"b\" and foo(1)]")`"#, "foo"),
        (r#"a `xpath("//a[matches(., \"b**\")]")`"#, "*\\"),
        (r#"a `regex("\"(a)\1")`"#, "\\1"),
        (r#"a `regex("a(?i-)")`"#, "(?"),
    ];
    for (query, culprit) in cases {
        let column = query[..query.find(culprit).unwrap()].chars().count() + 1;
        let error = compile(query).unwrap_err().to_string();
        assert!(error.contains(&format!("hard:1:{column}\n")), "{error}");
    }
}

#[test]
fn selectors_in_a_copy_for_each_record() {
    let page = "<div class=c><h2><b>x</b></h2><p><b>y</b></p><i class=ad>z</i></div>".repeat(20_000);
    let rows = run(r#"rows `css(".c")` [ b: [text] `remove(".ad");css("body h2 b")` ]"#, &page);
    assert_eq!(rows, json!(vec![["x"]; 20_000]));
}
