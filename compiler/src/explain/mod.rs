//! A plan, written out for people.

mod extent;

use crate::ir::{Axis, Expr, Function, Literal, Plan, Purpose, RecordKind, Step, Type, Var};

/// Describes a plan: its result's type, its steps, and how much of a document it reads.
pub fn explain(plan: &Plan) -> String {
    let mut printer = Printer { plan, lines: Vec::new() };
    printer.line(0, "Result:".into());
    printer.line(1, printer.ty(&plan.type_of(&plan.result), 1));
    for (name, value) in &plan.values {
        printer.line(0, format!("\nValue {name:?}:"));
        printer.line(1, printer.ty(value.narrowed_to.as_ref().unwrap_or(&Type::Datum), 1));
    }
    printer.line(0, "\nPlan:".into());
    printer.block(1, &plan.steps);
    printer.line(1, format!("give {}", printer.expr(&plan.result)));
    printer.line(0, "\nExtent:".into());
    extent::describe(plan).into_iter().for_each(|line| printer.line(1, line));
    if plan.needs_interpreter() {
        printer.line(
            1,
            "An argument depends on the page, so generated code needs the feature `interpreter`.".into(),
        );
    }
    printer.lines.join("\n") + "\n"
}

/// The lines for a plan's steps.
pub(crate) fn steps(plan: &Plan, depth: usize) -> Vec<String> {
    let mut printer = Printer { plan, lines: Vec::new() };
    printer.block(depth, &plan.steps);
    printer.lines
}

const INDENT: &str = "    ";

/// Whether an expression only reports to a stream. The extent says what those do.
fn is_report(expr: &Expr) -> bool {
    matches!(expr, Expr::Call { function: Function::Note | Function::IsDue | Function::NoteArea, .. })
}

