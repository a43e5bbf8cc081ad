//! Runs generated pipelines, and compares their results with an oracle's.

use fastrand::Rng;
use scrapec::compiler::{Language, Source, plan};
use scrapec::{Context, interpreter};
use serde_json::Value;

const CASES_PER_DOCUMENT: usize = 6;

/// A selector or path, and the value that the oracle gives for each item that it finds.
pub struct Case {
    /// The calls that lead to where it starts from.
    pub before: &'static str,
    pub function: &'static str,
    pub argument: String,
    /// The pipeline that makes an item comparable. Without one, the whole selection's string is.
    pub describe: Option<&'static str>,
    pub expected: Vec<String>,
}

impl Case {
    /// Fields that reach the same items as written, through a placeholder, and one at a time.
    fn fields(&self, name: &str) -> String {
        let Case { before, function, .. } = self;
        let argument = self.argument.replace('"', "\\\"");
        let end =
            self.describe.map_or(";string()`".to_owned(), |describe| format!("` [ item `{describe}` ]"));
        // A placeholder alone would not tell that the items are texts.
        let (open, close) = if self.describe == Some("") { ("string(", ")") } else { ("", "") };
        let second = if self.describe.is_some() { ";eq(\"1\")" } else { "" };
        format!(
            "{name} `{before}{function}(\"{argument}\"){end}
             {name}_second `{before}{function}(\"{argument}\"){second}{end}
             __{name}__ `template(\"{argument}\")`
             {name}_dynamic `{before}{function}(\"{open}{{$__{name}__}}{close}\"){end}\n"
        )
    }

    fn agrees(&self, name: &str, result: &Value) -> bool {
        let items = |suffix: &str| match &result[format!("{name}{suffix}")] {
            Value::Array(items) => items.clone(),
            single => vec![single.clone()],
        };
        let second = if self.describe.is_some() { self.expected.get(1..2) } else { Some(&self.expected[..]) };
        items("") == self.expected
            && items("_dynamic") == self.expected
            && items("_second") == second.unwrap_or_default()
    }
}

pub fn run(query: &str, document: &str) -> Value {
    let plan = plan(&Source::new("generated", query, Language::GraphQuery)).unwrap();
    serde_json::to_value(interpreter::extract(&plan, document.into(), &mut Context::new()).unwrap()).unwrap()
}

/// A document's cases share one query, so that their searches are fused.
pub fn compare(document: fn(&mut Rng) -> String, case: fn(&mut Rng, &str) -> Case) {
    let rounds = std::env::var("SCRAPEC_ROUNDS").map_or(60, |rounds| rounds.parse().unwrap());
    let (mut fruitful, mut differences) = (0, Vec::new());
    for seed in 0..rounds {
        let rng = &mut Rng::with_seed(seed as u64);
        let document = document(rng);
        let cases: Vec<(String, Case)> =
            (0..CASES_PER_DOCUMENT).map(|index| (format!("f{index}"), case(rng, &document))).collect();
        let fields: String = cases.iter().map(|(name, case)| case.fields(name)).collect();
        let result = run(&format!("{{ {fields} }}"), &document);
        for (name, case) in &cases {
            fruitful += usize::from(case.expected.iter().any(|item| !item.is_empty() && item != "[]"));
            if !case.agrees(name, &result) {
                let (Case { before, argument, expected, .. }, found) = (case, &result[name]);
                differences.push(format!(
                    "{before} {argument}\n  on {document}\n  oracle {expected:?}\n  found {found}"
                ));
            }
        }
    }
    let total = rounds * CASES_PER_DOCUMENT;
    differences.sort_by_key(String::len);
    let shortest = differences[..differences.len().min(8)].join("\n");
    assert!(differences.is_empty(), "{} of {total} differ:\n{shortest}", differences.len());
    println!("{total} agree, and {fruitful} of them find something");
    assert!(3 * fruitful > total, "only {fruitful} of {total} find something");
}

pub fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}

/// From one to `most` parts, joined.
pub fn several(rng: &mut Rng, most: usize, separator: &str, part: impl Fn(&mut Rng) -> String) -> String {
    (0..rng.usize(1..=most)).map(|_| part(rng)).collect::<Vec<_>>().join(separator)
}
