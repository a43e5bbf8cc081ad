//! Inside loops, replaces questions that read a whole axis or subtree by calls that stay linear in the page.

use scrapec_runtime::navigate::ElementAxis;

use super::kernels::text_of;
use crate::ir::{Axis, Expr, Function, Literal, Plan, Purpose, Select, Step, Test, Type, Var};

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
    if let Some(test) = expr.as_property_test() {
        *expr = Function::HasProperty.on(test.page, [test.node, test.name, test.value].map(Expr::clone));
    }
    if is_in_loop {
        read_less_text(expr, plan);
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
        && let Some(select @ &Select { page: Some(page), .. }) = each.over.as_select()
        && select.takes_elements(Axis::Descendants)
    {
        each.over = Function::NamesakesInside.on(page, [select.from.clone(), Expr::tag_name(spelling)]);
    }
}

/// A comparison with literal text needs only the start of a node's text, and a search needs none of it.
fn read_less_text(expr: &mut Expr, plan: &Plan) {
    match expr {
        Expr::Call { function, arguments, page } => match (*function, arguments.as_mut_slice()) {
            (Function::Equals | Function::StartsWith, [text, Expr::Literal(Literal::Text(wanted))]) => {
                cut_after(wanted, text, plan)
            }
            (Function::Contains, [text, Expr::Literal(_)])
                if let Some((node, its_page)) = text_of(text, plan) =>
            {
                (*function, *text, *page) = (Function::TextHolds, node, Some(its_page));
            }
            _ => {}
        },
        Expr::Exists(items) => {
            if let Expr::For(test) = &mut **items
                && let (Purpose::Filter, Expr::For(texts)) = (test.purpose, &mut test.over)
                && matches!(texts.purpose, Purpose::Map)
                && let Some(wanted) = compared_with(&test.body, test.item)
            {
                cut_after(wanted, &mut texts.body, plan);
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

fn cut_after(wanted: &str, text: &mut Expr, plan: &Plan) {
    if let Some((node, page)) = text_of(text, plan) {
        *text = Function::TextStart.on(page, [node, (wanted.len() as i64 + 1).into()]);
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
        && matches!(each.purpose, Purpose::FlatMap)
        && each.over.as_select().is_some_and(|select| select.axis == Axis::Parent)
    {
        let count = about_relatives(&Function::Count.of([each.body.clone()]), plan)?;
        let counts = each.over.clone().each(Purpose::Map, each.item, count);
        return Some(Expr::choose(each.over.clone().exists(), counts.nth(0).or_default(), 0.0.into()));
    }
    let (select, name) = match items.as_filter() {
        Some(each) => match each.body.test_of(each.item)? {
            Test::Name(name) if name != "*" => (each.over.as_select()?, name.as_str()),
            _ => return None,
        },
        None => (items.as_select()?, "*"),
    };
    let (axis, is_reversed) = match select.axis {
        _ if !select.takes_elements(select.axis) || plan.type_of(&select.from) != Type::Node => return None,
        Axis::Descendants => (ElementAxis::Descendants, false),
        Axis::LaterSiblings => (ElementAxis::LaterSiblings, false),
        // The first child of a name is seldom far.
        Axis::Children if function != Function::NearestNamed => (ElementAxis::Children, false),
        Axis::Following => (ElementAxis::Following, false),
        Axis::Ancestors => (ElementAxis::Ancestors, true),
        Axis::EarlierSiblings => (ElementAxis::EarlierSiblings, true),
        Axis::Preceding => (ElementAxis::Preceding, true),
        _ => return None,
    };
    let function = match (function, is_sorted && is_reversed) {
        (Function::NearestNamed, true) => Function::FarthestNamed,
        (Function::FarthestNamed, true) => Function::NearestNamed,
        _ => function,
    };
    let call =
        function.on(select.page?, [select.from.clone(), Expr::Literal(Literal::Axis(axis)), name.into()]);
    Some(if matches!(expr, Expr::Exists(_)) { call.exists() } else { call })
}
