//! CSS selectors against Chromium's `querySelectorAll`. It is found on the `PATH` or named by
//! `SCRAPEC_CHROMIUM`.
//!
//! The pages go through `DOMParser`, which runs no script and fetches nothing. Left out, since Chromium
//! lacks them or departs from the HTML standard: the flag `s`, and `:optional` on buttons and hidden inputs.

use std::process::Command;
use std::{env, fs, thread};

use fastrand::Rng;
use scrapec::Input;
use scraper::{ElementRef, Html};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{pick, run, several};
use crate::{corpus, pages};

const SELECTORS_PER_PAGE: usize = 24;

/// Gives, for each page and selector, the place of each element that it finds among all the elements.
const SCRIPT: &str = "
    const answers = cases.map(([page, selectors]) => {
        const parsed = new DOMParser().parseFromString(page, 'text/html');
        const all = (root, selector) => [...Object.getPrototypeOf(root).querySelectorAll.call(root, selector)];
        const places = new Map(all(parsed, '*').map((element, place) => [element, place]));
        return selectors.map(([roots, selector]) => {
            const found = (roots ? all(parsed, roots) : [parsed]).flatMap(root => all(root, selector));
            return [...new Set(found)].map(element => places.get(element)).sort((a, b) => a - b);
        });
    });
    document.documentElement.textContent = JSON.stringify(answers);";

/// A page, and selectors with those of the nodes that they start from, if any.
type Case = (String, Vec<(String, String)>);

fn in_chromium(cases: &[Case]) -> Vec<Vec<Vec<usize>>> {
    let folder = TempDir::new().unwrap();
    let (file, data) = (folder.path().join("test.html"), json!(cases).to_string().replace('<', "\\u003c"));
    fs::write(&file, format!("<meta charset=utf-8><body><script>const cases = {data};{SCRIPT}</script>"))
        .unwrap();
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let output = Command::new(env::var_os("SCRAPEC_CHROMIUM").unwrap_or("chromium".into()))
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--no-proxy-server"])
        .args(["--disable-background-networking", "--disable-component-update", "--disable-sync"])
        .arg("--host-resolver-rules=MAP * ~NOTFOUND")
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .args(["--dump-dom", &format!("file://{}", file.display())])
        .output()
        .expect("chromium is installed");
    let shown = String::from_utf8_lossy(&output.stdout);
    let answers = shown.trim().strip_prefix("<html>").and_then(|rest| rest.strip_suffix("</html>"));
    answers
        .and_then(|answers| serde_json::from_str(answers).ok())
        .unwrap_or_else(|| panic!("Chromium gave no answers: {}", String::from_utf8_lossy(&output.stderr)))
}

fn in_scrapec((page, selectors): &Case) -> Vec<Vec<usize>> {
    let field = |(index, (roots, selector)): (usize, &(String, String))| {
        let place = "count(preceding::*) + count(ancestor::*)";
        format!(r#"f{index} `css("{roots}");css("{selector}");xpath("{place}")` [ place `` ]"#)
    };
    let result = run(&format!("{{ {} }}", String::from_iter(selectors.iter().enumerate().map(field))), page);
    let places = |found: &Value| {
        Vec::from_iter(found.as_array().unwrap().iter().map(|place| place.as_str().unwrap().parse().unwrap()))
    };
    (0..selectors.len()).map(|index| places(&result[format!("f{index}")])).collect()
}

fn compare(pages: impl Iterator<Item = String>) {
    let case = |(seed, page): (u64, String)| {
        let (rng, html) = (&mut Rng::with_seed(seed), Html::parse_document(&page));
        let elements = Vec::from_iter(html.tree.root().descendants().filter_map(ElementRef::wrap));
        let selectors =
            (0..SELECTORS_PER_PAGE).map(|_| Generator { rng, elements: &elements }.case()).collect();
        (page, selectors)
    };
    let cases: Vec<Case> = (0..).zip(pages).map(case).collect();
    let (theirs, ours) = thread::scope(|scope| {
        let browser = scope.spawn(|| in_chromium(&cases));
        let ours = Vec::from_iter(cases.iter().map(in_scrapec));
        (browser.join().unwrap(), ours)
    });
    assert_eq!(theirs.len(), cases.len());
    let (mut total, mut fruitful, mut elements, mut differences) = (0, 0, 0, Vec::new());
    for (page, (((_, selectors), theirs), ours)) in cases.iter().zip(theirs).zip(ours).enumerate() {
        for ((selector, theirs), ours) in selectors.iter().zip(theirs).zip(ours) {
            (total, fruitful, elements) =
                (total + 1, fruitful + usize::from(!ours.is_empty()), elements + ours.len());
            if theirs != ours {
                let counts = format!("{} in Chromium, {} here", theirs.len(), ours.len());
                differences.push(format!("page {page}, {selector:?}: {counts}"));
            }
        }
    }
    differences.sort_by_key(String::len);
    let shortest = differences[..differences.len().min(20)].join("\n");
    assert!(differences.is_empty(), "{} of {total} differ:\n{shortest}", differences.len());
    println!("{total} selectors agree on {} pages; {fruitful} of them find {elements} elements", cases.len());
    assert!(3 * fruitful > total, "only {fruitful} of {total} find something");
}

/// Describes a page's own elements, more or less truly, so that many selectors find something.
struct Generator<'g> {
    rng: &'g mut Rng,
    elements: &'g [ElementRef<'g>],
}

