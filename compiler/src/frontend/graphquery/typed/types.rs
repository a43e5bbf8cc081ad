//! The types that a field can declare, and how each reads and converts an item.

use scrapec_runtime::value::typed::check_format;

use super::super::Lowering;
use super::super::parse::Declared;
use super::super::pipeline::Site;
use super::super::selection::{Origin, Selection};
use super::calls::Pipeline;
use super::items::{Held, Items, Values, for_items, item_of, push_each};
use crate::ir::{Expr, Function, Part, Step, TextStyle, Type, Var};
use crate::mistake::Mistake;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ValueType {
    Text,
    Lines,
    Markdown,
    Html,
    Url,
    Number,
    Int,
    Bool,
    Exists,
    Date,
    Datetime,
    Duration,
    Json,
}

const TYPES: [(&str, ValueType); 13] = [
    ("text", ValueType::Text),
    ("lines", ValueType::Lines),
    ("markdown", ValueType::Markdown),
    ("html", ValueType::Html),
    ("url", ValueType::Url),
    ("number", ValueType::Number),
    ("int", ValueType::Int),
    ("bool", ValueType::Bool),
    ("exists", ValueType::Exists),
    ("date", ValueType::Date),
    ("datetime", ValueType::Datetime),
    ("duration", ValueType::Duration),
    ("json", ValueType::Json),
];

/// What other languages call them.
const SYNONYMS: [(&str, &str); 8] = [
    ("string", "text"),
    ("str", "text"),
    ("float", "number"),
    ("decimal", "number"),
    ("integer", "int"),
    ("boolean", "bool"),
    ("timestamp", "datetime"),
    ("link", "url"),
];

/// How the items of one pipeline become values.
pub(super) struct Conversion {
    pub ty: ValueType,
    /// The decimal mark or the format of dates. It is empty if none is named.
    pub argument: Expr,
    pub origin: Origin,
}

impl ValueType {
    pub fn of(Declared { name, span, is_list, .. }: &Declared<'_>) -> Result<ValueType, Mistake> {
        match TYPES.iter().find(|(known, _)| known == name) {
            Some((_, ValueType::Exists)) if *is_list => {
                Err(Mistake::new(span.clone(), "`exists` cannot be a list")
                    .help("it says whether there is any item"))
            }
            Some(&(_, ty)) => Ok(ty),
            None => {
                let meant = SYNONYMS.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
                let mistake = Mistake::new(span.clone(), format!("unknown type `{name}`"));
                Err(mistake.suggest(meant.map_or(name, |(_, meant)| meant), &TYPES.map(|(name, _)| name)))
            }
        }
    }

    pub fn in_plan(self) -> Type {
        use ValueType as V;
        match self {
            V::Text | V::Lines | V::Markdown | V::Html | V::Url => Type::Text,
            V::Number => Type::Float,
            V::Int => Type::Int,
            V::Bool | V::Exists => Type::Bool,
            V::Date => Type::Date,
            V::Datetime => Type::Timestamp,
            V::Duration => Type::Duration,
            V::Json => Type::Datum,
        }
    }

    /// The function that may end a pipeline, to give the conversion its argument.
    pub fn last_call(self) -> Option<&'static str> {
        match self {
            ValueType::Number | ValueType::Int => Some("number"),
            ValueType::Date | ValueType::Datetime => Some("format"),
            _ => None,
        }
    }

    /// Whether a blank item keeps its place in a list.
    fn keeps_blanks(self) -> bool {
        self.in_plan() == Type::Text && self != ValueType::Url
    }
}

impl<'t> Lowering<'t> {
    pub(super) fn conversion_argument(&mut self, site: Site<'_, 't>) -> Result<Expr, Mistake> {
        if site.call.name == "number" {
            return self.decimal_mark(site, "");
        }
        let check = |_: &mut Self, format: &str| {
            check_format(format)
                .map(|()| format.into())
                .map_err(|problem| Mistake::new(0..format.len(), problem))
        };
        self.compiled(site, check, |format| format)
    }

    /// What the field's type reads of each item: a text, or else a JSON value.
    pub(super) fn read(&mut self, items: Items<'_, 't>, pipeline: Pipeline<'t>) -> Values {
        let read = self.values(items, pipeline, &|this, items| Ok(this.read_in_document(items, pipeline)));
        read.expect("reading makes no mistake")
    }

    fn read_in_document(&mut self, Items { held, origin }: Items<'_, 't>, pipeline: Pipeline<'t>) -> Values {
        use ValueType as V;
        let ty = pipeline.ty;
        let texts = match held {
            Held::Nodes(Selection::Nodes { contexts, texts: None, .. }) if ty == V::Exists => {
                Values::of(contexts.nodes, &mut self.builder.plan)
            }
            Held::Nodes(nodes) => self.read_nodes(nodes, |this, each| match ty {
                V::Lines => Part::Text(TextStyle::Lines),
                V::Markdown => Part::Markdown(origin.base(each, &mut this.builder)),
                V::Html => Part::Markup,
                V::Url => Part::Text(TextStyle::Link),
                V::Number | V::Int => Part::Text(TextStyle::VisibleNumeral),
                _ => Part::Text(TextStyle::Visible),
            }),
            Held::Values(values) | Held::Parsed(values, _) => match (values.ty(&self.builder.plan), ty) {
                (Type::Json, V::Json) if !pipeline.is_list => {
                    return self.filter(values, |json| Function::HasJsonValue.of([json.into()]));
                }
                (Type::Json, _) => return self.elements(values),
                (_, V::Lines) => self.map(values, |_, text| Function::TextLines.of([text.into()])),
                (_, V::Markdown) => {
                    let base = origin.base(values.source, &mut self.builder);
                    self.map(values, |_, html| Function::HtmlToMarkdown.of([html.into(), base]))
                }
                (_, V::Html | V::Url | V::Exists | V::Json) => values,
                _ => self.map(values, |_, text| Function::SingleLine.of([text.into()])),
            },
        };
        if ty != V::Url {
            return texts;
        }
        let links = self.filter(texts, |link| !Function::IsBlank.of([link.into()]));
        self.resolved(links, origin)
    }

