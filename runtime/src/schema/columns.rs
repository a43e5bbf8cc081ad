//! Which columns a result has, what they are called, and where their values are.

use std::collections::HashSet;
use std::fmt::Display;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::{Date, Time};

use super::Schema;
use crate::Text;
use crate::json::{self, Json};

/// What an output's columns can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Any text, so objects are spread over dotted columns.
    Untyped,
    /// Dotted columns of one type each. A value that failed to convert needs a column of its own.
    Flat,
    /// As `Flat`, but a column can hold an object.
    Nested,
}

/// One column of a table.
#[derive(Clone, Debug)]
pub struct Column {
    /// No other column has it, in any letter case.
    pub name: String,
    /// What it holds.
    pub schema: Schema,
}

/// The columns that JSON values of one schema fill.
#[derive(Clone, Debug)]
pub struct Columns {
    /// In order.
    pub list: Vec<Column>,
    route: Route,
}

/// The way from a value to the columns of its parts.
#[derive(Clone, Debug)]
enum Route {
    Column(usize),
    /// To this column if the value has the type, and else to the next.
    Converted(usize, Schema),
    Members(Vec<(String, Route)>),
    Items(Vec<Route>),
}

/// Where a column comes from. An earlier origin keeps a name that two columns want.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Data,
    Page,
    Run,
}

struct Builder {
    form: Form,
    origin: Origin,
    columns: Vec<(Origin, Column)>,
}

impl Columns {
    /// For objects with these members. Those of `data` and `page` are spread beside the others, without a prefix.
    pub fn of_parts(members: &[(String, Schema)], form: Form) -> Columns {
        let mut builder = Builder { form, origin: Origin::Run, columns: Vec::new() };
        let routes = members.iter().map(|(name, schema)| {
            builder.origin = match name.as_str() {
                "data" => Origin::Data,
                "page" => Origin::Page,
                _ => Origin::Run,
            };
            let route = match builder.origin {
                Origin::Page if *schema == Schema::Object(Vec::new()) => Route::Members(Vec::new()),
                Origin::Data | Origin::Page => builder.spread(name, "", schema),
                Origin::Run => builder.place(name, schema),
            };
            (name.clone(), route)
        });
        let route = Route::Members(routes.collect());
        builder.finish(route)
    }

    /// A column for each part of a value, or the one column `data` if it has none.
    pub fn of_value(schema: &Schema, form: Form) -> Columns {
        let mut builder = Builder { form, origin: Origin::Data, columns: Vec::new() };
        let route = builder.spread("data", "", schema);
        builder.finish(route)
    }

    /// The value of each column.
    pub fn cells<'a>(&self, value: &Json<'a>) -> Vec<Json<'a>> {
        let mut cells = vec![Json::MISSING; self.list.len()];
        self.route.follow(value.clone(), &mut cells);
        cells
    }

    /// Fills the cells of one of the members given to [`Columns::of_parts`]. A cell with no value is left alone.
    pub fn fill<'a>(&self, part: &str, value: Json<'a>, cells: &mut [Json<'a>]) {
        if let Route::Members(routes) = &self.route
            && let Some((_, route)) = routes.iter().find(|(name, _)| name == part)
        {
            route.follow(value, cells);
        }
    }
}

/// A string's value, or any other value's JSON. `None` for null.
pub fn text_of<'a>(cell: &Json<'a>) -> Option<Text<'a>> {
    if json::is_string(cell) { Some(json::string(cell)) } else { json::spelling(cell) }
}

impl Builder {
    /// Gives each part a column whose name starts with `prefix`.
    fn spread(&mut self, name: &str, prefix: &str, schema: &Schema) -> Route {
        match schema {
            _ if !schema.has_parts() => self.place(name, schema),
            Schema::Tuple(items) => Route::Items(
                items.iter().zip(1..).map(|(item, n)| self.place(&format!("{prefix}_{n}"), item)).collect(),
            ),
            _ => Route::Members(
                (schema.members().iter())
                    .map(|(key, member)| (key.clone(), self.place(&format!("{prefix}{key}"), member)))
                    .collect(),
            ),
        }
    }

    fn place(&mut self, name: &str, schema: &Schema) -> Route {
        match schema {
            _ if schema.has_parts() && self.form != Form::Nested => {
                self.spread(name, &format!("{name}."), schema)
            }
            Schema::Converted(wanted) if self.form != Form::Untyped => {
                let index = self.add(name, wanted);
                self.add(&format!("{name}_unconverted"), &Schema::Any);
                Route::Converted(index, (**wanted).clone())
            }
            _ => Route::Column(self.add(name, schema)),
        }
    }

    fn add(&mut self, name: &str, schema: &Schema) -> usize {
        let name = if name.is_empty() { "_" } else { name }.to_owned();
        self.columns.push((self.origin, Column { name, schema: schema.clone() }));
        self.columns.len() - 1
    }

    /// Makes the names differ in more than case, which SQLite, MySQL and Spark ignore.
    fn finish(mut self, route: Route) -> Columns {
        let mut by_rank = Vec::from_iter(&mut self.columns);
        by_rank.sort_by_key(|(origin, _)| *origin);
        let mut taken = HashSet::new();
        by_rank.retain(|(_, column)| !taken.insert(column.name.to_lowercase()));
        for (origin, Column { name, .. }) in by_rank {
            let prefixed = match origin {
                Origin::Data => None,
                Origin::Page => Some(format!("page_{name}")),
                Origin::Run => Some(format!("_{name}")),
            };
            let mut candidates = prefixed.into_iter().chain((2..).map(|n| format!("{name}_{n}")));
            *name =
                candidates.find(|name| taken.insert(name.to_lowercase())).expect("the numbers do not end");
        }
        Columns { list: self.columns.into_iter().map(|(_, column)| column).collect(), route }
    }
}

impl Route {
    fn follow<'a>(&self, value: Json<'a>, cells: &mut [Json<'a>]) {
        match self {
            Route::Column(index) => cells[*index] = value,
            Route::Converted(index, wanted) => {
                let index = index + usize::from(!has_type(&value, wanted));
                cells[index] = value;
            }
            Route::Items(routes) => {
                routes.iter().zip(json::elements(&value)).for_each(|(route, item)| route.follow(item, cells));
            }
            Route::Members(routes) => {
                // Members come in the schema's order, so the search starts after the last one found.
                let mut next = 0;
                for (key, member) in json::members(&value) {
                    if let Some(found) = (next..routes.len()).chain(0..next).find(|&at| routes[at].0 == key) {
                        routes[found].1.follow(member, cells);
                        next = found + 1;
                    }
                }
            }
        }
    }
}

/// Whether a value is spelled as a conversion to that type would have spelled it.
fn has_type(value: &Json<'_>, schema: &Schema) -> bool {
    fn is_canonical<T: FromStr + Display>(text: &str) -> bool {
        text.parse().is_ok_and(|parsed: T| parsed.to_string() == text)
    }
    let text = text_of(value).unwrap_or_default();
    match schema {
        Schema::Timestamp => is_canonical::<Timestamp>(&text),
        Schema::Date => is_canonical::<Date>(&text),
        Schema::Time => is_canonical::<Time>(&text),
        Schema::Int => !json::is_string(value) && is_canonical::<i64>(&text),
        _ => false,
    }
}
