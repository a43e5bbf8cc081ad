//! The rows of tables as objects, with keys from the headings.

mod grid;

use std::collections::{HashMap, HashSet};

use grid::{EMPTY, Grid, Row, TextId};

use super::elements;
use super::writer::Writer;
use crate::json::Json;
use crate::navigate::outermost;
use crate::{Name, NameSet, Node, Page, budget};

static TABLES: NameSet = NameSet::of(&[Name::TABLE]);
/// About what a key takes in memory besides its text. It is paid for, as one cell can add a thousand columns.
const BYTES_PER_KEY: usize = 128;

/// An array with an object for each row of data in each outermost table.
///
/// The headings are the rows of `thead`, or else the first rows that have only `th`. A row that repeats one of
/// them is left out. Every object has all the columns of its table.
pub fn table<'a>(nodes: impl IntoIterator<Item = Node>, page: &Page<'a>) -> Json<'a> {
    let mut json = Writer::default();
    json.open('[');
    for table in outermost(elements(nodes, &TABLES, page), page) {
        write_rows(&Grid::of(table, page), &mut json);
    }
    json.close(']');
    json.into_json(page)
}

fn write_rows(grid: &Grid<'_>, json: &mut Writer) {
    let mut headings = Vec::from_iter(grid.rows.iter().filter(|row| row.is_in_thead));
    if headings.is_empty() {
        headings.extend(grid.rows.iter().take_while(|row| row.has_only_headings));
    }
    let keys = keys(&headings, grid);
    let headings: HashSet<&[TextId]> = headings.iter().map(|row| &*row.slots).collect();
    for row in budget::paid(grid.rows.iter()).filter(|row| !headings.contains(&*row.slots)) {
        json.open('{');
        for (column, key) in keys.iter().enumerate() {
            json.key(key);
            json.string(&grid.texts[text_at(row, column) as usize]);
        }
        json.close('}');
    }
}

fn text_at(row: &Row, column: usize) -> TextId {
    row.slots.get(column).copied().unwrap_or(EMPTY)
}

/// A key for each column, no two of them equal.
fn keys(headings: &[&Row], grid: &Grid<'_>) -> Vec<String> {
    let (mut uses, mut last_columns) = (HashMap::new(), vec![None; grid.texts.len()]);
    let key = |column: usize| {
        let texts = headings.iter().map(|row| text_at(row, column)).filter(|&text| text != EMPTY);
        let distinct = texts.filter(|&text| last_columns[text as usize].replace(column) != Some(column));
        let mut key = Vec::from_iter(distinct.map(|text| &*grid.texts[text as usize])).join(" ");
        if key.is_empty() {
            key = (column + 1).to_string();
        }
        budget::take_text(BYTES_PER_KEY + 2 * key.len() + headings.len()).then(|| unused(key, &mut uses))
    };
    (0..grid.width).map_while(key).collect()
}

/// `key`, with the next free number after it if it is taken. `uses` has the last number that each key was given.
fn unused(key: String, uses: &mut HashMap<String, usize>) -> String {
    let (mut numbered, mut number) = (key.clone(), uses.get(&key).copied().unwrap_or(1));
    while uses.contains_key(&numbered) {
        number += 1;
        numbered = format!("{key} {number}");
    }
    uses.insert(numbered.clone(), 1);
    uses.insert(key, number);
    numbered
}
