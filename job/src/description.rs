//! What a job file says, once it is checked. An element is named by its index in [`Job::elements`].

#![allow(missing_docs, reason = "a variant's comment covers its fields")]

use scrapec_runtime::Backtracking;

/// A source of rows, the filters that they pass in order, and their target.
#[derive(Clone, Debug)]
pub struct Job {
    /// Every element that the job names.
    pub elements: Vec<Element>,
    pub import: Import,
    pub filters: Vec<Filter>,
    pub export: Export,
}

#[derive(Clone, Debug)]
pub struct Element {
    pub name: String,
    /// Whether a selector or filter can give it a value. A query's columns are known only when it runs.
    pub is_produced: bool,
}

/// Where rows come from.
#[derive(Clone, Debug)]
pub enum Import {
    /// Documents, in the charset that `encoding` names, if any.
    Documents { source: DocumentSource, encoding: Option<String>, selector: Selector },
    /// A query's result.
    Query { database: Endpoint, sql: String },
}

/// Where documents come from.
#[derive(Clone, Debug)]
pub enum DocumentSource {
    /// One file.
    File { path: String },
    /// One URL.
    Url { site: Endpoint },
    /// The URLs in a file.
    UrlList { path: String },
    /// A URL, and then the one in each page's element `next`.
    Pages { site: Endpoint, next: usize },
}

/// A site's or a database's URL, and the user and password for it.
#[derive(Clone, Debug)]
pub struct Endpoint {
    pub url: String,
    pub user: Option<Secret>,
    pub password: Option<Secret>,
}

/// A value that need not stand in the job file.
#[derive(Clone)]
pub enum Secret {
    /// The value itself.
    Literal { text: String },
    /// The environment variable that holds it.
    Variable { name: String },
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Secret::Literal { .. } => formatter.write_str("***"),
            Secret::Variable { name } => write!(formatter, "${{{name}}}"),
        }
    }
}

/// How a document becomes rows.
#[derive(Clone, Debug)]
pub enum Selector {
    /// A row for each line. The columns are in order.
    Csv { separator: Separator, columns: Vec<Column> },
    /// Row k has the k-th value of each mapping.
    Tree { mappings: Vec<Mapping> },
    /// A row for each item of this part of a pattern's result, or one for all of it. Its
    /// [columns](super::pattern_columns) are the first elements.
    Pattern { list: Option<usize> },
}

/// What stands between the cells of a line.
#[derive(Clone, Debug)]
pub enum Separator {
    /// Text that is not empty.
    Text { text: String },
    /// Any match within the line that is not empty.
    Matches { regex: Backtracking },
}

/// The cell of a line, counted from 0, that an element gets.
#[derive(Clone, Debug)]
pub struct Column {
    pub position: usize,
    pub element: usize,
}

/// The element that a location's values go to.
#[derive(Clone, Debug)]
pub struct Mapping {
    pub element: usize,
    pub is_markup: bool,
}

/// One thing to do to the rows.
#[derive(Clone, Debug)]
pub enum Filter {
    /// Tests and changes of each row's values, by [`Code::filter`](super::Code::filter).
    Steps { stage: usize },
    /// Drops the rows that have no element.
    DropEmpty {},
    /// Numbers the rows from 0.
    Number { element: usize },
    /// Makes all rows one, with the values of `joined` joined. Each of `equal` may have only one value.
    Fold { separator: String, equal: Vec<usize>, joined: Vec<usize> },
}

/// Where rows go.
#[derive(Clone, Debug)]
pub enum Export {
    /// One file.
    File { path: String, style: Style },
    /// A file for each row, named after one of its elements.
    FilePerRow { prefix: String, element: usize, postfix: String, style: Style },
    /// A table. Its name and fields are SQL.
    Table { database: Endpoint, table: String, fields: String, elements: Vec<usize> },
}

/// How rows are written. Unless it `escapes`, values may act as formulas or markup.
#[derive(Clone, Debug)]
pub enum Style {
    /// A line of cells.
    Csv { separator: String, elements: Vec<usize>, escapes: bool },
    /// The template `row`, which the job file has at `place`, for each row.
    Html { before: String, row: String, after: String, place: String, escapes: bool },
    /// An object on each line, with these elements, or all if there are none.
    JsonLines { elements: Vec<usize> },
}
