//! Lowers the link_defs of the root `values`, which make fields out of a row.

use scrapec_runtime::Datum;

use super::json::Item;
use super::kinds::{BOOL, FLOAT, INT, Kinds, NULL, NUMBER, TEXT, TIMESTAMP};
use super::manipulate::case_function;
use super::writer::{Typed, Writer};
use crate::ir::{Expr, Function, Step};
use crate::mistake::Mistake;
use crate::regex::python;

/// Ids from this one on belong to the caller.
pub(super) const FIRST_CUSTOM_ID: i64 = 100;
const PRIMARY_KEYWORDS: [&str; 3] = ["varid", "funcid", "value"];

impl Writer<'_, '_> {
    pub(super) fn empty_values(&self) -> Datum<'static> {
        self.definition
            .root
            .given("empty-values")
            .map_or(Datum::List(vec![Datum::Null, "".into()]), Item::datum)
    }

    pub(super) fn empty_kinds(&self) -> Kinds {
        Kinds::of_datum(&self.empty_values()).flattened()
    }

    /// Whether null counts as empty.
    pub(super) fn null_is_empty(&self) -> bool {
        scrapec_runtime::value::datum::is_among(&Datum::Null, &self.empty_values())
    }

    /// The value of a link_def for `row`, whose expressions may be read any number of times.
    /// A field's own empty values are left out when the record is made, so they need not become null.
    pub(super) fn link_def(
        &mut self,
        def: &Item<'_>,
        row: &[Typed],
        is_field: bool,
    ) -> Result<Typed, Mistake> {
        if def.is_null() {
            return Ok(Datum::Null.into());
        }
        def.members()?;
        let value = if let Some(index) = def.get("varid") {
            let value = self.variable(index, row)?;
            let value = self.unless_empty(value, |this, value| this.limit_length(def, value))?;
            self.unless_empty(value, |this, value| this.refine(def, value))?
        } else if let Some(id) = def.get("funcid") {
            let value = self.function(id, def.given("data").map_or(&[][..], Item::one_or_more), row)?;
            let value = self.unless_empty(value, |this, value| this.refine(def, value))?;
            self.limit_length(def, value)?
        } else if let Some(value) = def.get("value").or(def.get("default")) {
            // These keywords do not apply to a literal, but a mistake in them is still one.
            self.block(|this| this.refine(def, Datum::Null.into()).map(drop))?;
            value.datum().into()
        } else {
            return Err(def.must_be("a link_def, with `varid`, `funcid`, `value` or `default`"));
        };
        let default = def.get("default").map(Item::datum).unwrap_or_default();
        let (default_kinds, empty_values) = (Kinds::of_datum(&default), self.empty_values());
        let can_be_empty = value.kinds.overlaps(&self.empty_kinds());
        let replaced = if self.null_is_empty() { NULL } else { 0 };
        if !can_be_empty {
            return Ok(value);
        }
        if is_field && default.is_null() && self.null_is_empty() {
            return Ok(Typed { kinds: value.kinds.with_default(replaced, default_kinds), ..value });
        }
        let others = [empty_values.into(), default.into()];
        Ok(self.apply(Function::DefaultIfEmpty, value, others, |kinds| {
            kinds.with_default(replaced, default_kinds)
        }))
    }

    fn variable(&mut self, index: &Item<'_>, row: &[Typed]) -> Result<Typed, Mistake> {
        let most = self.definition.entries.iter().map(|entry| entry.values.len()).max().unwrap_or(0);
        let position =
            usize::try_from(index.int()?).ok().filter(|&position| position <= most).ok_or_else(|| {
                index
                    .mistake("and no row has such a value")
                    .help(format!("the key value is 0, and the last value_def is {most}"))
            })?;
        let value = row.get(position).cloned().unwrap_or(Datum::Null.into());
        // What a path finds is trimmed already.
        let mut defaults = self
            .definition
            .entries
            .iter()
            .flat_map(|entry| &entry.values)
            .filter_map(|path| path.last()?.get("default")?.as_str());
        Ok(if defaults.any(|text| text.trim() != text) {
            self.edit(Function::Trim, value, [])
        } else {
            value
        })
    }

    /// Applies `change` to a value that is not empty.
    fn unless_empty(
        &mut self,
        value: Typed,
        change: impl FnOnce(&mut Self, Typed) -> Result<Typed, Mistake>,
    ) -> Result<Typed, Mistake> {
        let (var, mut kinds) = (self.bind("value", value.expr), Kinds::default());
        let mut steps = self.block(|this| {
            let changed = change(this, Typed { expr: Expr::Take(var), kinds: value.kinds.clone() })?;
            kinds = changed.kinds;
            this.steps.push(Step::Set(var, changed.expr));
            Ok(())
        })?;
        if steps.len() == 1 {
            steps.clear();
        }
        self.add_if(!Function::IsAmong.of([var.into(), self.empty_values().into()]), steps);
        // An empty value that is passed over becomes the default, so only its being empty matters.
        let passed_over =
            if value.kinds.overlaps(&self.empty_kinds()) { Kinds::empty() } else { Kinds::default() };
        Ok(Typed { expr: Expr::Take(var), kinds: kinds.or(passed_over) })
    }

    fn limit_length(&mut self, def: &Item<'_>, value: Typed) -> Result<Typed, Mistake> {
        let [least, most] =
            ["min length", "max length"].map(|keyword| def.given(keyword).map(Item::number).transpose());
        Ok(match (least?, most?) {
            (None, None) => value,
            (least, most) => {
                let bounds = [least.unwrap_or(f64::MIN), most.unwrap_or(f64::MAX)].map(Expr::from);
                self.apply(Function::Within, value, bounds, |kinds| kinds.or(Kinds::of(NULL)))
            }
        })
    }

    /// Applies `regex`, `type` and `calc`.
    fn refine(&mut self, def: &Item<'_>, mut value: Typed) -> Result<Typed, Mistake> {
        if let Some(item) = def.given("regex") {
            let regex = python::compile(item.text()?, true).map_err(|mistake| item.holding(mistake))?;
            if regex.groups() == 0 {
                return Err(item.mistake("which has no group").help("put `( )` around the part to keep"));
            }
            value =
                self.apply(Function::FirstGroup, value, [regex.into()], |kinds| kinds.may_turn(TEXT, NULL));
        }
        if let Some(item) = def.given("type") {
            let (name, place) = (item.text()?, self.definition.place(item));
            let case = case_function(name);
            let or_null =
                |to: u16| move |kinds: Kinds| Kinds::of(if kinds.is_only(to) { to } else { to | NULL });
            value = match name {
                "int" => self.apply(Function::FieldToInt, value, [place], or_null(INT)),
                "float" => self.apply(Function::FieldToFloat, value, [place], or_null(FLOAT)),
                "bool" => self.apply(Function::FieldToBool, value, [], |_| Kinds::of(BOOL)),
                _ if name == "string" || case.is_some() => {
                    self.apply(Function::FieldToString, value, [place], or_null(TEXT))
                }
                _ => value,
            };
            value = case.into_iter().fold(value, |text, function| self.edit(function, text, []));
        }
        let Some(calc) = def.given("calc") else { return Ok(value) };
        calc.members()?;
        for (keyword, function) in
            [("multiplier", Function::MultiplyField), ("divider", Function::DivideField)]
        {
            let Some(operand) = calc.given(keyword) else { continue };
            if operand.number()? == 0.0 && function == Function::DivideField {
                return Err(operand
                    .mistake("and nothing can be divided by that")
                    .help("leave the keyword out"));
            }
            // Only dividing an integer by a positive one cannot overflow into a float.
            let stays_whole =
                function == Function::DivideField && operand.as_int().is_some_and(|divisor| divisor > 0);
            let from = if stays_whole { TEXT | FLOAT } else { TEXT | NUMBER };
            let operand = operand.as_int().map_or(Datum::Float(operand.number()?), Datum::Int);
            value = self.apply(function, value, [operand.into()], |kinds| {
                kinds
                    .may_turn(from, FLOAT)
                    .because("`calc` gives an integer or a float, and leaves other values as they are")
            });
        }
        Ok(value)
    }

    fn function(&mut self, id: &Item<'_>, data: &[Item<'_>], row: &[Typed]) -> Result<Typed, Mistake> {
        let mut values = Vec::new();
        for item in data {
            let is_link_def = PRIMARY_KEYWORDS.iter().any(|keyword| item.has(keyword));
            values.push(if is_link_def { self.link_def(item, row, false)? } else { item.datum().into() });
        }
        let or = |index: usize, default: Datum<'static>| values.get(index).cloned().unwrap_or(default.into());
        let [d0, d1, d2, d3, d4] = [0, 1, 2, 3, 4].map(|index| or(index, Datum::Null));
        let (yes, no) = (or(2, Datum::Bool(true)), or(3, Datum::Bool(false)));
        let all = Expr::list_of(values.iter().map(|value| value.expr.clone()).collect());
        let (text, null) = (Kinds::of(TEXT | NULL), Kinds::of(NULL));
        let (call, kinds) = match id.int()? {
            0 => (Function::WithoutSuffix.of([d0.expr, d1.expr]), text),
            1 => (Function::WithoutPrefix.of([d0.expr, d1.expr]), text),
            2 => (Function::Concatenate.of([all]), Kinds::of(TEXT)),
            3 => (Function::PathParts.of([d0.expr, d1.expr]), text),
            4 => {
                let arguments = [d0.expr, d1.expr, d2.expr, d3.expr, d4.expr, self.definition.zone.into()];
                (Function::DateAtTime.of(arguments), Kinds::of(TIMESTAMP | NULL))
            }
            5 => (Function::IfContains.of([d0.expr, d1.expr, yes.expr, no.expr]), yes.kinds.or(no.kinds)),
            6 => (
                Function::IfSame.of([d0.expr, d1.expr, yes.expr, no.expr, d4.expr]),
                yes.kinds.or(no.kinds).or(d4.kinds),
            ),
            7 => (Function::IfTrue.of([d0.expr, d1.expr, d2.expr]), d1.kinds.or(d2.kinds).or(null)),
            8 => (Function::Longest.of([all]), text),
            9 => (
                Function::FirstWithContent.of([all]),
                values.into_iter().fold(null, |kinds, value| kinds.or(value.kinds)),
            ),
            10 => {
                (Function::LookUp.of([d0.expr, d1.expr, d2.expr, d3.expr]), d1.kinds.flattened().or(d3.kinds))
            }
            11 => (
                Function::MemberOfAny.of([d0.expr, d1.expr]),
                Kinds::anything("function 11 takes it out of an object"),
            ),
            12 => (Function::Remove.of([d0.expr, d1.expr]), text),
            custom @ FIRST_CUSTOM_ID.. => {
                self.functions.insert(custom);
                (
                    Function::CallLinkFunction.of([custom.into(), all]),
                    Kinds::anything("it comes from a function of the caller's"),
                )
            }
            _ => {
                return Err(id
                    .mistake("which is no link function")
                    .help("the built-in ones are 0 to 12, and yours start at 100"));
            }
        };
        Ok(self.computed(call, kinds))
    }
}
