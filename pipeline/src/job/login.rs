//! Fills in users and passwords when a job runs.

use std::env;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use scrapec_job::{Endpoint, Secret};
use url::Url;

use super::error::{Cause, Error};
use crate::fetch::urls::parse_http;
use crate::sql::Address;

pub(super) fn database(login: &Endpoint) -> Result<Address, Error> {
    let (user, password) = (reveal(login.user.as_ref())?, reveal(login.password.as_ref())?);
    Ok(Address::from_jdbc(&login.url, user.as_deref(), password.as_deref())?)
}

pub(super) fn site(login: &Endpoint) -> Result<Url, Error> {
    let mut url = parse_http(&login.url).map_err(Cause::SourceUrl)?;
    let password = match &login.password {
        // It stood in the URL, and so is already encoded.
        Some(Secret::Literal { text }) => Some(text.clone()),
        other => reveal(other.as_ref())?.map(|text| utf8_percent_encode(&text, NON_ALPHANUMERIC).to_string()),
    };
    url.set_password(password.as_deref()).expect("an http URL can have a password");
    Ok(url)
}

fn reveal(secret: Option<&Secret>) -> Result<Option<String>, Error> {
    let value = secret.map(|secret| match secret {
        Secret::Literal { text } => Ok(text.clone()),
        Secret::Variable { name } => env::var(name).map_err(|_| Cause::Variable(name.clone()).into()),
    });
    value.transpose()
}
