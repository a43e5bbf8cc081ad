//! A file or a page that a job reads.

use scrapec_runtime::Encoding;

use super::error::Error;
use crate::intake::{self, Stream, content_type};

pub(super) struct Document {
    /// What messages call it.
    pub name: String,
    /// The URL that answered.
    pub url: Option<String>,
    pub content_type: Option<String>,
    /// The size in bytes, as it is stored, if it is known.
    pub length: Option<u64>,
    pub is_unpacked: bool,
    pub body: Stream<'static>,
}

impl Document {
    /// One of which nothing else is known yet.
    pub fn new(name: String, body: Stream<'static>) -> Document {
        Document { name, url: None, content_type: None, length: None, is_unpacked: false, body }
    }

    /// Passes it through the intake. `encoding` is the importer's setting, which beats a header.
    pub fn open(mut self, encoding: Option<&'static Encoding>) -> Result<Document, Error> {
        self.content_type = match &self.url {
            Some(url) => content_type::of_download(self.content_type, url),
            None => content_type::of_name(&self.name).map(str::to_owned),
        };
        if let Some(encoding) = encoding {
            self.content_type =
                Some(content_type::with_charset(self.content_type.as_deref(), encoding.name()));
        }
        let opened = intake::open(self.body, self.content_type.as_deref());
        let opened = opened.map_err(|refusal| Error::at(&self.name, refusal))?;
        (self.body, self.is_unpacked) = (opened.page, opened.is_unpacked);
        Ok(self)
    }
}
