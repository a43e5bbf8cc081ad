//! What can be read off a plan before it runs.

use std::collections::{HashMap, HashSet};

use scrapec_compiler::ir::{Expr, Function, Literal, Plan, Step, Type, Var};

use super::text::text_of;

/// Something that values are stored in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Var(Var),
    /// A field of a type of draft, in whichever record.
    Draft(usize, usize),
}

pub(super) struct PlanFacts {
    /// The page of each variable that holds nodes or areas.
    pages: HashMap<Var, Var>,
    /// The pages that links lead to.
    pub followed: HashSet<Var>,
    /// All the text that the pattern looks for, in lower case.
    pub literals: HashSet<String>,
}

impl PlanFacts {
    pub fn of(plan: &Plan) -> PlanFacts {
        let mut facts =
            PlanFacts { pages: HashMap::new(), followed: HashSet::new(), literals: HashSet::new() };
        plan.steps.iter().for_each(|step| step.walk(&mut |step| facts.add(step)));
        facts
    }

    fn add(&mut self, step: &Step) {
        for expr in step.exprs() {
            expr.walk(&mut |expr| {
                self.literals.extend(literal(expr).map(|text| text.to_lowercase()));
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
    let readers = [Attribute, AttributeNode, AttributeValue, NamedValue, Property, SpelledAttribute];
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

/// The variable that holds what an anchor found.
pub(super) fn anchor(step: &Step) -> Option<Var> {
    match step {
        Step::Search(search) => Some(search.span),
        Step::Expect(found, _) => Some(*found),
        _ => None,
    }
}
