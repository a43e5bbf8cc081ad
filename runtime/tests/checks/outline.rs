//! A tree in the notation of the html5lib tests, with a template's content as its children.

use scrapec_runtime::dom::{self, Kind, Namespace};
use scrapec_runtime::{Node, Page};

#[derive(Default)]
pub struct Outline(pub String);

impl Outline {
    pub fn line(&mut self, depth: usize, line: &str) {
        self.0.extend(["| ", &"  ".repeat(depth), line, "\n"]);
    }

    pub fn element(
        &mut self,
        depth: usize,
        namespace: Namespace,
        name: &str,
        attributes: Vec<(String, String)>,
    ) {
        let prefix = match namespace {
            Namespace::Html => "",
            Namespace::Svg => "svg ",
            Namespace::MathMl => "math ",
        };
        self.line(depth, &format!("<{prefix}{name}>"));
        for (name, value) in attributes {
            self.line(depth + 1, &format!("{name}=\"{value}\""));
        }
    }

    pub fn doctype(&mut self, name: &str, public_id: &str, system_id: &str) {
        match (public_id, system_id) {
            ("", "") => self.line(0, &format!("<!DOCTYPE {name}>")),
            _ => self.line(0, &format!("<!DOCTYPE {name} \"{public_id}\" \"{system_id}\">")),
        }
    }
}

/// How much of the html5lib notation to follow.
#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    /// Attributes in source order and with their prefixes, and no line for a template's content.
    Plain,
    Html5lib,
}

pub fn outline(page: &Page<'_>, notation: Notation) -> String {
    let mut outline = Outline::default();
    for child in dom::children(dom::document(page), page) {
        describe(child, 0, notation, &mut outline, page);
    }
    outline.0
}

fn describe(node: Node, mut depth: usize, notation: Notation, outline: &mut Outline, page: &Page<'_>) {
    let (name, namespace) = (dom::markup_name(node, page), dom::namespace(node, page));
    match dom::kind(node, page) {
        Kind::Text => outline.line(depth, &format!("\"{}\"", dom::text(node, page))),
        Kind::Comment => outline.line(depth, &format!("<!-- {} -->", dom::text(node, page))),
        Kind::Doctype => {
            let doctype = dom::doctype(node, page).unwrap();
            outline.doctype(
                &name,
                &doctype.public_id.unwrap_or_default(),
                &doctype.system_id.unwrap_or_default(),
            );
        }
        _ => {
            let mut attributes: Vec<(String, String)> = dom::attributes(node, page)
                .map(|attribute| {
                    (dom::markup_name(attribute, page).into(), dom::text(attribute, page).into())
                })
                .collect();
            if notation == Notation::Html5lib {
                for (name, _) in attributes.iter_mut().filter(|_| namespace != Namespace::Html) {
                    if name.starts_with("xlink:")
                        || ["xml:lang", "xml:space", "xmlns:xlink"].contains(&name.as_str())
                    {
                        *name = name.replace(':', " ");
                    }
                }
                attributes.sort();
            }
            outline.element(depth, namespace, &name, attributes);
            if notation == Notation::Html5lib && name == "template" && namespace == Namespace::Html {
                depth += 1;
                outline.line(depth, "content");
            }
            for child in dom::children(node, page) {
                describe(child, depth + 1, notation, outline, page);
            }
        }
    }
}
