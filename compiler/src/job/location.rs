//! Parses a tree selector's locations, and lowers them to one plan.

use std::ops::Range;

use scrapec_runtime::Reading;
use scrapec_runtime::dom::Kind;

use crate::ir::{
    self, AttributeStyle, Axis, Builder, Expr, Field, Form, Function, Part, Plan, Purpose, Record,
    RecordKind, Test, TextStyle, Type, Var,
};
use crate::limits;
use crate::mistake::Mistake;

pub(super) struct Location<'t> {
    as_markup: bool,
    steps: Vec<Step<'t>>,
}

#[derive(Default)]
struct Step<'t> {
    name: &'t str,
    /// An attribute, and its value.
    condition: Option<(&'t str, &'t str)>,
    attribute: Option<&'t str>,
    span: Range<usize>,
}

impl<'t> Location<'t> {
    pub fn parse(text: &'t str) -> Result<Self, Mistake> {
        let mut rest = text.strip_prefix("@html@").unwrap_or(text);
        let mut location = Location { as_markup: rest.len() < text.len(), steps: Vec::new() };
        loop {
            let start = text.len() - rest.len();
            let step = Step::parse(&mut rest).map_err(|mistake| mistake.shifted(start))?;
            location.steps.push(Step { span: start..text.len() - rest.len(), ..step });
            if location.steps.len() > limits::depth() {
                return Err(limits::too_deep(start..text.len()));
            }
            rest = rest.strip_prefix('/').unwrap_or(rest);
            if rest.is_empty() {
                return Ok(location);
            }
        }
    }

    /// The same location in a file that has `offset` bytes before it.
    pub fn written_at(mut self, offset: usize) -> Self {
        self.steps.iter_mut().for_each(|step| step.span = step.span.start + offset..step.span.end + offset);
        self
    }

    fn attribute(&self) -> Option<&'t str> {
        self.steps.last()?.attribute
    }

    pub fn gives_markup(&self) -> bool {
        self.as_markup && self.attribute().is_none()
    }
}

impl<'t> Step<'t> {
    /// Reads up to the `/` after the step.
    fn parse(rest: &mut &'t str) -> Result<Self, Mistake> {
        let length = rest.len();
        let malformed = |span: Range<usize>, problem: &str| {
            Mistake::new(span, format!("malformed location: {problem}"))
                .help("steps are joined by `/`, as in `html/body/*/a(rel:next)@href`")
        };
        let take_name = |rest: &mut &'t str| {
            let (start, name);
            (start, (name, *rest)) =
                (length - rest.len(), rest.split_at(rest.find(['/', '(', '@']).unwrap_or(rest.len())));
            if name.is_empty() { Err(malformed(start..start, "a name is missing here")) } else { Ok(name) }
        };
        let mut step = Step { name: take_name(rest)?, ..Step::default() };
        while !rest.is_empty() && !rest.starts_with('/') {
            let start = length - rest.len();
            if let Some(after) = rest.strip_prefix('@').filter(|_| step.attribute.is_none()) {
                *rest = after;
                step.attribute = Some(take_name(rest)?);
            } else if let Some(inside) = rest.strip_prefix('(').filter(|_| step.condition.is_none()) {
                let is_last =
                    |&end: &usize| matches!(inside.as_bytes().get(end + 1), None | Some(b'/' | b'@'));
                let end = inside.match_indices(')').map(|(end, _)| end).find(is_last);
                let end =
                    end.ok_or_else(|| malformed(start..length, "the condition has no `)` at its end"))?;
                let condition = inside[..end].split_once(':');
                step.condition = Some(
                    condition.ok_or_else(|| malformed(start..start + end + 2, "the condition has no `:`"))?,
                );
                *rest = &inside[end + 1..];
            } else {
                return Err(malformed(start..start + 1, "a step has only one condition and one attribute"));
            }
        }
        Ok(step)
    }

    fn is_for_elements(&self) -> bool {
        !matches!(self.name, "#text" | "#comment")
    }
}

