//! Headers and passwords, each bound to one origin.

use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

use percent_encoding::percent_decode_str;
use reqwest::header::HeaderMap;
use url::{Origin, Url};

use super::urls::remove_userinfo;

/// A user name and password for HTTP Basic authentication.
#[derive(Clone)]
pub(super) struct BasicAuth {
    pub(super) user: String,
    pub(super) password: String,
}

impl BasicAuth {
    /// Moves the userinfo out of a URL.
    pub(super) fn take_from(url: &mut Url) -> Option<BasicAuth> {
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let login =
            BasicAuth { user: decode(url.username()), password: decode(url.password().unwrap_or("")) };
        remove_userinfo(url).then_some(login)
    }
}

pub(super) struct Credentials {
    headers: HashMap<Origin, HeaderMap>,
    logins: RwLock<HashMap<Origin, BasicAuth>>,
}

impl Credentials {
    pub(super) fn new(headers: HashMap<Origin, HeaderMap>) -> Self {
        Credentials { headers, logins: RwLock::default() }
    }

    pub(super) fn remember(&self, origin: Origin, login: BasicAuth) {
        self.logins.write().unwrap_or_else(PoisonError::into_inner).insert(origin, login);
    }

    pub(super) fn headers(&self, origin: &Origin) -> HeaderMap {
        self.headers.get(origin).cloned().unwrap_or_default()
    }

    pub(super) fn login(&self, origin: &Origin) -> Option<BasicAuth> {
        self.logins.read().unwrap_or_else(PoisonError::into_inner).get(origin).cloned()
    }
}
