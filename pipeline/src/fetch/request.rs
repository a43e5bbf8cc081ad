//! A request that the user makes, as opposed to a link that a page holds.

use url::form_urlencoded::Serializer;

/// A URL with query and form data, for [`Session::send`](super::Session::send).
#[derive(Clone)]
pub struct Request {
    pub(super) url: String,
    pub(super) query: Vec<(String, String)>,
    /// The encoded body of a POST, or `None` for a GET.
    pub(super) form: Option<String>,
}

impl Request {
    /// A GET request.
    pub fn get(url: impl Into<String>) -> Self {
        Request { url: url.into(), query: Vec::new(), form: None }
    }

    /// A POST request whose form is empty so far.
    pub fn post(url: impl Into<String>) -> Self {
        Self::post_encoded(url, String::new())
    }

    /// A POST request with this body. It counts as a form unless a header gives another type.
    pub(crate) fn post_encoded(url: impl Into<String>, body: String) -> Self {
        Request { form: Some(body), ..Self::get(url) }
    }

    /// Adds a parameter after those in the URL.
    #[must_use]
    pub fn query(mut self, name: &str, value: &str) -> Self {
        self.query.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Adds a form field, which makes the request a POST.
    #[must_use]
    pub fn form(mut self, name: &str, value: &str) -> Self {
        Serializer::for_suffix(self.form.get_or_insert_default(), 0).append_pair(name, value);
        self
    }
}
