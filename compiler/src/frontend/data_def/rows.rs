//! Lowers a data_def's rows: the start node, each key-node, its values, and the record they make.

use std::collections::BTreeMap;

use scrapec_runtime::Datum;

use super::document::Entry;
use super::json::Item;
use super::kinds::{BOOL, Kinds, NULL};
use super::path::{Role, Walk};
use super::writer::{Typed, Writer};
use super::{Definition, Format};
use crate::ir::{Axis, Expr, Field, Function, Plan, Record, RecordId, RecordKind, Step, Test, Type, Var};
use crate::mistake::Mistake;

/// The types of the rows. Fields get theirs once every entry has been lowered.
struct Shapes<'i, 't> {
    /// The root `values`. Without them, rows are tuples.
    link_defs: Vec<(&'i str, &'i Item<'t>)>,
    /// By the number of fields: each record type, and the kinds of its fields so far.
    records: BTreeMap<usize, (RecordId, Vec<Kinds>)>,
    /// The type of a row if there are several record types.
    choice: Option<RecordId>,
    rows: Var,
}

pub(super) fn plan(definition: &Definition<'_, '_>) -> Result<Plan, Mistake> {
    let mut writer = Writer::new(definition);
    let mut shapes = Shapes::new(definition, &mut writer)?;
    writer.at_start_node(|writer, start| {
        definition.entries.iter().try_for_each(|entry| writer.entry(entry, start, &mut shapes))
    })?;
    if definition.entries.is_empty() {
        writer.block(|writer| writer.record(vec![Datum::Null.into()], &mut shapes))?;
    }
    let rows = shapes.rows;
    shapes.settle(&mut writer);
    Ok(writer.finish(Expr::Take(rows), Function::RequireLinkFunctions))
}

/// The plan for a path_def that the caller reads by name.
pub(super) fn single_value<'t>(definition: &Definition<'_, 't>, path: &[Item<'t>]) -> Result<Plan, Mistake> {
    let mut writer = Writer::new(definition);
    let result = writer.declare("result", Type::Datum);
    let mut kinds = Kinds::of(if definition.init_path.is_empty() { 0 } else { NULL });
    writer.at_start_node(|writer, start| {
        writer.own_slots([path])?;
        let value = writer.value_def(path, start, None)?;
        writer.steps.push(Step::Set(result, value.expr));
        kinds = value.kinds.or(kinds.clone());
        Ok(())
    })?;
    writer.plan.narrowed_to = Some(kinds.ty());
    Ok(writer.finish(Expr::Take(result), Function::RequireLinkFunctions))
}

impl<'i, 't> Shapes<'i, 't> {
    fn new(definition: &'i Definition<'i, 't>, writer: &mut Writer<'i, 't>) -> Result<Self, Mistake> {
        let link_defs = definition.root.given("values").map(Item::members).transpose()?.unwrap_or_default();
        let mut lengths: Vec<usize> = definition.entries.iter().map(|entry| 1 + entry.values.len()).collect();
        if !link_defs.is_empty() || lengths.is_empty() {
            lengths = vec![link_defs.len().max(1)];
        }
        let mut records = BTreeMap::new();
        for length in lengths {
            let kind = if link_defs.is_empty() { RecordKind::Tuple } else { RecordKind::Object };
            let record =
                || writer.plan.record_type(Record { name: "row".to_owned(), fields: Vec::new(), kind });
            records.entry(length).or_insert_with(|| ({ record }(), vec![Kinds::default(); length]));
        }
        let fields: Vec<Field> = records
            .iter()
            .map(|(length, &(id, _))| Field::new(format!("of {length}"), Type::Record(id)))
            .collect();
        let only = fields[0].ty.clone();
        let choice = (fields.len() > 1).then(|| {
            writer.plan.record_type(Record { name: "any row".to_owned(), fields, kind: RecordKind::Choice })
        });
        let rows = writer.declare("rows", choice.map_or(only, Type::Record).list());
        Ok(Shapes { link_defs, records, choice, rows })
    }

