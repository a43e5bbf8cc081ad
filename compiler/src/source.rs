//! A pattern's text and where it came from, and messages that point into it.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::mistake::Mistake;
use scrapec_runtime::Limit;

/// A report shows this many mistakes at most.
pub(crate) const MISTAKES_SHOWN: usize = 20;

/// A pattern language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// Markup with captures in it.
    ScrapeMark,
    /// Fields with pipelines of selectors.
    GraphQuery,
    /// Paths through a tree, written as JSON.
    DataDef,
    /// DataSetTransformer's job files, which are whole pipelines and not patterns.
    Job,
}

impl Language {
    /// Each language of patterns, with its keyword in `scrape!` and its file extension.
    pub(crate) const ALL: [(Language, &str, &str); 3] = [
        (Language::ScrapeMark, "scrapemark", "smark"),
        (Language::GraphQuery, "graphquery", "gq"),
        (Language::DataDef, "data_def", "json"),
    ];

    /// The language with this keyword in `scrape!`, such as `scrapemark`.
    pub fn named(name: &str) -> Option<Language> {
        Language::ALL.iter().find(|(_, keyword, _)| *keyword == name).map(|entry| entry.0)
    }

    fn extensions() -> impl Iterator<Item = (Language, &'static str)> {
        Language::ALL
            .map(|(language, _, extension)| (language, extension))
            .into_iter()
            .chain([(Language::Job, "job")])
    }

    /// The language that a file's extension stands for.
    pub fn of_file(path: &Path) -> Option<Language> {
        let found = path.extension()?;
        Language::extensions()
            .find_map(|(language, extension)| found.eq_ignore_ascii_case(extension).then_some(language))
    }
}

/// A pattern's text.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
    pub(crate) language: Language,
    /// The root member of the text that is the pattern.
    pub(crate) section: Option<String>,
    /// The line of the file on which the text starts.
    pub(crate) first_line: usize,
}

impl Source {
    /// A pattern that messages call `name`.
    pub fn new(name: impl Into<String>, text: &str, language: Language) -> Source {
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
        Source { name: name.into(), text, language, section: None, first_line: 1 }
    }

    /// The file and the section that a path such as `sources.json#base` names.
    fn split(path: &Path) -> (&Path, Option<&str>) {
        let split = path.to_str().and_then(|path| path.rsplit_once('#'));
        let split = split.filter(|(file, section)| {
            Language::of_file(Path::new(file)) == Some(Language::DataDef)
                && Language::of_file(Path::new(section)).is_none()
        });
        split.map_or((path, None), |(file, section)| (Path::new(file), Some(section)))
    }

    /// A pattern's path without its section.
    pub fn file_of(path: &Path) -> &Path {
        Source::split(path).0
    }

    /// A pattern's name: that of its file without the extension, and then any `#section`.
    pub fn stem_of(path: &Path) -> String {
        let (file, section) = Source::split(path);
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        section.map_or(stem.to_string(), |section| format!("{stem}#{section}"))
    }

    /// Reads a pattern file. Its extension gives the language, and `file.json#base` is one section.
    pub fn read(path: &Path) -> Result<Source, Error> {
        Source::read_as(path, &path.display().to_string())
    }

    pub(crate) fn read_as(path: &Path, name: &str) -> Result<Source, Error> {
        let ((path, section), name) =
            (Source::split(path), &Source::file_of(Path::new(name)).display().to_string());
        let language = Language::of_file(path).ok_or_else(|| {
            let extensions =
                Vec::from_iter(Language::extensions().map(|(_, extension)| format!("`.{extension}`")))
                    .join(" or ");
            Error::new(format!("{name} is not a pattern file: its name must end in {extensions}"))
        })?;
        let mut bytes = Vec::new();
        // Four times the limit is still over it after any decoding.
        File::open(path)
            .and_then(|file| file.take(4 * Limit::PatternBytes.current() as u64 + 4).read_to_end(&mut bytes))
            .map_err(|error| Error::new(format!("cannot read {name}: {error}")))?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let source = Source { section: section.map(str::to_owned), ..Source::new(name, &text, language) };
        match source.text.find(|c| c == '\0' || (malformed && c == '\u{FFFD}')) {
            Some(at) => {
                Err(source.report(&[Mistake::new(at..at, "the file is not UTF-8").help("save it as UTF-8")]))
            }
            None => Ok(source),
        }
    }

    /// `FILE:LINE` for an offset.
    pub(crate) fn place_of(&self, offset: usize) -> String {
        format!("{}:{}", self.name, self.first_line + self.text[..offset].matches('\n').count())
    }

    pub(crate) fn report(&self, mistakes: &[Mistake]) -> Error {
        let mut reports: Vec<String> =
            mistakes.iter().take(MISTAKES_SHOWN).map(|one| self.render(one)).collect();
        if mistakes.len() > MISTAKES_SHOWN {
            reports.push(format!("{} more mistakes are not shown", mistakes.len() - MISTAKES_SHOWN));
        }
        Error(reports)
    }

    pub(crate) fn render(&self, mistake: &Mistake) -> String {
        let masked = (self.language == Language::Job).then(|| without_passwords(&self.text));
        let text = masked.as_ref().unwrap_or(&self.text);
        let span = text.floor_char_boundary(mistake.span.start)..text.ceil_char_boundary(mistake.span.end);
        let excerpt = Snippet::source(text)
            .path(&self.name)
            .line_start(self.first_line)
            .annotation(AnnotationKind::Primary.span(span));
        let help = mistake.help.as_ref().map(|help| Level::HELP.message(help));
        let report = Renderer::plain()
            .render(&[Level::ERROR.primary_title(&mistake.message).element(excerpt).elements(help)]);
        report.strip_prefix("error: ").unwrap_or(&report).to_owned()
    }
}

/// Why a pattern cannot be compiled. It displays each mistake with its file, line and excerpt, to
/// be printed after `error: `.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Vec<String>);

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error(vec![message.into()])
    }

    /// Its mistakes, and then those of `others`.
    pub(crate) fn followed_by(mut self, others: impl IntoIterator<Item = Error>) -> Error {
        self.0.extend(others.into_iter().flat_map(|error| error.0));
        self
    }

    /// Two files would give one `name`.
    pub fn same_name(earlier: &Path, later: &Path, name: &str) -> Error {
        Error::new(format!(
            "{} and {} would both be called `{name}`; rename one",
            earlier.display(),
            later.display()
        ))
    }

    /// One message for each mistake.
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("\n\nerror: "))
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` print something readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Hides what may be a password. Offsets stay as they are.
pub(crate) fn without_passwords(text: &str) -> String {
    let hide = |line: &str| {
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        let key = key.to_ascii_lowercase();
        let shown = match value.trim_start() {
            _ if key.contains("password") => value.len() - value.trim_start().len(),
            url if key.contains("url") && (url.contains('@') || key.contains("db")) => {
                let scheme = url.split_inclusive(':').take(if url.starts_with("jdbc:") { 2 } else { 1 });
                value.len() - url.len()
                    + scheme.filter(|part| part.ends_with(':')).map(str::len).sum::<usize>()
            }
            _ => value.len(),
        };
        line[..line.len() - value.len() + shown].to_owned() + &"*".repeat(value.len() - shown)
    };
    text.split('\n').map(hide).collect::<Vec<_>>().join("\n")
}
