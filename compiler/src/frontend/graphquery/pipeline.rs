//! Lowers a field's pipeline, one function at a time.

use super::Lowering;
use super::parse::{Argument, Call, Children, Field};
use super::selection::{Dialect, Origin, Selection, Sourced};
use crate::frontend::xpath::Contexts;
use crate::frontend::{css, json_path, xpath};
use crate::ir::{
    AttributeStyle, Axis, Expr, Form, Function, Literal, Part, Purpose, Test, TextStyle, Type, Var,
};
use crate::mistake::Mistake;
use crate::regex::go;

/// Each function, with the least and the most arguments that it takes.
const FUNCTIONS: [(&str, usize, usize); 16] = [
    ("absolute", 0, 1),
    ("attr", 1, 1),
    ("css", 1, 1),
    ("eq", 1, 1),
    ("json", 1, 1),
    ("jsonld", 1, 1),
    ("link", 1, 1),
    ("number", 0, 1),
    ("or", 1, 1),
    ("regex", 1, 1),
    ("replace", 2, 2),
    ("string", 0, 0),
    ("template", 1, 1),
    ("text", 0, 0),
    ("trim", 0, 0),
    ("xpath", 1, 1),
];

const LINKED_DATA: &str = "script[type*='ld+json' i]";

/// A call, in the pipeline of the field called `own`, on `input`.
#[derive(Clone, Copy)]
pub(super) struct Site<'c, 't> {
    pub call: &'c Call<'t>,
    pub own: &'c str,
    pub input: Selection,
    origin: Origin,
}

impl<'t> Lowering<'t> {
    /// The field's selection, and its value too if it ends in `number()`.
    pub(super) fn pipeline(&mut self, field: &Field<'t>, mut input: Sourced) -> (Sourced, Option<Expr>) {
        // The selection that the current text was taken from, as long as it has only been trimmed.
        let (mut number, mut text_of) = (None, None);
        for (index, call) in field.calls.iter().enumerate() {
            let site = Site { call, own: field.name, input: input.selection, origin: input.origin };
            let since = self.builder.plan.now();
            let is_last = index + 1 == field.calls.len() && matches!(field.children, Children::None);
            let checked = Mistake::check_call(
                "function",
                call.name,
                call.span.clone(),
                call.arguments.len(),
                &FUNCTIONS,
            );
            let done = checked.and_then(|()| match call.name {
                "number" => self.number(site, text_of, is_last).map(|value| number = Some(value)),
                _ => self.call(site).map(|selection| {
                    text_of = if call.name == "text" {
                        text_of.or(Some(site.input))
                    } else {
                        text_of.filter(|_| call.name == "trim")
                    };
                    input.origin = self.other_origin(site).unwrap_or(input.origin);
                    input = input.then(selection, &self.builder);
                }),
            });
            self.builder.plan.place(since, call.whole.clone());
            self.mistakes.extend(done.err());
        }
        (input, number)
    }

    fn call(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        let input = site.input;
        let text = match site.call.name {
            "css" => return self.css(site),
            "xpath" => return self.xpath(site),
            "json" => return self.json(site),
            "regex" => return self.regex(site),
            "eq" => return self.eq(site),
            "link" => return self.link(site),
            "jsonld" => return self.jsonld(site),
            "text" if let Selection::Json(value) = input => {
                Expr::read(value, Part::Text(TextStyle::Stripped), None)
            }
            "text" => input.text(&mut self.builder).into(),
            "string" => self.string(site),
            "trim" => Function::Trim.of([self.string(site)]),
            "replace" => {
                Function::Replace.of([self.string(site), self.argument(site, 0), self.argument(site, 1)])
            }
            "template" => self.argument(site, 0),
            "or" => {
                let text = input.text(&mut self.builder);
                Expr::choose(Function::IsBlank.of([text.into()]), self.argument(site, 0), text.into())
            }
            "attr" => self.attr(site),
            _ => self.absolute(site),
        };
        let text = self.builder.bind("text", text);
        // These give all of their input, so the document stays the input's.
        if let (Selection::Texts(from), "trim" | "or") = (input, site.call.name)
            && self.builder.plan[from].document_kind != scrapec_runtime::DocumentKind::Embedded
        {
            self.builder.plan.variables[text.0].document_kind = scrapec_runtime::DocumentKind::Rewritten;
        }
        Ok(Selection::Texts(text))
    }

    fn string(&mut self, site: Site<'_, 't>) -> Expr {
        site.input.string(&mut self.builder).into()
    }

