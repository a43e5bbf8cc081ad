//! Lowers the fields of a struct that derives `Scrape`. Each is a typed field, or hands its items to its Rust type.

use super::parse::{self, Call, Children, Declared, Field};
use super::selection::{Dialect, Origin, Selection, Sourced};
use super::{Lowering, new_builder};
use crate::frontend::css;
use crate::frontend::xpath::Contexts;
use crate::ir::{Expr, Plan, Step, Type, Var};
use crate::mistake::Mistake;

pub(crate) struct StructField<'t> {
    pub name: &'t str,
    /// `css`, `xpath` or `query`, and its text. With none, the field reads the struct's own item.
    pub selector: Option<(&'static str, &'t str)>,
    pub attribute: Option<&'t str>,
    /// The name of a typed field's type. With none, the items are handed on.
    pub ty: Option<&'t str>,
    pub is_list: bool,
}

/// What a struct is read from.
#[derive(Clone, PartialEq)]
pub(crate) enum Start {
    Document,
    /// Each of a list of nodes, JSON values or texts.
    Items(Type),
    /// Each of some elements of a document. It is never run, but shows whether the struct can be a stream's record.
    Sample,
}

/// A plan with one record type, whose first values are the fields'.
pub(crate) struct LoweredStruct {
    pub plan: Plan,
    pub given: Option<Given>,
    /// For each field, the alternatives whose items it hands on. A typed field has none.
    pub handed: Vec<Vec<Handed>>,
}

/// The variables that the caller of a plan for [`Start::Items`] fills.
#[derive(Clone, Copy)]
pub(crate) struct Given {
    pub items: Var,
    pub page: Var,
    pub base: Var,
}

pub(crate) struct Handed {
    /// The indexes in the record of the list of items, and of their base URL.
    pub items: usize,
    pub base: usize,
    /// If the items are nodes.
    pub page: Option<Var>,
}

/// `prefix` comes before the fields' names in warnings. Each mistake comes with the index of its field, and its
/// span is in that field's selector.
pub(crate) fn lower<'t>(
    fields: &[StructField<'t>],
    prefix: Option<&'t str>,
    start: &Start,
) -> Result<LoweredStruct, Vec<(usize, Mistake)>> {
    let mut lowering = Lowering::new(new_builder());
    lowering.path.extend(prefix);
    lowering.levels.push(Vec::new());
    let (items, given) = lowering.start(start);
    let each = items.map(|Sourced { selection, origin }| {
        let (Selection::Nodes { contexts: Contexts { nodes: all, .. }, .. }
        | Selection::Texts(all)
        | Selection::Json(all)) = selection;
        let item = lowering.builder.start_list(&all.into());
        lowering.root = Sourced { selection, origin }.then(selection.with_items(item), &lowering.builder);
        (item, all)
    });

    let (mut values, mut extra, mut handed, mut mistakes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, written) in fields.iter().enumerate() {
        let mut extra_index = |value: Expr| {
            extra.push(value);
            fields.len() + extra.len() - 1
        };
        let (field, root, mut alternatives) = (lowering.field_of(written), lowering.root, Vec::new());
        if let Some(declared) = &field.declared {
            let (selection, value) = lowering.typed_field(&field, declared, root);
            lowering.levels[0].push((field.name, selection));
            values.extend(value);
        } else {
            for (list, base, page) in lowering.selected_items(&field, root) {
                values.extend(alternatives.is_empty().then_some(Expr::Take(list)));
                let items = if alternatives.is_empty() { index } else { extra_index(Expr::Take(list)) };
                alternatives.push(Handed { items, base: extra_index(base), page });
            }
        }
        handed.push(alternatives);
        mistakes.extend(lowering.take_mistakes().into_iter().map(|mistake| (index, mistake)));
    }
    if !mistakes.is_empty() {
        return Err(mistakes);
    }

    let names = fields.iter().map(|field| field.name).chain(std::iter::repeat("extra"));
    let builder = &mut lowering.builder;
    let mut result =
        builder.plan.record("", names.map(str::to_owned).zip(values.into_iter().chain(extra)).collect());
    if let Some((item, all)) = each {
        let ty = builder.plan.type_of(&result);
        let list = builder.end_list("all", ty, item, all.into(), |_, list| vec![Step::Push(list, result)]);
        result = Expr::Take(list);
    }
    Ok(LoweredStruct { plan: lowering.builder.finish(result), given, handed })
}

impl<'t> Lowering<'t> {
    /// The list that the struct is read from each of, if any.
    fn start(&mut self, start: &Start) -> (Option<Sourced>, Option<Given>) {
        let nodes = |page, nodes| Selection::Nodes {
            contexts: Contexts { page, nodes, is_document: false },
            made_by: Dialect::Css,
            texts: None,
        };
        match start {
            Start::Document => (None, None),
            Start::Sample => {
                let document = Sourced::INPUT.selection.contexts(&mut self.builder);
                let found = css::select("sample", document, false, &mut self.builder);
                let found = self.keep(found.unwrap_or_else(|_| unreachable!("the selector is valid")));
                (Some(Sourced::INPUT.then(nodes(document.page, found), &self.builder)), None)
            }
            Start::Items(ty) => {
                let variables = [("items", ty.clone().list()), ("page", Type::Page), ("base", Type::Text)];
                let [items, page, base] = variables.map(|(name, ty)| self.builder.plan.variable(name, ty));
                let (selection, nodes) = match ty {
                    Type::Node => {
                        (nodes(page, items), Some(Contexts { page, nodes: items, is_document: false }))
                    }
                    Type::Json => (Selection::Json(items), None),
                    _ => (Selection::Texts(items), None),
                };
                (
                    Some(Sourced { selection, origin: Origin::Given { base, nodes } }),
                    Some(Given { items, page, base }),
                )
            }
        }
    }

    /// After a mistake, the field has an empty pipeline.
    fn field_of(&mut self, written: &StructField<'t>) -> Field<'t> {
        let StructField { name, selector, attribute, ty, is_list } = *written;
        let pipelines = match selector {
            Some(("query", query)) => parse::alternatives(query),
            Some((function, argument)) => Ok(vec![vec![Call::of(function, argument)]]),
            None => Ok(vec![Vec::new()]),
        };
        let mut pipelines = pipelines.unwrap_or_else(|mistake| {
            self.mistakes.push(mistake);
            vec![Vec::new()]
        });
        pipelines.iter_mut().for_each(|calls| calls.extend(attribute.map(|name| Call::of("attr", name))));
        let declared = ty.map(|name| Declared { name, span: 0..0, is_list, is_required: false });
        Field { name, span: 0..0, declared, pipelines, children: Children::None }
    }
}
