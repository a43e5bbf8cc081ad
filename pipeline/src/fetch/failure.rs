//! Why a request got no answer.

use std::error::Error;
use std::io;
use std::time::Duration;

use rustls::CertificateError;

use super::host_rule::Refusal;

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(super) stage: Stage,
    /// What a crawl's summary counts it as.
    #[cfg_attr(not(feature = "program"), expect(dead_code))]
    pub(crate) kind: &'static str,
    pub(crate) reason: String,
}

/// How far a failed request got, which decides whether it is tried again.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stage {
    /// The server has seen nothing.
    Connecting,
    /// The server may have acted on it.
    Exchanging,
    /// Another attempt would end the same way.
    Final,
}

impl Failure {
    pub(crate) fn conclusive(kind: &'static str, reason: impl Into<String>) -> Self {
        Failure { stage: Stage::Final, kind, reason: reason.into() }
    }

    pub(super) fn timed_out(timeout: Duration) -> Self {
        Failure { stage: Stage::Exchanging, kind: "timeout", reason: format!("timed out after {timeout:?}") }
    }

    pub(super) fn client_stopped() -> Self {
        Failure::conclusive("connection", "the HTTP client stopped unexpectedly")
    }

    /// Reports the innermost cause: the outer ones say little, and repeat the URL with its query.
    pub(super) fn caused_by(error: &(dyn Error + 'static), stage: Stage, context: &str) -> Self {
        let cause = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
        if cause.is::<Refusal>() {
            return Failure::conclusive("refused", cause.to_string());
        }
        if let Some(problem) = certificate_problem(cause) {
            return Failure::conclusive("certificate", format!("{context}: {problem}"));
        }
        Failure { stage, kind: "connection", reason: format!("{context}: {cause}") }
    }
}

/// An I/O error does not give the error inside it as its source, so that is unwrapped here.
fn certificate_problem(cause: &(dyn Error + 'static)) -> Option<String> {
    if let Some(error) = cause.downcast_ref::<io::Error>() {
        return certificate_problem(error.get_ref()?);
    }
    let rustls::Error::InvalidCertificate(problem) = cause.downcast_ref()? else { return None };
    let why = match problem {
        CertificateError::UnknownIssuer | CertificateError::BadSignature => {
            "its issuer is unknown".to_owned()
        }
        CertificateError::Other(other) if other.to_string() == "CaUsedAsEndEntity" => {
            "it is self-signed, or an authority's".to_owned()
        }
        CertificateError::Other(other) => other.to_string(),
        _ => return Some(format!("the site's certificate is not valid: {problem}")),
    };
    Some(format!(
        "the site's certificate is not trusted ({why}); to trust a self-signed certificate or a private authority, \
         name its file with `--cacert FILE` or `SessionBuilder::cacert`"
    ))
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let (stage, context) = if error.is_builder() {
            (Stage::Final, "cannot make the request")
        } else if error.proxy_url().is_some() {
            (Stage::Connecting, "cannot connect through the proxy")
        } else if error.is_connect() {
            (Stage::Connecting, "cannot connect")
        } else {
            (Stage::Exchanging, "cannot read the response")
        };
        Failure::caused_by(&error.without_url(), stage, context)
    }
}
