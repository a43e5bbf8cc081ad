//! Makes one call of the runs of steps that walks are mostly made of, and drops copies.

use std::collections::HashSet;

use crate::ir::{Expr, Function, Literal, Plan, Purpose, Step, Type, Usage, Var};

/// It comes after the passes that know only the plain steps.
pub(super) fn run(plan: &mut Plan) {
    let opened_by = |opener: Function| {
        let page = |step: &Step| match step {
            Step::Try(page, opened) => arguments_of(opened, opener).map(|_| *page),
            _ => None,
        };
        plan.steps.iter().find_map(page)
    };
    let [markup, json] = [Function::OpenMarkup, Function::OpenJson].map(opened_by);
    let mut steps = std::mem::take(&mut plan.steps);
    Walks { plan, markup, json }.block(&mut steps, true);
    plan.steps = steps;
}

struct Walks<'p> {
    plan: &'p Plan,
    /// The page, if it is sure to be markup.
    markup: Option<Var>,
    /// The page, if it is sure to be JSON.
    json: Option<Var>,
}

impl Walks<'_> {
    fn block(&self, steps: &mut Vec<Step>, is_outermost: bool) {
        for step in steps.iter_mut() {
            name_known_parent(step);
            step.exprs_mut().into_iter().for_each(|expr| expr.walk_mut(&mut |expr| self.expr(expr)));
            step.blocks_mut().into_iter().for_each(|block| self.block(block, false));
            pick_by_name(step);
        }
        // The result, which reads the outermost block's variables, is not at hand to be renamed.
        if !is_outermost {
            self.drop_copies(steps);
        }
        steps.dedup_by(|second, first| finish_at_once(first, second));
        steps.dedup_by(|second, first| store_at_once(first, second));
        let mut index = 0;
        while let Some([declare, find, take]) = steps[index..].first_chunk() {
            if let Some(step) = self.member_at_once(declare, find, take) {
                steps.splice(index..index + 3, [step]);
            }
            index += 1;
        }
    }

    /// One call for the finished value of a JSON member, or else null.
    fn member_at_once(&self, declare: &Step, find: &Step, take: &Step) -> Option<Step> {
        let (
            Step::Let(kept, Expr::Empty(_)),
            Step::Each { item, over, body, .. },
            Step::Let(value, Expr::OrDefault(taken)),
        ) = (declare, find, take)
        else {
            return None;
        };
        let [parent, Expr::Literal(Literal::Datum(key))] = arguments_of(over, Function::MemberNode)? else {
            return None;
        };
        let [Step::KeepFirst(filled, found)] = &body[..] else { return None };
        let is_whole = matches!(arguments_of(found, Function::FinishedValue)?, [Expr::Var(read)] if read == item)
            && filled == kept
            && matches!(**taken, Expr::Take(var) if var == *kept);
        let call = Function::FinishedProperty.on(self.json?, [parent.clone(), key.as_str()?.into()]);
        is_whole.then_some(Step::Let(*value, call))
    }

    fn expr(&self, expr: &mut Expr) {
        let shorter = match &*expr {
            Expr::Call { function: Function::HasKey, arguments, page: Some(page) }
                if self.markup == Some(*page) =>
            {
                match &arguments[..] {
                    [Expr::Var(node), Expr::Literal(Literal::Datum(key))] => {
                        key.as_str().map(|name| Expr::has_name(*node, name, *page))
                    }
                    _ => None,
                }
            }
            Expr::Call { function: Function::OneOrList, arguments, .. } => match &arguments[..] {
                [only @ Expr::Take(var), Expr::Literal(Literal::Datum(default))]
                    if default.is_null() && self.plan[*var].ty == Type::Datum.optional() =>
                {
                    Some(only.clone().or_default())
                }
                _ => None,
            },
            Expr::Exists(items) => property_test(items),
            _ => None,
        };
        shorter.into_iter().for_each(|shorter| *expr = shorter);
    }

    /// Where one variable is moved into another, the first goes on under its own name.
    fn drop_copies(&self, steps: &mut Vec<Step>) {
        let (mut own, mut index) = (HashSet::new(), 0);
        while let Some((step, later)) = steps[index..].split_first_mut() {
            match *step {
                Step::Let(new, Expr::Take(old))
                    if own.contains(&old)
                        && self.plan[old].ty == Type::Datum
                        && Usage::of_steps(&*later).get(old).all == 0 =>
                {
                    later.iter_mut().for_each(|step| step.walk_mut(&mut |step| rename(step, new, old)));
                    steps.remove(index);
                    continue;
                }
                Step::Let(var, _) | Step::Try(var, _) => _ = own.insert(var),
                _ => {}
            }
            index += 1;
        }
    }
}

