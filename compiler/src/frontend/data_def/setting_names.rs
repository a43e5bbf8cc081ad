//! Finds the variables and the value filters that a plan reads.

use scrapec_runtime::value::datum::SettingNames;

use crate::ir::{Expr, Function, Plan, Step};

impl Plan {
    /// What it, its single values and its request read of a context's named settings.
    pub fn setting_names(&self) -> SettingNames<'_> {
        let mut own = SettingNames::default();
        in_steps(&self.steps, &mut own);
        in_expr(&self.result, &mut own);
        let others = self.values.iter().map(|(_, plan)| plan).chain(self.request.as_deref());
        SettingNames::of_all(others.map(Plan::setting_names).chain([own]).map(Some)).unwrap_or_default()
    }
}

fn in_steps<'p>(steps: &'p [Step], names: &mut SettingNames<'p>) {
    for step in steps {
        step.exprs().into_iter().for_each(|expr| in_expr(expr, names));
        step.blocks().into_iter().for_each(|block| in_steps(block, names));
    }
}

fn in_expr<'p>(expr: &'p Expr, names: &mut SettingNames<'p>) {
    use Function::{DayOffset, DayStart, FormattedDay, ItemRange, PassesFilter, UrlVariable, Weekday};
    if let Expr::Call { function, arguments, .. } = expr {
        let texts = |places: std::ops::Range<usize>| arguments[places].iter().filter_map(Expr::as_text);
        match function {
            UrlVariable | DayOffset | FormattedDay | DayStart | Weekday => {
                names.variables.extend(texts(0..1))
            }
            ItemRange => names.variables.extend(texts(0..2)),
            PassesFilter => names.filters.extend(texts(1..2)),
            _ => {}
        }
    }
    expr.parts().into_iter().for_each(|part| in_expr(part, names));
}
