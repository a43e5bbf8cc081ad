//! Turns a line of JSON back into a value, when a state's spool is replayed into a table.

use scrapec_runtime::extractor::Event;
use scrapec_runtime::json::{self, Json};
use scrapec_runtime::schema::{Form, Schema};

use super::value::Values;

/// Adds `json` to `values`. It is taken apart only as far as columns of this form need, and the rest stays JSON.
pub(crate) fn read_spooled(json: &Json<'_>, schema: &Schema, form: Form, values: &mut Values) {
    if json::is_string(json) {
        return values.push(Event::Text(&json::string(json)));
    }
    let Some(spelling) = json::spelling(json) else { return values.push(Event::Null) };
    match schema {
        Schema::Object(members) if schema.has_parts() && spelling.starts_with('{') => {
            values.push(Event::StartObject);
            let mut next = 0;
            for (key, member) in json::members(json) {
                if let Some(found) = (next..members.len()).chain(0..next).find(|&at| members[at].0 == key) {
                    values.push(Event::Key(&key));
                    read_spooled(&member, &members[found].1, form, values);
                    next = found + 1;
                }
            }
            values.push(Event::EndObject);
        }
        Schema::Tuple(items) if schema.has_parts() && json::is_array(json) => {
            read_list(json, items, form, values)
        }
        Schema::List(item) | Schema::OneOrMany(item) if form == Form::Nested => match json::is_array(json) {
            true => read_list(json, std::iter::repeat(&**item), form, values),
            false => read_spooled(json, item, form, values),
        },
        Schema::Int | Schema::Converted(_) if let Ok(number) = spelling.parse() => {
            values.push(Event::Int(number))
        }
        _ => values.push_json(&spelling),
    }
}

fn read_list<'s>(
    json: &Json<'_>,
    schemas: impl IntoIterator<Item = &'s Schema>,
    form: Form,
    values: &mut Values,
) {
    values.push(Event::StartList);
    json::elements(json).zip(schemas).for_each(|(item, schema)| read_spooled(&item, schema, form, values));
    values.push(Event::EndList);
}
