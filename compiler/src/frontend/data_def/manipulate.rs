//! Lowers the keywords of a node_def that take a value from a node and change it.

use scrapec_runtime::Datum;
use scrapec_runtime::value::datum;

use super::Format;
use super::document::{substitution, tag_names};
use super::json::Item;
use super::kinds::{BOOL, FLOAT, INT, Kinds, NULL, NUMBER, TEXT};
use super::writer::{Typed, Writer};
use crate::ir::{AttributeStyle, Expr, Function, Part, Step, TextStyle, Var};
use crate::mistake::Mistake;
use crate::regex::python;

/// The keywords and types that change case, and the functions for them.
const CASES: [(&str, Function); 3] =
    [("lower", Function::LowerCase), ("upper", Function::Upper), ("capitalize", Function::Capitalize)];

pub(super) fn case_function(name: &str) -> Option<Function> {
    CASES.iter().find(|(case, _)| *case == name).map(|&(_, function)| function)
}

impl Writer<'_, '_> {
    /// The value that `def` gives for `node`.
    pub(super) fn node_value(&mut self, def: &Item<'_>, node: Var) -> Result<Typed, Mistake> {
        self.filtered_value(def, node, None)
    }

    /// As [`Writer::node_value`]. A value that fails `member-off` clears the flag `keeps_row`.
    pub(super) fn filtered_value(
        &mut self,
        def: &Item<'_>,
        node: Var,
        keeps_row: Option<Var>,
    ) -> Result<Typed, Mistake> {
        let value = self.extract(def, node)?;
        let value = self.edit_text(def, value)?;
        let mut value = self.scale(def, value)?;
        if let Some(table) = def.given("replace") {
            let kinds = table
                .members()?
                .iter()
                .fold(Kinds::of(NULL), |kinds, (_, item)| kinds.or(Kinds::of_datum(&item.datum())));
            value = self.apply(Function::TranslateDatum, value, [table.datum().into()], |_| kinds);
        }
        if let Some(default) = def.given("default").map(Item::datum) {
            let kinds = Kinds::of_datum(&default);
            value =
                self.apply(Function::OrDefault, value, [default.into()], |before| before.turn(NULL, kinds));
        }
        let mut value = self.convert(def, value)?;
        if let Some(name) = def.given("member-off") {
            let list =
                self.definition.root.get("value-filters").and_then(|filters| filters.get(name.as_str()?));
            let list = list.ok_or_else(|| {
                name.mistake("which is no list in `value-filters`").help("add it there, even if empty")
            })?;
            let members = datum::value_set(list.list()?.iter().map(Item::datum));
            let var = self.bind("value", value.expr);
            let passes = Function::PassesFilter.of([var.into(), name.text()?.into(), members.into()]);
            self.add_if(!passes, keeps_row.map(|flag| Step::Set(flag, false.into())).into_iter().collect());
            value.expr = Expr::Take(var);
        }
        Ok(if value.kinds.can_be(TEXT) { self.edit(Function::Finish, value, []) } else { value })
    }

    fn extract(&mut self, def: &Item<'_>, node: Var) -> Result<Typed, Mistake> {
        let (page, format) = (self.page, self.definition.format);
        let of_node = |part: Part| Expr::read(node, part, page);
        let leading = || of_node(Part::Text(TextStyle::Leading));
        if let Some(value) = def.get("value") {
            return Ok(value.datum().into());
        }
        if let Some(name) = def.given("attr") {
            let name = name.text()?.to_lowercase().as_str().into();
            let value = of_node(Part::Attribute(name, AttributeStyle::Property)).or_default();
            let kinds = if format == Format::Markup { Kinds::of(TEXT | NULL) } else { json_value() };
            return Ok(self.computed(value, kinds));
        }
        let (mut json, mut markup) = ((leading(), json_value()), leading());
        match def.get("select").and_then(Item::as_str) {
            Some("presence") => return Ok(Datum::Bool(true).into()),
            Some("index") => {
                return Ok(self.computed(Expr::read(node, Part::Index, page), Kinds::of(INT)));
            }
            Some("key") => {
                json = (
                    of_node(Part::Key),
                    Kinds::of(INT | TEXT).because("a key is text in an object and an integer in a list"),
                )
            }
            Some("tag") => markup = of_node(Part::Key),
            Some("tail") => markup = of_node(Part::Text(TextStyle::Tail)),
            Some("inclusive text") => {
                let depth = def.given("depth").map_or(Ok(1), Item::int)?;
                let names = tag_names(def.given("include").or(def.given("exclude")))?;
                let are_included = def.given("include").is_some();
                markup = of_node(Part::Text(TextStyle::Inclusive { depth, names, are_included }));
            }
            _ => {}
        }
        let kinds = if format == Format::Markup { Kinds::of(TEXT) } else { json.1 };
        Ok(self.computed(self.by_format(json.0, markup), kinds))
    }

