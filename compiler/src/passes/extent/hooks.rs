//! The calls that a plan gets so that its matcher reports to a stream. They are collected while the
//! plan is examined, and added only if the part that wants them turns out to stream.

use std::collections::HashMap;

use scrapec_runtime::stream::Role;

use crate::ir::{Expr, Function, Plan, Purpose, Step, Type, Var};

/// Where an expression or a step is in memory, which identifies it for as long as the plan is unchanged.
pub(super) type Address = usize;

pub(super) fn address<T>(part: &T) -> Address {
    std::ptr::from_ref(part).addr()
}

pub(super) enum ExprHook {
    /// Reports each node that the expression gives.
    Note { role: Role, parts: i64, page: Var },
    /// As `Note`, for the children with this name, or else their parent, which may yet get one.
    NoteChildOrParent { name: String, parts: i64, page: Var },
    /// Reports the first children of the node that the expression gives, whose positions count.
    CountChildren { count: i64, parts: i64, page: Var },
    /// Starts a repeat's area where the last window left off.
    Resume { parts: i64, page: Var },
}

pub(super) enum StepHook {
    Before(Step),
    After(Step),
    /// Goes first among the steps inside a search's candidate.
    Inside(Step),
    /// Runs the body of a loop or a branch only if this holds.
    Guard(Expr),
}

#[derive(Default)]
pub(super) struct Hooks {
    exprs: Vec<(Address, ExprHook)>,
    steps: Vec<(Address, StepHook)>,
}

pub(super) fn note(node: Var, role: Role, parts: i64, page: Var) -> Expr {
    Function::Note.on(page, [node.into(), role.into(), parts.into()])
}

pub(super) fn note_area(area: Expr, role: Role, parts: i64, page: Var) -> Expr {
    Function::NoteArea.on(page, [area, role.into(), parts.into()])
}

impl Hooks {
    pub fn on_expr(&mut self, at: Address, hook: ExprHook) {
        self.exprs.push((at, hook));
    }

    pub fn on_step(&mut self, step: &Step, hook: StepHook) {
        self.steps.push((address(step), hook));
    }

    pub fn append(&mut self, other: Hooks) {
        self.exprs.extend(other.exprs);
        self.steps.extend(other.steps);
    }

    pub fn apply(self, plan: &mut Plan) {
        let (mut exprs, result_address) = (grouped(self.exprs), address(&plan.result));
        let (mut steps, mut result) =
            (std::mem::take(&mut plan.steps), std::mem::replace(&mut plan.result, false.into()));
        hook_expr(&mut result, result_address, &mut exprs, plan);
        for step in &mut steps {
            step.walk_mut(&mut |step| {
                step.exprs_mut()
                    .into_iter()
                    .for_each(|expr| hook_expr(expr, address(expr), &mut exprs, plan));
            });
        }
        hook_steps(&mut steps, &mut grouped(self.steps));
        (plan.steps, plan.result) = (steps, result);
    }
}

fn grouped<H>(hooks: Vec<(Address, H)>) -> HashMap<Address, Vec<H>> {
    let mut groups: HashMap<Address, Vec<H>> = HashMap::new();
    hooks.into_iter().for_each(|(at, hook)| groups.entry(at).or_default().push(hook));
    groups
}

/// Inner parts go first, since wrapping an expression moves it.
fn hook_expr(expr: &mut Expr, at: Address, hooks: &mut HashMap<Address, Vec<ExprHook>>, plan: &mut Plan) {
    expr.parts_mut().into_iter().for_each(|part| hook_expr(part, address(part), hooks, plan));
    for hook in hooks.remove(&at).unwrap_or_default() {
        let (ty, inner) = (plan.type_of(expr), std::mem::replace(expr, false.into()));
        let noted = match hook {
            ExprHook::CountChildren { count, parts, page } => {
                Function::CountChildren.on(page, [inner, count.into(), parts.into()])
            }
            ExprHook::Resume { parts, page } => Function::Resume.on(page, [inner, parts.into()]),
            ExprHook::Note { role, parts, page } if ty == Type::Node => {
                Function::Note.on(page, [inner, role.into(), parts.into()])
            }
            ExprHook::Note { role, parts, page } => {
                plan.each(Purpose::Map, inner, |_, node| note(node, role, parts, page))
            }
            ExprHook::NoteChildOrParent { name, parts, page } => plan.each(Purpose::Map, inner, |_, node| {
                let [child, parent] = [Role::Counted, Role::Tested].map(|role| note(node, role, parts, page));
                Expr::choose(Expr::has_name(node, &name, page), child, parent)
            }),
        };
        *expr = match ty {
            Type::Option(_) => noted.nth(0),
            Type::List(_) => noted.collect(),
            _ => noted,
        };
    }
}

fn hook_steps(steps: &mut Vec<Step>, hooks: &mut HashMap<Address, Vec<StepHook>>) {
    let own: Vec<Vec<StepHook>> =
        steps.iter().map(|step| hooks.remove(&address(step)).unwrap_or_default()).collect();
    steps.iter_mut().flat_map(Step::blocks_mut).for_each(|block| hook_steps(block, hooks));
    for (mut step, own) in std::mem::take(steps).into_iter().zip(own) {
        let mut after = Vec::new();
        for hook in own {
            match (hook, &mut step) {
                (StepHook::Before(added), _) => steps.push(added),
                (StepHook::After(added), _) => after.push(added),
                (StepHook::Inside(added), Step::Search(search)) => search.inside.insert(0, added),
                (StepHook::Guard(test), Step::Each { body, .. } | Step::If(_, body)) => {
                    *body = vec![Step::If(test, std::mem::take(body))];
                }
                _ => unreachable!("a hook is made for its step"),
            }
        }
        steps.push(step);
        steps.extend(after);
    }
}
