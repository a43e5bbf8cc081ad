//! Breaks seeded pages in one place each, and counts how often `explain --on` names that place.

use fastrand::Rng;

use super::{tree_job, with_pages};
use crate::{SCRAPEC, run};

const PAGES: usize = 40;
const CLASSES: [&str; 6] = ["product", "title", "offer", "price", "stock", "facts"];
const LABELS: [&str; 2] = ["Weight", "Origin"];
const OTHER_WORDS: [&str; 8] = ["badge", "note", "panel", "promo", "extra", "teaser", "hint", "banner"];

/// In each pattern, the first line that has a class or label is the one that looks for it.
const SMARK: &str = r#"<div class="product">
<h1 class="title">{{ a }}</h1>
<div class="offer">
<span class="price">{{ b }}</span>
<span class="stock">{{ c }}</span>
</div>
<table class="facts">
<th>Weight</th><td>{{ d }}</td>
<th>Origin</th><td>{{ e }}</td>
</table></div>"#;

const CSS: &str = r#"{ a `css("div.product
  h1.title")`
b `css(".product .offer
  > span.price")`
c `css(".product .offer .stock")`
d `css(".product table.facts
  th:contains('Weight') + td")`
e `css(".product .facts th:contains('Origin') + td")` }"#;

const XPATH: &str = r#"{ p `xpath("//div[@class='product']")` {
a `xpath("h1[@class='title']")`
b `xpath("div[@class='offer']
  /span[@class='price']")`
c `xpath("div[@class='offer']/span[contains(concat(' ', @class, ' '), ' stock ')]")`
d `xpath(".//table[@class='facts']
  //tr[th='Weight']/td")`
e `xpath(".//table[@class='facts']//th[.='Origin']/following-sibling::td")` } }"#;

const DATA_DEF: &str = r#"{"data": {"init-path": [{"tag": "html"}, {"tag": "body"}], "iter": [{
"key-path": [{"tag": "div", "attrs": {"class": "product"}, "select": "tag"}], "values": [
[{"tag": "h1", "attrs": {"class": "title"}}],
[{"tag": "div", "attrs": {"class": "offer"}},
 {"tag": "span", "attrs": {"class": "price"}}],
[{"tag": "div", "attrs": {"class": "offer"}}, {"tag": "span", "attrs": {"class": "stock"}}],
[{"tag": "table", "attrs": {"class": "facts"}}, {"tag": "tr"},
 {"tag": "th", "text": "Weight"}, {"path": "parent"}, {"tag": "td"}],
[{"tag": "table", "attrs": {"class": "facts"}}, {"tag": "tr"}, {"tag": "th", "text": "Origin"}, {"path": "parent"}, {"tag": "td"}]
]}]}}"#;

/// A product among decoys, which have some of its tags and classes. What is marked `@` is its own.
fn page(rng: &mut Rng) -> Vec<String> {
    let mut decoys = |most: usize| -> String {
        let decoy = |rng: &mut Rng| {
            let (tag, class) =
                (["div", "span", "p"][rng.usize(..3)], OTHER_WORDS[rng.usize(..OTHER_WORDS.len())]);
            format!("<{tag} class=\"{class}\"><span>{}</span></{tag}>\n", rng.u32(..))
        };
        (0..rng.usize(..=most)).map(|_| decoy(rng)).collect()
    };
    let aside =
        "<div class=\"related\">\n<h2 class=\"title\">Fir</h2>\n<span class=\"price\">9</span>\n</div>\n";
    let parts = [
        format!("<html><body>\n{}", decoys(6)),
        format!("@<div class=\"product\">\n{}", decoys(2)),
        format!("@<h1 class=\"title\">Larch</h1>\n{}", decoys(2)),
        format!("@<div class=\"offer\">\n{}", decoys(1)),
        format!("@<span class=\"price\">12</span>\n{}", decoys(1)),
        "@<span class=\"stock\">4</span>\n</div><!-- end offer -->\n@<table class=\"facts\">\n".to_owned(),
        "@<tr><th>Weight</th><td>3 kg</td></tr>\n@<tr><th>Origin</th><td>Alps</td></tr>\n".to_owned(),
        format!("<tr><th>Colour</th><td>red</td></tr>\n</table><!-- end facts -->\n{}", decoys(2)),
        format!("</div><!-- end product -->\n{aside}{}</body></html>", decoys(6)),
    ];
    parts.concat().lines().map(str::to_owned).collect()
}

/// A page in which the element with `word` is changed, and the line of that change unless it is a removal.
fn broken(word: &str, rng: &mut Rng) -> (String, Option<usize>) {
    let mut lines = page(rng);
    let at = lines.iter().position(|line| line.starts_with('@') && line.contains(word)).unwrap();
    let others = match LABELS.contains(&word) {
        true => [format!("Net {}.", &word[..5]), format!("{}:", &word[..4]), "Details".to_owned()],
        false => [
            format!("new_{}", &word[..4]),
            format!("{}-v2", &word[..word.len() - 1]),
            format!("css-{:x}", rng.u32(..)),
        ],
    };
    let changed = others.get(rng.usize(..4)).map(|other| lines[at] = lines[at].replace(word, other));
    if changed.is_none() {
        lines.drain(at..=lines.iter().position(|line| line.contains(&format!("end {word}"))).unwrap_or(at));
    }
    (lines.join("\n").replace('@', ""), changed.map(|()| at + 1))
}

#[test]
fn the_broken_place_is_named_nine_times_in_ten() {
    let job = tree_job(&[
        ("a", "html/body/div(class:product)"),
        ("b", "*/div(class:product)/h1(class:title)"),
        ("c", "*/div(class:product)/div(class:offer)"),
        ("d", "*/div(class:product)/div(class:offer)/span(class:price)"),
        ("e", "*/div(class:product)/*/span(class:stock)"),
        ("f", "*/table(class:facts)"),
    ]);
    let patterns =
        [("p.smark", SMARK), ("css.gq", CSS), ("xpath.gq", XPATH), ("p.json", DATA_DEF), ("p.job", &job)];
    for (seed, (name, pattern)) in patterns.into_iter().enumerate() {
        let mut rng = Rng::with_seed(seed as u64);
        let words = Vec::from_iter(CLASSES.iter().chain(&LABELS).filter(|word| pattern.contains(*word)));
        let words = Vec::from_iter((0..PAGES).map(|index| *words[index % words.len()]));
        let (pages, changes): (Vec<_>, Vec<_>) = words.iter().map(|word| broken(word, &mut rng)).unzip();
        let folder = with_pages(&[(name, pattern.as_bytes())], &pages);
        let out = format!("\n{}", run(SCRAPEC, &folder, &format!("explain {name} --on pages")).1);
        let explanations = Vec::from_iter(out.split(&format!("\n{name} ")).skip(1));
        assert_eq!(explanations.len(), PAGES);

        let mut wrong = Vec::new();
        for ((explanation, word), changed) in explanations.into_iter().zip(words).zip(changes) {
            // Only the first place that it names counts, in the pattern and in the page.
            let named = |mark: &str| explanation.split_once(mark)?.1.split(':').nth(1)?.parse::<usize>().ok();
            let line = pattern.lines().position(|line| line.contains(word)).map(|index| index + 1);
            if named("--> ") != line || changed.is_some() && named("::: ") != changed {
                wrong.push(format!("{word}, changed at {changed:?}: {explanation}"));
            }
        }
        println!("{name}: {} of {PAGES}", PAGES - wrong.len());
        assert!(10 * wrong.len() <= PAGES, "{}", wrong.join("\n"));
    }
}