    /// One `part` of each node. It is given the variable for each, and all the nodes.
    pub(super) fn read_nodes(
        &mut self,
        nodes: Selection,
        part: impl FnOnce(&mut Self, Option<(Var, Var)>) -> Part,
    ) -> Values {
        let Selection::Nodes { contexts, texts, .. } = nodes else { unreachable!("they are nodes") };
        let each = Values::of(contexts.nodes, &mut self.builder.plan);
        let part = part(self, each.source);
        let own = self.map(each, |_, node| Expr::read(node, part, contexts.page));
        let Some(texts) = texts else { return own };
        Values { source: None, values: Expr::Concat(vec![own.all(&self.builder.plan), texts.into()]) }
    }

    /// Each link, resolved against the base that holds where it stands.
    pub(super) fn resolved(&mut self, links: Values, origin: Origin) -> Values {
        let [xml_base, base] = origin.bases(links.source, &mut self.builder);
        self.map(links, |_, link| Function::AbsoluteUrl.of([link.into(), xml_base, base]))
    }

    /// All that was read and is not blank.
    pub(super) fn not_blank(&mut self, values: Values, ty: ValueType) -> Expr {
        let all = values.all(&self.builder.plan);
        let item = self.builder.plan.item_of(&all);
        all.filtered(item, !self.is_blank(item, ty))
    }

    fn is_blank(&self, item: Var, ty: ValueType) -> Expr {
        match (&self.builder.plan[item].ty, ty) {
            (Type::Json, ValueType::Json) | (Type::Text, ValueType::Url) => false.into(),
            (Type::Json, _) => Function::IsBlankJson.of([item.into()]),
            _ => Function::IsBlank.of([item.into()]),
        }
    }

    /// The steps that fill `list`. An item that does not convert is a warning about the field called `name`.
    pub(super) fn push_converted(
        &mut self,
        values: Values,
        conversion: &Conversion,
        name: &str,
        list: Var,
    ) -> Vec<Step> {
        let item = item_of(&values.values, &mut self.builder.plan);
        let (value, is_blank) = (self.convert(item, conversion, name), self.is_blank(item, conversion.ty));
        let plan = &mut self.builder.plan;
        let body = if conversion.ty.keeps_blanks() {
            let text = item_of(&value, plan);
            push_each(for_items(value, text, Function::EmptyIfBlank.of([text.into()]), plan), list, plan)
        } else {
            Step::all_if(!is_blank, push_each(value, list, plan))
        };
        values.for_each(item, body, plan)
    }

    /// The value of the item that an option holds, if it has one. An empty `name` leaves out the warning.
    pub(super) fn converted(&mut self, first: Expr, conversion: &Conversion, name: &str) -> Expr {
        let item = item_of(&first, &mut self.builder.plan);
        let value = self.convert(item, conversion, name);
        let value = for_items(first, item, value, &self.builder.plan);
        if self.builder.plan[item].ty != Type::Json || conversion.ty != ValueType::Markdown {
            return value;
        }
        // Only now is it known whether the markup in a string had any text.
        self.not_blank(Values { source: None, values: value }, ValueType::Markdown).nth(0)
    }

    /// The value of one item, or an option of it.
    fn convert(&mut self, item: Var, conversion: &Conversion, name: &str) -> Expr {
        use ValueType as V;
        let Conversion { ty, ref argument, origin } = *conversion;
        let of_text = |text: Expr| match ty {
            V::Number => Function::TypedNumber.of([text, argument.clone(), name.into()]),
            V::Int => Function::TypedInt.of([text, argument.clone(), name.into()]),
            V::Bool => Function::TypedBool.of([text, name.into()]),
            V::Date => Function::TypedDate.of([text, argument.clone(), name.into()]),
            V::Datetime => Function::TypedDatetime.of([text, argument.clone(), name.into()]),
            V::Duration => Function::TypedDuration.of([text, name.into()]),
            V::Json => Function::TypedJson.of([text, name.into()]),
            _ => text,
        };
        if self.builder.plan[item].ty == Type::Text {
            return of_text(item.into());
        }
        let scalar = self.builder.plan.item_of(&item.into());
        let value = match ty {
            V::Json => return Function::JsonToDatum.of([item.into()]),
            V::Number => return Function::JsonToNumber.of([item.into(), argument.clone(), name.into()]),
            V::Int => return Function::JsonToInt.of([item.into(), argument.clone(), name.into()]),
            V::Lines => Function::JsonLines.of([scalar.into()]),
            V::Html => Function::JsonString.of([scalar.into()]),
            V::Markdown => Function::HtmlToMarkdown
                .of([Function::JsonString.of([scalar.into()]), origin.base(None, &mut self.builder)]),
            V::Url => {
                let [xml_base, base] = origin.bases(None, &mut self.builder);
                Function::AbsoluteUrl.of([Function::JsonLine.of([scalar.into()]), xml_base, base])
            }
            _ => of_text(Function::JsonLine.of([scalar.into()])),
        };
        for_items(Function::JsonScalar.of([item.into(), name.into()]), scalar, value, &self.builder.plan)
    }
}
