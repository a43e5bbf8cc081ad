//! A plan, written out for people.

use crate::ir::{Expr, Plan, Step, Type, Var};
use crate::passes::extent::why_read_to_the_end;

/// Describes a plan: its result's type, its steps, and how much of a document it reads.
pub fn explain(plan: &Plan) -> String {
    let mut printer = Printer { plan, lines: Vec::new() };
    printer.line(0, "Result:".into());
    printer.line(1, printer.ty(&plan.type_of(&plan.result), 1));
    printer.line(0, "\nPlan:".into());
    printer.block(1, &plan.steps);
    printer.line(1, format!("give {}", printer.expr(&plan.result)));
    printer.line(0, "\nExtent:".into());
    printer.line(
        1,
        match why_read_to_the_end(plan) {
            Some(reason) => format!("The whole document is tokenized, because {reason}."),
            None => "Tokenizing stops as soon as the pattern has matched.".into(),
        },
    );
    printer
        .line(1, "It does not stream: the document is held in memory, and the result is given whole.".into());
    printer.lines.join("\n") + "\n"
}

const INDENT: &str = "    ";

struct Printer<'p> {
    plan: &'p Plan,
    lines: Vec<String>,
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, text: String) {
        self.lines.push(INDENT.repeat(depth) + &text);
    }

    fn ty(&self, ty: &Type, depth: usize) -> String {
        match ty {
            Type::Bool => "bool".into(),
            Type::Int => "i64".into(),
            Type::Float => "f64".into(),
            Type::Text => "Cow<str>".into(),
            Type::Option(item) => format!("Option<{}>", self.ty(item, depth)),
            Type::List(item) => format!("Vec<{}>", self.ty(item, depth)),
            Type::Record(_) => {
                let indent = INDENT.repeat(depth);
                let fields = self.plan.fields(ty).iter();
                let lines = fields.map(|field| {
                    format!("{indent}{INDENT}{:?}: {},\n", field.key, self.ty(&field.ty, depth + 1))
                });
                format!("{{\n{}{indent}}}", lines.collect::<String>())
            }
            Type::Rows { .. } | Type::Page | Type::Area | Type::Node => format!("{ty:?}"),
        }
    }

    fn var(&self, var: Var) -> String {
        format!("{}#{}", self.plan[var].name.escape_debug(), var.0)
    }

    fn block(&mut self, depth: usize, steps: &[Step]) {
        for step in steps {
            self.line(depth, self.heading(step));
            match step {
                Step::Search(search) => {
                    self.block(depth + 1, &search.tests);
                    let (span, content) = (self.var(search.span), self.var(search.content));
                    self.line(depth + 1, format!("enter it: {span} is the element, {content} its content"));
                    self.block(depth + 1, &search.inside);
                }
                Step::Repeat(repeat) => {
                    self.block(depth + 1, &repeat.anchors);
                    if let Some(next) = &repeat.next {
                        self.line(depth + 1, format!("next time take {}", self.expr(next)));
                    }
                    self.block(depth + 1, &repeat.body);
                }
                other => other.blocks().into_iter().for_each(|steps| self.block(depth + 1, steps)),
            }
        }
    }

    fn heading(&self, step: &Step) -> String {
        let vars = |vars: &[Var]| vars.iter().map(|&var| self.var(var)).collect::<Vec<_>>().join(", ");
        match step {
            Step::Let(var, value) => format!("let {} = {}", self.var(*var), self.expr(value)),
            Step::Expect(var, value) => format!("expect {} = {}", self.var(*var), self.expr(value)),
            Step::Check(condition) => format!("check {}", self.expr(condition)),
            Step::Follow(page, link) => format!("fetch {} from {}", self.var(*page), self.expr(link)),
            Step::KeepFirst(var, value) => {
                format!("if {} is empty, set it to {}", self.var(*var), self.expr(value))
            }
            Step::Push(list, value) => format!("append to {}: {}", self.var(*list), self.expr(value)),
            Step::Merge { rows, path, value } => {
                let (mut place, mut ty) = (self.var(*rows), &self.plan[*rows].ty);
                for &index in path {
                    let field = &self.plan.fields(ty)[index];
                    (place, ty) = (format!("{place}.{}", field.key.escape_debug()), &field.ty);
                }
                format!("merge into {place}: {}", self.expr(value))
            }
            Step::Iteration { rows, .. } => format!("as one iteration of {}:", vars(rows)),
            Step::Search(search) => {
                let (element, within) = (self.var(search.element), self.expr(&search.within));
                format!("find the first <{}> {element} in {within} that passes:", search.spelling)
            }
            Step::Repeat(repeat) => {
                let how_often = match (&repeat.next, repeat.done_when_filled.as_slice()) {
                    (None, _) => "try once".into(),
                    (_, []) => "repeat".into(),
                    (_, filled) => format!("repeat, until there is a value in {},", vars(filled)),
                };
                format!("{how_often} with {} = {}:", self.var(repeat.area), self.expr(&repeat.over))
            }
        }
    }

    fn expr(&self, expr: &Expr) -> String {
        match expr {
            Expr::Var(var) | Expr::Take(var) => self.var(*var),
            Expr::TakeField(var, index) => {
                format!("{}.{}", self.var(*var), self.plan.fields_of(*var)[*index].key.escape_debug())
            }
            Expr::Text(text) => format!("{text:?}"),
            Expr::Empty(Type::List(_) | Type::Rows { .. }) => "[]".into(),
            Expr::Empty(_) => "nothing".into(),
            Expr::Call { function, arguments, page } => {
                let page = page
                    .filter(|&page| page != Plan::INPUT || arguments.is_empty())
                    .map(|page| self.var(page));
                let arguments: Vec<String> =
                    arguments.iter().map(|argument| self.expr(argument)).chain(page).collect();
                format!("{}({})", function.signature().path.last().unwrap_or(&""), arguments.join(", "))
            }
            Expr::Record(record, values) => {
                let fields = self.plan[*record].fields.iter().zip(values);
                let fields: Vec<String> =
                    fields.map(|(field, value)| format!("{:?}: {}", field.key, self.expr(value))).collect();
                format!("{{{}}}", fields.join(", "))
            }
            Expr::OrDefault(value) => format!("or_default({})", self.expr(value)),
            Expr::Map { item, over, value } => {
                format!("[{} for {} in {}]", self.expr(value), self.var(*item), self.expr(over))
            }
        }
    }
}
