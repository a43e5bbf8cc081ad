//! Makes a plan pay steps for the work that its own loops repeat.
//!
//! The runtime's searches and axes count their own steps. What they cannot see is a loop that goes
//! through the same list, value or parent again in each iteration of another. Most plans have none.

use std::collections::HashMap;

use crate::ir::{Expr, Function, Literal, Parameter, Plan, Purpose, Step, Type, Var};

/// A plan of up to this many expressions has a weight of 1.
const EXPRS_PER_WEIGHT: usize = 32;
/// The steps for an item that is only looked at.
const VISIT: i64 = 4;
/// The steps for an item that is kept, and for each of its fields. They stand for its memory.
const ITEM: i64 = 24;
const FIELD: i64 = 16;

pub(super) fn run(plan: &mut Plan) {
    let mut exprs = 0usize;
    plan.walk_exprs(&mut |_| exprs += 1);
    plan.weight = exprs.div_ceil(EXPRS_PER_WEIGHT);
    plan.stack_levels = crate::limits::stack_levels();
    let mut steps = std::mem::take(&mut plan.steps);
    Metering { plan, loops: HashMap::new() }.block(&mut steps, 0, false);
    plan.steps = steps;
}

struct Metering<'p> {
    plan: &'p mut Plan,
    /// How many loops each variable's value changes with. A node that iterations can share has 0.
    loops: HashMap<Var, usize>,
}

fn spend(steps: i64) -> Expr {
    Function::Spend.of([steps.into()])
}

