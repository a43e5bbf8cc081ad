//! A data_def's root keywords, and how they have its document read.

use encoding_rs::Encoding;
use scrapec_runtime::{Datum, time_zone};

use super::json::Item;
use super::writer::Writer;
use crate::ir::{Expr, Form, Function, Plan, Step};
use crate::mistake::Mistake;
use crate::regex::python;

pub(super) const TEXT_KEYWORDS: [&str; 11] = [
    "accept-header",
    "data-format",
    "date-range-splitter",
    "date-splitter",
    "datetimestring",
    "encoding",
    "item-range-splitter",
    "str-list-splitter",
    "time-splitter",
    "timezone",
    "url-date-format",
];
pub(super) const LIST_KEYWORDS: [&str; 9] = [
    "autoclose-tags",
    "date-sequence",
    "empty-values",
    "month-names",
    "text_replace",
    "time-type",
    "unquote_html",
    "url-weekdays",
    "weekdays",
];
pub(super) const OBJECT_KEYWORDS: [&str; 7] = [
    "data",
    "relative-weekdays",
    "url-data",
    "url-header",
    "url-relative-weekdays",
    "value-filters",
    "values",
];
pub(super) const INTEGER_KEYWORDS: [&str; 3] = ["default-item-count", "url-date-multiplier", "url-date-type"];
pub(super) const DATA_KEYWORDS: [&str; 6] = ["init-path", "iter", "key-path", "sort", "values", "values2"];

const MARKUP_KEYWORDS: [&str; 7] = ["tag", "tags", "attrs", "notattrs", "text", "tail", "attr"];
const JSON_KEYWORDS: [&str; 4] = ["key", "keys", "childkeys", "notchildkeys"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Json,
    Markup,
    /// The document's first character decides.
    Either,
}

/// A key-path with its value_defs.
pub(super) struct Entry<'i, 't> {
    pub key_path: &'i [Item<'t>],
    pub values: Vec<&'i [Item<'t>]>,
}

pub(super) struct Definition<'i, 't> {
    text: &'t str,
    file: &'i Item<'t>,
    pub root: &'i Item<'t>,
    pub init_path: &'i [Item<'t>],
    pub entries: Vec<Entry<'i, 't>>,
    pub format: Format,
    pub zone: &'i str,
}

/// The node_defs of a path.
pub(super) fn node_defs<'i, 't>(path: Option<&'i Item<'t>>) -> Result<&'i [Item<'t>], Mistake> {
    let defs = path.map_or(Ok(&[][..]), Item::list)?;
    match (defs.iter().find(|def| def.as_object().is_none()), defs.get(crate::limits::depth())) {
        (Some(wrong), _) => Err(wrong.must_be("an object, a node_def")),
        (_, Some(past_limit)) => Err(crate::limits::too_deep(past_limit.span.clone())),
        _ => Ok(defs),
    }
}

fn entry<'i, 't>(item: &'i Item<'t>) -> Result<Entry<'i, 't>, Mistake> {
    item.members()?;
    let values = item.given("values2").or(item.given("values")).map_or(Ok(&[][..]), Item::list)?;
    let values = values.iter().map(|path| node_defs(Some(path))).collect::<Result<_, _>>()?;
    Ok(Entry { key_path: node_defs(item.given("key-path"))?, values })
}

