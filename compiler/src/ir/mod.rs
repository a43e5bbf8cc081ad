//! The intermediate representation: a small typed program that searches pages and builds a result.
//! It knows nothing of the language that it came from.
//!
//! Front ends say all that they have to say about documents with [`Open`], [`Select`], [`Is`] and [`Read`].
//! The last passes replace those by calls of the runtime, so the back ends never see them.

mod builder;
mod compose;
mod expr;
mod function;
mod function_table;
mod open;
mod read;
mod select;
mod spans;
mod step;
mod types;
mod usage;

use std::collections::HashMap;

pub(crate) use builder::Builder;
pub use expr::{Expr, For, Literal, Purpose};
pub use function::{Access, Function, Parameter, Reads, Signature};
pub use open::{Form, Open, Wanted};
pub use read::{Among, AttributeStyle, Part, Read, TextStyle};
use scrapec_runtime::stream::Extent;
use scrapec_runtime::{DocumentKind, Reading};
pub use select::{Axis, Candidates, Index, Is, Range, Select, Test};
pub use step::{Arm, Lookup, Repeat, Scan, Search, Step};
pub use types::{Field, Record, RecordId, RecordKind, Type};
pub(crate) use usage::Usage;

/// A variable: an index into [`Plan::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub usize);

/// What is known about a variable.
#[derive(Clone, Debug)]
pub struct Variable {
    /// A hint for people, which need not be unique.
    pub name: String,
    /// What it holds.
    pub ty: Type,
    /// For text: how it is related to the input, which counts if it is opened as a document.
    pub document_kind: DocumentKind,
    /// For a list of `Datum`: it seldom gets a second item, and is only taken once, to be looped over.
    pub is_mostly_single: bool,
    /// For a search's element or a scan's list: what narrows down the elements in a set.
    pub constraints: Vec<scrapec_runtime::set::Constraint>,
    /// For a search's element: what the source must have where it is written, if that is known.
    pub prefilter: Option<scrapec_runtime::prefilter::Prefilter>,
    /// For what a step finds: the followed pages that do not match without it, innermost first.
    pub required_by: Vec<Var>,
    /// The bytes of the pattern that it was made for, if there are any.
    pub span: Option<std::ops::Range<usize>>,
}

/// How to match one pattern.
#[derive(Clone, Debug)]
pub struct Plan {
    /// How its pages are read.
    pub reading: Reading,
    /// What to do. If a step fails, there is no match.
    pub steps: Vec<Step>,
    /// The result, once the steps are done.
    pub result: Expr,
    /// Every variable. The first is [`Plan::INPUT`].
    pub variables: Vec<Variable>,
    /// Every record type.
    pub records: Vec<Record>,
    /// The type that callers get the result as, if it is worked out as a `Datum`.
    pub narrowed_to: Option<Type>,
    /// The charset of input that is given as bytes, if the pattern knows it.
    pub charset: Option<&'static str>,
    /// Single values that can be read in place of the result, by name.
    pub values: Vec<(String, Plan)>,
    /// Gives the request for the pattern's page, and reads no input.
    pub request: Option<Box<Plan>>,
    /// Gives a document, as the pattern sees it, as text for people.
    pub outline: Option<Box<Plan>>,
    /// The parts of the result, and how much of a document each needs.
    pub extent: Extent,
    /// For each of those parts, why it does not stream, or streams only in groups.
    pub obstacles: Vec<Option<&'static str>>,
    /// Why the input is read to its end even when the pattern matches early, if it is.
    pub why_read_to_the_end: Option<&'static str>,
    /// How many times the usual steps it may take for each byte, as a large pattern reads each many times.
    pub weight: usize,
    /// How many levels to make room for on the stack, if it may nest deeper than the default allows.
    pub stack_levels: usize,
    /// Changes whenever the pattern's text does.
    pub fingerprint: u64,
    /// The offset of each line break in the pattern.
    pub line_breaks: Vec<usize>,
}

