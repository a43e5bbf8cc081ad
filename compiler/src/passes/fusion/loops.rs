//! Turns a scan whose only list is read by one loop into that loop, so that no list is built.

use crate::ir::{Axis, Candidates, Expr, Function, Index, Plan, Scan, Step, Type, Usage, Var};

pub(super) fn run(plan: &mut Plan) {
    let (usage, mut steps) = (Usage::of_plan(plan), std::mem::take(&mut plan.steps));
    in_block(&mut steps, &usage, plan);
    plan.steps = steps;
}

fn in_block(steps: &mut Vec<Step>, usage: &Usage, plan: &mut Plan) {
    steps.iter_mut().flat_map(Step::blocks_mut).for_each(|block| in_block(block, usage, plan));
    for index in (0..steps.len()).rev() {
        let [Step::Scan(scan), later @ ..] = &mut steps[index..] else { continue };
        let [arm] = &scan.arms[..] else { continue };
        let reads_list = |step: &&mut Step| matches!(step, Step::Each { over, until: None, .. } if over.as_var() == Some(arm.list));
        if usage.get(arm.list).all == 1
            && let Some(reader) = later.iter_mut().find(reads_list)
            && let Step::Each { item, body, .. } = reader
        {
            *reader = loop_of(scan, *item, std::mem::take(body), plan);
            steps.remove(index);
        }
    }
}

/// Each condition gets a block of its own, where what it looks up can be shared with `body`.
fn loop_of(scan: &Scan, item: Var, body: Vec<Step>, plan: &mut Plan) -> Step {
    let (arm, is_one_root) = (&scan.arms[0], plan.type_of(&scan.roots) == Type::Node);
    let test = arm.test.clone().renamed(scan.element, item);
    let body = test.conditions().iter().rfold(body, |body, test| vec![Step::If(test.clone(), body)]);
    let root = (!is_one_root).then(|| plan.variable("root", Type::Node));
    let mut over = Expr::elements(root.map_or(scan.roots.clone(), Expr::from), Axis::Descendants, scan.page);
    if let Expr::Select(select) = &mut over {
        let (spellings, constraints) = (arm.names.clone(), plan[arm.list].constraints.clone());
        select.index = Some(Index::Candidates(Box::new(Candidates {
            names: scan.names.clone(),
            spellings,
            constraints,
        })));
    }
    let each = Step::Each { item, over, body, until: None };
    let Some(root) = root else { return each };
    let over = Function::Outermost.on(scan.page, [scan.roots.clone()]);
    Step::Each { item: root, over, body: vec![each], until: None }
}

/// Makes one test of two that have nothing between them.
pub(super) fn join_tests(plan: &mut Plan) {
    let join = &mut |step: &mut Step| {
        while let Step::If(outer, body) = step
            && let [Step::If(inner, steps)] = &mut body[..]
        {
            outer.replace(|outer| Expr::all([outer, inner.clone()]));
            *body = std::mem::take(steps);
        }
    };
    plan.steps.iter_mut().for_each(|step| step.walk_mut(join));
}