impl<'g> Generator<'g> {
    fn case(&mut self) -> (String, String) {
        let element = self.any();
        let Some(root) = self.ancestor(element).filter(|_| self.rng.u8(..4) == 0) else {
            return (String::new(), self.list(element, 2));
        };
        let (own, other) = (self.compound(element, 1), self.compound(element, 0));
        let selector = match self.rng.u8(..7) {
            0 => self.list(element, 1),
            1 => format!(":scope > {own}, :scope > * > {other}"),
            2 => format!(":scope {own}"),
            3 => format!("* > :scope > * ~ * {own}, :scope + *"),
            4 => format!("{own}:not(:scope > * *)"),
            5 => format!(":nth-child(odd of :scope > *, {other})"),
            _ => format!(":is(:scope) > {own}"),
        };
        (self.compound(root, 0), selector)
    }

    fn any(&mut self) -> ElementRef<'g> {
        self.elements[self.rng.usize(..self.elements.len())]
    }

    fn ancestor(&mut self, element: ElementRef<'g>) -> Option<ElementRef<'g>> {
        element.ancestors().filter_map(ElementRef::wrap).nth(self.rng.usize(..3))
    }

    fn list(&mut self, element: ElementRef<'g>, depth: usize) -> String {
        let (own, other) = (self.complex(element, depth), self.any());
        if self.rng.u8(..4) == 0 { format!("{own}, {}", self.complex(other, depth)) } else { own }
    }

    fn complex(&mut self, element: ElementRef<'g>, depth: usize) -> String {
        let mut earlier = element.prev_siblings().filter_map(ElementRef::wrap);
        let (left, combinator) = match self.rng.u8(..8) {
            0 => (self.ancestor(element), " "),
            1 => (element.parent().and_then(ElementRef::wrap), " > "),
            2 => (earlier.next(), " + "),
            3 => (earlier.last(), " ~ "),
            _ => (None, ""),
        };
        left.map(|left| self.complex(left, depth) + combinator).unwrap_or_default()
            + &self.compound(element, depth)
    }

    fn compound(&mut self, element: ElementRef<'g>, depth: usize) -> String {
        let name = escaped(element.value().name());
        match self.rng.u8(..5) {
            0 => name,
            1 | 2 => name + &self.simple(element, depth),
            3 => self.simple(element, depth),
            _ => self.simple(element, depth) + &self.simple(element, depth),
        }
    }

    fn simple(&mut self, element: ElementRef<'g>, depth: usize) -> String {
        let (tag, inner) = (element.value(), depth.saturating_sub(1));
        let attribute =
            self.rng.choice(Vec::from_iter(tag.attrs.iter().filter(|(name, _)| name.prefix.is_none())));
        match (self.rng.u8(..16), self.rng.choice(Vec::from_iter(tag.classes())), attribute) {
            (0..3, Some(class), _) => format!(".{}", escaped(&self.recased(class))),
            (3, ..) if let Some(id) = tag.id().filter(|id| !id.is_empty()) => {
                format!("#{}", escaped(&self.recased(id)))
            }
            (0..8, _, Some((name, value))) => self.attribute(&name.local, value),
            (8 | 9, ..) if depth > 0 => {
                let (name, other) = (pick(self.rng, &["not", "is", "where"]), self.any());
                format!(":{name}({})", self.list(if name == "not" { other } else { element }, inner))
            }
            (10 | 11, ..) if depth > 0 => {
                let below =
                    element.descendants().skip(1).filter_map(ElementRef::wrap).nth(self.rng.usize(..4));
                let other = below.unwrap_or_else(|| self.any());
                format!(":has({}{})", pick(self.rng, &["", "", "> ", "+ ", "~ "]), self.complex(other, 0))
            }
            (12, ..) if depth > 0 => {
                let (name, series) =
                    (pick(self.rng, &["child", "last-child"]), pick(self.rng, &["1", "even", "-n+2"]));
                format!(":nth-{name}({series} of {})", self.list(element, 0))
            }
            (13, ..) => pick(self.rng, &STATES).to_owned(),
            (14, ..) => {
                let name = pick(self.rng, &["child", "last-child", "of-type", "last-of-type"]);
                format!(":nth-{name}({})", pick(self.rng, &["1", "2", "odd", "3n-1", "-n+3"]))
            }
            _ => format!(
                ":{}-{}",
                pick(self.rng, &["first", "last", "only"]),
                pick(self.rng, &["child", "of-type"])
            ),
        }
    }

    fn attribute(&mut self, name: &str, value: &str) -> String {
        let operator = pick(self.rng, &["", "=", "=", "~=", "|=", "^=", "$=", "*="]);
        let chars = Vec::from_iter(value.chars());
        let part = match operator {
            "" => return format!("[{}]", escaped(name)),
            "~=" => value.split(' ').next().unwrap_or_default().to_owned(),
            "|=" => value.split('-').next().unwrap_or_default().to_owned(),
            "^=" => chars.iter().take(6).collect(),
            "$=" => chars[chars.len().saturating_sub(5)..].iter().collect(),
            "*=" => chars.iter().skip(1).take(4).collect(),
            _ => chars.iter().take(100).collect(),
        };
        let flag = pick(self.rng, &["", "", "", " i"]);
        format!("[{}{operator}'{}'{flag}]", escaped(name), escaped(&self.recased(&part)))
    }

    fn recased(&mut self, text: &str) -> String {
        match self.rng.u8(..4) {
            0 => text.to_uppercase(),
            1 => text.to_lowercase(),
            _ => text.to_owned(),
        }
    }
}

