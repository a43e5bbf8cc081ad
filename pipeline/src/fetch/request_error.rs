//! Why a request got no answer.

use std::error::Error;
use std::io;
use std::time::Duration;

use rustls::CertificateError;

use super::host_rule::ForbiddenHost;
use super::urls::UrlError;
use crate::intake::{CUT_OFF, Refusal};

/// It keeps only the words of its cause, since the client's own errors hold the URL with its query.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}")]
pub(crate) struct RequestError {
    pub(super) phase: Phase,
    /// What a crawl's summary counts it as.
    pub(crate) kind: &'static str,
    pub(crate) reason: String,
}

/// How far a failed request got, which decides whether it is tried again.
#[derive(Clone, Copy, Debug)]
pub(super) enum Phase {
    /// The server has seen nothing.
    Connecting,
    /// The server may have acted on it.
    Exchanging,
    /// Another attempt would end the same way.
    Final,
}

impl RequestError {
    pub(crate) fn conclusive(kind: &'static str, reason: impl Into<String>) -> Self {
        RequestError { phase: Phase::Final, kind, reason: reason.into() }
    }

    pub(super) fn timed_out(timeout: Duration) -> Self {
        RequestError {
            phase: Phase::Exchanging,
            kind: "timeout",
            reason: format!("timed out after {timeout:?}"),
        }
    }

    pub(super) fn client_stopped() -> Self {
        RequestError::conclusive("connection", "the HTTP client stopped unexpectedly")
    }

    /// Reports the innermost cause: the outer ones say little, and repeat the URL with its query.
    pub(super) fn caused_by(error: &(dyn Error + 'static), phase: Phase, context: &str) -> Self {
        let cause = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
        if cause.is::<ForbiddenHost>() {
            return RequestError::conclusive("refused", cause.to_string());
        }
        if let Some(problem) = certificate_problem(cause) {
            return RequestError::conclusive("certificate", format!("{context}: {problem}"));
        }
        RequestError { phase, kind: "connection", reason: format!("{context}: {cause}") }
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

impl From<reqwest::Error> for RequestError {
    fn from(error: reqwest::Error) -> Self {
        let (phase, context) = if error.is_builder() {
            (Phase::Final, "cannot make the request")
        } else if error.proxy_url().is_some() {
            (Phase::Connecting, "cannot connect through the proxy")
        } else if error.is_connect() {
            (Phase::Connecting, "cannot connect")
        } else {
            (Phase::Exchanging, "cannot read the response")
        };
        RequestError::caused_by(&error.without_url(), phase, context)
    }
}

impl From<Refusal> for RequestError {
    fn from(Refusal { kind, reason, .. }: Refusal) -> RequestError {
        // Another attempt may get all of the body.
        RequestError { phase: if kind == CUT_OFF { Phase::Exchanging } else { Phase::Final }, kind, reason }
    }
}

impl From<UrlError> for RequestError {
    fn from(error: UrlError) -> RequestError {
        RequestError::conclusive("bad URL", error.to_string())
    }
}
