//! The intermediate representation: a small typed program that searches pages and builds a result.
//! It knows nothing of the language that it came from.

mod expr;
mod function;
mod step;
mod types;

pub use expr::Expr;
pub use function::{Access, Function, Parameter, Signature};
use scrapec_runtime::Reading;
pub use step::{Repeat, Search, Step};
pub use types::{Field, Record, RecordId, Type};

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
}

impl Plan {
    /// The page that the caller gives.
    pub const INPUT: Var = Var(0);

    /// A plan that does nothing yet.
    pub(crate) fn new(reading: Reading) -> Plan {
        let variables = vec![Variable { name: "page".into(), ty: Type::Page }];
        Plan { reading, steps: Vec::new(), result: Expr::Var(Plan::INPUT), variables, records: Vec::new() }
    }

    pub(crate) fn variable(&mut self, name: &str, ty: Type) -> Var {
        self.variables.push(Variable { name: name.to_owned(), ty });
        Var(self.variables.len() - 1)
    }

    /// Adds a step to `steps` that gives `value` a name.
    pub(crate) fn bind(&mut self, name: &str, value: Expr, steps: &mut Vec<Step>) -> Var {
        let var = self.variable(name, self.type_of(&value));
        steps.push(Step::Let(var, value));
        var
    }

    pub(crate) fn record_type(&mut self, record: Record) -> RecordId {
        self.records.push(record);
        RecordId(self.records.len() - 1)
    }

    /// A record of a new type, which follows from its fields.
    pub(crate) fn record(&mut self, name: &str, fields: Vec<(String, Expr)>) -> Expr {
        let (fields, values) =
            fields.into_iter().map(|(key, value)| (Field { key, ty: self.type_of(&value) }, value)).unzip();
        Expr::Record(self.record_type(Record { name: name.to_owned(), fields, is_draft: false }), values)
    }

    /// The type of an expression.
    pub fn type_of(&self, expr: &Expr) -> Type {
        match expr {
            Expr::Var(var) | Expr::Take(var) => self[*var].ty.clone(),
            Expr::Text(_) => Type::Text,
            Expr::Empty(ty) => ty.clone(),
            Expr::Call { function, .. } => function.signature().result,
            Expr::Record(record, _) => Type::Record(*record),
            Expr::TakeField(var, index) => self.fields_of(*var)[*index].ty.clone(),
            Expr::OrDefault(value) => self.type_of(value).item(),
            Expr::Map { value, .. } => self.type_of(value).list(),
        }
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
