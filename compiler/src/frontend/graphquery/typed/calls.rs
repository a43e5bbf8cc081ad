//! Lowers each function of a typed field's pipeline.

use super::super::Lowering;
use super::super::parse::Call;
use super::super::pipeline::Site;
use super::super::selection::{Dialect, Origin, Selection, Sourced};
use super::items::{Held, Items, Values, item_of};
use super::types::ValueType;
use crate::ir::{AttributeStyle, Expr, Form, Function, Part, Step, TextStyle, Type, Var};
use crate::mistake::Mistake;

/// The field that a pipeline belongs to.
#[derive(Clone, Copy)]
pub(super) struct Pipeline<'t> {
    pub own: &'t str,
    pub ty: ValueType,
    pub is_list: bool,
}

impl Pipeline<'_> {
    /// Where a list's last `calls` start with `remove` and work item by item, or else their end.
    pub fn start_of_removal(self, calls: &[&Call<'_>]) -> usize {
        let takes_all = |call: &&Call<'_>| {
            matches!(call.name, "css" | "xpath" | "eq" | "or" | "table" | "pairs" | "link")
        };
        let start = calls.iter().rposition(takes_all).map_or(0, |last| last + 1);
        (start..calls.len()).find(|&at| self.is_list && calls[at].name == "remove").unwrap_or(calls.len())
    }
}

/// Takes values from the nodes of one document, or from values.
pub(super) type Reader<'r, 't> = &'r dyn Fn(&mut Lowering<'t>, Items<'_, 't>) -> Result<Values, Mistake>;

