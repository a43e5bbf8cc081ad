//! Notes a script or style whose text an untyped field takes for the page's.

use scrapec::interpreter::inspect::PlanValue;
use scrapec::runtime::{Datum, dom};
use scrapec_compiler::ir::{Expr, Function, Type, Var};

use super::state::Tracer;
use crate::diagnosis::findings::Depth;
use crate::diagnosis::grade::Focus;
use crate::diagnosis::mismatch::{Mismatch, Problem};
use crate::diagnosis::plan_facts::{Slot, call_of, find};
use crate::diagnosis::trace::Code;

/// How many characters of a script a text must have, to count as holding it.
const START_CHARS: usize = 40;

impl<'a> Tracer<'a, '_> {
    /// The first code in a text that `expr` made of `inputs`. A regex or a path that digs into it leaves none.
    pub(super) fn code_in(
        &mut self,
        value: &PlanValue<'a>,
        expr: &'a Expr,
        inputs: &[Var],
        focus: &Focus,
    ) -> Option<Code> {
        let is_wanted = self.facts.is_graph_query && self.depth == Depth::Reasons;
        let Datum::Text(text) = is_wanted.then(|| value.datum())?? else { return None };
        let earlier = inputs.iter().find_map(|var| self.traces.get(&Slot::Var(*var))?.code.clone());
        let reads_text =
            find(expr, &|part| call_of(part, &[Function::AllText, Function::NodeText])).is_some();
        let code = earlier.or_else(|| reads_text.then(|| self.code_under(expr, inputs, focus))?)?;
        String::from_iter(unspaced(&text)).contains(&code.start).then_some(code)
    }

    /// A script that is itself selected is meant, so only those inside the nodes count.
    fn code_under(&mut self, expr: &'a Expr, inputs: &[Var], focus: &Focus) -> Option<Code> {
        let holds_nodes = |var: &Var| inputs.contains(var) && self.plan[*var].ty.clone().item() == Type::Node;
        let nodes = find(expr, &|part| matches!(part, Expr::Var(var) if holds_nodes(var)).then_some(part))?;
        let var = self.facts.page_of(nodes)?;
        let (nodes, page) = (self.machine.items(nodes), self.machine.page(var));
        let mut inside =
            nodes.iter().filter_map(PlanValue::node).flat_map(|node| dom::descendant_elements(node, page));
        let (node, tag, start) = inside.find_map(|node| {
            let tag =
                Some(dom::markup_name(node, page)).filter(|tag| matches!(&**tag, "script" | "style"))?;
            let start = String::from_iter(unspaced(&dom::text(node, page)).take(START_CHARS));
            (!start.is_empty()).then(|| (node, tag.into_owned(), start))
        })?;
        drop(inside);
        let problem = Problem::Other(format!("the text of a `<{tag}>` is taken with the rest"));
        let mismatch = Mismatch::new(focus.place.clone(), problem, Some(self.location_of_node(node, var)));
        Some(Code { start, mismatch })
    }
}

fn unspaced(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| !c.is_whitespace())
}
