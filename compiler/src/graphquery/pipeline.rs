//! Lowers a field's pipeline, one function at a time.

use super::Lowering;
use super::parse::{Argument, Call, Children, Field};
use super::selection::{Dialect, Selection};
use crate::ir::{Expr, Function, Literal, Plan, Purpose, Type, Var};
use crate::xpath::Contexts;
use crate::{Mistake, css, go_regex, json_path, xpath};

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
struct Site<'c, 't> {
    call: &'c Call<'t>,
    own: &'c str,
    input: Selection,
}

impl<'t> Lowering<'t> {
    /// The field's selection, and its value too if it ends in `number()`.
    pub(super) fn pipeline(&mut self, field: &Field<'t>, mut input: Selection) -> (Selection, Option<Expr>) {
        let mut number = None;
        for (index, call) in field.calls.iter().enumerate() {
            let (site, since) = (Site { call, own: field.name, input }, self.builder.plan.now());
            let is_last = index + 1 == field.calls.len() && matches!(field.children, Children::None);
            let checked = Mistake::check_call(
                "function",
                call.name,
                call.span.clone(),
                call.arguments.len(),
                &FUNCTIONS,
            );
            let done = checked.and_then(|()| match call.name {
                "number" => self.number(site, is_last).map(|value| number = Some(value)),
                _ => self.call(site).map(|selection| input = selection),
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
        Ok(Selection::Texts(self.builder.bind("text", text)))
    }

    fn string(&mut self, site: Site<'_, 't>) -> Expr {
        site.input.string(&mut self.builder).into()
    }

    /// An argument with its placeholders filled. It is literal if it has none.
    fn argument(&mut self, site: Site<'_, 't>, index: usize) -> Expr {
        let text = site.call.arguments[index].text.as_str();
        let (mut parts, mut copied, mut searched) = (Vec::new(), 0, 0);
        while let Some((before, after)) = text[searched..].split_once("{$")
            && let Some((name, _)) = after.split_once('}')
        {
            let start = searched + before.len();
            searched = start + name.len() + "{$}".len();
            let value = match name {
                _ if name.is_empty() || name == site.own => self.string(site),
                _ => match self.look_up(name) {
                    Some(selection) => selection.text(&mut self.builder).into(),
                    None => continue,
                },
            };
            parts.extend((copied < start).then(|| text[copied..start].into()).into_iter().chain([value]));
            copied = searched;
        }
        parts.extend((parts.is_empty() || copied < text.len()).then(|| text[copied..].into()));
        if parts.len() == 1 { parts.remove(0) } else { Function::Join.of([Expr::Concat(parts), "".into()]) }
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
        let from = site.input.contexts(Dialect::Css, &mut self.builder);
        let found = self.compiled(
            site,
            |this, selector| css::select(selector, from.nodes, from.page, &mut this.builder),
            |selector| Function::DynamicCss.on(from.page, [selector, from.nodes.into()]),
        )?;
        Ok(self.nodes(found, from, Dialect::Css, None))
    }

    fn xpath(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        let from = site.input.contexts(Dialect::Xpath, &mut self.builder);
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
                let value = Function::ReadJson.of([self.string(site)]);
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
        // Unlike `css`, this takes a script that is itself selected.
        let from = match site.input {
            Selection::Nodes { contexts, .. } => contexts,
            other => other.contexts(Dialect::Css, &mut self.builder),
        };
        let (page, types) = (from.page, self.argument(site, 0));
        let roots = if from.is_document {
            from.nodes
        } else {
            self.keep(Function::InDocumentOrder.of([from.nodes.into()]))
        };
        let since = self.builder.plan.now();
        let mut scripts = css::select(LINKED_DATA, roots, page, &mut self.builder)?;
        if !from.is_document {
            let root = self.builder.plan.variable("node", Type::Node);
            let is_script = css::matches(LINKED_DATA, root, page, &mut self.builder)?;
            let selected = Expr::from(roots).filtered(root, is_script);
            scripts = Function::InDocumentOrder.of([Expr::Concat(vec![selected, scripts])]);
        }
        let plan = &mut self.builder.plan;
        // That selector is not in the query.
        plan.relocate(since, |_| site.call.whole.clone());
        let objects = plan.each(Purpose::Map, scripts, |_, script| {
            Function::TypedObject.of([Function::NodeText.on(page, [script.into()]), types])
        });
        let first =
            plan.each(Purpose::Filter, objects, |_, object| Function::JsonExists.of([object.into()])).nth(0);
        Ok(Selection::Json(self.builder.bind("json", first.or_default())))
    }

    fn regex(&mut self, site: Site<'_, 't>) -> Result<Selection, Mistake> {
        let regex = self.compiled(
            site,
            |_, source| go_regex::compile(source).map(|regex| Expr::Literal(Literal::Regex(regex))),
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
            Selection::Json(array) => Function::Elements.of([array.into()]).nth(index).or_default(),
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
        if let Some(selection) = self.look_up(name) {
            return Ok(Selection::Texts(selection.text(&mut self.builder)));
        }
        let in_scope: Vec<&str> =
            self.levels.iter().flatten().map(|&(name, _)| name).take(20).chain(["__ROOT__"]).collect();
        let message =
            format!("`{name}` is no earlier field of this level, and no field of a level around it");
        Err(argument.locate(Mistake::new(0..name.len(), message).suggest(name, &in_scope)))
    }

    fn attr(&mut self, site: Site<'_, 't>) -> Expr {
        let Selection::Nodes { contexts, .. } = site.input else { return "".into() };
        let name = self.argument(site, 0);
        self.builder.plan.of_first(contexts.nodes.into(), |_, node| {
            Function::NamedValue.on(contexts.page, [node.into(), name])
        })
    }

    fn absolute(&mut self, site: Site<'_, 't>) -> Expr {
        let reference = match site.input {
            Selection::Nodes { .. } => site.input.text(&mut self.builder).into(),
            _ => self.string(site),
        };
        let base = if site.call.arguments.is_empty() {
            let page = Selection::Texts(Plan::INPUT).contexts(Dialect::Css, &mut self.builder).page;
            self.builder.bind("base", Function::BaseUrl.on(page, [])).into()
        } else {
            self.argument(site, 0)
        };
        Function::EncodedAbsolute.of([reference, base])
    }

    fn number(&mut self, site: Site<'_, 't>, is_last: bool) -> Result<Expr, Mistake> {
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
        Ok(Function::Number.of([site.input.text(&mut self.builder).into(), mark]))
    }
}

/// Whether an XPath with placeholders gives a string, number or boolean, if each stands for a name.
fn gives_a_value(path: &str) -> bool {
    let mut pieces = path.split("{$");
    let first = pieces.next().unwrap_or_default();
    let sample: Vec<&str> =
        pieces.flat_map(|piece| ["x", piece.split_once('}').map_or("", |(_, after)| after)]).collect();
    super::argument::xpath(&(first.to_owned() + &sample.concat()))
        .is_some_and(|argument| argument.gives_text())
}