impl<'t> Lowering<'t> {
    /// The branches of a pipeline. `or` adds one, as its text may stand in for items of another kind.
    pub(super) fn typed_pipeline<'c>(
        &mut self,
        pipeline: Pipeline<'t>,
        calls: &[&'c Call<'t>],
        parent: Sourced,
    ) -> Vec<Items<'c, 't>> {
        let mut branches = vec![self.items_of(parent)];
        for (index, &call) in calls.iter().enumerate() {
            let since = self.builder.plan.now();
            branches = match call.name {
                "or" if index + 1 == calls.len() && pipeline.ty != ValueType::Exists => {
                    self.or(branches, call, pipeline)
                }
                "or" => self.or(branches, call, Pipeline { ty: ValueType::Text, ..pipeline }),
                _ => branches.into_iter().map(|items| self.apply(items, call, pipeline)).collect(),
            };
            self.builder.plan.place(since, call.whole.clone());
        }
        branches
    }

    fn items_of<'c>(&mut self, Sourced { selection, origin }: Sourced) -> Items<'c, 't> {
        let held = match selection {
            Selection::Nodes { .. } => Held::Nodes(selection),
            Selection::Texts(items) | Selection::Json(items) => {
                Held::Values(Values::of(items, &mut self.builder.plan))
            }
        };
        Items { held, origin }
    }

    /// After a mistake, the items stay as they are.
    fn apply<'c>(
        &mut self,
        items: Items<'c, 't>,
        call: &'c Call<'t>,
        pipeline: Pipeline<'t>,
    ) -> Items<'c, 't> {
        let since = self.builder.plan.now();
        let has_references = self.has_references(call, pipeline.own);
        let applied =
            self.applied(items.clone(), call, pipeline).map(|new| self.only_if(new, &has_references));
        self.builder.plan.place(since, call.whole.clone());
        applied.unwrap_or_else(|mistake| {
            self.mistakes.push(mistake);
            items
        })
    }

    fn applied<'c>(
        &mut self,
        items: Items<'c, 't>,
        call: &'c Call<'t>,
        pipeline: Pipeline<'t>,
    ) -> Result<Items<'c, 't>, Mistake> {
        let origin = items.origin;
        let held = match (call.name, items.held.clone()) {
            ("format", _) => return Err(call.misplaced_format()),
            ("number", _) => {
                let message = "`number` must end the pipeline of a `number` or `int` field";
                return Err(Mistake::new(call.span.clone(), message).help("there it names the decimal mark"));
            }
            ("link", _) if call.arguments[0].text == pipeline.own => return Ok(items),
            ("css" | "xpath" | "remove", Held::Parsed(texts, calls)) => {
                Held::Parsed(texts, [calls, vec![call]].concat())
            }
            ("css" | "xpath" | "remove", Held::Values(values)) if self.only_text(&values).is_none() => {
                Held::Parsed(self.markup_of(values), vec![call])
            }
            ("eq", Held::Values(values)) => {
                let site = self.site(call, &items, pipeline);
                let (values, index) = (self.elements(values), self.index(site)?);
                let item = values.all(&self.builder.plan).nth(index);
                let item = self.builder.bind("item", item);
                Held::Values(Values::of(item, &mut self.builder.plan))
            }
            ("css" | "xpath" | "remove" | "eq" | "table" | "pairs", _) => {
                let input = self.together(items, pipeline);
                let site = Site { call, own: pipeline.own, input: input.selection, origin: input.origin };
                let selection = self.call(site)?;
                return Ok(self.items_of(input.then(selection, &self.builder)));
            }
            _ => {
                let only = if let Held::Values(values) = &items.held { values.only() } else { None };
                let is_input = only.is_some_and(|text| Selection::Texts(text).is_input(&self.builder));
                let other_origin = self.other_origin(call, pipeline.own, is_input);
                let values = self.values(items, pipeline, &|this, items| this.each(items, call, pipeline))?;
                return Ok(Items { held: Held::Values(values), origin: other_origin.unwrap_or(origin) });
            }
        };
        Ok(Items { held, origin })
    }

    fn only_text(&self, values: &Values) -> Option<Var> {
        values.only().filter(|&var| self.builder.plan[var].ty == Type::Text)
    }

    /// For a call that takes its arguments once, where `{$}` is the text of all the items.
    fn site<'c>(
        &mut self,
        call: &'c Call<'t>,
        items: &Items<'_, 't>,
        pipeline: Pipeline<'t>,
    ) -> Site<'c, 't> {
        let input = match call.reads_input(pipeline.own) {
            true => {
                let texts = self.values(items.clone(), pipeline, &|this, items| Ok(this.texts(items)));
                let texts = texts.map_or("".into(), |texts| texts.all(&self.builder.plan));
                Selection::Texts(self.keep(texts))
            }
            false => Sourced::INPUT.selection,
        };
        Site { call, own: pipeline.own, input, origin: items.origin }
    }

    /// The items as one selection. Several texts make one document.
    pub(super) fn together(&mut self, items: Items<'_, 't>, pipeline: Pipeline<'t>) -> Sourced {
        let (texts, calls) = match items.held {
            Held::Nodes(selection) => return Sourced { selection, origin: items.origin },
            Held::Values(values) => (self.markup_of(values), Vec::new()),
            Held::Parsed(texts, calls) => (texts, calls),
        };
        let texts = self.keep(texts.all(&self.builder.plan));
        let parsed = self.parsed(texts, &calls, items.origin, pipeline);
        self.together(parsed, pipeline)
    }

    /// What `calls` select in the document that `texts` make.
    fn parsed<'c>(
        &mut self,
        texts: Var,
        calls: &[&'c Call<'t>],
        origin: Origin,
        pipeline: Pipeline<'t>,
    ) -> Items<'c, 't> {
        let contexts = Selection::Texts(texts).contexts(&mut self.builder);
        let document = Selection::Nodes { contexts, made_by: Dialect::Css, texts: None };
        let document = Items { held: Held::Nodes(document), origin };
        calls.iter().fold(document, |items, call| self.apply(items, call, pipeline))
    }

    /// What `read` takes from the items, in each of their documents.
    pub(super) fn values(
        &mut self,
        items: Items<'_, 't>,
        pipeline: Pipeline<'t>,
        read: Reader<'_, 't>,
    ) -> Result<Values, Mistake> {
        let Held::Parsed(texts, calls) = items.held else { return read(self, items) };
        self.in_loop(texts, |this, text| {
            let nodes = this.parsed(text, &calls, items.origin, pipeline);
            this.values(nodes, pipeline, read)
        })
    }

    /// What the field reads after `calls`. Each node goes through them alone, so that `remove` keeps a node which
    /// it takes out of another.
    pub(super) fn read_each_after<'c>(
        &mut self,
        calls: &[&'c Call<'t>],
        items: Items<'c, 't>,
        pipeline: Pipeline<'t>,
    ) -> Values {
        let read = |this: &mut Self, items| {
            let items = calls.iter().fold(items, |items, call| this.apply(items, call, pipeline));
            this.read(items, pipeline)
        };
        match items.held {
            Held::Nodes(nodes @ Selection::Nodes { contexts, texts: None, .. }) if !calls.is_empty() => {
                let each = Values::of(contexts.nodes, &mut self.builder.plan);
                let values = self.in_loop(each, |this, node| {
                    let node = Sourced { selection: nodes, origin: items.origin }
                        .then(nodes.with_items(node), &this.builder);
                    let items = this.items_of(node);
                    Ok(read(this, items))
                });
                values.expect("reading makes no mistake")
            }
            _ => read(self, items),
        }
    }

    /// As [`Lowering::map`], for a `body` that needs steps of its own.
    fn in_loop(
        &mut self,
        items: Values,
        body: impl FnOnce(&mut Self, Var) -> Result<Values, Mistake>,
    ) -> Result<Values, Mistake> {
        if let Some(only) = items.only() {
            return body(self, only);
        }
        let items = Expr::from(self.keep(items.all(&self.builder.plan)));
        let item = self.builder.start_list(&items);
        let values = body(self, item);
        let ty = values.as_ref().map_or(Type::Text, |values| values.ty(&self.builder.plan));
        let found = values.as_ref().ok().cloned();
        let list = self.builder.end_list("items", ty, item, items, |plan, list| {
            found.map_or(Vec::new(), |found| {
                let value = item_of(&found.values, plan);
                found.for_each(value, vec![Step::Push(list, value.into())], plan)
            })
        });
        values.map(|_| Values::of(list, &mut self.builder.plan))
    }

    /// The items of `body` for each of `values`.
    pub(super) fn map(&mut self, values: Values, body: impl FnOnce(&mut Self, Var) -> Expr) -> Values {
        let item = item_of(&values.values, &mut self.builder.plan);
        let body = body(self, item);
        values.then(item, body, &mut self.builder)
    }

    pub(super) fn filter(&mut self, values: Values, test: impl FnOnce(Var) -> Expr) -> Values {
        let item = self.builder.plan.item_of(&values.values);
        values.filtered(item, test(item), &mut self.builder.plan)
    }

    /// Lowers a function that applies to each item.
    fn each(
        &mut self,
        items: Items<'_, 't>,
        call: &Call<'t>,
        pipeline: Pipeline<'t>,
    ) -> Result<Values, Mistake> {
        let origin = items.origin;
        let at = |input: Selection| Site { call, own: pipeline.own, input, origin };
        let per_text = |this: &mut Self, items, body: &dyn Fn(&mut Self, Var, Site<'_, 't>) -> Expr| {
            let texts = this.texts(items);
            this.map(texts, |this, text| body(this, text, at(Selection::Texts(text))))
        };
        Ok(match (call.name, items.held.clone()) {
            ("srcset", Held::Nodes(nodes)) => self.called(at(nodes))?,
            ("jsonld" | "js" | "microdata", Held::Nodes(nodes @ Selection::Nodes { contexts, .. })) => {
                let each = Values::of(contexts.nodes, &mut self.builder.plan);
                self.in_loop(each, |this, node| this.called(at(nodes.with_items(node))))?
            }
            ("jsonld" | "js" | "microdata" | "srcset", Held::Values(values)) => {
                let texts = self.markup_of(values);
                self.in_loop(texts, |this, text| this.called(at(Selection::Texts(text))))?
            }
            ("attr", Held::Nodes(Selection::Nodes { contexts, made_by, .. })) => {
                let site = self.site(call, &items, pipeline);
                let name = self.argument(site, 0);
                // Only XPath selects attributes.
                let style = if made_by == Dialect::Xpath {
                    AttributeStyle::DecodedOrItself
                } else {
                    AttributeStyle::Decoded
                };
                let nodes = Values::of(contexts.nodes, &mut self.builder.plan);
                self.map(nodes, |_, node| Expr::read(node, Part::Attribute(name, style), contexts.page))
            }
            ("attr", _) => Values { source: None, values: Expr::Empty(Type::Text.optional()) },
            ("link", _) => match self.printed_value(&call.arguments[0].text) {
                Some(printed) => Values::of(printed, &mut self.builder.plan),
                None => self.called(at(Sourced::INPUT.selection))?,
            },
            ("string", Held::Nodes(nodes)) => self.read_nodes(nodes, |_, _| Part::Markup),
            ("string", Held::Values(values)) if values.ty(&self.builder.plan) == Type::Json => {
                let values = self.filter(values, |json| Function::HasJsonValue.of([json.into()]));
                self.map(values, |_, json| Expr::read(json, Part::Markup, None))
            }
            ("text", Held::Values(values)) if values.ty(&self.builder.plan) == Type::Json => {
                let values = self.elements(values);
                self.map(values, |_, json| Function::JsonAsHtml.of([json.into()]))
            }
            ("string" | "text", _) => self.texts(items),
            ("json", held) => {
                let site = self.site(call, &items, pipeline);
                let values = match held {
                    Held::Values(values) if values.ty(&self.builder.plan) == Type::Json => values,
                    _ => per_text(self, items, &|_, text, _| Expr::open(text, Form::LenientJson)),
                };
                let json = item_of(&values.values, &mut self.builder.plan);
                let found = self.json_path(site, json)?;
                values.then(json, found, &mut self.builder)
            }
            ("regex", _) => {
                let site = self.site(call, &items, pipeline);
                let regex = self.compiled_regex(site)?;
                per_text(self, items, &|_, text, _| Function::Matches.of([regex.clone(), text.into()]))
            }
            // The whole input stays the input.
            ("trim", Held::Values(values)) if let Some(text) = self.only_text(&values) => {
                self.called(at(Selection::Texts(text)))?
            }
            ("trim", _) => per_text(self, items, &|_, text, _| Function::Trim.of([text.into()])),
            ("replace", _) => per_text(self, items, &|this, text, site| {
                Function::Replace.of([text.into(), this.argument(site, 0), this.argument(site, 1)])
            }),
            ("template", _) => per_text(self, items, &|this, _, site| this.argument(site, 0)),
            _ if call.arguments.is_empty() => {
                let texts = self.texts(items);
                self.resolved(texts, origin)
            }
            _ => per_text(self, items, &|this, link, site| {
                Function::AbsoluteUrl.of([link.into(), "".into(), this.argument(site, 0)])
            }),
        })
    }

    /// The values that a function gives in an untyped field too.
    fn called(&mut self, site: Site<'_, 't>) -> Result<Values, Mistake> {
        let (Selection::Texts(values) | Selection::Json(values)) = self.call(site)? else {
            unreachable!("only selectors give nodes")
        };
        Ok(Values::of(values, &mut self.builder.plan))
    }

    fn or<'c>(
        &mut self,
        branches: Vec<Items<'c, 't>>,
        call: &'c Call<'t>,
        pipeline: Pipeline<'t>,
    ) -> Vec<Items<'c, 't>> {
        let mut filled = Vec::new();
        for items in &branches {
            let values = self.read(items.clone(), pipeline);
            filled.push(self.not_blank(values, pipeline.ty).exists());
        }
        let is_filled = Expr::from(self.builder.bind("filled", Expr::any(filled)));
        let site = self.site(call, &branches[0], pipeline);
        let text = self.argument(site, 0);
        let text =
            Sourced { selection: Selection::Texts(self.builder.bind("text", text)), origin: site.origin };
        let is_wanted = Expr::all([!is_filled.clone(), self.has_references(call, pipeline.own)]);
        let fallback = self.items_of(text);
        let mut branches = Vec::from_iter(branches.into_iter().map(|items| self.only_if(items, &is_filled)));
        branches.push(self.only_if(fallback, &is_wanted));
        branches
    }

    /// The items if `condition` holds, and else none.
    fn only_if<'c>(&mut self, items: Items<'c, 't>, condition: &Expr) -> Items<'c, 't> {
        if condition.is_true() {
            return items;
        }
        let held = match items.held {
            Held::Nodes(nodes) => {
                let node = self.builder.plan.item_of(&nodes.items());
                let kept = nodes.with_items(self.keep(nodes.items().filtered(node, condition.clone())));
                return self
                    .items_of(Sourced { selection: nodes, origin: items.origin }.then(kept, &self.builder));
            }
            Held::Values(values) => Held::Values(self.filter(values, |_| condition.clone())),
            Held::Parsed(texts, calls) => Held::Parsed(self.filter(texts, |_| condition.clone()), calls),
        };
        Items { held, ..items }
    }

    /// Each item's text.
    fn texts(&mut self, items: Items<'_, 't>) -> Values {
        match items.held {
            Held::Nodes(nodes) => self.read_nodes(nodes, |_, _| Part::Text(TextStyle::Visible)),
            Held::Values(values) | Held::Parsed(values, _) => self.json_as(values, Function::JsonLine),
        }
    }

    /// Each value's text, to be parsed.
    fn markup_of(&mut self, values: Values) -> Values {
        self.json_as(values, Function::JsonString)
    }

    /// Texts as they are, and what `read` gives for JSON.
    fn json_as(&mut self, values: Values, read: Function) -> Values {
        if values.ty(&self.builder.plan) != Type::Json {
            return values;
        }
        let elements = self.elements(values);
        self.map(elements, |_, json| read.of([json.into()]))
    }

    /// With each JSON array replaced by its elements, and no nulls.
    pub(super) fn elements(&mut self, values: Values) -> Values {
        match values.ty(&self.builder.plan) {
            Type::Json => self.map(values, |_, json| Function::Leaves.of([json.into()])),
            _ => values,
        }
    }
}