const STATES: [&str; 14] = [
    ":empty",
    ":not(:empty)",
    ":root",
    ":scope",
    ":link",
    ":any-link",
    ":disabled",
    ":enabled",
    ":required",
    ":optional:is(select, textarea, [type=text])",
    ":checked[type=checkbox]",
    ":is([lang], [lang] *):lang(en)",
    ":is([lang], [lang] *):lang(DE)",
    ":is([lang], [lang] *):lang(en-us)",
];

fn escaped(text: &str) -> String {
    let is_plain = |at: usize, c: char| c.is_ascii_alphabetic() || at > 0 && (c == '-' || c.is_ascii_digit());
    text.char_indices()
        .map(|(at, c)| if is_plain(at, c) { c.into() } else { format!("\\{:x} ", c as u32) })
        .collect()
}

#[test]
#[ignore = "needs Chromium and SCRAPEC_CORPUS"]
fn generated_selectors_agree_with_chromium_on_real_pages() {
    // `DOMParser` reads `noscript` with scripting off, and keeps a template's content apart from its
    // children. So each gets the name of an element that both sides read as scrapec reads the real one.
    let renamed = |page: Vec<u8>| {
        let text = Input::from(&page).decode().unwrap();
        let names = [("noscript", "noframes"), ("NOSCRIPT", "noframes"), ("template", "x-template")];
        names.iter().fold(text.into_owned(), |text, (old, new)| {
            text.replace(&format!("<{old}"), &format!("<{new}"))
                .replace(&format!("</{old}"), &format!("</{new}"))
        })
    };
    // A page's seed is its place in the list.
    let mut pages = corpus::pages();
    pages.sort();
    compare(pages.into_iter().map(renamed));
}

#[test]
#[ignore = "needs Chromium"]
fn generated_selectors_agree_with_chromium_on_generated_pages() {
    const PARTS: [&str; 12] = [
        "<fieldset disabled>",
        "<fieldset>",
        "</fieldset>",
        "<legend>",
        "</legend>",
        "<input type=TEXT required>",
        "<input type=checkbox checked>",
        "<textarea></textarea><button></button>",
        "<select><optgroup disabled><option>a</optgroup></select>",
        "<svg><g type=Aa class=Bb></g></svg>",
        "<div lang=EN-us>",
        "<a lang=de rel=Next href></a>",
    ];
    compare((0..300).map(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let page = pages::page(rng) + &several(rng, 12, "", |rng| pick(rng, &PARTS).to_owned());
        page.replace("html>", pick(rng, &["html>", "html PUBLIC '-//W3C//DTD HTML 3.2//'>"]))
    }));
}
