//! The selectors that are suggested. They are kept in parts, from which each language is written, and they
//! are tried as CSS.

use std::rc::Rc;

use scrapec::runtime::Node;

use super::names::is_plain;
use super::page::NodeRef;
use super::substring::literal;

/// What is asked of an element, beside its tag.
#[derive(Clone, PartialEq)]
pub enum Test {
    None,
    Class(String),
    ClassPrefix(String),
    Attribute(String, String),
    HasAttribute(String),
    /// Its place among the siblings with its tag.
    Position(usize),
    /// It is the last sibling with its tag.
    Last,
    /// Its text holds this label.
    Contains(String),
    /// Its text is this label.
    Says(String),
    /// A descendant passes.
    Has(Box<Compound>),
}

impl Test {
    pub fn is_label(&self) -> bool {
        matches!(self, Test::Contains(_) | Test::Says(_))
    }
}

#[derive(Clone, PartialEq)]
pub struct Compound {
    /// `None` for any.
    pub tag: Option<String>,
    pub test: Test,
}

/// How an element stands to that of the step before.
#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Descendant,
    Child,
    Next,
}

#[derive(Clone)]
pub struct Step<'p> {
    pub axis: Axis,
    pub compound: Rc<Compound>,
    /// The element that it was made for.
    pub element: NodeRef<'p>,
}

/// With no steps, it selects the element that it starts from.
#[derive(Clone, Default)]
pub struct Selector<'p> {
    pub steps: Vec<Step<'p>>,
    /// How likely it is to select something else on another page.
    pub cost: f32,
}

impl Selector<'_> {
    pub fn css(&self) -> String {
        css_after(String::new(), &self.steps)
    }

    /// What it selects in `within`, which stands in for the `root` that it was made for. The whole
    /// selector has to match inside that node, as a ScrapeMark pattern's tags do.
    pub fn select(&self, root: NodeRef<'_>, within: NodeRef<'_>) -> Rc<[Node]> {
        // A step that names the root only serves to say `>` after it.
        let steps = &self.steps[self.steps.iter().take_while(|step| step.element == root).count()..];
        match steps {
            [] => Rc::new([within.node]),
            _ if within.is_document() => within.select(css_after(String::new(), steps)),
            _ => within.select(css_after(":scope".to_owned(), steps)),
        }
    }
}

fn css_after(mut text: String, steps: &[Step<'_>]) -> String {
    for step in steps {
        text += match step.axis {
            _ if text.is_empty() => "",
            Axis::Descendant => " ",
            Axis::Child => " > ",
            Axis::Next => " + ",
        };
        text += &css_compound(&step.compound);
    }
    text
}

fn css_compound(Compound { tag, test }: &Compound) -> String {
    let test = match test {
        Test::None => String::new(),
        Test::Class(class) => format!(".{class}"),
        Test::ClassPrefix(prefix) => format!("[class*={}]", css_string(prefix)),
        Test::Attribute(name, value) if name == "id" && is_plain(value) => format!("#{value}"),
        Test::Attribute(name, value) => format!("[{name}={}]", css_string(value)),
        Test::HasAttribute(name) => format!("[{}]", css_name(name)),
        Test::Position(position) => format!(":nth-of-type({position})"),
        Test::Last => ":last-of-type".to_owned(),
        Test::Contains(label) => format!(":contains({})", css_string(label)),
        Test::Says(label) => format!(r":matches(^\s*{}\s*$)", literal(label).replace(' ', r"\s+")),
        Test::Has(inner) => format!(":has({})", css_compound(inner)),
    };
    css_name(tag.as_deref().unwrap_or_default()) + &test
}

fn css_name(name: &str) -> String {
    css_escaped(name, |c| !c.is_alphanumeric() && c != '-' && c != '_')
}

fn css_string(text: &str) -> String {
    format!("'{}'", css_escaped(text, |c| "'\"\\{".contains(c) || c.is_control()))
}

fn css_escaped(text: &str, is_special: fn(char) -> bool) -> String {
    let escaped = |c: char| match c {
        ':' | '\'' | '.' if is_special(c) => format!("\\{c}"),
        _ if is_special(c) => format!("\\{:06X} ", c as u32),
        _ => c.to_string(),
    };
    text.chars().map(escaped).collect()
}