impl Plan {
    /// The text of the document that the caller gives.
    pub const INPUT: Var = Var(0);

    /// A plan that does nothing yet.
    pub(crate) fn new(reading: Reading) -> Plan {
        let variables = vec![Variable {
            name: "input".into(),
            ty: Type::Text,
            document_kind: DocumentKind::Input,
            is_mostly_single: false,
            constraints: Vec::new(),
            prefilter: None,
            required_by: Vec::new(),
            span: None,
        }];
        Plan {
            reading,
            steps: Vec::new(),
            result: Expr::Var(Plan::INPUT),
            variables,
            records: Vec::new(),
            narrowed_to: None,
            charset: None,
            values: Vec::new(),
            request: None,
            outline: None,
            extent: Extent::whole().clone(),
            obstacles: Vec::new(),
            why_read_to_the_end: None,
            weight: 1,
            stack_levels: 0,
            fingerprint: 0,
            line_breaks: Vec::new(),
        }
    }

    /// How the `text` that is opened as a document is related to the input. Only a variable can hold the input.
    pub fn document_kind(&self, text: &Expr) -> DocumentKind {
        match text {
            Expr::Var(var) | Expr::Take(var) => self[*var].document_kind,
            _ => DocumentKind::Embedded,
        }
    }

    pub(crate) fn variable(&mut self, name: &str, ty: Type) -> Var {
        self.variables.push(Variable {
            name: name.to_owned(),
            ty,
            document_kind: DocumentKind::Embedded,
            is_mostly_single: false,
            constraints: Vec::new(),
            prefilter: None,
            required_by: Vec::new(),
            span: None,
        });
        Var(self.variables.len() - 1)
    }

    /// Adds a step to `steps` that gives `value` a name.
    pub(crate) fn bind(&mut self, name: &str, value: Expr, steps: &mut Vec<Step>) -> Var {
        let (step, ty): (fn(Var, Expr) -> Step, Type) = match self.type_of(&value) {
            Type::Result(ty) => (Step::Try, *ty),
            ty => (Step::Let, ty),
        };
        let var = self.variable(name, ty);
        steps.push(step(var, value));
        var
    }

    pub(crate) fn record_type(&mut self, record: Record) -> RecordId {
        self.records.push(record);
        RecordId(self.records.len() - 1)
    }

    /// A record of a new type, which follows from its fields.
    pub(crate) fn record(&mut self, name: &str, fields: Vec<(String, Expr)>) -> Expr {
        let (fields, values) =
            fields.into_iter().map(|(key, value)| (Field::new(key, self.type_of(&value)), value)).unzip();
        Expr::Record(
            self.record_type(Record { name: name.to_owned(), fields, kind: RecordKind::Object }),
            values,
        )
    }

