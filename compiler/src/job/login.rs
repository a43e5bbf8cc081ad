//! URLs, users and passwords.

use scrapec_job::database_url::DatabaseUrl;
use scrapec_job::{Endpoint, Secret};

use super::lowering::Lowering;
use super::plan::SQLITE;
use super::sections::{Section, Setting};
use crate::mistake::Mistake;

const SERVERS: [&str; 3] = ["jdbc:mysql:", "jdbc:mariadb:", "jdbc:postgresql:"];

impl<'s> Lowering<'s> {
    pub fn database(&mut self, section: &Section<'s>) -> Option<Endpoint> {
        self.required(section, "dbDriver");
        let [user, password] =
            ["dbUser", "dbPassword"].map(|key| section.get(key).filter(|one| !one.value.is_empty()));
        let fix = "write `dbPassword = ${NAME}`, and set the environment variable NAME when the job runs";
        let password = password.map(|setting| self.password(setting, setting.value, fix));

        let url = self.required(section, "dbUrl")?;
        if SERVERS.iter().any(|prefix| url.value.starts_with(prefix)) {
            let (scheme, rest) = url.value["jdbc:".len()..].split_once(':')?;
            let parsed = self.checked(
                DatabaseUrl::parse(scheme, rest).map_err(|problem| url.mistake(problem.to_string())),
            )?;
            if parsed.has_password() {
                self.secrets.push(written_password(url, &format!("take it out of the URL, {fix}")));
            }
        } else if !url.value.starts_with(SQLITE) {
            let kind: String = url
                .value
                .split_inclusive(':')
                .take(2)
                .take_while(|part| is_name(part.trim_end_matches(':')))
                .collect();
            let mistake = url.mistake(format!("unsupported database `{kind}`"));
            self.mistakes
                .push(mistake.help(format!("the URL starts with `{SQLITE}`, `{}`", SERVERS.join("`, `"))));
        }
        Some(Endpoint { url: url.value.to_owned(), user: user.map(|user| secret(user.value)), password })
    }

    /// The setting `SourceUrl`, with its password apart.
    pub fn site(&mut self, section: &Section<'s>) -> Option<Endpoint> {
        let url = self.required(section, "SourceUrl")?;
        let is_http =
            |(scheme, _): &(&str, &str)| ["http", "https"].iter().any(|one| scheme.eq_ignore_ascii_case(one));
        let parts = url.value.split_once("://").filter(is_http);
        let (scheme, rest) =
            self.checked(parts.ok_or_else(|| url.mistake("it must be an http or https URL")))?;
        let login = userinfo(rest);
        let host = authority(login.map_or(rest, |login| &rest[login.len() + 1..]));
        if host.is_empty() || host.starts_with(':') || host.contains(char::is_whitespace) {
            return self.checked(Err(url.mistake("its host is empty or has a space in it")));
        }
        let Some((user, password)) = login.and_then(|userinfo| userinfo.split_once(':')) else {
            return Some(Endpoint { url: url.value.to_owned(), user: None, password: None });
        };
        let fix = "write `${NAME}` in its place, and set the environment variable NAME when the job runs";
        Some(Endpoint {
            url: format!("{scheme}://{user}{}", &rest[user.len() + 1 + password.len()..]),
            user: None,
            password: (!password.is_empty()).then(|| self.password(url, password, fix)),
        })
    }

    fn password(&mut self, setting: Setting<'s>, text: &str, fix: &str) -> Secret {
        let password = secret(text);
        if matches!(password, Secret::Literal { .. }) {
            self.secrets.push(written_password(setting, fix));
        }
        password
    }
}

fn written_password(setting: Setting<'_>, fix: &str) -> Mistake {
    setting.mistake("a password must not be compiled into a program").help(fix)
}

fn secret(text: &str) -> Secret {
    match text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')).filter(|name| is_name(name)) {
        Some(name) => Secret::Variable { name: name.to_owned() },
        None => Secret::Literal { text: text.to_owned() },
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn authority(after_slashes: &str) -> &str {
    after_slashes.split(['/', '?', '#']).next().unwrap_or_default()
}

/// What stands before the host. A `:` that no port follows starts a password, which may hold `/`, `?` and `#`.
fn userinfo(after_slashes: &str) -> Option<&str> {
    let start = authority(after_slashes);
    let host = start.rsplit('@').next().unwrap_or_default();
    let after_colon = host.rsplit_once(':').filter(|_| !host.ends_with(']')).map(|(_, port)| port);
    let is_cut_short = after_colon.is_some_and(|port| port.parse::<u16>().is_err());
    let later = after_slashes[start.len()..].find('@').filter(|_| is_cut_short);
    let end = later
        .map_or(start.len(), |at| start.len() + at + authority(&after_slashes[start.len() + at..]).len());
    Some(after_slashes[..end].rsplit_once('@')?.0)
}
