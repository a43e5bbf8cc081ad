//! Fills in users and passwords when a job runs.

use std::env;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use scrapec_job::{Login, Secret};
use url::Url;

use super::Error;
use crate::fetch::urls::parse_http;
use crate::sql::Address;

pub(super) fn database(login: &Login) -> Result<Address, Error> {
    let (user, password) = (reveal(login.user.as_ref())?, reveal(login.password.as_ref())?);
    Ok(Address::from_jdbc(&login.url, user.as_deref(), password.as_deref())?)
}

pub(super) fn site(login: &Login) -> Result<Url, Error> {
    let mut url =
        parse_http(&login.url).map_err(|problem| Error::new(format!("`SourceUrl` is {problem}")))?;
    let password = match &login.password {
        // It stood in the URL, and so is already encoded.
        Some(Secret::Written { text }) => Some(text.clone()),
        other => reveal(other.as_ref())?.map(|text| utf8_percent_encode(&text, NON_ALPHANUMERIC).to_string()),
    };
    url.set_password(password.as_deref()).expect("an http URL can have a password");
    Ok(url)
}

fn reveal(secret: Option<&Secret>) -> Result<Option<String>, Error> {
    let value = secret.map(|secret| match secret {
        Secret::Written { text } => Ok(text.clone()),
        // The library's message would show a value that is not Unicode.
        Secret::Variable { name } => env::var(name).map_err(|_| {
            Error::new(format!(
                "the job needs the environment variable {name}, which is not set or not UTF-8"
            ))
        }),
    });
    value.transpose()
}
