//! Builds a plan from pure values. Each is worked out once, and outside every loop that it does not
//! depend on.

use std::collections::HashMap;

use super::{Expr, Plan, Step, Type, Var};

pub(crate) struct Builder {
    pub plan: Plan,
    /// The blocks being written, outermost first.
    blocks: Vec<Vec<Step>>,
    /// The block of each variable that is not in the outermost.
    levels: HashMap<Var, usize>,
    known: HashMap<String, Var>,
}

impl Builder {
    pub fn new(plan: Plan) -> Builder {
        Builder { plan, blocks: vec![Vec::new()], levels: HashMap::new(), known: HashMap::new() }
    }

    pub fn finish(mut self, result: Expr) -> Plan {
        Plan { steps: self.blocks.swap_remove(0), result, ..self.plan }
    }

    fn level_of(&self, var: Var) -> usize {
        self.levels.get(&var).copied().unwrap_or(0)
    }

    fn variable(&mut self, name: &str, ty: Type, level: usize) -> Var {
        let var = self.plan.variable(name, ty);
        self.levels.insert(var, level);
        var
    }

    /// A variable that holds `value`.
    pub fn bind(&mut self, name: &str, value: Expr) -> Var {
        if let Expr::Var(var) = value {
            return var;
        }
        let fingerprint = value.fingerprint();
        if let Some(&var) = self.known.get(&fingerprint) {
            return var;
        }
        let level = value.free_vars().into_iter().map(|var| self.level_of(var)).max().unwrap_or(0);
        let var = self.plan.bind(name, value, &mut self.blocks[level]);
        self.levels.insert(var, level);
        self.known.insert(fingerprint, var);
        var
    }

    /// The variable that `value` has been bound to, if it has.
    pub fn bound(&self, value: &Expr) -> Option<Var> {
        self.known.get(&value.fingerprint()).copied()
    }

    /// A new memo that lasts as long as `page`.
    pub fn memo(&mut self, page: Var) -> Var {
        let level = self.level_of(page);
        let memo = self.variable("memo", Type::Memo, level);
        // First, so that fusion may move its use to any earlier step.
        self.blocks[level].insert(0, Step::Let(memo, Expr::Empty(Type::Memo)));
        memo
    }

    /// Starts a loop over `items`, and gives the variable that holds each.
    pub fn start_list(&mut self, items: &Expr) -> Var {
        let item = self.plan.item_of(items);
        self.levels.insert(item, self.blocks.len());
        self.blocks.push(Vec::new());
        item
    }

    /// Ends the innermost loop, and gives a list of `ty`. The loop's last steps `store` into it.
    pub fn end_list(
        &mut self,
        name: &str,
        ty: Type,
        item: Var,
        items: Expr,
        store: impl FnOnce(&mut Plan, Var) -> Vec<Step>,
    ) -> Var {
        let mut body = self.blocks.pop().unwrap_or_default();
        let list = self.list(name, ty);
        let stores = store(&mut self.plan, list);
        if !stores.is_empty() {
            body.extend(stores);
            self.add([Step::Each { item, over: items, body, until: None }]);
        }
        list
    }

    /// A new, empty list of `ty` in the innermost block.
    pub fn list(&mut self, name: &str, ty: Type) -> Var {
        let ty = ty.list();
        let list = self.variable(name, ty.clone(), self.blocks.len() - 1);
        self.add([Step::Let(list, Expr::Empty(ty))]);
        list
    }

    /// Adds steps to the innermost block.
    pub fn add(&mut self, steps: impl IntoIterator<Item = Step>) {
        self.blocks.last_mut().expect("the outermost block stays").extend(steps);
    }
}
