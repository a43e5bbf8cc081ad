//! Has a browser's tree built only as far as the elements that the plan's scans can find.

use scrapec_runtime::TreeRule;
use scrapec_runtime::prefilter::Prefilter;

use super::footprint::{Footprint, is_under};
use super::prefilters::{self, Among, Rarity};
use crate::ir::{Arm, Expr, Form, Function, Literal, Plan, Reads, Scan, Step, Type, Var, Wanted};

/// Each prefilter may take a pass over the page. More than this many cost more than they save.
const MOST_PREFILTERS: usize = 8;
/// The same, if some list wants every element, as the last of those is mostly late in the page.
const MOST_PREFILTERS_WITH_LISTS: usize = 4;

/// Each takes a walk of the plan. Only the first is the input, and the others are small.
const MOST_PAGES: usize = 4;

pub(super) fn run(plan: &mut Plan) {
    let opened = plan.steps.iter().enumerate().filter_map(|(index, step)| match step {
        Step::Try(page, Expr::Open(open)) if open.form == Form::Markup => Some((index, *page)),
        _ => None,
    });
    if plan.reading.tree == TreeRule::Browser {
        // Steps are added only after the one that opens a page.
        for (index, page) in Vec::from_iter(opened.take(MOST_PAGES)).into_iter().rev() {
            narrow(index, page, plan);
        }
    }
}

/// Changes the step at `index`, which opens `page`.
fn narrow(index: usize, page: Var, plan: &mut Plan) -> Option<()> {
    let root = plan.steps.iter().find_map(|step| match step {
        Step::Let(root, Expr::Root(of)) if *of == page => Some(*root),
        _ => None,
    })?;
    let footprint = Some(Footprint::of(plan, page, root)).filter(|footprint| !footprint.is_page_wide)?;
    let scans = Vec::from_iter(plan.steps.iter().enumerate().filter_map(|(index, step)| match step {
        Step::Scan(scan) if is_under(scan, root) => Some((index, &**scan)),
        _ => None,
    }));
    let arms = Vec::from_iter(scans.iter().flat_map(|(_, scan)| &scan.arms));
    if arms.len() > MOST_PREFILTERS {
        return None;
    }
    // Few pages have one, so it is searched for last, when the others may have left little to search.
    let mut base = None;
    plan.walk_exprs(&mut |expr| {
        if matches!(expr.reads(), Some((_, Reads::Base))) {
            base = Some(Prefilter::Tag("base".into(), None));
        }
    });

    // Nearly every page has a common name near its end, so only its first is worth a search.
    let prefilters_of = |arm: &Arm, among: Among| {
        let (rarity, prefilters) = prefilters::of_test(&arm.test, &plan[arm.list].constraints, among)?;
        (rarity > Rarity::CommonName || among == Among::Holders && wants_first(arm)).then_some(prefilters)
    };
    let all_prefilters = |among: Among| {
        let prefilters: Vec<Vec<Prefilter>> =
            arms.iter().map(|arm| prefilters_of(arm, among)).collect::<Option<_>>()?;
        let has_lists = among == Among::Holders && !arms.iter().copied().all(wants_first);
        let most = if has_lists { MOST_PREFILTERS_WITH_LISTS } else { MOST_PREFILTERS };
        (prefilters.iter().map(Vec::len).sum::<usize>() <= most).then_some(prefilters)
    };
    let (wanted, check) = match (all_prefilters(Among::Holders), scans.as_slice()) {
        (Some(prefilters), &[(scan_index, scan)]) if !footprint.looks_ahead => {
            let (firsts, others): (Vec<_>, Vec<_>) =
                scan.arms.iter().zip(prefilters).partition(|(arm, _)| wants_first(arm));
            let every = others.into_iter().flat_map(|(_, prefilters)| prefilters).chain(base);
            let first = firsts.iter().flat_map(|(_, prefilters)| prefilters.clone());
            let (every, first) = (distinct(every), Some(distinct(first)));
            let (arms, prefilters): (Vec<Arm>, Vec<_>) =
                firsts.into_iter().map(|(arm, prefilters)| (arm.clone(), prefilters)).unzip();
            let trial = Scan { arms, ..scan.clone() };
            (
                Wanted { every, first, reads_wrappers: footprint.reads_wrappers },
                (!prefilters.is_empty()).then(|| (scan_index, check_guess(trial, prefilters, plan))),
            )
        }
        _ => {
            let every = all_prefilters(Among::Required)?.into_iter().flatten().chain(base);
            (Wanted { every: distinct(every), first: None, reads_wrappers: false }, None)
        }
    };
    if let Step::Try(_, Expr::Open(open)) = &mut plan.steps[index] {
        open.wanted = Some(wanted);
    }
    let (scan_index, check) = check?;
    plan.steps.insert(scan_index, check);
    Some(())
}

fn wants_first(arm: &Arm) -> bool {
    arm.limit == Some(1)
}

fn distinct(prefilters: impl IntoIterator<Item = Prefilter>) -> Vec<Prefilter> {
    let mut distinct = Vec::new();
    for prefilter in prefilters {
        if !distinct.contains(&prefilter) {
            distinct.push(prefilter);
        }
    }
    distinct
}

/// A step that tries each arm of `trial` on a guessed tree, and reads on for those that find nothing.
fn check_guess(mut trial: Scan, prefilters: Vec<Vec<Prefilter>>, plan: &mut Plan) -> Step {
    let page = trial.page;
    let mut memos = Vec::from_iter(trial.arms.iter().flat_map(|arm| arm.test.free_vars()));
    memos.retain(|&var| plan[var].ty == Type::Memo);
    memos.sort();
    memos.dedup();
    let mut steps = Vec::new();
    for (arm, prefilters) in trial.arms.iter_mut().zip(prefilters) {
        arm.list = plan.variable("tried", Type::Node.list());
        let read_on =
            Step::Run(Function::ReadOn.on(page, [Expr::Literal(Literal::Prefilters(distinct(prefilters)))]));
        steps.push(Step::If(!Expr::from(arm.list).exists(), vec![read_on]));
    }
    steps.insert(0, Step::Scan(Box::new(trial)));
    steps.extend(memos.into_iter().map(|memo| Step::Set(memo, Expr::Empty(Type::Memo))));
    Step::If(Function::IsGuessed.on(page, []), steps)
}
