//! Inside loops, replaces questions that read a whole axis or subtree by calls that stay linear in the page.

use scrapec_runtime::Name;
use scrapec_runtime::navigate::Axis;

use crate::ir::{Expr, Function, Literal, Plan, Purpose, Step, Type, Var};

pub(super) fn run(plan: &mut Plan) {
    let mut steps = std::mem::take(&mut plan.steps);
    in_block(&mut steps, false, plan);
    plan.steps = steps;
}

fn in_block(steps: &mut [Step], is_in_loop: bool, plan: &Plan) {
    for step in steps {
        let is_repeated = is_in_loop || matches!(step, Step::Scan(_));
        step.exprs_mut().into_iter().for_each(|expr| in_expr(expr, is_repeated, plan));
        step.blocks_mut().into_iter().for_each(|block| in_block(block, true, plan));
    }
}

fn in_expr(expr: &mut Expr, is_in_loop: bool, plan: &Plan) {
    if is_in_loop {
        read_less_text(expr);
        if let Some(shorter) = about_relatives(expr, plan) {
            *expr = shorter;
        }
        search_by_name(expr);
    }
    match expr {
        Expr::For(each) => {
            in_expr(&mut each.over, is_in_loop, plan);
            in_expr(&mut each.body, true, plan);
        }
        _ => expr.parts_mut().into_iter().for_each(|part| in_expr(part, is_in_loop, plan)),
    }
}

/// A search for one name gets a table once it has been made often enough.
fn search_by_name(expr: &mut Expr) {
    if let Expr::For(each) = expr
        && let (Purpose::Filter, Some([spelling])) =
            (each.purpose, each.body.possible_names(each.item).as_deref())
        && let Expr::Call { function: function @ Function::ElementsInside, arguments, .. } = &mut each.over
    {
        *function = Function::NamesakesInside;
        arguments.push(Expr::Literal(Literal::TagName(Name::of(spelling.as_bytes()), spelling.clone())));
    }
}

/// A comparison with literal text needs only the start of a node's text, and a search needs none of it.
fn read_less_text(expr: &mut Expr) {
    match expr {
        Expr::Call { function, arguments, page } => match (*function, arguments.as_mut_slice()) {
            (Function::Equals | Function::StartsWith, [text, Expr::Literal(Literal::Text(wanted))]) => {
                cut_after(wanted, text)
            }
            (
                Function::Contains,
                [
                    Expr::Call { function: Function::NodeText, arguments: node, page: its_page },
                    Expr::Literal(_),
                ],
            ) => {
                (*function, *page) = (Function::TextHolds, *its_page);
                arguments[0] = node.remove(0);
            }
            _ => {}
        },
        Expr::Exists(items) => {
            if let Expr::For(test) = &mut **items
                && let (Purpose::Filter, Expr::For(texts)) = (test.purpose, &mut test.over)
                && matches!(texts.purpose, Purpose::Map)
                && let Some(wanted) = compared_with(&test.body, test.item)
            {
                cut_after(wanted, &mut texts.body);
            }
        }
        _ => {}
    }
}

/// The literal that `text` has to equal, or to differ from.
fn compared_with(test: &Expr, text: Var) -> Option<&str> {
    match test {
        Expr::Not(opposite) => compared_with(opposite, text),
        Expr::Call { function: Function::Equals, arguments, .. } => {
            arguments[1].as_text().filter(|_| matches!(arguments[0], Expr::Var(var) if var == text))
        }
        _ => None,
    }
}

fn cut_after(wanted: &str, text: &mut Expr) {
    if let Expr::Call { function: function @ Function::NodeText, arguments, .. } = text {
        *function = Function::TextStart;
        arguments.push((wanted.len() as i64 + 1).into());
    }
}

/// The number, the first or the last of the elements of one name on an axis, or whether there is one.
fn about_relatives(expr: &Expr, plan: &Plan) -> Option<Expr> {
    let (items, function) = match expr {
        Expr::Call { function: Function::Count, arguments, .. } => (&arguments[0], Function::CountNamed),
        Expr::Exists(items) => (&**items, Function::NearestNamed),
        Expr::Nth(parts) => match parts[1] {
            Expr::Literal(Literal::Int(0)) => (&parts[0], Function::NearestNamed),
            Expr::Literal(Literal::Int(-1)) => (&parts[0], Function::FarthestNamed),
            _ => return None,
        },
        _ => return None,
    };
    let (items, is_sorted) = match items {
        Expr::Call { function: Function::InDocumentOrder, arguments, .. } => (&arguments[0], true),
        _ => (items, false),
    };
    if let (Function::CountNamed, Expr::For(each)) = (function, items)
        && matches!(
            (each.purpose, &each.over),
            (Purpose::FlatMap, Expr::Call { function: Function::Parent, .. })
        )
    {
        let count = about_relatives(&Function::Count.of([each.body.clone()]), plan)?;
        let counts = each.over.clone().each(Purpose::Map, each.item, count);
        return Some(Expr::choose(each.over.clone().exists(), counts.nth(0).or_default(), 0.0.into()));
    }
    let (walk, name) = match items {
        Expr::For(each) if matches!(each.purpose, Purpose::Filter) => {
            (&each.over, Some(name_tested(&each.body, each.item)?))
        }
        _ => (items, None),
    };
    let Expr::Call { function: walk, arguments, page: Some(page) } = walk else { return None };
    let (axis, name, is_reversed) = match walk {
        Function::ElementsInside => (Axis::Descendants, name.unwrap_or("*"), false),
        Function::LaterElements => (Axis::LaterSiblings, name.unwrap_or("*"), false),
        // The first child of a name is seldom far.
        Function::ChildElements if function != Function::NearestNamed => {
            (Axis::Children, name.unwrap_or("*"), false)
        }
        Function::Following => (Axis::Following, name?, false),
        Function::Ancestors => (Axis::Ancestors, name?, true),
        Function::PrecedingSiblings => (Axis::EarlierSiblings, name?, true),
        Function::Preceding => (Axis::Preceding, name?, true),
        _ => return None,
    };
    let function = match (function, is_sorted && is_reversed) {
        (Function::NearestNamed, true) => Function::FarthestNamed,
        (Function::FarthestNamed, true) => Function::NearestNamed,
        _ => function,
    };
    let from = arguments.first().filter(|from| plan.type_of(from) == Type::Node)?.clone();
    let call = function.on(*page, [from, (axis as i64).into(), name.into()]);
    Some(if matches!(expr, Expr::Exists(_)) { call.exists() } else { call })
}

/// The name of the elements that pass `test`, or `*` for any, if it asks nothing else.
fn name_tested(test: &Expr, node: Var) -> Option<&str> {
    match test {
        Expr::All(tests) => match tests.as_slice() {
            [name, other] if name_tested(other, node) == Some("*") => name_tested(name, node),
            _ => None,
        },
        Expr::Call { function, arguments, .. } => match (function, arguments.as_slice()) {
            (Function::IsElement, [Expr::Var(var)]) if *var == node => Some("*"),
            (Function::HasName, [Expr::Var(var), Expr::Literal(Literal::TagName(_, name))]) => {
                Some(name.as_str()).filter(|&name| *var == node && name != "*")
            }
            _ => None,
        },
        _ => None,
    }
}
