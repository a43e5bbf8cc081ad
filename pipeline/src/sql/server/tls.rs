//! The SSL settings of Connector/J, MariaDB's connector, pgJDBC and libpq.

use scrapec_job::database_url::{Parameters, plain};

#[derive(Debug, thiserror::Error)]
#[error("the URL's sslMode is none of disable, prefer, require, verify-ca and verify-full")]
pub(super) struct UnknownMode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Off,
    IfOffered,
    Required,
    VerifyIssuer,
    VerifyHost,
}

/// The files are in PEM form.
#[derive(Clone)]
pub(super) struct Tls {
    /// `None` leaves it to the driver, which encrypts if the server can.
    pub(super) mode: Option<Mode>,
    pub(super) authority: Option<String>,
    pub(super) certificate: Option<String>,
    pub(super) key: Option<String>,
}

impl Tls {
    pub(super) fn of(scheme: &str, parameters: &Parameters) -> Result<Tls, UnknownMode> {
        let file = |name| parameters.get(name).filter(|&file| file != "system").map(str::to_owned);
        Ok(Tls {
            mode: match parameters.get("sslmode") {
                Some(name) => Some(mode_named(name)?),
                None => mode_of_flags(scheme, parameters),
            },
            authority: ["sslrootcert", "serversslcert", "sslca"].into_iter().find_map(file),
            certificate: file("sslcert"),
            key: file("sslkey"),
        })
    }
}

fn mode_named(name: &str) -> Result<Mode, UnknownMode> {
    match plain(name).as_str() {
        "disable" | "disabled" | "false" => Ok(Mode::Off),
        "allow" | "prefer" | "preferred" => Ok(Mode::IfOffered),
        "require" | "required" | "trust" => Ok(Mode::Required),
        "verifyca" => Ok(Mode::VerifyIssuer),
        "verifyfull" | "verifyidentity" | "true" => Ok(Mode::VerifyHost),
        _ => Err(UnknownMode),
    }
}

/// The older settings. Asking for SSL means a checked certificate, except to MySQL's driver.
fn mode_of_flags(scheme: &str, parameters: &Parameters) -> Option<Mode> {
    let is_set = |name| parameters.flag(name) == Some(true);
    let verifies = parameters.flag("verifyservercertificate");
    let is_implied = is_set("requiressl") || verifies == Some(true);
    let is_wanted = parameters.flag("usessl").or(parameters.flag("ssl")).or(is_implied.then_some(true))?;
    let trusts_any = is_set("trustservercertificate")
        || verifies == Some(false)
        || parameters.get("sslfactory").is_some_and(|class| class.ends_with("NonValidatingFactory"));
    Some(match scheme {
        _ if !is_wanted => Mode::Off,
        "mysql" if verifies == Some(true) => Mode::VerifyIssuer,
        "mysql" if parameters.flag("requiressl") == Some(false) => Mode::IfOffered,
        "mysql" => Mode::Required,
        _ if trusts_any => Mode::Required,
        _ if is_set("disablesslhostnameverification") => Mode::VerifyIssuer,
        _ => Mode::VerifyHost,
    })
}
