//! Writes a draft as GraphQuery.

use super::cut::literal;
use super::draft::{Field, List, Recipe, Spacing};
use super::names::is_plain;
use super::selector::{Axis, Compound, Selector, Test};
use super::spots::Part;
use super::text::is_invisible;

pub fn write(list: Option<List<'_>>, fields: &[Field<'_>]) -> String {
    let mut lines = String::new();
    for Field { name, recipes, .. } in fields {
        // A reference sees only earlier fields, so the last resort is written first.
        for (index, recipe) in recipes.iter().enumerate().rev() {
            let mut calls = pipeline(recipe, list);
            calls.extend(
                (index + 1 < recipes.len()).then(|| call("or", &format!("{{$__{name}_{}__}}", index + 2))),
            );
            let name = if index == 0 { name.to_string() } else { format!("__{name}_{}__", index + 1) };
            lines += &format!("    {name} `{}`\n", calls.join(";"));
        }
    }
    match list {
        None => format!("{{\n{lines}}}\n"),
        // After XPath, a field's selector can match the record's first element itself.
        Some(list) if list.is_spread => {
            format!("items `{}` [{{\n{lines}}}]\n", call("xpath", &xpath(list.selector)))
        }
        Some(list) => format!("items `{}` [{{\n{lines}}}]\n", call("css", &css(list.selector))),
    }
}

fn call(function: &str, argument: &str) -> String {
    format!("{function}(\"{}\")", argument.replace('"', "\\\""))
}

fn pipeline(recipe: &Recipe<'_>, list: Option<List<'_>>) -> Vec<String> {
    let Recipe { tree, spot, root, selector, .. } = recipe;
    let mut calls = Vec::new();
    if let Some(list) = list.filter(|list| list.start != *root) {
        let tag = &tree[*root].tag;
        let position = list.siblings_to(*root, tree).filter(|&id| tree[id].tag == *tag).count() + 1;
        let test = list.class_of(*root, tree).map(|class| format!("[contains(@class, '{class}')][1]"));
        calls.push(call(
            "xpath",
            &format!("following-sibling::{tag}{}", test.unwrap_or(format!("[{position}]"))),
        ));
    }
    if !selector.steps.is_empty() {
        calls.push(call("css", &css(selector)));
        // Where another page has several, their texts would be joined.
        let takes_first =
            matches!(spot.part, Part::Attribute(_) | Part::Link(_)) && recipe.spacing == Spacing::Trim;
        calls.extend((!takes_first && spot.part != Part::Code).then(|| call("eq", "0")));
    }
    let spaced = |of: &str| match recipe.spacing {
        Spacing::Trim => vec!["text()".to_owned(), "trim()".to_owned()],
        _ => vec![call("xpath", &normalized(recipe, of))],
    };
    match &spot.part {
        Part::Text => calls.extend(spaced("")),
        Part::Run(run, label) => {
            let run = &tree.runs[*run];
            let test = match label {
                Some(label) if tree.text[run.span.text.clone()].contains(label) => {
                    format!("[contains(., '{label}')]")
                }
                Some(label) => format!("[contains(preceding-sibling::*[1], '{label}')]"),
                None => format!("[normalize-space()][{}]", run.index + 1),
            };
            let path = format!("//{}/text(){test}", tree[spot.element].tag);
            calls.extend((recipe.spacing == Spacing::Trim).then(|| call("xpath", &path)));
            calls.extend(spaced(&path));
        }
        Part::Attribute(name) if recipe.spacing != Spacing::Trim => {
            calls.extend(spaced(&format!("//@{name}")))
        }
        Part::Attribute(name) => {
            let is_padded = tree[spot.element].attribute(name).is_some_and(|value| value != value.trim());
            calls.push(call("attr", name));
            calls.extend(is_padded.then(|| "trim()".to_owned()));
        }
        Part::Link(name) => calls.extend([call("attr", name), "absolute()".to_owned()]),
        Part::LinkedData { types, path } => calls.extend([call("jsonld", types), call("json", path)]),
        Part::Json { path, is_markup } => {
            calls.extend(["text()".to_owned(), call("json", path)]);
            calls.extend(is_markup.then(|| "text()".to_owned()));
        }
        Part::Code => calls.push("text()".to_owned()),
    }
    calls.extend(recipe.cut.iter().flat_map(|cut| [call("regex", &cut.regex), call("eq", "0")]));
    calls
}

/// An XPath for the tidy text of the nodes at `path`, or of the selection if that is empty.
fn normalized(recipe: &Recipe<'_>, path: &str) -> String {
    let mut text = match (recipe.spacing, path) {
        (Spacing::Collapse, _) => return format!("normalize-space({path})"),
        (Spacing::Join, "") => "string-join(//text(), ' ')".to_owned(),
        (_, "") => ".".to_owned(),
        _ => path.to_owned(),
    };
    let (element, shown) = (&recipe.tree[recipe.spot.element], recipe.tree.text_of(recipe.spot.element));
    let found = |test: fn(char) -> bool| {
        shown.contains(test) || element.attributes.iter().any(|pair| pair.1.contains(test))
    };
    if found(is_invisible) {
        text = format!(r"replace({text}, '\p{{Cf}}', '')");
    }
    if recipe.spacing == Spacing::Unicode || found(|c| c.is_whitespace() && !c.is_ascii()) {
        text = format!(r"replace({text}, '\pZ', ' ')");
    }
    format!("normalize-space({text})")
}

fn css(selector: &Selector) -> String {
    let mut text = String::new();
    for step in &selector.steps {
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

/// For records, whose tests hold only plain names.
fn xpath(selector: &Selector) -> String {
    let step = |step: &super::selector::Step| {
        format!("{}{}", if step.axis == Axis::Child { "/" } else { "//" }, xpath_step(&step.compound))
    };
    selector.steps.iter().map(step).collect()
}

fn xpath_step(Compound { tag, test }: &Compound) -> String {
    let test = match test {
        Test::None | Test::Contains(_) | Test::Says(_) => String::new(),
        Test::Class(class) | Test::ClassPrefix(class) => format!("[contains(@class, '{class}')]"),
        Test::Attribute(name, value) => format!("[@{name}='{value}']"),
        Test::HasAttribute(name) => format!("[@{name}]"),
        Test::Position(position) => format!("[{position}]"),
        Test::Last => "[last()]".to_owned(),
        Test::Has(inner) => format!("[.//{}]", xpath_step(inner)),
    };
    format!("{}{test}", tag.as_deref().unwrap_or("*"))
}
