//! The limits on documents, work and patterns that a caller can change.

use std::cell::Cell;
use std::fmt;
use std::str::FromStr;

/// The ceiling on the bytes of a document, which lets the tape use 32-bit offsets.
pub(crate) const MAX_DOCUMENT_BYTES: usize = (1 << 31) - 1;

/// Something that has a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The bytes of a document that is read whole, before and after decoding.
    DocumentBytes,
    /// The bytes of one token or record of a stream.
    TokenBytes,
    /// The nodes of a document's tree, for each of its bytes.
    NodesPerByte,
    /// The steps of an extraction, for each byte of its documents.
    StepsPerByte,
    /// The bytes of a pattern.
    PatternBytes,
    /// How deeply the parts of a pattern nest.
    PatternDepth,
}

impl Limit {
    /// All of them.
    pub const ALL: [Limit; 6] = {
        use Limit::*;
        [DocumentBytes, TokenBytes, NodesPerByte, StepsPerByte, PatternBytes, PatternDepth]
    };

    /// Its name, default and ceiling.
    const fn row(self) -> (&'static str, usize, usize) {
        match self {
            Limit::DocumentBytes => ("document-bytes", 1 << 30, MAX_DOCUMENT_BYTES),
            Limit::TokenBytes => ("token-bytes", 16 << 20, MAX_DOCUMENT_BYTES),
            Limit::NodesPerByte => ("nodes-per-byte", 4, usize::MAX),
            Limit::StepsPerByte => ("steps-per-byte", 32, usize::MAX),
            Limit::PatternBytes => ("pattern-bytes", 1 << 20, 1 << 30),
            Limit::PatternDepth => ("pattern-depth", 100, 1000),
        }
    }

    /// What options and messages call it.
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    /// Its value on this thread: see [`Limits::apply`].
    #[inline]
    pub fn current(self) -> usize {
        CURRENT.get().get(self)
    }

    /// How to raise it, for the end of a message.
    pub fn advice(self) -> String {
        let others = match self {
            Limit::PatternBytes | Limit::PatternDepth => {
                format!("`{}={}=N` in a build, or `Limits::apply`", Limits::VARIABLE, self.name())
            }
            _ => "or `Context::limits`".to_owned(),
        };
        let (name, default, _) = self.row();
        let default = if default < 1 << 20 { default.to_string() } else { size_in_words(default) };
        format!("the default is {default}: raise it with `--limit {name}=N`, {others}")
    }
}

/// A value for each [`Limit`]. It parses from text such as `steps-per-byte=500,token-bytes=64M`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits([usize; Limit::ALL.len()]);

thread_local! {
    static CURRENT: Cell<Limits> = const { Cell::new(Limits::new()) };
}

impl Limits {
    /// The environment variable from which `scrape!` and build scripts take their limits.
    pub const VARIABLE: &str = "SCRAPEC_LIMITS";

    /// The defaults.
    pub const fn new() -> Limits {
        let (mut values, mut index) = ([0; Limit::ALL.len()], 0);
        while index < values.len() {
            values[index] = Limit::ALL[index].row().1;
            index += 1;
        }
        Limits(values)
    }

    /// Those of this thread: see [`Limits::apply`].
    #[inline]
    pub fn current() -> Limits {
        CURRENT.get()
    }

    /// The value of one.
    #[inline]
    pub const fn get(&self, limit: Limit) -> usize {
        self.0[limit as usize]
    }

    /// With one changed. A value above its ceiling counts as the ceiling.
    #[must_use]
    pub fn with(mut self, limit: Limit, value: usize) -> Limits {
        self.0[limit as usize] = value.clamp(1, limit.row().2);
        self
    }

    /// With those changed that `text` names.
    pub fn with_text(self, text: &str) -> Result<Limits, ParseLimitsError> {
        let mut settings = text.split(',').map(str::trim).filter(|setting| !setting.is_empty());
        settings.try_fold(self, |limits, setting| {
            let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
            let limit = Limit::ALL
                .into_iter()
                .find(|limit| limit.name() == name.trim())
                .ok_or(ParseLimitsError::UnknownName)?;
            match parse_size(value.trim()) {
                // The ceiling on bytes is one short of a round number, which may stand for it.
                Some(value @ 1..) if value <= limit.row().2.saturating_add(limit.row().2 % 2) => {
                    Ok(limits.with(limit, value))
                }
                Some(1..) => Err(ParseLimitsError::AboveCeiling(limit)),
                _ => Err(ParseLimitsError::InvalidValue(limit)),
            }
        })
    }

    /// Runs `work` with these limits on this thread. They hold for the patterns that it loads, and for
    /// its extractions whose [`Context`](crate::Context) has none of its own.
    #[inline]
    pub fn apply<T>(self, work: impl FnOnce() -> T) -> T {
        let _restore = self.enter();
        work()
    }

    #[inline]
    pub(crate) fn enter(self) -> Restore {
        Restore(CURRENT.replace(self))
    }
}

/// Puts back the thread's earlier limits, even after a panic.
pub(crate) struct Restore(Limits);

impl Drop for Restore {
    #[inline]
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits::new()
    }
}

impl FromStr for Limits {
    type Err = ParseLimitsError;

    fn from_str(text: &str) -> Result<Limits, ParseLimitsError> {
        Limits::new().with_text(text)
    }
}

/// Why some text does not give [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseLimitsError {
    /// A setting does not start with the name of a limit.
    UnknownName,
    /// The value for this limit is not a number above 0.
    InvalidValue(Limit),
    /// The value for this limit is higher than it can be.
    AboveCeiling(Limit),
}

impl fmt::Display for ParseLimitsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ParseLimitsError::UnknownName => {
                write!(f, "expected NAME=N, where NAME is one of {}", Limit::ALL.map(Limit::name).join(", "))
            }
            ParseLimitsError::InvalidValue(limit) => {
                write!(f, "{} takes a number above 0, such as 500, 800K or 64M", limit.name())
            }
            ParseLimitsError::AboveCeiling(limit) => {
                write!(f, "{} cannot be above {}", limit.name(), limit.row().2)
            }
        }
    }
}

impl std::error::Error for ParseLimitsError {}

/// A number, which may end in `K`, `M` or `G` for a power of 1024.
pub fn parse_size(text: &str) -> Option<usize> {
    let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let multiplier: usize = match unit.to_ascii_uppercase().as_str() {
        "" => 1,
        "K" | "KIB" => 1 << 10,
        "M" | "MIB" => 1 << 20,
        "G" | "GIB" => 1 << 30,
        _ => return None,
    };
    multiplier.checked_mul(digits.parse().ok()?)
}

/// A number of bytes, for a message.
pub fn size_in_words(bytes: usize) -> String {
    match bytes.trailing_zeros() {
        30.. => format!("{} GiB", bytes >> 30),
        20.. => format!("{} MiB", bytes >> 20),
        _ => format!("{bytes} bytes"),
    }
}