    /// What `literal` lowers the first argument to, or `dynamic` if it has placeholders.
    fn compiled(
        &mut self,
        site: Site<'_, 't>,
        literal: impl FnOnce(&mut Self, &str) -> Result<Expr, Mistake>,
        dynamic: impl FnOnce(Expr) -> Expr,
    ) -> Result<Expr, Mistake> {
        let (argument, written): (Expr, &Argument<'t>) = (self.argument(site, 0), &site.call.arguments[0]);
        match argument.as_text() {
            Some(text) => {
                let since = self.builder.plan.now();
                let lowered = literal(self, text).map_err(|mistake| written.locate(mistake));
                self.builder.plan.relocate(since, written.locator());
                lowered
            }
            None => Ok(dynamic(self.builder.bind("argument", argument).into())),
        }
    }

    /// A variable for the items of `found`.
    fn keep(&mut self, found: Expr) -> Var {
        let is_lazy = matches!(self.builder.plan.type_of(&found), Type::Sequence(_));
        self.builder.bind("found", if is_lazy { found.collect() } else { found })
    }

    fn nodes(&mut self, found: Expr, from: Contexts, made_by: Dialect, texts: Option<Var>) -> Selection {
        let nodes = self.keep(found);
        let contexts =
            Contexts { page: from.page, nodes, is_document: from.is_document && nodes == from.nodes };
        Selection::Nodes { contexts, made_by, texts }
    }

    fn css(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        if matches!(site.input, Selection::Nodes { .. }) && site.call.arguments[0].text.is_empty() {
            return Ok(site.input);
        }
        let (from, includes_roots) = (site.input.roots(&mut self.builder), site.input.is_from_xpath());
        let found = self.compiled(
            site,
            |this, selector| css::select(selector, from, includes_roots, &mut this.builder),
            |selector| {
                Function::DynamicCss.on(from.page, [selector, from.nodes.into(), includes_roots.into()])
            },
        )?;
        Ok(self.nodes(found, from, Dialect::Css, None))
    }

    fn xpath(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        let from = site.input.contexts(&mut self.builder);
        let mut texts = None;
        let found = self.compiled(
            site,
            |this, path| xpath::select(path, from, &mut this.builder),
            |path| {
                texts = Some(Function::DynamicXpathTexts.on(from.page, [path.clone(), from.nodes.into()]));
                Function::DynamicXpathNodes.on(from.page, [path, from.nodes.into()])
            },
        )?;
        let texts = texts.map(|texts| self.keep(texts));
        Ok(match texts {
            Some(texts) if gives_a_value(&site.call.arguments[0].text) => Selection::Texts(texts),
            _ if self.builder.plan.type_of(&found).item() == Type::Text => Selection::Texts(self.keep(found)),
            _ => self.nodes(found, from, Dialect::Xpath, texts),
        })
    }

    fn json(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        let from = match site.input {
            Selection::Json(value) => value,
            _ => {
                let value = Expr::open(self.string(site), Form::LenientJson);
                self.builder.bind("json", value)
            }
        };
        let found = self.compiled(
            site,
            |this, path| json_path::select(path, from, &mut this.builder.plan),
            |path| Function::DynamicJsonPath.of([path, from.into()]),
        )?;
        Ok(Selection::Json(self.builder.bind("json", found)))
    }

    fn jsonld(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        let (roots, types) = (site.input.roots(&mut self.builder), self.argument(site, 0));
        let document = self.builder.bind("document", Expr::Root(roots.page));
        let since = self.builder.plan.now();
        // An `@id` can refer to an object anywhere in the page.
        let everywhere = self.linked_data(Contexts { nodes: document, is_document: true, ..roots })?;
        let scripts = if roots.is_document { everywhere } else { self.linked_data(roots)? };
        // Their selector is not in the query.
        self.builder.plan.relocate(since, |_| site.call.whole.clone());
        let graph = self.builder.bind("graph", Function::LinkedGraph.of([everywhere.into()]));
        let object = Function::LinkedObject.of([scripts.into(), types, graph.into()]);
        Ok(Selection::Json(self.builder.bind("json", object)))
    }

    /// The text of each JSON-LD script inside `roots` or among them.
    fn linked_data(&mut self, roots: Contexts) -> Result<Var, Mistake> {
        if let Some(&texts) = self.scripts.get(&roots.nodes) {
            return Ok(texts);
        }
        let scripts = css::select(LINKED_DATA, roots, true, &mut self.builder)?;
        let text = |_: &mut _, script: Var| Expr::text(script, roots.page);
        let texts = self.builder.plan.each(Purpose::Map, scripts, text);
        let texts = self.keep(texts);
        self.scripts.insert(roots.nodes, texts);
        Ok(texts)
    }

    fn regex(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        let regex = self.compiled(
            site,
            |_, source| go::compile(source).map(|regex| Expr::Literal(Literal::Regex(regex))),
            |source| Function::DynamicRegex.of([source]),
        )?;
        let texts = if let Selection::Texts(texts) = site.input {
            texts
        } else {
            site.input.string(&mut self.builder)
        };
        let purpose =
            if self.builder.plan[texts].ty == Type::Text { Purpose::With } else { Purpose::FlatMap };
        let found = self
            .builder
            .plan
            .each(purpose, texts.into(), |_, text| Function::Matches.of([regex, text.into()]));
        Ok(Selection::Texts(self.keep(found)))
    }

    fn eq(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        let parse = |_: &mut Self, text: &str| {
            text.parse::<i64>().map(Expr::from).map_err(|_| {
                Mistake::new(0..text.len(), format!("`{text}` is not an integer"))
                    .help("the first is \"0\", and the last \"-1\"")
            })
        };
        let index = self.compiled(site, parse, |text| Function::Index.of([text]))?;
        let item = match site.input {
            Selection::Json(array) => {
                Expr::select(array, Axis::Elements, Test::Any, None).nth(index).or_default()
            }
            Selection::Nodes { contexts, made_by, texts: Some(texts) } => {
                let [nodes, texts] = [contexts.nodes, texts]
                    .map(|items| self.builder.bind("item", Expr::from(items).nth(index.clone())));
                return Ok(Selection::Nodes {
                    contexts: Contexts { nodes, ..contexts },
                    made_by,
                    texts: Some(texts),
                });
            }
            other => other.items().nth(index),
        };
        Ok(site.input.with_items(self.builder.bind("item", item)))
    }

    fn link(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        let argument = &site.call.arguments[0];
        let name = argument.text.as_str();
        if name == site.own {
            return Ok(site.input);
        }
        let field = self.look_up(name).ok_or_else(|| self.not_in_scope(name, 0..name.len(), argument))?;
        Ok(Selection::Texts(field.selection.text(&mut self.builder)))
    }

    fn attr(&mut self, site: Site<'_, 't>) -> Expr {
        let name = self.argument(site, 0);
        let Selection::Nodes { contexts, .. } = site.input else { return "".into() };
        self.builder.plan.of_first(contexts.nodes.into(), |_, node| {
            Expr::read(node, Part::Attribute(name, AttributeStyle::OrItself), contexts.page)
        })
    }

    fn absolute(&mut self, site: Site<'_, 't>) -> Expr {
        let link = match site.input {
            Selection::Nodes { .. } => site.input.text(&mut self.builder).into(),
            _ => self.string(site),
        };
        if !site.call.arguments.is_empty() {
            return Function::AbsoluteUrl.of([link, "".into(), self.argument(site, 0)]);
        }
        if matches!(site.origin, Origin::Json) {
            let base = self.builder.bind("base", Function::OwnUrl.of([]));
            return Function::AbsoluteUrl.of([link, "".into(), base.into()]);
        }
        let input = Sourced::INPUT.selection.contexts(&mut self.builder);
        let Contexts { page, nodes, .. } = if let Origin::Nodes(nodes) = site.origin { nodes } else { input };
        let base = Function::BaseUrl.on(input.page, []);
        let xml_base =
            self.builder.plan.of_first(nodes.into(), |_, node| Function::XmlBase.on(page, [node.into()]));
        Function::AbsoluteUrl.of([link, xml_base, self.builder.bind("base", base).into()])
    }

    fn number(
        &mut self,
        site: Site<'_, 't>,
        text_of: Option<Selection>,
        is_last: bool,
    ) -> Result<Expr, Mistake> {
        if !is_last {
            let mistake = Mistake::new(
                site.call.span.clone(),
                "`number` must end the pipeline of a field without children",
            );
            return Err(mistake.help("it gives a number, and the other functions take text"));
        }
        let check = |_: &mut Self, mark: &str| match mark {
            "," | "." => Ok(mark.into()),
            _ => Err(Mistake::new(0..mark.len(), format!("`{mark}` is not a decimal mark"))
                .help("write \",\" or \".\"")),
        };
        let mark = if site.call.arguments.is_empty() {
            ".".into()
        } else {
            self.compiled(site, check, |mark| mark)?
        };
        Ok(match text_of.and_then(|nodes| nodes.numerals(&mut self.builder)) {
            // The text has lost what tells `19<sup>99</sup>` from 1999.
            Some(numerals) => Function::Number.of([Function::Join.of([numerals, "".into()]), mark]),
            None => site.input.number(mark, &mut self.builder),
        })
    }
}

/// Whether an XPath with placeholders gives a string, number or boolean, if each stands for a name.
fn gives_a_value(path: &str) -> bool {
    let mut pieces = path.split("{$");
    let first = pieces.next().unwrap_or_default();
    let sample: Vec<&str> =
        pieces.flat_map(|piece| ["x", piece.split_once('}').map_or("", |(_, after)| after)]).collect();
    let mut builder = super::new_builder();
    let [page, nodes] = [Type::Page, Type::Node.list()].map(|ty| builder.plan.variable("sample", ty));
    let found = xpath::select(
        &(first.to_owned() + &sample.concat()),
        Contexts { page, nodes, is_document: false },
        &mut builder,
    );
    found.is_ok_and(|found| builder.plan.type_of(&found).item() == Type::Text)
}