fn is_for_streams(step: &Step) -> bool {
    match step {
        Step::Run(call) | Step::Check(call) => is_report(call),
        Step::If(test, steps) => {
            is_report(test) || matches!(&steps[..], [Step::Run(call)] if is_report(call))
        }
        _ => false,
    }
}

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
            Type::Duration => "Seconds".into(),
            Type::OneOrMany(item) => format!("OneOrMany<{}>", self.ty(item, depth)),
            Type::Converted(item) => format!("Converted<{}>", self.ty(item, depth)),
            Type::Option(item) => format!("Option<{}>", self.ty(item, depth)),
            Type::List(item) => format!("Vec<{}>", self.ty(item, depth)),
            Type::Record(record) if self.plan[*record].kind == RecordKind::Choice => self
                .plan
                .fields(ty)
                .iter()
                .map(|field| self.ty(&field.ty, depth))
                .collect::<Vec<_>>()
                .join(" | "),
            Type::Record(record) => {
                let indent = INDENT.repeat(depth);
                let fields = self.plan.fields(ty).iter();
                let is_tuple = self.plan[*record].kind == RecordKind::Tuple;
                let lines = fields.map(|field| {
                    let key = if is_tuple { String::new() } else { format!("{:?}: ", field.key) };
                    let remark =
                        field.remark.as_ref().map(|remark| format!("  // {remark}")).unwrap_or_default();
                    format!("{indent}{INDENT}{key}{},{remark}\n", self.ty(&field.ty, depth + 1))
                });
                let (open, close) = if is_tuple { ('(', ')') } else { ('{', '}') };
                format!("{open}\n{}{indent}{close}", lines.collect::<String>())
            }
            _ => format!("{ty:?}"),
        }
    }

    fn var(&self, var: Var) -> String {
        format!("{}#{}", self.plan[var].name.escape_debug(), var.0)
    }

    fn block(&mut self, depth: usize, steps: &[Step]) {
        for step in steps {
            if is_for_streams(step) {
                step.blocks().into_iter().for_each(|steps| self.block(depth, steps));
                continue;
            }
            self.line(depth, self.heading(step));
            match step {
                Step::Search(search) => {
                    self.block(depth + 1, &search.tests);
                    let (span, content) = (self.var(search.span), self.var(search.content));
                    self.line(depth + 1, format!("enter it: {span} is the element, {content} its content"));
                    self.block(depth + 1, &search.inside);
                }
                Step::Scan(scan) => {
                    for arm in &scan.arms {
                        let how_many = arm.limit.map_or("all".into(), |limit| format!("the first {limit}"));
                        self.line(
                            depth + 1,
                            format!("{} gets {how_many} where {}", self.var(arm.list), self.expr(&arm.test)),
                        );
                    }
                }
                other => other.blocks().into_iter().for_each(|steps| self.block(depth + 1, steps)),
            }
        }
    }

    fn heading(&self, step: &Step) -> String {
        let vars = |vars: &[Var]| vars.iter().map(|&var| self.var(var)).collect::<Vec<_>>().join(", ");
        match step {
            Step::Let(var, value) | Step::Try(var, value) => {
                format!("let {} = {}", self.var(*var), self.expr(value))
            }
            Step::Expect(var, value) => format!("expect {} = {}", self.var(*var), self.expr(value)),
            Step::Advance(_, next) => format!("next time take {}", self.expr(next)),
            Step::Each { item, over, until: None, .. } => {
                format!("for {} in {}:", self.var(*item), self.expr(over))
            }
            Step::Scan(scan) => {
                format!("in one pass over each {} inside {}:", self.var(scan.element), self.expr(&scan.roots))
            }
            Step::Lookup(lookup) => {
                let keys = Vec::from_iter(
                    lookup.keys.iter().map(|(key, var)| format!("{} = {key:?}", self.var(*var))),
                );
                let among = if lookup.axis == Axis::Members { "members" } else { "attributes" };
                format!(
                    "in one visit to the {among} of {}, find {}",
                    self.expr(&lookup.from),
                    keys.join(", ")
                )
            }
            Step::Run(effect) => self.expr(effect),
            Step::Set(var, value) => format!("set {} = {}", self.var(*var), self.expr(value)),
            Step::If(condition, _) => format!("if {}:", self.expr(condition)),
            Step::Each { item, over, until: Some(flag), .. } => {
                format!("for {} in {}, until {}:", self.var(*item), self.expr(over), self.var(*flag))
            }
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
                let how_often = match (repeat.advances(), repeat.done_when_filled.as_slice()) {
                    (false, _) => "try once".into(),
                    (_, []) => "repeat".into(),
                    (_, filled) => format!("repeat, until there is a value in {},", vars(filled)),
                };
                format!("{how_often} with {} = {}:", self.var(repeat.area), self.expr(&repeat.over))
            }
        }
    }

    fn list(&self, exprs: &[Expr], separator: &str) -> String {
        exprs.iter().map(|expr| self.expr(expr)).collect::<Vec<_>>().join(separator)
    }

    fn expr(&self, expr: &Expr) -> String {
        match expr {
            Expr::Var(var) | Expr::Take(var) => self.var(*var),
            Expr::TakeField(var, index) => {
                format!("{}.{}", self.var(*var), self.plan.fields_of(*var)[*index].key.escape_debug())
            }
            Expr::Literal(Literal::Bool(value)) => value.to_string(),
            Expr::Literal(Literal::Int(value)) => value.to_string(),
            Expr::Literal(Literal::Float(value)) => value.to_string(),
            Expr::Literal(Literal::Text(text) | Literal::TagName(_, text)) => format!("{text:?}"),
            Expr::Literal(Literal::Regex(regex)) => format!("{regex:?}"),
            Expr::Literal(Literal::Backtracking(regex)) => format!("/{}/", regex.as_written().escape_debug()),
            Expr::Literal(Literal::Datum(datum)) => format!("{datum:?}"),
            Expr::Literal(Literal::Prefilters(prefilters)) => {
                format!("[{}]", Vec::from_iter(prefilters.iter().map(ToString::to_string)).join(", "))
            }
            Expr::Literal(Literal::Operator(operator)) => format!("{operator:?}"),
            Expr::Literal(Literal::Role(role)) => format!("{role:?}"),
            Expr::Literal(Literal::Axis(axis)) => format!("{axis:?}"),
            Expr::Literal(Literal::Candidates(wanted)) => {
                wanted.spellings.as_ref().map_or("any".into(), |names| format!("{names:?}"))
            }
            Expr::Open(_) | Expr::Root(_) | Expr::Select(_) | Expr::Is(_) | Expr::Read(_) => {
                unreachable!("a finished plan has calls in their place")
            }
            Expr::Empty(Type::List(_) | Type::Rows { .. }) => "[]".into(),
            Expr::Empty(_) => "nothing".into(),
            Expr::Call {
                function: Function::Note | Function::CountChildren | Function::Resume,
                arguments,
                ..
            } => self.expr(&arguments[0]),
            Expr::For(each) if matches!(each.purpose, Purpose::Map) && is_report(&each.body) => {
                self.expr(&each.over)
            }
            Expr::Call { function, arguments, page } => {
                let name = function.signature().path.last().unwrap_or(&"");
                let page = page.filter(|_| arguments.is_empty()).map(|page| self.var(page));
                format!("{name}({})", page.unwrap_or_else(|| self.list(arguments, ", ")))
            }
            Expr::Record(record, values) => {
                let fields = self.plan[*record].fields.iter().zip(values);
                let fields: Vec<String> =
                    fields.map(|(field, value)| format!("{:?}: {}", field.key, self.expr(value))).collect();
                format!("{{{}}}", fields.join(", "))
            }
            Expr::Narrow(value, _) | Expr::Alternative(_, _, value) | Expr::Collect(value) => {
                self.expr(value)
            }
            Expr::OrDefault(value) => format!("or_default({})", self.expr(value)),
            Expr::All(conditions) => {
                let shown = conditions.iter().filter(|condition| !is_report(condition));
                format!("({})", Vec::from_iter(shown.map(|condition| self.expr(condition))).join(" and "))
            }
            Expr::Any(conditions) => format!("({})", self.list(conditions, " or ")),
            Expr::Not(condition) => format!("not {}", self.expr(condition)),
            Expr::If(parts) => format!("if({})", self.list(&**parts, ", ")),
            Expr::Concat(parts) => format!("[{}]", self.list(parts, ", ")),
            Expr::Exists(items) => format!("exists({})", self.expr(items)),
            Expr::Nth(parts) => format!("{}[{}]", self.expr(&parts[0]), self.expr(&parts[1])),
            Expr::For(each) => {
                let (item, over, body) = (self.var(each.item), self.expr(&each.over), self.expr(&each.body));
                match each.purpose {
                    Purpose::With => format!("({body} with {item} = {over})"),
                    Purpose::Map | Purpose::FlatMap => format!("[{body} for {item} in {over}]"),
                    Purpose::Filter | Purpose::Counted { .. } => format!("[{item} in {over} if {body}]"),
                    Purpose::AnyAlong { axis, .. } => {
                        let place = match axis {
                            Axis::Ancestors => "around",
                            Axis::EarlierSiblings => "among the siblings before",
                            Axis::LaterSiblings => "among the siblings after",
                            Axis::Descendants => "inside",
                            _ => "directly inside",
                        };
                        format!("exists([{item} {place} {over} if {body}])")
                    }
                    Purpose::PositionAmong { from_end, .. } => {
                        let name = if from_end { "position_from_end" } else { "position" };
                        format!("{name}({over}, [{item} among its siblings if {body}])")
                    }
                }
            }
        }
    }
}
