//! What can be read off a plan before it runs.

use std::collections::{HashMap, HashSet};

use scrapec::Language;
use scrapec_compiler::ir::{Expr, Function, Literal, Plan, RecordId, Step, Type, Var};

use super::text::text_of;

/// What gives a typed field its value. The last argument of each names the field for a warning.
pub(super) const CONVERSIONS: [Function; 10] = {
    use Function::*;
    [
        TypedNumber,
        TypedInt,
        TypedBool,
        TypedDate,
        TypedDatetime,
        TypedDuration,
        TypedJson,
        JsonToNumber,
        JsonToInt,
        JsonScalar,
    ]
};

/// Something that values are stored in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Var(Var),
    /// A field of a type of draft, in whichever record.
    Draft(usize, usize),
}

#[derive(Default)]
pub(super) struct PlanFacts {
    /// The page of each variable that holds nodes or areas.
    pages: HashMap<Var, Var>,
    /// The pages that links lead to.
    pub followed: HashSet<Var>,
    /// All the text that the pattern looks for, in lower case.
    pub literals: HashSet<String>,
    /// The fields that are given each variable's value: a record type and a position in it.
    pub outputs: HashMap<Var, Vec<(RecordId, usize)>>,
    /// Only there does a choice between values stand for alternatives that the user wrote.
    pub is_graph_query: bool,
}

impl PlanFacts {
    pub fn of(plan: &Plan, language: Language) -> PlanFacts {
        let mut facts =
            PlanFacts { is_graph_query: language == Language::GraphQuery, ..PlanFacts::default() };
        plan.steps.iter().for_each(|step| step.walk(&mut |step| facts.add(step)));
        plan.result.walk(&mut |expr| facts.add_outputs(expr));
        facts
    }

    fn add_outputs(&mut self, expr: &Expr) {
        let Expr::Record(record, values) = expr else { return };
        for (position, value) in values.iter().enumerate() {
            if let Expr::Var(var) = if let Expr::OrDefault(inner) = value { inner } else { value } {
                self.outputs.entry(*var).or_default().push((*record, position));
            }
        }
    }

    fn add(&mut self, step: &Step) {
        for expr in step.exprs() {
            expr.walk(&mut |expr| {
                self.literals.extend(literal(expr).map(|text| text.to_lowercase()));
                self.add_outputs(expr);
                if let Expr::For(each) = expr {
                    self.bind(each.item, &each.over);
                }
            });
        }
        match step {
            Step::Let(var, value) | Step::Expect(var, value) => self.bind(*var, value),
            Step::Set(var, value) | Step::KeepFirst(var, value) => self.bind(*var, value),
            Step::Each { item, over, .. } => self.bind(*item, over),
            Step::Repeat(repeat) => self.bind(repeat.area, &repeat.over),
            Step::Search(search) => {
                self.pages.extend([search.element, search.span, search.content].map(|var| (var, search.page)))
            }
            Step::Follow(page, _) => _ = self.followed.insert(*page),
            _ => {}
        }
    }

    fn bind(&mut self, var: Var, value: &Expr) {
        self.pages.extend(self.page_of(value).map(|page| (var, page)));
    }

    /// The page whose nodes or areas an expression gives.
    pub fn page_of(&self, expr: &Expr) -> Option<Var> {
        match expr {
            Expr::Call { page: Some(page), .. } => Some(*page),
            Expr::Var(var) => self.page_of_var(*var),
            _ => expr.parts().into_iter().find_map(|part| self.page_of(part)),
        }
    }

    pub fn page_of_var(&self, var: Var) -> Option<Var> {
        self.pages.get(&var).copied()
    }
}

/// The text of a literal that a page is compared with.
pub(super) fn literal(expr: &Expr) -> Option<String> {
    match expr {
        // In words to search for, NUL stands for a space.
        Expr::Literal(Literal::Text(text)) => Some(text.replace('\0', " ")),
        Expr::Literal(Literal::TagName(_, text)) => Some(text.clone()),
        Expr::Literal(Literal::Regex(regex)) => Some(regex.source().to_owned()),
        Expr::Literal(Literal::Datum(datum)) => Some(text_of(datum)),
        _ => None,
    }
}

