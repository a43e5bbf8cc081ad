//! The kinds of output, and which of them the ending of a file's name promises.

use std::path::Path;

use crate::sql::Address;
use crate::warc::Compression;

pub(super) enum Target<'a> {
    Stdout,
    File(&'a Path, Format, Option<Compression>),
    Database(Address),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    JsonLines,
    Separated(&'static str),
    Parquet,
}

/// Formats that cannot be written. A file of JSON Lines under such a name would look damaged to what opens it.
const FOREIGN: [&str; 5] = [
    // Spreadsheets and tables.
    "xlsx xls xlsm xlsb xlt xltx xltm ods ots fods numbers gnumeric dif slk tab psv ssv arff",
    // Data and databases.
    "arrow arrows ipc feather orc avro pq parq pqt h5 hdf hdf5 nc npy npz pkl pickle marshal mat rds rda rdata sav dta \
     sas7bdat xpt bson cbor msgpack pb protobuf tfrecord sql db3 s3db sl3 duckdb ddb mdb accdb dbf gpkg shp",
    // Text with another syntax.
    "xml xhtml html htm mhtml rss atom opml rdf ttl nt yaml yml toml ini plist geojson kml kmz gpx ics vcf md \
     markdown rst tex",
    // Documents and images.
    "pdf doc docx odt rtf ppt pptx odp epub svg png jpg jpeg gif webp",
    // Archives and compression. The first three are refused only before another of them.
    "gz zst zstd gzip bz bz2 bzip2 xz lz lz4 lzma lzo br z zz zlib deflate sz snappy zip 7z rar tar tgz tbz tbz2 txz \
     tzst warc wacz arc har",
];

const ENDINGS: &str = "the endings that work are .jsonl, .csv and .tsv, each also with .gz or .zst, \
    and .parquet, .db, .sqlite and .sqlite3";

/// A name that promises nothing gets JSON Lines.
pub(super) fn target_of(path: &Path) -> Result<Target<'_>, String> {
    let compression = Compression::of_file(path);
    let name = if compression.is_some() { path.file_stem() } else { path.file_name() };
    let name = name.unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let format = match name.rsplit_once('.').map_or("", |(_, ending)| ending) {
        ending @ ("parquet" | "db" | "sqlite" | "sqlite3") if compression.is_some() => {
            return Err(format!("a .{ending} file cannot be compressed as a whole; {ENDINGS}"));
        }
        "db" | "sqlite" | "sqlite3" => return Ok(Target::Database(Address::of_file(path))),
        "parquet" => Format::Parquet,
        "csv" => Format::Separated(","),
        "tsv" => Format::Separated("\t"),
        ending if FOREIGN.iter().flat_map(|list| list.split(' ')).any(|foreign| foreign == ending) => {
            return Err(format!("a .{ending} file cannot be written; {ENDINGS}"));
        }
        _ => Format::JsonLines,
    };
    Ok(Target::File(path, format, compression))
}
