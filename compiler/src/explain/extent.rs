//! Says how much of a document a plan reads, and what in it streams.

use scrapec_runtime::stream::Role;

use crate::ir::{Expr, Function, Literal, Plan, Step};

pub(super) fn describe(plan: &Plan) -> Vec<String> {
    let mut lines = vec![match plan.why_read_to_the_end {
        _ if plan.extent.can_exit_early() => "Reading stops as soon as the pattern has what it needs.".into(),
        Some(reason) => format!("The whole document is read, because {reason}."),
        None => "The whole document is read, because later input can change the result.".into(),
    }];
    lines.extend(plan.steps.iter().find_map(skipping).map(String::from));
    let parts = || plan.extent.parts.iter().zip(&plan.obstacles);
    if !parts().any(|(part, _)| part.is_list) {
        lines.push("It does not stream, because the result has no list of records.".into());
    }
    let has_stream = parts().any(|(part, _)| part.is_list && part.streams());
    for (part, obstacle) in parts() {
        let name = if part.path.is_empty() {
            "The result".into()
        } else {
            format!("`{}`", part.name().escape_debug())
        };
        lines.push(match obstacle {
            None if part.is_list => {
                format!("{name} streams: each record is given once it is complete, and its input is dropped.")
            }
            Some(reason) if part.is_list && part.streams() => format!(
                "{name} streams only in groups, because {reason}. \
                 The element or value around a group is held until it ends, however large it is."
            ),
            Some(reason) if part.is_list => {
                format!("{name} does not stream, because {reason}. The document is buffered.")
            }
            Some(reason) if has_stream => {
                format!("To have {name} besides the records, the document is buffered, because {reason}.")
            }
            _ => continue,
        });
    }
    let (mut tests_content, mut needs_all_end_tags) = (false, false);
    plan.walk_exprs(&mut |expr| {
        tests_content |= matches!(expr, Expr::Call { function: Function::Note, arguments, .. }
            if matches!(arguments[1], Expr::Literal(Literal::Role(Role::Tested))));
        needs_all_end_tags |= matches!(expr, Expr::Call { function: Function::OpenMarkup, .. });
    });
    if has_stream && needs_all_end_tags {
        lines.push(
            "Only XML streams. HTML is buffered, because an end tag anywhere can change its tree.".into(),
        );
    }
    if has_stream && tests_content {
        lines.push("An element whose content decides what matches is held until it ends.".into());
    }
    lines
}

/// What a step that opens a whole document leaves out of its tree.
fn skipping(step: &Step) -> Option<&'static str> {
    match step {
        Step::Try(_, Expr::Call { function: Function::OpenIfAny, .. }) => {
            Some("A document whose text has none of the wanted tags gets no tree.")
        }
        Step::Try(_, Expr::Call { function: Function::OpenPart, .. }) => {
            Some("The tree ends after the last wanted tag that a search of the text finds.")
        }
        _ => None,
    }
}
