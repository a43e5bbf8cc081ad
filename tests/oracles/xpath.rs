//! XPath against xpath-eval.
//!
//! Left out, since the dialect differs: absolute paths from an element, names in another case,
//! `lang()`, namespaces, and the functions of XPath 2.0.

use fastrand::Rng;
use xpath_eval::{EvaluationContext, Value};

use crate::harness::{Case, compare, pick, several};
use crate::pages::{NAMES, VALUES, page};
use crate::xpath_tree::{Handle, Tree};

const AXES: [&str; 11] = [
    "ancestor",
    "ancestor-or-self",
    "child",
    "descendant",
    "descendant-or-self",
    "following",
    "following-sibling",
    "parent",
    "preceding",
    "preceding-sibling",
    "self",
];
/// Tells the nodes of a page apart.
const IDENTIFY: &str =
    "xpath(\"concat(name(), @id, ' in ', ../@id, ' at ', count(preceding-sibling::node()))\")";

#[derive(Clone, Copy)]
struct Generator {
    depth: usize,
    from_document: bool,
}

impl Generator {
    fn deeper(self) -> Generator {
        Generator { depth: self.depth.saturating_sub(1), ..self }
    }

    /// A path that starts where there is likely something to find.
    fn search(self, rng: &mut Rng) -> String {
        let start = if self.from_document { "//" } else { ".//" };
        match rng.u8(..8) {
            0 => format!("{} | {}", self.search(rng), self.search(rng)),
            1 => format!("({}){}", self.search(rng), self.predicate(rng)),
            2 => format!("({}){}{}", self.search(rng), pick(rng, &["/", "//"]), self.step(rng)),
            3 if !self.from_document => self.steps(rng),
            _ => start.to_owned() + &self.steps(rng),
        }
    }

    fn nodes(self, rng: &mut Rng) -> String {
        match rng.u8(..12) {
            0 if self.from_document => pick(rng, &["//", "/", "/html/body/"]).to_owned() + &self.step(rng),
            1 => format!("({} | {})", self.steps(rng), self.step(rng)),
            2 if self.depth > 0 => pick(rng, &["id('n2 n4')", "id(../@id)", "id('n3')/*"]).to_owned(),
            3..6 => pick(rng, &[".", "@class", "@title", "text()", "*"]).to_owned(),
            _ => self.steps(rng),
        }
    }

    fn steps(self, rng: &mut Rng) -> String {
        let separator = pick(rng, &["/", "/", "//"]);
        several(rng, 2, separator, |rng| self.step(rng))
    }

    fn step(self, rng: &mut Rng) -> String {
        let test =
            if rng.bool() { &NAMES[..] } else { &["*", "*", "node()", "node()", "text()", "comment()"] };
        let mut step = match rng.u8(..12) {
            0 => return pick(rng, &[".", ".."]).to_owned(),
            1 => pick(rng, &["@*", "@class", "@title", "attribute::node()"]).to_owned(),
            2..7 => format!("{}::{}", pick(rng, &AXES), pick(rng, test)),
            _ => pick(rng, test).to_owned(),
        };
        while self.depth > 0 && rng.u8(..3) == 0 {
            step += &self.predicate(rng);
        }
        step
    }

    fn predicate(self, rng: &mut Rng) -> String {
        match rng.u8(..6) {
            0..2 => pick(rng, &["[1]", "[2]", "[last()]", "[last() - 1]", "[position() > 1]"]).to_owned(),
            2 => format!("[{}]", self.deeper().value(rng)),
            _ => format!("[{}]", self.deeper().boolean(rng)),
        }
    }

    fn value(self, rng: &mut Rng) -> String {
        match rng.u8(..7) {
            0..2 => self.nodes(rng),
            2..4 => self.number(rng),
            4..6 => self.text(rng),
            _ => format!("({})", self.boolean(rng)),
        }
    }

