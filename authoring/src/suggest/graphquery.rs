//! Writes a draft as GraphQuery.

use super::draft::{Field, List, Locator, Spacing};
use super::occurrence::Part;
use super::page::NodeRef;
use super::selector::{Axis, Compound, Selector, Step, Test};
use super::text::is_invisible;
use super::value_type::ValueType;

pub fn write(list: Option<List<'_, '_>>, fields: &[Field<'_>]) -> String {
    let mut lines = String::new();
    for Field { name, ty, locators, .. } in fields {
        if let Some(ty) = *ty {
            let alternatives = locators.iter().map(|locator| typed_pipeline(locator, list, ty).join(";"));
            lines += &format!("    {name}: {} `{}`\n", ty.name(), Vec::from_iter(alternatives).join(" || "));
            continue;
        }
        // A reference sees only earlier fields, so the last resort is written first.
        for (index, locator) in locators.iter().enumerate().rev() {
            let mut calls = pipeline(locator, list);
            calls.extend(
                (index + 1 < locators.len()).then(|| call("or", &format!("{{$__{name}_{}__}}", index + 2))),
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
        Some(list) => format!("items `{}` [{{\n{lines}}}]\n", call("css", &list.selector.css())),
    }
}

fn call(function: &str, argument: &str) -> String {
    format!("{function}(\"{}\")", argument.replace('"', "\\\""))
}

/// The calls that select a locator's element.
fn selection(Locator { root, selector, .. }: &Locator<'_>, list: Option<List<'_, '_>>) -> Vec<String> {
    let mut calls = Vec::new();
    if let Some(list) = list.filter(|list| list.start != *root) {
        let tag = root.tag();
        let position = list.siblings_to(*root).filter(|sibling| sibling.tag() == tag).count() + 1;
        let test = list.class_of(*root).map(|class| format!("[contains(@class, '{class}')][1]"));
        calls.push(call(
            "xpath",
            &format!("following-sibling::{tag}{}", test.unwrap_or(format!("[{position}]"))),
        ));
    }
    calls.extend((!selector.steps.is_empty()).then(|| call("css", &selector.css())));
    calls
}

/// A typed field takes the first item and tidies its text by itself.
fn typed_pipeline(locator: &Locator<'_>, list: Option<List<'_, '_>>, ty: ValueType) -> Vec<String> {
    let (occurrence, mut calls) = (locator.occurrence, selection(locator, list));
    let is_link = ty == ValueType::Url && locator.substring.is_none();
    let link = ["href", "src"].into_iter().find(|name| occurrence.element.attribute(name).is_some());
    match &occurrence.part {
        Part::Text | Part::Code => {}
        Part::TextNode(node, label) => calls.push(call("xpath", &path_to_text(*node, label))),
        Part::Attribute(name) | Part::Link(name) if is_link && link == Some(name) => {}
        Part::Link(name) if !is_link => calls.extend([call("attr", name), "absolute()".to_owned()]),
        Part::Attribute(name) | Part::Link(name) => calls.push(call("attr", name)),
        Part::LinkedData { types, path } => calls.extend([call("jsonld", types), call("json", path)]),
        Part::Json { path, is_markup } => {
            calls.push(call("json", path));
            calls.extend(is_markup.then(|| "text()".to_owned()));
        }
    }
    calls.extend(locator.substring.iter().map(|substring| call("regex", &substring.regex)));
    if !occurrence.argument.is_empty() {
        calls.push(call(if ty == ValueType::Number { "number" } else { "format" }, occurrence.argument));
    }
    calls
}

fn path_to_text(node: NodeRef<'_>, label: &Option<String>) -> String {
    let test = match label {
        Some(label) if node.text().contains(label) => format!("[contains(., '{label}')]"),
        Some(label) => format!("[contains(preceding-sibling::*[1], '{label}')]"),
        None => format!("[normalize-space()][{}]", node.position()),
    };
    format!("//{}/text(){test}", node.parent().tag())
}

fn pipeline(locator: &Locator<'_>, list: Option<List<'_, '_>>) -> Vec<String> {
    let (occurrence, mut calls) = (locator.occurrence, selection(locator, list));
    if !locator.selector.steps.is_empty() {
        // Where another page has several, their texts would be joined.
        let takes_first =
            matches!(occurrence.part, Part::Attribute(_) | Part::Link(_)) && locator.spacing == Spacing::Trim;
        calls.extend((!takes_first && occurrence.part != Part::Code).then(|| call("eq", "0")));
    }
    let spaced = |of: &str| match locator.spacing {
        Spacing::Trim => vec!["text()".to_owned(), "trim()".to_owned()],
        _ => vec![call("xpath", &normalized(locator, of))],
    };
    match &occurrence.part {
        Part::Text => calls.extend(spaced("")),
        Part::TextNode(node, label) => {
            let path = path_to_text(*node, label);
            calls.extend((locator.spacing == Spacing::Trim).then(|| call("xpath", &path)));
            calls.extend(spaced(&path));
        }
        Part::Attribute(name) if locator.spacing != Spacing::Trim => {
            calls.extend(spaced(&format!("//@{name}")))
        }
        Part::Attribute(name) => {
            let is_padded = occurrence.element.attribute(name).is_some_and(|value| value != value.trim());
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
    calls.extend(
        locator.substring.iter().flat_map(|substring| [call("regex", &substring.regex), call("eq", "0")]),
    );
    calls
}

/// An XPath for the tidy text of the nodes at `path`, or of the selection if that is empty.
fn normalized(locator: &Locator<'_>, path: &str) -> String {
    let mut text = match (locator.spacing, path) {
        (Spacing::Collapse, _) => return format!("normalize-space({path})"),
        (Spacing::Join, "") => "string-join(//text(), ' ')".to_owned(),
        (_, "") => ".".to_owned(),
        _ => path.to_owned(),
    };
    let element = locator.occurrence.element;
    let found = |test: fn(char) -> bool| {
        element.text().contains(test) || element.attributes().any(|(_, value)| value.contains(test))
    };
    if found(is_invisible) {
        text = format!(r"replace({text}, '\p{{Cf}}', '')");
    }
    if locator.spacing == Spacing::Unicode || found(|c| c.is_whitespace() && !c.is_ascii()) {
        text = format!(r"replace({text}, '\pZ', ' ')");
    }
    format!("normalize-space({text})")
}

/// For records, whose tests hold only plain names.
fn xpath(selector: &Selector<'_>) -> String {
    let step = |step: &Step<'_>| {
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
