//! Rows on their way to one `INSERT`.

/// The values of some rows, one after another.
#[derive(Default)]
pub(crate) struct Batch {
    text: String,
    /// `None` is NULL.
    lengths: Vec<Option<usize>>,
}

impl Batch {
    /// An empty batch with room for as much as this one has.
    pub(super) fn successor(&self) -> Batch {
        Batch { text: String::with_capacity(self.bytes()), lengths: Vec::with_capacity(self.count()) }
    }

    pub(super) fn push(&mut self, value: Option<&str>) {
        self.text.push_str(value.unwrap_or_default());
        self.lengths.push(value.map(str::len));
    }

    pub(super) fn count(&self) -> usize {
        self.lengths.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len()
    }

    pub(super) fn values(&self) -> impl Iterator<Item = Option<&str>> {
        let mut rest = self.text.as_str();
        self.lengths.iter().map(move |length| {
            let value;
            (value, rest) = rest.split_at((*length)?);
            Some(value)
        })
    }
}
