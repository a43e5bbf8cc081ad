//! Gives all of a block's searches under the same nodes one pass over the tape.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use scrapec_runtime::{Name, NameSet};

use crate::ir::{Arm, Axis, Expr, Plan, Scan, Step, Type, Var};

pub(super) fn run(plan: &mut Plan) {
    plan.steps = fuse(std::mem::take(&mut plan.steps), plan);
}

fn fuse(steps: Vec<Step>, plan: &mut Plan) -> Vec<Step> {
    let mut block = Block {
        plan,
        steps: Vec::new(),
        scans: HashMap::new(),
        lists: HashMap::new(),
        bound_in_expr: HashSet::new(),
    };
    for mut step in steps {
        if let Step::Let(list, Expr::Collect(search)) = &step
            && let Some(found) = block.add_arm(search, Some(*list))
        {
            block.steps.extend((found != *list).then(|| Step::Let(*list, found.into())));
            continue;
        }
        step.exprs_mut().into_iter().for_each(|expr| block.lift(expr));
        for inner in step.blocks_mut() {
            *inner = fuse(std::mem::take(inner), block.plan);
        }
        block.steps.push(step);
    }
    for step in &mut block.steps {
        if let Step::Scan(scan) = step {
            let names = scan
                .names_wanted()
                .map(|names| names.map(|name| Name::of(name.as_bytes())).collect::<Vec<_>>());
            scan.names = names.map_or(NameSet::ALL, |names| NameSet::of(&names));
        }
    }
    block.steps
}

struct Block<'p> {
    plan: &'p mut Plan,
    steps: Vec<Step>,
    /// Where the scan under each variable's nodes stands.
    scans: HashMap<Var, usize>,
    /// For each scan and test, the list of the elements that pass.
    lists: HashMap<(usize, String), Var>,
    bound_in_expr: HashSet<Var>,
}

impl Block<'_> {
    /// Replaces each search inside `expr` by the list that a scan makes. That also takes it out of
    /// any loop in the expression.
    fn lift(&mut self, expr: &mut Expr) {
        expr.walk_mut(&mut |expr| {
            if let Some(list) = self.add_arm(expr, None) {
                *expr = list.into();
            } else if let Expr::For(each) = expr {
                self.bound_in_expr.insert(each.item);
            }
        });
    }

    /// If `search` filters the elements inside some nodes, has a scan put them in a list.
    fn add_arm(&mut self, search: &Expr, list: Option<Var>) -> Option<Var> {
        let each = search.as_filter()?;
        let select = each.over.as_select().filter(|select| select.takes_elements(Axis::Descendants))?;
        let (roots, page) = (select.from.as_var()?, &select.page?);
        // The scan may stand earlier than this step, where nothing else need be bound yet.
        let is_at_hand = |var: Var| var == roots || var == *page || self.plan[var].ty == Type::Memo;
        if self.bound_in_expr.contains(&roots) || !search.free_vars().into_iter().all(is_at_hand) {
            return None;
        }
        let mut test = each.body.clone();
        // A test with a search of its own, as in `//a[@id = //b/@ref]`, needs a later scan than that one.
        if test.free_vars().contains(&roots) {
            self.bound_in_expr.insert(each.item);
            self.lift(&mut test);
            self.scans.remove(&roots);
        }
        let index = *self.scans.entry(roots).or_insert_with(|| {
            let element = self.plan.variable("element", Type::Node);
            let scan =
                Scan { page: *page, roots: roots.into(), element, arms: Vec::new(), names: NameSet::ALL };
            self.steps.push(Step::Scan(Box::new(scan)));
            self.steps.len() - 1
        });
        let Step::Scan(scan) = &mut self.steps[index] else { return None };
        let test = test.renamed(each.item, scan.element);
        let list = match self.lists.entry((index, test.meaning(self.plan))) {
            Entry::Occupied(known) => return Some(*known.get()),
            Entry::Vacant(new) => {
                *new.insert(list.unwrap_or_else(|| self.plan.variable("found", Type::Node.list())))
            }
        };
        scan.arms.push(Arm { list, names: test.possible_names(scan.element), test, limit: None });
        Some(list)
    }
}
