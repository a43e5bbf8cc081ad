//! A job, written out for people.

use scrapec_job::{DocumentSource, Export, Filter, Import, Selector, Style};

use super::plan::{JobPlan, Presence};

/// Describes a job: its rows, what is done to them, and its selector's plan. It shows no URL, as one may hold a password.
pub fn explain(plan: &JobPlan) -> String {
    let elements = &plan.job.elements;
    let names =
        |chosen: &[usize]| format!("{:?}", Vec::from_iter(chosen.iter().map(|&one| &elements[one].name)));
    let mut lines = vec!["Row:".to_owned()];
    lines.extend(elements.iter().zip(&plan.presence).filter_map(|(element, presence)| {
        let ty = match presence {
            Presence::Never => return None,
            Presence::Maybe => "Option<String>",
            Presence::Always => "String",
            Presence::Index => "u64",
        };
        Some(format!("    {:?}: {ty}", element.name))
    }));

    lines.push(format!("\nJob:\n    {}", import(&plan.job.import)));
    for filter in &plan.job.filters {
        match filter {
            Filter::Steps { stage } => lines.extend(crate::explain::steps(&plan.stages[*stage].plan, 1)),
            Filter::DropEmpty {} => lines.push("    drop the rows that have no element".to_owned()),
            Filter::Number { element } => {
                lines.push(format!("    number the rows in {:?}", elements[*element].name))
            }
            Filter::Fold { equal, joined, .. } => {
                lines.push(format!(
                    "    make one row, in memory, with {} equal and {} joined",
                    names(equal),
                    names(joined)
                ));
            }
        }
    }
    lines.push(format!("    {}\n", export(&plan.job.export)));
    lines.extend(
        plan.selector.iter().map(|selector| {
            format!("The selector's plan, for each document:\n\n{}", crate::explain(selector))
        }),
    );
    lines.join("\n")
}

fn import(import: &Import) -> String {
    let Import::Documents { source, selector, .. } = import else {
        return "take the rows of a query".to_owned();
    };
    let rows = match selector {
        Selector::Csv { .. } => "a row for each line",
        Selector::Tree { .. } => "the locations' values, side by side,",
        Selector::Pattern { list: Some(_) } => "a row for each of the pattern's records",
        Selector::Pattern { list: None } => "the pattern's result as one row",
    };
    match source {
        DocumentSource::File { path } => format!("take {rows} from {path}"),
        DocumentSource::Url { .. } => format!("take {rows} from a URL"),
        DocumentSource::UrlList { path } => format!("take {rows} from each URL in {path}"),
        DocumentSource::Pages { .. } => {
            format!("take {rows} from a URL, and from each page that `Next` leads to")
        }
    }
}

fn export(export: &Export) -> String {
    let format = |style: &Style| match style {
        Style::Csv { .. } => "CSV",
        Style::Html { .. } => "HTML",
        Style::JsonLines { .. } => "JSON Lines",
    };
    match export {
        Export::File { path, style } => format!("write {} to {path}", format(style)),
        Export::FilePerRow { prefix, postfix, style, .. } => {
            format!("write each row as {} to {prefix}…{postfix}", format(style))
        }
        Export::Table { table, .. } => format!("insert into {table}"),
    }
}