/// The first part of an expression that `pick` takes.
pub(super) fn find<'e, T>(expr: &'e Expr, pick: &impl Fn(&'e Expr) -> Option<T>) -> Option<T> {
    pick(expr).or_else(|| expr.parts().into_iter().find_map(|part| find(part, pick)))
}

/// The arguments of a call of one of `functions`.
pub(super) fn call_of<'e>(expr: &'e Expr, functions: &[Function]) -> Option<&'e [Expr]> {
    match expr {
        Expr::Call { function, arguments, .. } if functions.contains(function) => Some(arguments),
        _ => None,
    }
}

/// The node and the name, if an expression reads one attribute.
pub(super) fn attribute_read(expr: &Expr) -> Option<(&Expr, String)> {
    use Function::*;
    let readers =
        [Attribute, AttributeNode, AttributeOrItself, AttributeValue, NamedValue, Property, SpelledAttribute];
    call_of(expr, &readers).and_then(|arguments| Some((&arguments[0], literal(&arguments[1])?)))
}

/// Where a step itself stores: from the outermost rows to the field.
pub(super) fn own_slots(step: &Step, plan: &Plan) -> Vec<Slot> {
    match step {
        Step::Set(var, _) | Step::KeepFirst(var, _) | Step::Push(var, _) => vec![Slot::Var(*var)],
        Step::Merge { rows, path, .. } => {
            let (mut slots, mut ty) = (vec![Slot::Var(*rows)], &plan[*rows].ty);
            for &index in path {
                if let Type::Rows { record, .. } = ty {
                    slots.push(Slot::Draft(record.0, index));
                    ty = &plan[*record].fields[index].ty;
                }
            }
            slots
        }
        _ => Vec::new(),
    }
}

/// Where a step and those inside it store.
pub(super) fn slots(step: &Step, plan: &Plan) -> Vec<Slot> {
    let mut slots = Vec::new();
    step.walk(&mut |step| slots.extend(own_slots(step, plan)));
    slots
}

pub(super) fn follows_link(step: &Step) -> bool {
    matches!(step, Step::Follow(..)) || step.blocks().into_iter().flatten().any(follows_link)
}

/// Ends each repeat that follows links once the single values that it fills are filled.
pub(super) fn limit_fetches(plan: &mut Plan) {
    let limit = &mut |step: &mut Step| {
        let (mut singles, mut fills_lists, fetches) = (Vec::new(), false, follows_link(step));
        step.walk(&mut |step| match step {
            Step::KeepFirst(var, _) => singles.push(*var),
            Step::Push(..) | Step::Merge { .. } => fills_lists = true,
            _ => {}
        });
        if let Step::Repeat(repeat) = step
            && fetches
            && !fills_lists
        {
            repeat.done_when_filled = singles;
        }
    };
    plan.steps.iter_mut().for_each(|step| step.walk_mut(limit));
}

/// Has every alternative warn of a text that does not convert. In a plain run, only the last does.
pub(super) fn make_conversions_warn(plan: &mut Plan) {
    fn name_field(expr: &mut Expr) {
        if let Expr::Call { function, arguments, .. } = expr
            && CONVERSIONS.contains(function)
            && let Some(Expr::Literal(Literal::Text(field))) = arguments.last_mut()
        {
            *field = "field".to_owned();
        }
        expr.parts_mut().into_iter().for_each(name_field);
    }
    for step in &mut plan.steps {
        step.walk_mut(&mut |step| step.exprs_mut().into_iter().for_each(name_field));
    }
}

/// The variable that holds what an anchor found.
pub(super) fn anchor(step: &Step) -> Option<Var> {
    match step {
        Step::Search(search) => Some(search.span),
        Step::Expect(found, value) if call_of(value, &[Function::Required]).is_none() => Some(*found),
        _ => None,
    }
}