impl<'i, 't> Definition<'i, 't> {
    pub fn new(text: &'t str, file: &'i Item<'t>, root: &'i Item<'t>) -> Result<Self, Mistake> {
        let given = |keywords: &'static [&str]| keywords.iter().filter_map(|keyword| root.given(keyword));
        given(&TEXT_KEYWORDS).try_for_each(|item| item.text().map(drop))?;
        given(&LIST_KEYWORDS).try_for_each(|item| item.list().map(drop))?;
        given(&OBJECT_KEYWORDS).try_for_each(|item| item.members().map(drop))?;
        given(&INTEGER_KEYWORDS).try_for_each(|item| item.int().map(drop))?;
        given(&["time-splitter", "date-splitter", "str-list-splitter"]).try_for_each(|item| {
            crate::regex::python::splitter(item.text()?).map(drop).map_err(|mistake| item.holding(mistake))
        })?;
        for filters in given(&["value-filters"]) {
            filters.members()?.iter().try_for_each(|(_, values)| values.list().map(drop))?;
        }
        let zone = root.given("timezone").map_or(Ok("UTC"), |name| {
            let unknown = || {
                name.mistake("which is no time zone").help("write an IANA name, such as \"Europe/Amsterdam\"")
            };
            name.as_str().filter(|name| time_zone(name).is_some()).ok_or_else(unknown)
        })?;
        let data = root.given("data");
        let entries = match data.and_then(|data| data.given("iter")) {
            Some(entries) => entries.list()?.iter().map(entry).collect(),
            None => data.map(entry).into_iter().collect::<Result<_, _>>(),
        };
        let init_path = node_defs(data.and_then(|data| data.given("init-path")))?;
        let mut definition =
            Definition { text, file, root, init_path, entries: entries?, format: Format::Either, zone };
        definition.format = definition.decide_format()?;
        Ok(definition)
    }

    fn decide_format(&self) -> Result<Format, Mistake> {
        let declared =
            self.root.given("data-format").and_then(Item::as_str).unwrap_or_default().to_lowercase();
        let mut format = match declared {
            _ if declared.contains("json") => Format::Json,
            _ if declared.contains("html") || declared.contains("xml") => Format::Markup,
            _ => Format::Either,
        };
        let paths = self
            .entries
            .iter()
            .flat_map(|entry| [entry.key_path].into_iter().chain(entry.values.iter().copied()));
        for def in [self.init_path].into_iter().chain(paths).flatten() {
            for (keywords, implied, other) in [
                (&MARKUP_KEYWORDS[..], Format::Markup, "JSON"),
                (&JSON_KEYWORDS, Format::Json, "HTML or XML"),
            ] {
                let Some(item) = keywords.iter().find_map(|keyword| def.get(keyword)) else { continue };
                if format != implied && format != Format::Either {
                    let mistake = item.mistake(&format!("but the rest of the pattern reads {other}"));
                    return Err(mistake.help("HTML has `tag` and `attrs`, and JSON has `key` and `childkeys`; check `data-format` too"));
                }
                format = implied;
            }
        }
        Ok(format)
    }

    pub fn data(&self, keyword: &str) -> Option<&'i Item<'t>> {
        self.root.given("data")?.given(keyword)
    }

    /// The lists in `data` that the caller reads by name.
    pub fn other_paths(&self) -> impl Iterator<Item = (&'i str, &'i [Item<'t>])> {
        let members = self.root.given("data").and_then(|data| data.members().ok()).unwrap_or_default();
        let others =
            members.into_iter().filter(|(name, _)| !DATA_KEYWORDS.contains(name) && !name.starts_with("--"));
        others.filter_map(|(name, path)| Some((name, node_defs(Some(path)).ok()?)))
    }

    /// The value of a root keyword, or null.
    pub fn table(&self, keyword: &str) -> Datum<'static> {
        self.root.get(keyword).map(Item::datum).unwrap_or_default()
    }

    /// Where `item` stands, for a warning.
    pub fn place(&self, item: &Item<'_>) -> Expr {
        let line = 1 + self.text[..item.span.start].matches('\n').count();
        format!("line {line}, {}", self.file.chain_to(&item.span)).as_str().into()
    }

    /// The name of the charset that `encoding` gives, which may be spelled as Python spells it.
    pub fn charset(&self) -> Result<Option<&'static str>, Mistake> {
        let Some(item) = self.root.given("encoding").filter(|item| item.as_str() != Some("")) else {
            return Ok(None);
        };
        let label = item.text()?.to_lowercase().replace("-sig", "");
        let spellings = [label.replace('_', "-"), label.replace(['_', '-'], ""), label];
        let encoding =
            spellings.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
        let unknown = || {
            item.mistake("which is no known charset")
                .help("write a name such as \"utf-8\" or \"windows-1252\"")
        };
        encoding.map(|encoding| Some(encoding.name())).ok_or_else(unknown)
    }
}

