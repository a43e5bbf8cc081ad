//! What the races read. Each input is made once, when a race first needs it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use tempfile::TempDir;

use crate::documents;

/// A document.
pub enum Page {
    /// It is already decoded.
    Text(String),
    /// scrapec has to find the charset, and a peer is told it.
    Bytes(Vec<u8>, &'static Encoding),
    /// Documents of this many bytes, at a path that ends in `in`.
    Stored(PathBuf, usize),
}

impl Page {
    /// Its text, which is decoded anew on each call.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Page::Text(text) => Cow::Borrowed(text),
            Page::Bytes(bytes, encoding) => encoding.decode_without_bom_handling(bytes).0,
            Page::Stored(..) => panic!("it is not in memory"),
        }
    }

    /// Its bytes.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Page::Text(text) => text.as_bytes(),
            Page::Bytes(bytes, _) => bytes,
            Page::Stored(..) => panic!("it is not in memory"),
        }
    }

    /// Where it is stored.
    pub fn path(&self) -> &Path {
        let Page::Stored(path, _) = self else { panic!("it is not stored") };
        path
    }

    pub(crate) fn size(&self) -> usize {
        if let Page::Stored(_, size) = self { *size } else { self.bytes().len() }
    }
}

/// The bytes of a small generated document.
pub const SMALL: usize = 1_000;
/// Those of an ordinary one.
pub const ORDINARY: usize = 200_000;
/// Those of a large one.
pub const LARGE: usize = 100_000_000;

/// The documents of one race.
#[derive(Clone, Copy)]
pub enum Input {
    /// The pages in `html/` of `SCRAPEC_CORPUS`.
    Corpus,
    /// A file in its `json/`.
    Json(&'static str),
    /// One document of about this many bytes.
    Generated(Kind, usize),
    /// One document with this many records.
    Records(Kind, usize),
    /// Another input, on disk.
    Stored(&'static Input, Storage),
}

/// A way to put pages on disk.
#[derive(Clone, Copy)]
pub struct Storage {
    /// As the table has it.
    pub name: &'static str,
    /// Writes them at a path.
    pub write: fn(&[Page], &Path),
}

impl Storage {
    /// For an input of one document.
    pub const FILE: Storage =
        Storage { name: "file", write: |pages, path| fs::write(path, pages[0].bytes()).unwrap() };
    /// A file for each page. Its BOM overrides the charset that the page declares.
    pub const FOLDER: Storage = Storage {
        name: "folder",
        write: |pages, path| {
            fs::create_dir(path).unwrap();
            for (number, page) in pages.iter().enumerate() {
                fs::write(path.join(format!("{number:04}.html")), format!("\u{FEFF}{}", page.text()))
                    .unwrap();
            }
        },
    };
}

/// A kind of generated document.
#[derive(Clone, Copy)]
pub struct Kind {
    pub(crate) name: &'static str,
    /// It takes the number of records.
    pub(crate) make: fn(usize) -> String,
    /// With one, the document is given as bytes.
    pub(crate) encoding: Option<&'static Encoding>,
}

pub use documents::{ORDERS, QUOTED_ORDERS, TABLE};

impl Kind {
    fn page(self, count: usize) -> Page {
        let text = (self.make)(count);
        match self.encoding {
            Some(encoding) => Page::Bytes(encoding.encode(&text).0.into_owned(), encoding),
            None => Page::Text(text),
        }
    }

    fn of_size(self, bytes: usize) -> Page {
        // Records grow a little with their numbers, so the first guess is corrected.
        let correct = |count: usize, bytes: usize| (count * bytes / self.page(count).size()).max(2);
        let sample = bytes.min(ORDINARY);
        self.page(correct(correct(10, sample), bytes))
    }

    pub(crate) fn sized(self, sizes: &[usize]) -> Vec<Input> {
        sizes.iter().map(|&bytes| Input::Generated(self, bytes)).collect()
    }
}

impl Input {
    /// The same documents on disk.
    pub fn stored(self, storage: Storage) -> Input {
        Input::Stored(Box::leak(Box::new(self)), storage)
    }

    /// As the table has it.
    pub fn name(&self) -> String {
        match *self {
            Input::Corpus => "corpus".to_owned(),
            Input::Json(file) => file.to_owned(),
            Input::Records(kind, count) => format!("{}, {count} records", kind.name),
            Input::Stored(input, storage) => format!("{}, {}", input.name(), storage.name),
            Input::Generated(kind, bytes @ ..1_000_000) => format!("{}, {} KB", kind.name, bytes / 1_000),
            Input::Generated(kind, bytes) => format!("{}, {} MB", kind.name, bytes / 1_000_000),
        }
    }

    pub(crate) fn is_real(&self) -> bool {
        matches!(self, Input::Corpus | Input::Json(_))
    }
}

/// The inputs that have been made.
pub(crate) struct Library {
    corpus: Option<PathBuf>,
    decode: fn(&[u8]) -> String,
    made: HashMap<String, &'static [Page]>,
    folder: TempDir,
}

impl Library {
    pub fn new(decode: fn(&[u8]) -> String) -> Library {
        Library {
            corpus: std::env::var_os("SCRAPEC_CORPUS").map(PathBuf::from),
            decode,
            made: HashMap::new(),
            folder: TempDir::new().unwrap(),
        }
    }

    pub fn has_corpus(&self) -> bool {
        self.corpus.is_some()
    }

    /// `None` for real documents, if there is no corpus.
    pub fn pages(&mut self, input: &Input) -> Option<&'static [Page]> {
        if let Some(pages) = self.made.get(&input.name()) {
            return Some(pages);
        }
        let read = |path| Page::Text((self.decode)(&fs::read(path).unwrap()));
        let pages = match *input {
            Input::Corpus => {
                let files = fs::read_dir(self.corpus.as_ref()?.join("html")).unwrap();
                let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
                paths.sort();
                paths.into_iter().map(read).collect()
            }
            Input::Json(file) => vec![read(self.corpus.as_ref()?.join("json").join(file))],
            Input::Generated(kind, bytes) => vec![kind.of_size(bytes)],
            Input::Records(kind, count) => vec![kind.page(count)],
            Input::Stored(input, storage) => {
                let (pages, folder) =
                    (self.pages(input)?, self.folder.path().join(self.made.len().to_string()));
                fs::create_dir(&folder).unwrap();
                (storage.write)(pages, &folder.join("in"));
                vec![Page::Stored(folder.join("in"), pages.iter().map(Page::size).sum())]
            }
        };
        Some(self.made.entry(input.name()).or_insert(pages.leak()))
    }
}
