//! Why a stream ends early.

use std::fmt;

use crate::Limit;
use crate::limits::size_in_words;

/// Why a stream ended before its last record. The records before it have been handed over.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StreamError {
    /// The source of the bytes failed, with this message.
    Read(String),
    /// XML or JSON ends inside this part of it, such as `<item>` or `an array`. A whole document gives this too.
    CutOff(String),
    /// One record or token is longer than this many bytes.
    TooLong(usize),
    /// The tags or words that the pattern has after its list never came.
    MissingAnchor,
    /// The input was read in one charset, and turned out to be in another.
    Charset,
    /// Later input changes records that were handed over. This says what input.
    Changed(&'static str),
}

impl fmt::Display for StreamError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            StreamError::Read(message) => write!(f, "cannot read the input: {message}"),
            StreamError::CutOff(part) => write!(f, "the input is cut off: it ends inside {part}"),
            StreamError::TooLong(limit) => {
                let (limit, advice) = (size_in_words(*limit), Limit::TokenBytes.advice());
                write!(f, "one record or token is over the limit of {limit}; {advice}")
            }
            StreamError::MissingAnchor => {
                f.write_str("the pattern does not match after all: what it expects after the list never came")
            }
            StreamError::Charset => f.write_str(
                "the start of the input was decoded before it turned out to be in another charset",
            ),
            StreamError::Changed(cause) => write!(f, "{cause} changes records that were already handed over"),
        }
    }
}

impl std::error::Error for StreamError {}