fn rename(step: &mut Step, from: Var, to: Var) {
    if let Step::Set(var, _) = step
        && *var == from
    {
        *var = to;
    }
    let in_expr = &mut |expr: &mut Expr| match expr {
        Expr::Var(var) | Expr::Take(var) if *var == from => *var = to,
        _ => {}
    };
    step.exprs_mut().into_iter().for_each(|expr| expr.walk_mut(in_expr));
}

fn arguments_of(expr: &Expr, wanted: Function) -> Option<&[Expr]> {
    if let Expr::Call { function, arguments, .. } = expr {
        (*function == wanted).then_some(arguments)
    } else {
        None
    }
}

/// One call for the properties that are the same as one value, and not null.
fn property_test(items: &Expr) -> Option<Expr> {
    let Expr::For(each) = items else { return None };
    let Expr::Call { function: Function::Property, arguments, page } = &each.over else { return None };
    let is_item = |expr: &Expr| matches!(expr, Expr::Var(var) if *var == each.item);
    let (same, refuses_null) = match &each.body {
        Expr::All(tests) => {
            let [same, Expr::Not(is_null)] = &tests[..] else { return None };
            (
                same,
                arguments_of(is_null, Function::IsNull).filter(|tested| is_item(&tested[0])).map(|_| true)?,
            )
        }
        same => (same, false),
    };
    let [actual, wanted] = arguments_of(same, Function::Same)? else { return None };
    let is_literal = matches!(wanted, Expr::Literal(Literal::Datum(value)) if !value.is_null());
    let fits = matches!(each.purpose, Purpose::Filter) && is_item(actual) && (refuses_null || is_literal);
    let arguments = arguments.iter().chain([wanted]).cloned().collect();
    fits.then_some(Expr::Call { function: Function::HasProperty, arguments, page: *page })
}

/// Lets a loop over the children that may have a name, and that tests for it first, take only those that do.
fn pick_by_name(step: &mut Step) {
    let Step::Each {
        item,
        over: Expr::Call { function: function @ Function::ChildrenKeyed, arguments, .. },
        body,
        ..
    } = step
    else {
        return;
    };
    let [Step::If(condition, inner)] = &mut body[..] else { return };
    let tests =
        if let Expr::All(tests) = &*condition { &tests[..] } else { std::slice::from_ref(&*condition) };
    let Some([Expr::Var(tested), name @ Expr::Literal(Literal::TagName(_, spelling))]) =
        tests.first().and_then(|first| arguments_of(first, Function::HasName))
    else {
        return;
    };
    if tested == item
        && matches!(&arguments[1], Expr::Literal(Literal::Datum(key)) if key.as_str() == Some(spelling))
    {
        (*function, arguments[1]) = (Function::ChildrenNamed, name.clone());
        match &tests[1..] {
            [] => *body = std::mem::take(inner),
            others => *condition = Expr::all(others.to_vec()),
        }
    }
}

/// The parent of a member that was just looked up is at hand.
fn name_known_parent(step: &mut Step) {
    let Step::Each { item, over, body, .. } = step else { return };
    let Some([Expr::Var(parent), _]) = arguments_of(over, Function::MemberNode) else { return };
    let in_expr = &mut |expr: &mut Expr| {
        if matches!(arguments_of(expr, Function::ParentOrSelf), Some([Expr::Var(child)]) if child == item) {
            *expr = Expr::Var(*parent);
        }
    };
    for step in body {
        step.walk_mut(&mut |step| step.exprs_mut().into_iter().for_each(|expr| expr.walk_mut(in_expr)));
    }
}

/// Makes the `first` step both take and finish a node's value, if the `second` finishes it.
fn finish_at_once(first: &mut Step, second: &Step) -> bool {
    let (Step::Let(taken, value), Step::Let(finished, finish)) = (first, second) else { return false };
    if !matches!(arguments_of(finish, Function::Finish), Some([Expr::Take(var)]) if var == taken) {
        return false;
    }
    let (function, call) = match &*value {
        Expr::OrDefault(call) if arguments_of(call, Function::Property).is_some() => {
            (Function::FinishedProperty, &**call)
        }
        call if arguments_of(call, Function::NodeValue).is_some() => (Function::FinishedValue, call),
        _ => return false,
    };
    let Expr::Call { arguments, page, .. } = call.clone() else { return false };
    (*taken, *value) = (*finished, Expr::Call { function, arguments, page });
    true
}

/// Makes the `first` step store the finished value that it takes, if the `second` stores it.
fn store_at_once(first: &mut Step, second: &mut Step) -> bool {
    let Step::Let(
        taken,
        value @ Expr::Call { function: Function::FinishedValue | Function::FinishedProperty, .. },
    ) = first
    else {
        return false;
    };
    let (Step::KeepFirst(_, stored) | Step::Push(_, stored) | Step::Set(_, stored)) = second else {
        return false;
    };
    let is_stored = matches!(stored, Expr::Take(var) if var == taken);
    if is_stored {
        std::mem::swap(stored, value);
        std::mem::swap(first, second);
    }
    is_stored
}
