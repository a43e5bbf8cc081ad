//! Reads a list that is a CSV or TSV table. Its first rows show its delimiter, and which column holds the URLs.

use std::cmp::Reverse;
use std::io::{self, Read};

use csv::{ByteRecord, Reader, ReaderBuilder};
use memchr::memmem;

use super::entry::{BadEntry, Listed, Visitor, is_title, parse_line};

const DELIMITERS: [u8; 4] = *b"\t,;|";

/// What a heading may call the column of URLs, the likeliest first.
const COLUMN_NAMES: [&str; 8] = ["url", "urls", "link", "links", "address", "loc", "href", "website"];

/// A column with one of these in its heading, or at the end of its URLs, is the last choice.
const IMAGE_WORDS: [&str; 6] = ["image", "img", "photo", "picture", "logo", "thumb"];
const IMAGE_ENDINGS: [&str; 7] = [".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".svg"];

pub(super) struct Table {
    delimiter: u8,
    column: usize,
    /// How many cells the first entry has.
    width: usize,
    /// How many rows stand above the entries.
    titles: usize,
    /// Whether another column holds URLs too, and no heading decides between them.
    is_guess: bool,
}

impl Table {
    /// `start` is the file's first lines. A URL may hold commas, so lines that begin with one are a table only if
    /// something else shows that, such as a file name that `is_named_csv`.
    pub(super) fn find(start: &[u8], is_named_csv: bool) -> Option<Table> {
        let delimiters = DELIMITERS.into_iter().filter(|delimiter| start.contains(delimiter));
        let tables = delimiters.filter_map(|delimiter| Sample::new(start, delimiter).table(is_named_csv));
        tables.min_by_key(|&(_, fit)| Reverse(fit)).map(|(table, _)| table)
    }

    /// Gives a warning if the column is a guess.
    pub(super) fn read(&self, text: impl Read, visit: &mut Visitor<'_>) -> io::Result<Option<String>> {
        for (number, row) in (1u64..).zip(reader(text, self.delimiter).byte_records()).skip(self.titles) {
            let row = row?;
            if let Some(item) = self.entry(&row) {
                visit(item.map_err(BadEntry::at("row", number)))?;
            }
        }
        let column = self.column + 1;
        Ok(self.is_guess.then(|| {
            format!("several columns hold URLs, and column {column} is crawled; to choose one, head it `url`")
        }))
    }

    fn entry(&self, row: &ByteRecord) -> Option<Result<Listed, String>> {
        // Under a heading, a first cell such as `#ff0000` is data.
        if is_comment(row) && (self.titles == 0 || self.column == 0 || row.len() != self.width) {
            return None;
        }
        row.get(self.column).and_then(parse_line).or_else(|| {
            let has_url =
                row.len() != self.width && row.iter().any(|cell| memmem::find(cell, b"://").is_some());
            has_url.then(|| {
                Err(format!("its URL is not in column {}; is a quote never closed?", self.column + 1))
            })
        })
    }
}

fn reader<R: Read>(text: R, delimiter: u8) -> Reader<R> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}

/// A `#` may also head a column of numbers, or begin one of them.
fn is_comment(row: &ByteRecord) -> bool {
    matches!(row.get(0), Some([b'#', next, ..]) if !next.is_ascii_digit())
}

/// The first rows, as one delimiter cuts them.
struct Sample {
    delimiter: u8,
    /// A comment is a row with no cells.
    rows: Vec<Vec<Cell>>,
}

struct Cell {
    /// Trimmed, and in lower case.
    text: String,
    is_url: bool,
    follows_space: bool,
}

/// How well a delimiter fits: whether there is a heading, the number of URLs, and how little is stuck to them.
type Fit = (bool, usize, Reverse<usize>);

/// What speaks for a column, the weightiest first.
#[derive(Clone, Copy, Default)]
struct Column {
    /// Its place in `COLUMN_NAMES`, and the row that has the name.
    name: Option<(usize, usize)>,
    has_images: bool,
    urls: usize,
}

