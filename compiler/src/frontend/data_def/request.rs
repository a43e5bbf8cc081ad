//! Lowers the URL_defs that describe a pattern's request.

use scrapec_runtime::Datum;

use super::Definition;
use super::json::Item;
use super::kinds::Kinds;
use super::link_def::FIRST_CUSTOM_ID;
use super::writer::Writer;
use crate::ir::{Expr, Function, Plan};
use crate::mistake::Mistake;

pub(super) fn plan(definition: &Definition<'_, '_>) -> Result<Option<Plan>, Mistake> {
    let (root, mut writer) = (definition.root, Writer::new(definition));
    if let Some(kind) = root.given("url-date-type").filter(|kind| !matches!(kind.as_int(), Some(0..=2))) {
        return Err(kind.must_be("0 for a date or offset, 1 for a time stamp, or 2 for a weekday"));
    }
    let parts = root.given("url").map_or(&[][..], Item::one_or_more).iter().map(|part| writer.url_part(part));
    let url = Function::ListDatum.of([Expr::list_of(parts.collect::<Result<_, _>>()?)]);
    let members = |keyword| root.given(keyword).map(Item::members).transpose().map(Option::unwrap_or_default);
    let mut headers = members("url-header")?;
    if let Some(accept) = root.given("accept-header").filter(|accept| accept.as_str() != Some(""))
        && !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("accept"))
    {
        headers.push(("Accept", accept));
    }
    let request =
        Function::NewRequest.of([url, writer.object(&headers)?, writer.object(&members("url-data")?)?]);
    Ok(root.given("url").map(|_| writer.finish(request, Function::RequireUrlFunctions)))
}

/// The number of the function that a URL_def calls, and its data.
fn call<'i, 't>(def: &'i Item<'t>) -> Option<(i64, &'i [Item<'t>])> {
    match def.one_or_more() {
        [first, data @ ..] if first.as_int().is_some() => Some((first.as_int()?, data)),
        _ => Some((0, def.as_list()?)),
    }
}

impl Writer<'_, '_> {
    fn datum(&mut self, value: Expr) -> Expr {
        self.computed(value, Kinds::default()).expr
    }

    fn joined(&mut self, parts: Vec<Expr>) -> Expr {
        self.datum(Function::Concatenate.of([Expr::list_of(parts)]))
    }

    fn object(&mut self, members: &[(&str, &Item<'_>)]) -> Result<Expr, Mistake> {
        let names = Datum::List(members.iter().map(|&(name, _)| name.to_owned().into()).collect());
        let values = members.iter().map(|(_, def)| self.url_def(def)).collect::<Result<_, _>>()?;
        Ok(Function::ObjectDatum.of([names.into(), Expr::list_of(values)]))
    }

    /// A variable's value goes in a list, which has the request percent-encode it.
    fn url_part(&mut self, def: &Item<'_>) -> Result<Expr, Mistake> {
        let value = self.url_def(def)?;
        let is_variable = matches!(call(def), Some((0, _)));
        Ok(if is_variable { Function::ListDatum.of([Expr::list_of(vec![value])]) } else { value })
    }

    fn url_def(&mut self, def: &Item<'_>) -> Result<Expr, Mistake> {
        if def.as_str().is_some() {
            return Ok(def.datum().into());
        }
        let (id, data) =
            call(def).ok_or_else(|| def.must_be("a string, a function's number, or a list with its data"))?;
        let name = |index: usize, default| data.get(index).map_or(Ok(default), Item::text);
        let root = self.definition.root;
        let text = |keyword, default| root.given(keyword).and_then(Item::as_str).unwrap_or(default);
        Ok(match id {
            0 => self.datum(Function::UrlVariable.of([name(0, "url-var")?.into()])),
            4 => {
                let count = root.get("default-item-count").and_then(Item::as_int).unwrap_or(0);
                let arguments = [
                    "count".into(),
                    "cnt-offset".into(),
                    count.into(),
                    text("item-range-splitter", "-").into(),
                ];
                self.datum(Function::ItemRange.of(arguments))
            }
            11 => self.day(name(0, "offset")?),
            14 => {
                let splitter = Datum::Text(text("date-range-splitter", "~").to_owned().into()).into();
                let parts = vec![self.day(name(0, "start")?), splitter, self.day(name(1, "end")?)];
                self.joined(parts)
            }
            FIRST_CUSTOM_ID.. => {
                self.functions.insert(id);
                let data = Expr::list_of(data.iter().map(|item| item.datum().into()).collect());
                self.datum(Function::CallUrlFunction.of([id.into(), data]))
            }
            _ => {
                return Err(def
                    .mistake("which is no URL function")
                    .help("the built-in ones are 0, 4, 11 and 14, and yours start at 100"));
            }
        })
    }

    /// The day that the variable `name` gives, as `url-date-type` wants it.
    fn day(&mut self, name: &str) -> Expr {
        let (definition, name) = (self.definition, Expr::from(name));
        let (number, zone) =
            (|keyword| definition.root.get(keyword).and_then(Item::as_int), Expr::from(definition.zone));
        let format =
            definition.root.get("url-date-format").and_then(Item::as_str).filter(|format| !format.is_empty());
        self.datum(match (number("url-date-type"), format) {
            (Some(1), _) => {
                Function::DayStart.of([name, number("url-date-multiplier").unwrap_or(1).into(), zone])
            }
            (Some(2), _) => {
                let [relative, weekdays] =
                    ["url-relative-weekdays", "url-weekdays"].map(|keyword| definition.table(keyword).into());
                Function::Weekday.of([name, relative, weekdays, zone])
            }
            (_, Some(format)) => Function::FormattedDay.of([name, format.into(), zone]),
            (_, None) => Function::DayOffset.of([name]),
        })
    }
}
