//! Certificates that the user trusts, beside the system's.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

use crate::fetch::setup_error::Cause;

pub(in crate::fetch) type Certificate = CertificateDer<'static>;

/// The certificates of a PEM file, or the one of a DER file.
pub(in crate::fetch) fn read(path: &Path) -> Result<Vec<Certificate>, Cause> {
    let bytes = fs::read(path).map_err(|source| Cause::Unreadable {
        what: "certificate",
        path: path.into(),
        source,
    })?;
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let certificates = match Certificate::pem_slice_iter(text).collect::<Result<Vec<_>, _>>() {
        Ok(found) if !found.is_empty() => found,
        _ => vec![bytes.into()],
    };
    match RootCertStore::empty().add_parsable_certificates(certificates.iter().cloned()) {
        (_, 0) => Ok(certificates),
        _ => Err(Cause::Certificate(path.into())),
    }
}

/// What the HTTP client would set up, but with `trusted` as further authorities and as sites' own certificates.
pub(super) fn tls_config(trusted: &[Certificate]) -> Result<ClientConfig, Error> {
    let provider =
        CryptoProvider::get_default().cloned().unwrap_or_else(|| aws_lc_rs::default_provider().into());
    let system =
        rustls_platform_verifier::Verifier::new_with_extra_roots(trusted.to_vec(), provider.clone())?;
    let mut config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(Verifier { system, trusted: trusted.to_vec() }))
        .with_no_client_auth();
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(config)
}

/// The system's verifier refuses a site whose certificate is marked as an authority, as `openssl req -x509` marks it.
#[derive(Debug)]
struct Verifier {
    system: rustls_platform_verifier::Verifier,
    trusted: Vec<Certificate>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        site: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.trusted.iter().any(|trusted| trusted == site) {
            return verify_trusted(site, host, now).map(|()| ServerCertVerified::assertion());
        }
        self.system.verify_server_cert(site, intermediates, host, ocsp_response, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        site: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.system.verify_tls12_signature(message, site, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        site: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.system.verify_tls13_signature(message, site, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.system.supported_verify_schemes()
    }
}

/// Checks the dates and the name of a certificate that needs no issuer.
fn verify_trusted(site: &CertificateDer<'_>, host: &ServerName<'_>, now: UnixTime) -> Result<(), Error> {
    let parsed = ParsedCertificate::try_from(site)?;
    // The search for an issuer checks the dates first. Then it objects to an authority's mark, or finds none.
    match verify_server_cert_signed_by_trust_anchor(&parsed, &RootCertStore::empty(), &[], now, &[]) {
        Err(Error::InvalidCertificate(CertificateError::Other(_) | CertificateError::UnknownIssuer)) => {}
        outcome => outcome?,
    }
    match verify_server_name(&parsed, host) {
        Err(Error::InvalidCertificate(CertificateError::NotValidForNameContext { presented, .. }))
            if presented.is_empty() && has_common_name(site, &host.to_str()) =>
        {
            Ok(())
        }
        outcome => outcome,
    }
}

/// A certificate that is made by hand often names its host only in the subject, which curl accepts too.
fn has_common_name(site: &CertificateDer<'_>, host: &str) -> bool {
    /// The identifier 2.5.4.3 in DER. A string's tag, length and bytes follow it.
    const COMMON_NAME: &[u8] = &[6, 3, 85, 4, 3];
    let mut store = RootCertStore::empty();
    store.add_parsable_certificates([site.clone()]);
    let mut windows =
        store.roots.iter().flat_map(|root| root.subject.windows(COMMON_NAME.len() + 2 + host.len()));
    windows.any(|window| {
        matches!(window.strip_prefix(COMMON_NAME), Some([_, length, name @ ..])
            if usize::from(*length) == host.len() && name.eq_ignore_ascii_case(host.as_bytes()))
    })
}