impl Sample {
    fn new(start: &[u8], delimiter: u8) -> Sample {
        let cell = |bytes: &[u8]| Cell {
            text: String::from_utf8_lossy(bytes).trim().trim_matches('"').to_lowercase(),
            is_url: parse_line(bytes).is_some_and(|item| item.is_ok()),
            follows_space: bytes.starts_with(b" "),
        };
        let cells =
            |row: ByteRecord| if is_comment(&row) { Vec::new() } else { row.iter().map(cell).collect() };
        Sample {
            delimiter,
            rows: reader(start, delimiter).into_byte_records().flatten().map(cells).collect(),
        }
    }

    fn table(&self, is_named_csv: bool) -> Option<(Table, Fit)> {
        let first = self.rows.iter().position(|row| row.iter().any(|cell| cell.is_url));
        let above = &self.rows[..first.unwrap_or(self.rows.len())];
        let columns = self.columns(above.len());
        let rank = |column: &Column| {
            let name = column.name.map_or(usize::MAX, |(name, _)| name);
            (column.urls == 0, name, column.has_images, Reverse(column.urls))
        };
        let (index, column) = columns.iter().enumerate().min_by_key(|(_, column)| rank(column))?;
        let entries =
            Vec::from_iter(self.rows.iter().filter(|row| row.get(index).is_some_and(|cell| cell.is_url)));

        let is_usual =
            |width: usize| 2 * entries.iter().filter(|row| row.len() == width).count() > entries.len();
        // A title such as `Trees, shrubs` has a space after its comma, where the entries have none.
        let is_spaced = |row: &Vec<Cell>| row.get(1).is_some_and(|cell| cell.follows_space);
        let is_prose = |row: &Vec<Cell>| is_spaced(row) && !entries.iter().any(|entry| is_spaced(entry));
        let has_heading = column.name.is_some_and(|(_, row)| above[row].len() > 1)
            || above
                .iter()
                .rfind(|row| row.len() > 1)
                .is_some_and(|row| is_usual(row.len()) && !is_prose(row));
        // No URL goes on with a space or ends in a delimiter, and few hold another.
        let is_parted = |row: &&Vec<Cell>| {
            row[1..].iter().any(|cell| cell.is_url || cell.text.is_empty() || cell.text.contains(' '))
        };
        let is_table = match index {
            _ if has_heading => true,
            0 => {
                entries.first().is_some_and(|row| row.len() > 1 && is_usual(row.len()))
                    && self.delimiter != b'\t'
                    && column.name.is_none()
                    && !entries.iter().any(|row| row[0].text.starts_with("post"))
                    && (is_named_csv || 2 * entries.iter().copied().filter(is_parted).count() > entries.len())
            }
            _ => !entries.is_empty() && !entries.iter().any(|row| row[0].text == "post" && index == 1),
        };

        let is_heading = |row: &&Vec<Cell>| row.get(index).is_none_or(|cell| is_title(&cell.text));
        let last_title = above.iter().rposition(|row| row.len() > index && is_heading(&row));
        let titles = column.name.map(|(_, row)| row).or(last_title).map_or(0, |row| row + 1);
        let rivals = columns.iter().filter(|other| other.urls > 0 && !other.has_images).count();
        let table = Table {
            delimiter: self.delimiter,
            column: index,
            width: entries.first().map_or(0, |row| row.len()),
            titles,
            is_guess: column.name.is_none() && rivals > 1,
        };
        let length = entries.iter().map(|row| row[index].text.len()).sum();
        is_table.then_some((table, (has_heading, entries.len(), Reverse(length))))
    }

    /// The first `titles` rows have no URL.
    fn columns(&self, titles: usize) -> Vec<Column> {
        let mut columns = vec![Column::default(); self.rows.iter().map(Vec::len).max().unwrap_or(0)];
        for (number, row) in self.rows.iter().enumerate() {
            for (column, Cell { text, is_url, .. }) in columns.iter_mut().zip(row) {
                if number < titles {
                    let name = COLUMN_NAMES.iter().position(|name| name == text);
                    column.name = name.map(|name| (name, number)).or(column.name);
                    column.has_images = IMAGE_WORDS.iter().any(|word| text.contains(word));
                } else if *is_url {
                    let path = text.split('?').next().unwrap_or_default();
                    column.has_images |=
                        column.urls == 0 && IMAGE_ENDINGS.iter().any(|end| path.ends_with(end));
                    column.urls += 1;
                }
            }
        }
        columns
    }
}
