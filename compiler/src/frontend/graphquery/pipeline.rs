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
const FUNCTIONS: [(&str, usize, usize); 23] = [
    ("absolute", 0, 1),
    ("attr", 1, 1),
    ("css", 1, 1),
    ("eq", 1, 1),
    ("format", 1, 1),
    ("js", 1, 1),
    ("json", 1, 1),
    ("jsonld", 1, 1),
    ("link", 1, 1),
    ("microdata", 1, 1),
    ("number", 0, 1),
    ("or", 1, 1),
    ("pairs", 0, 0),
    ("regex", 1, 1),
    ("remove", 1, 1),
    ("replace", 2, 2),
    ("srcset", 0, 0),
    ("string", 0, 0),
    ("table", 0, 0),
    ("template", 1, 1),
    ("text", 0, 0),
    ("trim", 0, 0),
    ("xpath", 1, 1),
];

impl Call<'_> {
    /// Checks its name and the number of its arguments.
    pub(super) fn check(&self) -> Result<(), Mistake> {
        Mistake::check_call("function", self.name, self.span.clone(), self.arguments.len(), &FUNCTIONS)
    }

    /// The mistake of a `format` that stands anywhere but where it can.
    pub(super) fn misplaced_format(&self) -> Mistake {
        Mistake::new(self.span.clone(), "`format` must end the pipeline of a `date` or `datetime` field")
            .help("write day: date `css(\"time\");format(\"%m/%d/%Y\")`")
    }
}

/// A call, in the pipeline of the field called `own`, on `input`.
#[derive(Clone, Copy)]
pub(super) struct Site<'c, 't> {
    pub call: &'c Call<'t>,
    pub own: &'c str,
    pub input: Selection,
    pub origin: Origin,
}

impl<'t> Lowering<'t> {
    /// What one of an untyped field's pipelines selects, and its value too if it ends in `number()`.
    pub(super) fn pipeline(
        &mut self,
        field: &Field<'t>,
        calls: &[Call<'t>],
        mut input: Sourced,
    ) -> (Sourced, Option<Expr>) {
        // The selection that the current text was taken from, as long as it has only been trimmed.
        let (mut number, mut text_of) = (None, None);
        for (index, call) in calls.iter().enumerate() {
            let site = Site { call, own: field.name, input: input.selection, origin: input.origin };
            let since = self.builder.plan.now();
            let is_last = index + 1 == calls.len() && matches!(field.children, Children::None);
            let done = call.check().and_then(|()| match call.name {
                "format" => Err(call.misplaced_format()),
                "number" => self.number(site, text_of, is_last).map(|value| number = Some(value)),
                _ => self.call(site).map(|selection| {
                    text_of = if call.name == "text" {
                        text_of.or(Some(site.input))
                    } else {
                        text_of.filter(|_| call.name == "trim")
                    };
                    let is_on_input = site.input.is_input(&self.builder);
                    input.origin = self.other_origin(call, field.name, is_on_input).unwrap_or(input.origin);
                    input = input.then(selection, &self.builder);
                }),
            });
            self.builder.plan.place(since, call.whole.clone());
            self.mistakes.extend(done.err());
        }
        (input, number)
    }

    pub(super) fn call(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        let input = site.input;
        let text = match site.call.name {
            "css" => return self.css(site),
            "xpath" => return self.xpath(site),
            "json" => return self.json(site),
            "regex" => return self.regex(site),
            "eq" => return self.eq(site),
            "link" => return self.link(site),
            "remove" => return self.remove(site),
            "jsonld" => return self.jsonld(site),
            "js" => return self.js(site),
            "microdata" | "pairs" | "srcset" | "table" => return Ok(self.structure(site)),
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
    pub(super) fn compiled(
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
    pub(super) fn keep(&mut self, found: Expr) -> Var {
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
        let from = site.input.roots(&mut self.builder);
        let found = self.matching(site, from, site.input.is_from_xpath())?;
        Ok(self.nodes(found, from, Dialect::Css, None))
    }

    /// The elements under `from` that match the selector in the first argument.
    fn matching(
        &mut self,
        site: Site<'_, 't>,
        from: Contexts,
        includes_roots: bool,
    ) -> Result<Expr, Mistake> {
        self.compiled(
            site,
            |this, selector| css::select(selector, from, includes_roots, &mut this.builder),
            |selector| {
                Function::DynamicCss.on(from.page, [selector, from.nodes.into(), includes_roots.into()])
            },
        )
    }

    fn remove(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        let argument = &site.call.arguments[0];
        if argument.text.is_empty() {
            return Err(argument.locate(Mistake::new(0..0, "`remove` needs a selector")));
        }
        let (from, roots) = (site.input.contexts(&mut self.builder), site.input.roots(&mut self.builder));
        let removed = self.matching(site, roots, false)?;
        let removed = self.keep(removed);
        let page = self.builder.bind("copy", Function::Without.on(from.page, [removed.into()]));
        // Each variable's nodes are those of one page.
        let nodes = self.keep(if from.is_document {
            Expr::Root(page)
        } else {
            Function::Kept.on(page, [from.nodes.into()])
        });
        let made_by = if site.input.is_from_xpath() { Dialect::Xpath } else { Dialect::Css };
        Ok(Selection::Nodes { contexts: Contexts { page, nodes, ..from }, made_by, texts: None })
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
        let found = self.json_path(site, from)?;
        Ok(Selection::Json(self.builder.bind("json", found)))
    }

    /// The value at the path in the first argument.
    pub(super) fn json_path(&mut self, site: Site<'_, 't>, from: Var) -> Result<Expr, Mistake> {
        self.compiled(
            site,
            |this, path| json_path::select(path, from, &mut this.builder.plan),
            |path| Function::DynamicJsonPath.of([path, from.into()]),
        )
    }

    /// The regular expression in the first argument.
    pub(super) fn compiled_regex(&mut self, site: Site<'_, 't>) -> Result<Expr, Mistake> {
        self.compiled(
            site,
            |_, source| go::compile(source).map(|regex| Expr::Literal(Literal::Regex(regex))),
            |source| Function::DynamicRegex.of([source]),
        )
    }

    fn regex(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        let regex = self.compiled_regex(site)?;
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

    /// The position in the first argument.
    pub(super) fn index(&mut self, site: Site<'_, 't>) -> Result<Expr, Mistake> {
        let parse = |_: &mut Self, text: &str| {
            text.parse::<i64>().map(Expr::from).map_err(|_| {
                Mistake::new(0..text.len(), format!("`{text}` is not an integer"))
                    .help("the first is \"0\", and the last \"-1\"")
            })
        };
        self.compiled(site, parse, |text| Function::Index.of([text]))
    }

    fn eq(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        let index = self.index(site)?;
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
        let [xml_base, base] = site.origin.bases(None, &mut self.builder);
        Function::AbsoluteUrl.of([link, xml_base, base])
    }

    /// The decimal mark that a call of `number` names, or else `usual`.
    pub(super) fn decimal_mark(&mut self, site: Site<'_, 't>, usual: &str) -> Result<Expr, Mistake> {
        let check = |_: &mut Self, mark: &str| match mark {
            "," | "." => Ok(mark.into()),
            _ => Err(Mistake::new(0..mark.len(), format!("`{mark}` is not a decimal mark"))
                .help("write \",\" or \".\"")),
        };
        if site.call.arguments.is_empty() {
            Ok(usual.into())
        } else {
            self.compiled(site, check, |mark| mark)
        }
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
        let mark = self.decimal_mark(site, ".")?;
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