    fn boolean(self, rng: &mut Rng) -> String {
        let inner = self.deeper();
        match rng.u8(..10) {
            0 => format!("not({})", inner.value(rng)),
            1 => format!("{} {} {}", inner.boolean(rng), pick(rng, &["and", "or"]), inner.value(rng)),
            2 => format!(
                "{}({}, {})",
                pick(rng, &["contains", "starts-with"]),
                inner.nodes(rng),
                inner.text(rng)
            ),
            3..5 => format!("boolean({})", self.nodes(rng)),
            5 => pick(rng, &["true()", "false()", "@class = 'on'", "contains(@title, 'off')"]).to_owned(),
            _ => {
                let operator = pick(rng, &["=", "=", "!=", "<", "<=", ">", ">="]);
                format!("{} {operator} {}", inner.value(rng), inner.value(rng))
            }
        }
    }

    fn number(self, rng: &mut Rng) -> String {
        let inner = self.deeper();
        match rng.u8(..9) {
            0..2 => format!("{}({})", pick(rng, &["count", "count", "sum"]), self.nodes(rng)),
            2 => format!("{}({})", pick(rng, &["number", "floor", "ceiling", "round"]), inner.value(rng)),
            3 => format!("string-length({})", inner.text(rng)),
            4 => format!(
                "{} {} {}",
                inner.number(rng),
                pick(rng, &["+", "-", "*", "div", "mod"]),
                inner.number(rng)
            ),
            _ => pick(rng, &["0", "1", "2", "-1", "2.5", "-.5", "position()", "last()"]).to_owned(),
        }
    }

    fn text(self, rng: &mut Rng) -> String {
        let inner = self.deeper();
        match rng.u8(..14) {
            0..2 => format!("{}({})", pick(rng, &["string", "normalize-space"]), inner.value(rng)),
            2 => format!("{}({})", pick(rng, &["name", "local-name"]), self.nodes(rng)),
            3 => {
                let function = pick(rng, &["concat", "substring-before", "substring-after"]);
                format!("{function}({}, {})", inner.nodes(rng), inner.text(rng))
            }
            4 => format!("substring(., {})", several(rng, 2, ", ", |rng| inner.number(rng))),
            5 => format!("translate({}, 'ofé', 'é0')", inner.text(rng)),
            6 => pick(rng, &["string()", "name()", "normalize-space()"]).to_owned(),
            _ => format!("'{}'", pick(rng, &VALUES)),
        }
    }
}

fn evaluate<'t>(path: &str, node: Handle<'t>) -> Value<Handle<'t>> {
    let parsed = xpath_eval::parse(path).unwrap_or_else(|error| panic!("{path}: {error:?}"));
    xpath_eval::evaluate(&parsed, &EvaluationContext::new(node)).unwrap()
}

fn nodes<'t>(path: &str, node: Handle<'t>) -> Vec<Handle<'t>> {
    let Value::NodeSet(mut nodes) = evaluate(path, node) else { panic!("{path} gives no nodes") };
    nodes.sort_by(|&a, &b| xpath_eval::Node::document_order(a, b));
    nodes
}

/// The argument of a call of `xpath`.
fn path_in(call: &str) -> &str {
    call.split('"').nth(1).unwrap_or(".")
}

fn case(rng: &mut Rng, page: &str) -> Case {
    let before = pick(rng, &["", "", "xpath(\"//div | //b\");"]);
    let generator = Generator { depth: 2, from_document: before.is_empty() };
    let tree = Tree::parse(page);
    let contexts = nodes(path_in(before), tree.root()).into_iter();
    if rng.u8(..4) == 0 {
        let argument = format!("concat('=', {})", generator.value(rng));
        let expected = contexts.map(|context| evaluate(&argument, context).to_xpath_string()).collect();
        return Case { before, function: "xpath", argument, describe: Some(""), expected };
    }
    let argument = generator.search(rng);
    let found = contexts.flat_map(|context| nodes(&argument, context));
    let expected = found.map(|node| evaluate(path_in(IDENTIFY), node).to_xpath_string()).collect();
    Case { before, function: "xpath", argument, describe: Some(IDENTIFY), expected }
}

#[test]
fn generated_paths_agree_with_xpath_eval() {
    compare(page, case);
}