/// The plan that gives a list of values for each location.
pub(super) fn lower(locations: &[Location<'_>]) -> Plan {
    let mut builder = Builder::new(Plan::new(Reading::default()));
    let page = builder.bind("page", Expr::open(Plan::INPUT, Form::WholeMarkup));
    let (document, memo) = (builder.bind("document", Expr::Root(page)), builder.memo(page));
    let mut lowering = Lowering { builder, page, memo };
    let lists: Vec<Expr> =
        locations.iter().map(|location| lowering.values(location, document).into()).collect();

    let fields = (0..lists.len()).map(|index| Field::new(index.to_string(), Type::Text.list())).collect();
    let record =
        lowering.builder.plan.record_type(Record { name: "lists".into(), fields, kind: RecordKind::Tuple });
    lowering.builder.finish(Expr::Record(record, lists))
}

/// As [`lower`], but the result is an object with these keys.
pub(super) fn lower_named(names: &[&str], locations: &[Location<'_>]) -> Plan {
    let mut plan = lower(locations);
    if let Type::Record(lists) = plan.type_of(&plan.result) {
        let lists = &mut plan.records[lists.0];
        lists.kind = RecordKind::Object;
        lists.fields.iter_mut().zip(names).for_each(|(field, &name)| name.clone_into(&mut field.key));
    }
    plan
}

struct Lowering {
    builder: Builder,
    page: Var,
    memo: Var,
}

impl Lowering {
    fn values(&mut self, location: &Location<'_>, document: Var) -> Var {
        let (nodes, page, memo) = (self.nodes(&location.steps, document), self.page, self.memo);
        let since = self.builder.plan.now();
        let node = self.builder.start_list(&nodes.into());
        let value = match location.attribute() {
            Some(name) => {
                Expr::read(node, Part::Attribute(name.into(), AttributeStyle::Spelled), page).or_default()
            }
            None if location.as_markup => Expr::read(node, Part::PlainMarkup, page),
            None => Expr::read(node, Part::Text(TextStyle::Readable(memo)), page),
        };
        let ty = self.builder.plan.type_of(&value);
        let values = self
            .builder
            .end_list("values", ty, node, nodes.into(), |_, list| vec![ir::Step::Push(list, value)]);
        self.builder.plan.place(since, location.steps.last().map_or(0..0, |last| last.span.clone()));
        values
    }

    /// The nodes that `steps` lead to, in document order.
    fn nodes(&mut self, steps: &[Step<'_>], mut nodes: Var) -> Var {
        let (page, mut skips_levels, mut may_nest) = (self.page, false, false);
        for (index, step) in steps.iter().enumerate() {
            skips_levels |= step.name == "*";
            if step.name == "*" && step.condition.is_none() && index + 1 < steps.len() {
                continue;
            }
            let since = self.builder.plan.now();
            let kind = if step.is_for_elements() { Test::ELEMENT } else { Test::Any };
            let found = if skips_levels {
                self.passing(step, Expr::select(nodes, Axis::Descendants, kind, page), true)
            } else {
                let parent = self.builder.plan.variable("parent", Type::Node);
                let children = if may_be_left_out(&steps[..=index]) {
                    let name = Test::Name(step.name.to_owned());
                    self.passing(step, Expr::select(parent, Axis::ChildrenOrSelf, name, page), false)
                } else {
                    self.passing(step, Expr::select(parent, Axis::Children, kind, page), true)
                };
                let all = Expr::from(nodes).each(Purpose::FlatMap, parent, children);
                if may_nest { Function::InDocumentOrder.of([all]) } else { all }
            };
            may_nest |= std::mem::take(&mut skips_levels);
            nodes = self.builder.bind("nodes", found.collect());
            self.builder.plan.place(since, step.span.clone());
        }
        nodes
    }

    /// Those of `nodes` that meet the step's condition, and if it `tests_name` have its name.
    fn passing(&mut self, step: &Step<'_>, nodes: Expr, tests_name: bool) -> Expr {
        let page = self.page;
        self.builder.plan.each(Purpose::Filter, nodes, |plan, node| {
            let name = match step.name {
                _ if !tests_name => true.into(),
                "#comment" => Expr::is(node, Test::Kind(Kind::Comment), page),
                "#text" => {
                    let text = Function::NormalizeSpace.of([Expr::text(node, page)]);
                    Expr::all([
                        Expr::is(node, Test::Kind(Kind::Text), page),
                        !Function::Equals.of([text, "".into()]),
                    ])
                }
                name if name.bytes().all(|byte| byte == b'*') => true.into(),
                name if name.contains('*') => Expr::is(node, Test::NamePart(name.replace('*', "")), page),
                name => Expr::all([
                    Expr::has_name(node, name, page),
                    Expr::is(node, Test::Spelling(name.to_owned()), page),
                ]),
            };
            let condition = step.condition.map(|(attribute, wanted)| {
                let test = if wanted.contains('*') { Function::Contains } else { Function::Equals };
                let values =
                    Expr::read(node, Part::Attribute(attribute.into(), AttributeStyle::Spelled), page);
                plan.any_of(values, |_, value| test.of([value.into(), (&*wanted.replace('*', "")).into()]))
            });
            Expr::all([name].into_iter().chain(condition))
        })
    }
}

/// Whether the last of `steps` is a leading `html`, or a `head` or `body` after it.
fn may_be_left_out(steps: &[Step<'_>]) -> bool {
    let is = |step: &Step<'_>, name: &str| step.name.eq_ignore_ascii_case(name);
    match steps {
        [first] => is(first, "html"),
        [first, second] => is(first, "html") && (is(second, "head") || is(second, "body")),
        _ => false,
    }
}