    fn settle(self, writer: &mut Writer<'_, '_>) {
        let omitted = if writer.null_is_empty() { NULL } else { 0 };
        let empty = writer.empty_kinds();
        for (record, fields) in self.records.into_values() {
            let field = |(index, kinds): (usize, Kinds)| match self.link_defs.get(index) {
                Some(&(key, _)) if !kinds.overlaps(&empty) => {
                    Field { remark: kinds.why_open(), ..Field::new(key, kinds.ty()) }
                }
                Some(&(key, _)) => {
                    let kinds = kinds.turn(omitted, Kinds::default());
                    Field {
                        is_omissible: true,
                        remark: kinds.why_open(),
                        ..Field::new(key, kinds.ty().optional())
                    }
                }
                None => Field { remark: kinds.why_open(), ..Field::new(index.to_string(), kinds.ty()) },
            };
            writer.plan.records[record.0].fields = fields.into_iter().enumerate().map(field).collect();
        }
        // Only now is it known which fields are never empty, in any entry.
        let plan = &writer.plan;
        let keep_sure_fields = &mut |step: &mut Step| {
            let Step::Push(_, Expr::Record(record, values)) = step else { return };
            for (field, value) in plan[*record].fields.iter().zip(values) {
                if let Expr::Narrow(_, omitted) = value
                    && !field.is_omissible
                {
                    *omitted = None;
                }
            }
        };
        writer.steps.iter_mut().for_each(|step| step.walk_mut(keep_sure_fields));
    }
}

impl<'i, 't> Writer<'i, 't> {
    /// Opens the document and walks the init-path. What `write` adds runs if that finds a node.
    fn at_start_node(
        &mut self,
        write: impl FnOnce(&mut Self, Var) -> Result<(), Mistake>,
    ) -> Result<(), Mistake> {
        self.open()?;
        let (path, root) = (self.definition.init_path, self.bind("root", Expr::Root(self.page)));
        let Some(item) = self.definition.data("init-path").filter(|_| !path.is_empty()) else {
            return write(self, root);
        };
        self.own_slots([path])?;
        let start = self.declare("start", Type::Node.optional());
        self.walk(path, root, &Walk::new(Role::Init, None), &mut |this, node| {
            this.steps.push(Step::KeepFirst(start, node.into()));
            Ok(None)
        })?;
        let warn = Step::Run(Function::NoStartNode.of([self.definition.place(item)]));
        self.add_if(!Expr::from(start).exists(), vec![warn]);
        self.for_each(start.into(), None, write)
    }

    fn entry(
        &mut self,
        entry: &Entry<'i, 't>,
        start: Var,
        shapes: &mut Shapes<'i, 't>,
    ) -> Result<(), Mistake> {
        let outer = self.slots.clone();
        let steps = self.block(|this| {
            this.own_slots([entry.key_path])?;
            let row = &mut |this: &mut Self, key_node| this.row(entry, key_node, shapes).map(|()| None);
            this.walk(entry.key_path, start, &Walk::new(Role::Key, None), row).map(drop)
        })?;
        // Without a key-path there are no rows, but the rest has been checked.
        self.add_if((!entry.key_path.is_empty()).into(), steps);
        self.slots = outer;
        Ok(())
    }

    fn row(
        &mut self,
        entry: &Entry<'i, 't>,
        key_node: Var,
        shapes: &mut Shapes<'i, 't>,
    ) -> Result<(), Mistake> {
        let finals = entry.values.iter().chain([&entry.key_path]).filter_map(|path| path.last());
        let is_filtered = { finals }.any(|def| def.given("member-off").is_some());
        let keeps_row = is_filtered.then(|| self.bind("keeps_row", true.into()));
        let is_kept = keeps_row.map_or(true.into(), Expr::from);
        let key = match entry.key_path.last() {
            Some(def) => self.filtered_value(def, key_node, keeps_row)?,
            None => Datum::Null.into(),
        };
        let rest = self.block(|this| {
            this.own_slots(entry.values.iter().copied())?;
            let start = this.start_of_values(key_node);
            let mut row = vec![key];
            for path in &entry.values {
                let since = this.plan.now();
                let value = this.value_def(path, start, keeps_row)?;
                row.push(this.computed(value.expr, value.kinds));
                path.last().into_iter().for_each(|last| this.plan.place(since, last.span.clone()));
            }
            let record = this.block(|this| this.record(row, shapes))?;
            this.add_if(is_kept.clone(), record);
            Ok(())
        })?;
        self.add_if(is_kept, rest);
        Ok(())
    }