impl Writer<'_, '_> {
    /// Reads the input, and sets the page that paths walk.
    pub(super) fn open(&mut self) -> Result<(), Mistake> {
        let definition = self.definition;
        self.plan.charset = definition.charset()?;
        if definition.format == Format::Either {
            self.is_json = self.bind("is_json", Function::LooksLikeJson.of([Plan::INPUT.into()])).into();
        }
        let repairs = self.block(Writer::repair_markup)?;
        self.add_if(!self.is_json.clone(), repairs);

        let names = tag_names(definition.root.given("autoclose-tags"))?;
        let as_markup = Expr::open(Expr::Take(Plan::INPUT), Form::LiteralMarkup(names));
        let page = self.by_format(Expr::open(Expr::Take(Plan::INPUT), Form::StrictJson), as_markup);
        self.page = self.bind("page", page);

        let sorts = self.block(Writer::sort)?;
        self.add_if(self.is_json.clone(), sorts);
        Ok(())
    }

    fn repair_markup(&mut self) -> Result<(), Mistake> {
        let (root, input) = (self.definition.root, || Expr::Take(Plan::INPUT));
        let change = |this: &mut Self, text: Expr| {
            let text = this.bind("text", text);
            this.steps.push(Step::Set(Plan::INPUT, Expr::Take(text)));
            this.plan.variables[Plan::INPUT.0].document_kind = scrapec_runtime::DocumentKind::Rewritten;
        };
        if root
            .get("enclose-with-html-tag")
            .and_then(Item::scalar)
            .is_some_and(scrapec_runtime::value::datum::field::to_bool)
        {
            change(
                self,
                Function::Join
                    .of([Expr::Concat(vec!["<html>".into(), input(), "</html>".into()]), "".into()]),
            );
        }
        for pair in root.given("text_replace").map_or(&[][..], Item::one_or_more) {
            let [regex, with] = pair.list()? else { return Err(pair.must_be("a regex and its replacement")) };
            let (regex, template) = substitution(regex, with, true)?;
            change(self, Function::ReplaceAll.of([input(), regex, template]));
        }
        for item in root.given("unquote_html").map_or(&[][..], Item::one_or_more) {
            let regex = python::compile(item.text()?, true).map_err(|mistake| item.holding(mistake))?;
            change(self, Function::EscapeGroups.of([input(), regex.into()]));
        }
        Ok(())
    }

    fn sort(&mut self) -> Result<(), Mistake> {
        for rule in self.definition.data("sort").map_or(Ok(&[][..]), Item::list)? {
            let (Some(path), Some(keys)) = (rule.given("path"), rule.given("childkeys")) else {
                return Err(rule.must_be("a rule with `path` and `childkeys`"));
            };
            let list = |item: &Item<'_>, most| {
                Datum::List(item.one_or_more().iter().take(most).map(Item::datum).collect())
            };
            self.steps.push(Step::Run(
                Function::Sort.on(self.page, [list(path, usize::MAX).into(), list(keys, 3).into()]),
            ));
        }
        Ok(())
    }
}

/// A regex and the template that replaces its matches.
pub(super) fn substitution(
    regex: &Item<'_>,
    with: &Item<'_>,
    dot_matches_newline: bool,
) -> Result<(Expr, Expr), Mistake> {
    let compiled =
        python::compile(regex.text()?, dot_matches_newline).map_err(|mistake| regex.holding(mistake))?;
    let template = python::replacement(with.text()?, &compiled).map_err(|mistake| with.holding(mistake))?;
    Ok((compiled.into(), template.as_str().into()))
}

/// One tag name or several, as a list in lower case.
pub(super) fn tag_names(names: Option<&Item<'_>>) -> Result<Datum<'static>, Mistake> {
    let names =
        names.map_or(&[][..], Item::one_or_more).iter().map(|name| Ok(name.text()?.to_lowercase().into()));
    Ok(Datum::List(names.collect::<Result<_, Mistake>>()?))
}
