//! Which columns a result has, what they are called, and where their values are.

use std::collections::HashSet;

use super::Schema;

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

/// The columns that values of one schema fill.
#[derive(Clone, Debug)]
pub struct Columns {
    /// In order.
    pub list: Vec<Column>,
    /// The way from a value to them.
    pub route: Route,
    /// How many of them are the same in all rows of a page. They are the first, if `data` is the last part.
    pub shared: usize,
}

/// The way from a value to the columns of its parts.
#[derive(Clone, Debug)]
pub enum Route {
    /// To this column.
    Column(usize),
    /// To this column if the value has the type, and else to the next.
    Converted(usize, Schema),
    /// A route for each member of an object.
    Members(Vec<(String, Route)>),
    /// A route for each position in a list.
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

    /// The route of one of the members given to [`Columns::of_parts`].
    pub fn part(&self, name: &str) -> Option<&Route> {
        let Route::Members(routes) = &self.route else { return None };
        routes.iter().find_map(|(part, route)| (part == name).then_some(route))
    }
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
        let shared = self.columns.iter().filter(|(origin, _)| *origin != Origin::Data).count();
        Columns { list: self.columns.into_iter().map(|(_, column)| column).collect(), route, shared }
    }
}