    /// A JSON value has no children, so value_defs start at what holds it.
    fn start_of_values(&mut self, key_node: Var) -> Var {
        if self.definition.format == Format::Markup {
            return key_node;
        }
        let start =
            self.by_format(Expr::select(key_node, Axis::ParentOrSelf, Test::Any, self.page), key_node.into());
        self.bind("start", start)
    }

    fn value_def(&mut self, path: &[Item<'t>], start: Var, keeps_row: Option<Var>) -> Result<Typed, Mistake> {
        let Some(last) = path.last() else { return Ok(Datum::Null.into()) };
        let is = |keyword, word| last.get(keyword).and_then(Item::as_str) == Some(word);
        let is_presence = is("select", "presence") && !last.has("value") && !last.has("attr");
        // Only the walk tells whether an option would do in place of this list.
        let results = self.plan.variable("results", Type::Datum.list());
        self.plan.variables[results.0].is_mostly_single = true;
        let mut found = None;
        let mut steps = self.block(|this| {
            let end = &mut |this: &mut Self, node| match is_presence {
                // Nothing else applies, but a mistake in it is still one.
                true => this
                    .block(|this| this.node_value(last, node).map(drop))
                    .map(|_| Some(Datum::Bool(true).into())),
                false => this.filtered_value(last, node, keeps_row).map(Some),
            };
            this.walk(path, start, &Walk::new(Role::Value, Some(results)), end)
                .map(|yielded| found = Some(yielded))
        })?;
        let found = found.unwrap_or_default();
        if !found.may_be_many {
            self.plan.variables[results.0].ty = Type::Datum.optional();
            steps.iter_mut().for_each(|step| step.walk_mut(&mut |step| keep_instead_of_push(step, results)));
        }
        self.steps.push(Step::Let(results, Expr::Empty(self.plan[results].ty.clone())));
        self.steps.extend(steps);

        if is_presence {
            return Ok(self.computed(Function::IsOne.of([Expr::Take(results)]), Kinds::of(BOOL)));
        }
        let cut = [("first", 0), ("last", -1)].into_iter().find(|(keyword, _)| last.has(keyword));
        let results = cut.map_or(Expr::Take(results), |(_, index)| Expr::Take(results).nth(index));
        if is("type", "list") {
            return Ok(Typed { expr: Function::ListDatum.of([results]), kinds: found.kinds.list() });
        }
        let default = last.get("default").map(Item::datum).unwrap_or_default();
        let many = (found.may_be_many && cut.is_none()).then(|| found.kinds.clone().list());
        let kinds = many
            .into_iter()
            .chain(found.may_be_none.then(|| Kinds::of_datum(&default)))
            .fold(found.kinds, Kinds::or);
        Ok(Typed { expr: Function::OneOrList.of([results, default.into()]), kinds })
    }

    /// Appends the record that the values of a row make.
    fn record(&mut self, mut values: Vec<Typed>, shapes: &mut Shapes<'i, 't>) -> Result<(), Mistake> {
        let mut omitted = None;
        if !shapes.link_defs.is_empty() {
            let shared = |value: Typed| Typed { expr: self.bind("cell", value.expr).into(), ..value };
            let row: Vec<Typed> = values.into_iter().map(shared).collect();
            let field = |(_, def): &(&str, &Item<'t>)| {
                let since = self.plan.now();
                self.link_def(def, &row, true).inspect(|_| self.plan.place(since, def.span.clone()))
            };
            values = shapes.link_defs.iter().map(field).collect::<Result<_, _>>()?;
            omitted = Some(self.empty_values());
        }
        let position = shapes.records.keys().position(|&length| length == values.len()).unwrap_or(0);
        let Some((record, kinds)) = shapes.records.get_mut(&values.len()) else { return Ok(()) };
        let fields = values.into_iter().zip(kinds).map(|(value, kinds)| {
            *kinds = value.kinds.or(kinds.clone());
            Expr::Narrow(Box::new(value.expr), omitted.clone())
        });
        let record = Expr::Record(*record, fields.collect());
        let row = match shapes.choice {
            Some(choice) => Expr::Alternative(choice, position, Box::new(record)),
            None => record,
        };
        self.steps.push(Step::Push(shapes.rows, row));
        Ok(())
    }
}

/// A value_def that has one result at most needs no list.
fn keep_instead_of_push(step: &mut Step, results: Var) {
    if let Step::Push(list, value) = step
        && *list == results
    {
        *step = Step::KeepFirst(results, std::mem::replace(value, false.into()));
    }
}
