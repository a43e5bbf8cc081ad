//! Lowers a node_def's `type`.

use super::json::Item;
use super::kinds::{BOOL, DATE, DURATION, FLOAT, INT, Kinds, NUMBER, TEMPORAL, TEXT, TIME, TIMESTAMP};
use super::manipulate::case_function;
use super::writer::{Typed, Writer};
use crate::ir::{Expr, Function};
use crate::mistake::Mistake;
use crate::regex::python;

const TYPES: [&str; 17] = [
    "boolean",
    "capitalize",
    "date",
    "datestamp",
    "datetimestring",
    "float",
    "int",
    "list",
    "lower",
    "lower-ascii",
    "relative-weekday",
    "str-list",
    "string",
    "time",
    "timedelta",
    "timestamp",
    "upper",
];

impl<'i, 't> Writer<'i, 't> {
    /// A keyword of the node_def, or else of the root.
    fn setting<'d>(&self, def: &'d Item<'d>, keyword: &str) -> Option<&'d Item<'d>>
    where
        'i: 'd,
    {
        def.given(keyword).or(self.definition.root.given(keyword))
    }

    fn splitter(&self, def: &Item<'_>, keyword: &str, default: &str) -> Result<Expr, Mistake> {
        let Some(item) = self.setting(def, keyword) else { return Ok(python::literal(default).into()) };
        python::splitter(item.text()?).map(Expr::from).map_err(|mistake| item.holding(mistake))
    }

    pub(super) fn convert(&mut self, def: &Item<'_>, value: Typed) -> Result<Typed, Mistake> {
        let Some(item) = def.given("type") else { return Ok(value) };
        let (name, place, zone) =
            (item.text()?, self.definition.place(item), Expr::from(self.definition.zone));
        let table = |keyword| Expr::from(self.definition.table(keyword));
        // Each of these may fail, and then leaves the value as it was.
        let (function, others, from, to) = match name {
            "timestamp" => (Function::ToTimestamp, vec![place], TEXT | NUMBER, TIMESTAMP),
            "datestamp" => (Function::ToDateOfTimestamp, vec![zone, place], TEXT | NUMBER, DATE),
            "timedelta" => (Function::ToDuration, vec![place], TEXT | NUMBER | BOOL, DURATION),
            "datetimestring" => {
                let format =
                    self.setting(def, "datetimestring").map_or(Ok("%Y-%m-%d %H:%M:%S"), Item::text)?;
                (Function::ToDatetime, vec![format.into(), zone, place], TEXT, TIMESTAMP)
            }
            "time" => {
                let [am, pm] =
                    self.setting(def, "time-type").map_or(Ok([""; 2]), clock_suffixes)?.map(Expr::from);
                (
                    Function::ToTime,
                    vec![self.splitter(def, "time-splitter", ":")?, am, pm, place],
                    TEXT | NUMBER,
                    TIME,
                )
            }
            "date" => {
                let sequence =
                    self.setting(def, "date-sequence").map_or(Ok("ymd".to_owned()), date_sequence)?;
                let splitter = self.splitter(def, "date-splitter", "-")?;
                (
                    Function::ToDate,
                    vec![splitter, sequence.as_str().into(), table("month-names"), zone, place],
                    TEXT | NUMBER,
                    DATE,
                )
            }
            "relative-weekday" => (
                Function::ToNamedDay,
                vec![table("weekdays"), table("relative-weekdays"), zone, place],
                TEXT | NUMBER,
                DATE,
            ),
            _ => return self.convert_surely(def, item, value),
        };
        Ok(self.apply(function, value, others, |kinds| kinds.may_turn(from, to)))
    }

    fn convert_surely(&mut self, def: &Item<'_>, item: &Item<'_>, value: Typed) -> Result<Typed, Mistake> {
        let (name, place) = (item.text()?, self.definition.place(item));
        let case = case_function(name);
        Ok(match name {
            "int" => self.apply(Function::ToInt, value, [place], |_| Kinds::of(INT)),
            "float" => self.apply(Function::ToFloat, value, [place], |_| Kinds::of(FLOAT)),
            "boolean" => self.apply(Function::ToBoolean, value, [], |_| Kinds::of(BOOL)),
            "lower-ascii" => self.edit(Function::Slug, value, []),
            "str-list" => {
                let omits_empty = def
                    .get("omit-empty-list-items")
                    .and_then(Item::scalar)
                    .is_some_and(scrapec_runtime::value::datum::field::to_bool);
                let splitter = self.splitter(def, "str-list-splitter", "|")?;
                self.split_all(value, splitter, omits_empty)
            }
            // This is about the results of a whole value_def.
            "list" => value,
            _ if name == "string" || case.is_some() => {
                let text = self.apply(Function::ToString, value, [], |kinds| {
                    kinds.turn(BOOL | NUMBER | TEMPORAL, Kinds::of(TEXT))
                });
                case.into_iter().fold(text, |text, function| self.edit(function, text, []))
            }
            _ => {
                return Err(item
                    .mistake("which is no type")
                    .suggest(if name == "integer" { "int" } else { name }, &TYPES));
            }
        })
    }
}

/// The suffixes for the morning and the afternoon, which are empty for a clock of 24 hours.
fn clock_suffixes<'d>(clock: &'d Item<'_>) -> Result<[&'d str; 2], Mistake> {
    let parts = clock.list()?;
    let suffix = |index: usize, default| parts.get(index).map_or(Ok(default), Item::text);
    match parts.first().map_or(Some(24), Item::as_int) {
        Some(24) => Ok([""; 2]),
        Some(12) => Ok([suffix(1, "am")?, suffix(2, "pm")?]),
        _ => Err(clock.must_be("[24], [12], or [12, am, pm]")),
    }
}

/// A letter for each part of a date.
fn date_sequence(sequence: &Item<'_>) -> Result<String, Mistake> {
    let letter = |part: &Item<'_>| {
        part.as_str().and_then(|part| part.to_lowercase().parse::<char>().ok()).unwrap_or('-')
    };
    Ok(sequence.list()?.iter().map(letter).collect())
}
