//! The parts of an interpreted result, for a [`Feed`](scrapec_runtime::stream::Feed) over [`Plan::extent`].
//!
//! [`Plan::extent`]: scrapec_compiler::Plan::extent

use scrapec_compiler::ir::RecordKind;
use scrapec_runtime::stream::Visitor;

use crate::Extracted;
use crate::value::Value;

impl Extracted<'_> {
    /// Shows each of the result's [parts](scrapec_runtime::stream::Extent::parts) to `visitor`.
    pub fn visit(&self, visitor: &mut impl Visitor) {
        visit(&self.0, &mut 0, visitor);
    }
}

fn visit(value: &Value<'_>, part: &mut usize, visitor: &mut impl Visitor) {
    match value {
        Value::Record(record, fields) if matches!(record.kind, RecordKind::Object | RecordKind::Tuple) => {
            return fields.iter().for_each(|field| visit(field, part, visitor));
        }
        Value::List(items) => visitor.list(*part, items),
        field => visitor.field(*part, field),
    }
    *part += 1;
}
