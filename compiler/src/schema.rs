//! The type of a plan's result, as data.

use scrapec_runtime::schema::Schema;

use crate::ir::{Plan, RecordKind, Type};

/// The shape of the JSON that a plan gives.
pub fn of(plan: &Plan) -> Schema {
    of_type(plan, &plan.narrowed_to.clone().unwrap_or_else(|| plan.type_of(&plan.result)))
}

fn of_type(plan: &Plan, ty: &Type) -> Schema {
    let boxed = |item| Box::new(of_type(plan, item));
    match ty {
        Type::Bool => Schema::Bool,
        Type::Int | Type::Duration => Schema::Int,
        Type::Float => Schema::Float,
        Type::Text => Schema::Text,
        Type::Timestamp => Schema::Timestamp,
        Type::Date => Schema::Date,
        Type::Time => Schema::Time,
        Type::Option(item) => of_type(plan, item),
        Type::List(item) => Schema::List(boxed(item)),
        Type::OneOrMany(item) => Schema::OneOrMany(boxed(item)),
        Type::Converted(item) => Schema::Converted(boxed(item)),
        Type::Record(record) => {
            let fields = plan.fields(ty);
            let schemas = fields.iter().map(|field| of_type(plan, &field.ty));
            match plan[*record].kind {
                RecordKind::Tuple => Schema::Tuple(schemas.collect()),
                RecordKind::Choice => schemas.reduce(|all, one| all.merged(&one)).unwrap_or(Schema::Any),
                RecordKind::Object | RecordKind::Draft => {
                    Schema::object(fields.iter().map(|field| field.key.as_str()).zip(schemas))
                }
            }
        }
        _ => Schema::Any,
    }
}
