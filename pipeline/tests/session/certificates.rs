use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, thread};

use rustls::crypto::aws_lc_rs;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::builder;
use crate::server::reply;

/// `certificates/make.sh` made these.
fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/session/certificates").join(name)
}

fn serve(certificate: &str) -> u16 {
    let chain = vec![CertificateDer::from_pem_file(sample(certificate)).unwrap()];
    let key = PrivateKeyDer::from_pem_file(sample("site.key")).unwrap();
    let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
    let config = config.with_safe_default_protocol_versions().unwrap();
    let config = Arc::new(config.with_no_client_auth().with_single_cert(chain, key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut stream = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket);
            if BufReader::new(&mut stream).lines().map_while(Result::ok).any(|line| line.is_empty()) {
                stream.write_all(&reply(200, &[], "Larch")).unwrap();
            }
        }
    });
    port
}

/// The page, or why there is none.
fn get(host: &str, certificate: &str, trusted: &Path) -> String {
    let session = builder().cacert(trusted).build().unwrap();
    match session.get(&format!("https://{host}:{}/", serve(certificate))) {
        Ok(page) => String::from_utf8(page.body).unwrap(),
        Err(error) => error.reason,
    }
}

#[test]
fn a_trusted_certificate_serves_its_own_host_and_dates() {
    for (host, certificate, trusted, outcome) in [
        ("shop.test", "issued.pem", "authority.pem", "Larch"),
        ("shop.test", "issued.pem", "issued.pem", "Larch"),
        ("shop.test", "self-signed.pem", "self-signed.pem", "Larch"),
        ("shop.test", "marked.pem", "marked.pem", "Larch"),
        ("shop.test", "common-name.pem", "common-name.pem", "Larch"),
        ("bank.test", "issued.pem", "authority.pem", "not valid for name"),
        ("bank.test", "marked.pem", "marked.pem", "not valid for name"),
        ("shop.tes", "common-name.pem", "common-name.pem", "not valid for name"),
        ("shop.test", "expired.pem", "expired.pem", "expired"),
        ("shop.test", "early.pem", "early.pem", "not valid yet"),
        ("shop.test", "issued.pem", "marked.pem", "--cacert"),
        ("shop.test", "self-signed.pem", "authority.pem", "--cacert"),
        ("shop.test", "marked.pem", "authority.pem", "--cacert"),
    ] {
        let found = get(host, certificate, &sample(trusted));
        assert!(found.contains(outcome), "{host} with {certificate}, trusting {trusted}: {found}");
    }
}

#[test]
fn a_file_may_be_a_bundle_from_windows_or_der() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let bundle =
        ["marked.pem", "site.key", "authority.pem"].map(|name| fs::read_to_string(sample(name)).unwrap());
    fs::write(&file, format!("\u{feff}{}", bundle.concat().replace('\n', "\r\n"))).unwrap();
    assert_eq!(["marked.pem", "issued.pem"].map(|site| get("shop.test", site, file.path())), ["Larch"; 2]);

    fs::write(&file, CertificateDer::from_pem_file(sample("authority.pem")).unwrap()).unwrap();
    assert_eq!(get("shop.test", "issued.pem", file.path()), "Larch");
}

#[test]
fn a_file_without_certificates_is_refused_by_name() {
    for name in ["site.key", "missing.pem"] {
        let message = builder().cacert(sample(name)).build().unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
}
