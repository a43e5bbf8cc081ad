//! Splits a result into its parts.

use crate::ir::{Plan, RecordId, RecordKind, Type};

/// A part of the result.
pub(crate) struct Leaf {
    /// The fields that lead to it.
    pub fields: Vec<(RecordId, usize)>,
    pub ty: Type,
}

impl Leaf {
    pub fn path(&self, plan: &Plan) -> Vec<String> {
        self.fields.iter().map(|&(record, field)| plan[record].fields[field].key.clone()).collect()
    }
}

/// The parts of a plan's result, in the order in which they are output.
pub(crate) fn leaves(plan: &Plan) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    add_leaves(Leaf { fields: Vec::new(), ty: plan.type_of(&plan.result) }, plan, &mut leaves);
    leaves
}

fn add_leaves(outer: Leaf, plan: &Plan, leaves: &mut Vec<Leaf>) {
    match outer.ty {
        Type::Record(record) if matches!(plan[record].kind, RecordKind::Object | RecordKind::Tuple) => {
            for (index, field) in plan[record].fields.iter().enumerate() {
                let fields = [&outer.fields[..], &[(record, index)]].concat();
                add_leaves(Leaf { fields, ty: field.ty.clone() }, plan, leaves);
            }
        }
        _ => leaves.push(outer),
    }
}