    fn edit_text(&mut self, def: &Item<'_>, mut value: Typed) -> Result<Typed, Mistake> {
        for (_, function) in CASES.into_iter().filter(|(keyword, _)| def.has(keyword)) {
            value = self.edit(Function::Trim, value, []);
            value = self.edit(function, value, []);
        }
        if let Some(arguments) = def.given("ascii-replace") {
            let [stand_in, rest @ ..] = arguments.list()? else {
                return Err(arguments.must_be("a list of one to three strings"));
            };
            value = self.edit(Function::LowerCase, value, []);
            if let [with, regex, ..] = rest {
                let (regex, template) = substitution(regex, with, false)?;
                value = self.edit(Function::ReplaceAll, value, [regex, template]);
            }
            value = self.edit(Function::ReplaceNonAscii, value, [stand_in.text()?.into()]);
        }
        for (keyword, function) in [("lstrip", Function::StripPrefix), ("rstrip", Function::StripSuffix)] {
            if let Some(affix) = def.given(keyword) {
                value = self.edit(function, value, [affix.text()?.into()]);
            }
        }
        if let Some(list) = def.given("sub") {
            let (pairs, []) = list.list()?.as_chunks() else {
                return Err(list.must_be("a list of pairs: a regex, then its replacement"));
            };
            for [regex, with] in pairs {
                let (regex, template) = substitution(regex, with, false)?;
                value = self.edit(Function::ReplaceAll, value, [regex, template]);
                value = self.edit(Function::Trim, value, []);
            }
        }
        let Some(splits) = def.given("split") else { return Ok(value) };
        let is_nested = splits.list()?.first().is_none_or(|first| first.as_list().is_some());
        let splits = if is_nested { splits.list()? } else { std::slice::from_ref(splits) };
        splits.iter().try_fold(value, |value, split| self.split(split, value))
    }

    fn split(&mut self, split: &Item<'_>, mut value: Typed) -> Result<Typed, Mistake> {
        let [separator, picks @ ..] = split.list()? else {
            return Err(split.must_be("a regex and the parts to keep"));
        };
        let regex =
            python::compile(separator.text()?, false).map_err(|mistake| separator.holding(mistake))?;
        let is_space = python::is_space_separator(separator.text()?);
        if is_space {
            value = self.edit(Function::Trim, value, []);
        }
        if picks.first().ok_or_else(|| split.must_be("a regex and the parts to keep"))?.as_str()
            == Some("list-all")
        {
            return Ok(self.split_all(value, regex.into(), false));
        }
        let indexes = picks.iter().map(|index| index.int().map(Datum::Int)).collect::<Result<_, _>>()?;
        Ok(self.edit(Function::Split, value, [regex.into(), Datum::List(indexes).into(), is_space.into()]))
    }

    pub(super) fn split_all(&mut self, value: Typed, regex: Expr, omits_empty: bool) -> Typed {
        self.apply(Function::SplitAll, value, [regex, omits_empty.into()], |kinds| {
            kinds.turn(TEXT, Kinds::of(TEXT).list())
        })
    }

    fn scale(&mut self, def: &Item<'_>, mut value: Typed) -> Result<Typed, Mistake> {
        // For a time stamp, the multiplier is how many of its units make a second.
        let is_stamp = matches!(def.get("type").and_then(Item::as_str), Some("timestamp" | "datestamp"));
        for (keyword, divides) in [("multiplier", is_stamp), ("divider", true)] {
            let Some(item) = def.given(keyword) else { continue };
            if divides && item.int()? == 0 {
                return Err(item.mistake("and nothing can be divided by that").help("leave the keyword out"));
            }
            let function = if divides { Function::DivideInteger } else { Function::MultiplyInteger };
            let others = [item.int()?.into(), self.definition.place(item)];
            value = self.apply(function, value, others, |kinds| {
                kinds
                    .may_turn(TEXT | NUMBER | BOOL, INT)
                    .because("text that is no integer is left as it is; add `\"type\": \"int\"`")
            });
        }
        Ok(value)
    }
}

fn json_value() -> Kinds {
    Kinds::of(NULL | BOOL | INT | FLOAT | TEXT)
        .because("a JSON value can have any type; add `type` to fix one")
}