    /// The type of an expression.
    pub fn type_of(&self, expr: &Expr) -> Type {
        let sequence = |item| Type::Sequence(Box::new(item));
        match expr {
            Expr::Var(var) | Expr::Take(var) => self[*var].ty.clone(),
            Expr::Literal(literal) => match literal {
                Literal::Bool(_) => Type::Bool,
                Literal::Int(_) => Type::Int,
                Literal::Float(_) => Type::Float,
                Literal::Text(_) => Type::Text,
                Literal::Regex(_) => Type::Regex,
                Literal::Datum(_) => Type::Datum,
                Literal::TagName(..)
                | Literal::Operator(_)
                | Literal::Axis(_)
                | Literal::Role(_)
                | Literal::Candidates(..)
                | Literal::Backtracking(_)
                | Literal::Prefilters(_) => Type::Constant,
            },
            Expr::Empty(ty) => ty.clone(),
            Expr::Open(open) => open.ty(),
            Expr::Root(_) => Type::Node,
            Expr::Select(select) => select.ty(),
            Expr::Is(_) => Type::Bool,
            Expr::Read(read) => read.ty(),
            Expr::Call { function, arguments, .. } => match function.signature().result {
                Type::Textual => self.type_of(&arguments[0]),
                Type::Result(ty) if *ty == Type::Textual => self.type_of(&arguments[0]).fallible(),
                ty => ty,
            },
            Expr::Record(record, _) | Expr::Alternative(record, ..) => Type::Record(*record),
            Expr::TakeField(var, index) => self.fields_of(*var)[*index].ty.clone(),
            Expr::Narrow(..) => Type::Datum,
            Expr::OrDefault(value) => self.type_of(value).item(),
            Expr::All(_) | Expr::Any(_) | Expr::Not(_) | Expr::Exists(_) => Type::Bool,
            Expr::If(parts) => self.type_of(&parts[1]),
            Expr::Concat(parts) => sequence(self.type_of(&parts[0]).item()),
            Expr::Collect(items) => self.type_of(items).item().list(),
            Expr::Nth(parts) => self.type_of(&parts[0]).item().optional(),
            Expr::For(each) => match each.purpose {
                Purpose::With => self.type_of(&each.body),
                Purpose::Map => sequence(self.type_of(&each.body)),
                Purpose::FlatMap => sequence(self.type_of(&each.body).item()),
                Purpose::Filter | Purpose::Counted { .. } => sequence(self[each.item].ty.clone()),
                Purpose::AnyAlong { .. } => Type::Bool,
                Purpose::PositionAmong { .. } => Type::Int,
            },
        }
    }

    /// Whether some argument depends on the page, so that even generated code calls the interpreter.
    pub fn needs_interpreter(&self) -> bool {
        let mut needs = false;
        self.walk_exprs(&mut |expr| {
            needs |= matches!(expr, Expr::Call { function, .. } if function.is_dynamic());
        });
        needs
    }

    /// The plans that callers run in place of this one.
    pub(crate) fn inner_plans(&mut self) -> impl Iterator<Item = &mut Plan> {
        let values = self.values.iter_mut().map(|(_, plan)| plan);
        values.chain(self.request.as_deref_mut()).chain(self.outline.as_deref_mut())
    }

    /// The forms that each page may be opened in. A page that is followed or handed in has none.
    pub(crate) fn forms(&self) -> HashMap<Var, Vec<Form>> {
        let mut forms = HashMap::new();
        for step in &self.steps {
            step.walk(&mut |step| {
                if let Step::Try(page, value) = step {
                    forms.insert(*page, value.forms().into_iter().cloned().collect());
                }
            });
        }
        forms
    }

    /// Calls `visit` with every expression.
    pub(crate) fn walk_exprs(&self, visit: &mut impl FnMut(&Expr)) {
        self.steps.iter().for_each(|step| step.walk_exprs(visit));
        self.result.walk(&mut |expr| visit(expr));
    }

    /// As [`Plan::walk_exprs`], to change them. An expression comes before those inside it.
    pub(crate) fn walk_exprs_mut(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        self.steps.iter_mut().for_each(|step| step.walk_exprs_mut(visit));
        self.result.walk_mut(visit);
    }

    /// The fields of a variable that holds a record or rows of them.
    pub fn fields_of(&self, var: Var) -> &[Field] {
        self.fields(&self[var].ty)
    }

    /// The fields of a record type or of the rows of one, and none for any other type.
    pub fn fields(&self, ty: &Type) -> &[Field] {
        match ty {
            Type::Record(record) | Type::Rows { record, .. } => &self[*record].fields,
            _ => &[],
        }
    }
}

impl std::ops::Index<Var> for Plan {
    type Output = Variable;

    fn index(&self, var: Var) -> &Variable {
        &self.variables[var.0]
    }
}

impl std::ops::Index<RecordId> for Plan {
    type Output = Record;

    fn index(&self, record: RecordId) -> &Record {
        &self.records[record.0]
    }
}