/// The methods say whether they have met repeated work. The loops around that must end when the steps do.
impl Metering<'_> {
    /// If the loops around `may_overlap`, they can keep more items than the page has.
    fn block(&mut self, steps: &mut Vec<Step>, loops: usize, may_overlap: bool) -> bool {
        let mut repeats = false;
        for mut step in std::mem::take(steps) {
            repeats |= self.step(&mut step, loops, may_overlap);
            if let (Step::Push(_, value), true) = (&step, may_overlap) {
                let fields = self.plan.fields(&self.plan.type_of(value)).len() as i64;
                steps.push(Step::Run(spend(ITEM + FIELD * fields)));
            }
            steps.push(step);
        }
        repeats
    }

    fn step(&mut self, step: &mut Step, loops: usize, may_overlap: bool) -> bool {
        match step {
            Step::Each { item, over, body, .. } => {
                let (inner, is_shared) = self.enter(*item, over, loops);
                let finds_nodes = self.plan.type_of(over) == Type::Node.list()
                    || over.arguments_of(Function::Candidates).is_some();
                let is_search = loops > 0 && finds_nodes;
                let overlaps = may_overlap || (inner > loops && (is_shared || is_search));
                let repeats = self.block(body, inner, overlaps);
                self.end_loop(over, loops, repeats && inner > loops) | repeats
            }
            Step::Lookup(lookup) => {
                self.loops.extend(lookup.keys.iter().map(|&(_, var)| (var, loops)));
                false
            }
            Step::Scan(scan) => {
                self.loops.extend(scan.arms.iter().map(|arm| (arm.list, loops)));
                self.loops.insert(scan.element, loops + 1);
                // The runtime ends a scan when the steps run out.
                scan.arms.iter_mut().for_each(|arm| _ = self.expr(&mut arm.test, loops + 1));
                self.items(&mut scan.roots, loops)
            }
            _ => {
                if let Step::Let(var, value) | Step::Try(var, value) | Step::Expect(var, value) = step {
                    self.loops.insert(*var, if self.is_shared_node(value, loops) { 0 } else { loops });
                } else if let Step::Set(var, value) | Step::KeepFirst(var, value) | Step::Push(var, value) =
                    step
                    && self.is_shared_node(value, loops)
                {
                    self.loops.insert(*var, 0);
                }
                let own = step.exprs_mut().into_iter().fold(false, |any, expr| self.expr(expr, loops) | any);
                step.blocks_mut()
                    .into_iter()
                    .fold(own, |any, block| self.block(block, loops, may_overlap) | any)
            }
        }
    }

    /// Binds a loop's item. Gives the number of loops around its body, and whether its items are shared.
    fn enter(&mut self, item: Var, over: &Expr, loops: usize) -> (usize, bool) {
        let inner = loops + usize::from(matches!(self.plan.type_of(over), Type::List(_) | Type::Sequence(_)));
        let is_shared = self.is_shared_node(over, loops);
        self.loops.insert(item, if is_shared { 0 } else { inner });
        (inner, is_shared)
    }

    fn end_loop(&mut self, over: &mut Expr, loops: usize, has_to_stop: bool) -> bool {
        let repeats = self.items(over, loops);
        if has_to_stop {
            self.pay_for_each(over, VISIT);
        }
        repeats
    }

    fn pay_for_each(&mut self, items: &mut Expr, steps: i64) {
        let item = self.plan.item_of(items);
        items.replace(|items| items.each(Purpose::Filter, item, spend(steps)));
    }

    fn is_outer(&self, var: Var, loops: usize) -> bool {
        self.loops.get(&var).copied().unwrap_or(0) < loops
    }

    /// Whether it gives nodes that other iterations may be given too.
    fn is_shared_node(&self, expr: &Expr, loops: usize) -> bool {
        use Function::{ParentNode, ParentOrSelf, Root};
        let is_shared = |part: &Expr| match part {
            Expr::Var(var) => self.is_outer(*var, loops),
            Expr::Call { function: Root | ParentNode | ParentOrSelf, .. } => true,
            Expr::For(each) => self.is_shared_node(&each.over, loops),
            _ => part.parts().into_iter().any(|part| self.is_shared_node(part, loops)),
        };
        loops > 0 && self.plan.type_of(expr).item() == Type::Node && is_shared(expr)
    }

    /// For an expression whose items are gone through.
    fn items(&mut self, items: &mut Expr, loops: usize) -> bool {
        match items {
            Expr::Var(var) if self.is_outer(*var, loops) && matches!(self.plan[*var].ty, Type::List(_)) => {
                self.pay_for_each(items, VISIT);
                true
            }
            _ => self.expr(items, loops),
        }
    }

    fn expr(&mut self, expr: &mut Expr, loops: usize) -> bool {
        match expr {
            Expr::Var(var) => self.is_outer(*var, loops) && self.pay_for_copy(expr),
            Expr::For(each) => {
                let is_single = each.purpose.starts_from_one();
                let inner = self.enter(each.item, &each.over, loops).0;
                let repeats = self.expr(&mut each.body, inner);
                if is_single {
                    return self.expr(&mut each.over, loops) | repeats;
                }
                self.end_loop(&mut each.over, loops, repeats && inner > loops) | repeats
            }
            Expr::Call { function, arguments, .. } => {
                let signature = function.signature();
                let walks_again = signature.path.contains(&"walk")
                    && arguments.iter().any(|from| self.is_shared_node(from, loops));
                let mut repeats = false;
                for (argument, parameter) in arguments.iter_mut().zip(signature.parameters) {
                    repeats |= match (parameter, &argument) {
                        // It is lent, and a function that reads all of it pays for that.
                        (Parameter::Str | Parameter::TextRef | Parameter::DatumRef, Expr::Var(_)) => false,
                        (Parameter::Nodes | Parameter::Texts, _) => self.items(argument, loops),
                        _ => self.expr(argument, loops),
                    };
                }
                if walks_again && matches!(signature.result, Type::Sequence(_)) {
                    self.pay_for_each(expr, VISIT);
                    return true;
                }
                (walks_again && self.pay_for_copy(expr)) || repeats
            }
            Expr::Collect(items) => {
                let repeats = self.expr(items, loops);
                // What is found from each of several nodes is joined with its repeats.
                if matches!(&**items, Expr::For(each) if matches!((each.purpose, &each.over), (Purpose::FlatMap, Expr::Var(_) | Expr::Take(_))))
                    && self.plan.type_of(items).item() == Type::Node
                {
                    self.pay_for_each(items, ITEM);
                }
                repeats
            }
            Expr::Concat(parts) => parts.iter_mut().fold(false, |any, part| self.items(part, loops) | any),
            Expr::Nth(parts) if matches!(parts[1], Expr::Literal(Literal::Int(..0))) => {
                self.items(&mut parts[0], loops)
            }
            _ => expr.parts_mut().into_iter().fold(false, |any, part| self.expr(part, loops) | any),
        }
    }

    /// Says whether the value is of a type that can be large.
    fn pay_for_copy(&mut self, value: &mut Expr) -> bool {
        match self.plan.type_of(value) {
            Type::Text => value.replace(|text| Function::CopiedText.of([text])),
            Type::Datum => value.replace(|datum| Function::CopiedDatum.of([datum])),
            _ => return false,
        }
        true
    }
}
