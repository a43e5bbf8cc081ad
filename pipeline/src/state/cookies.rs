//! Keeps a run's cookies for as long as it has work left, so that it does not go on logged out.

use std::fs;

use super::State;
use super::error::Error;
use crate::fetch::Session;

const JAR: &str = "cookies.jar";
const HAS_USERS_JAR: &str = "cookies: in the user's jar";
const WERE_DELETED: &str = "cookies: deleted";

impl State {
    /// Gives the session the cookies of earlier runs, and a jar in the folder unless it has the user's.
    /// The caller saves new cookies before each commit.
    pub(crate) fn keep_cookies(&self, session: &mut Session) -> Result<(), Error> {
        let own = self.folder.join(JAR);
        if let Some(users) = &session.cookie_file {
            if own.exists() && !users.exists() {
                session.load_cookies(&own).map_err(|error| Error::Cookies(error.into()))?;
                session.save_cookies()?;
            }
            return self.set(HAS_USERS_JAR, "");
        }
        if self.get(HAS_USERS_JAR)?.is_some() {
            return Err(Error::NeedsCookieJar(self.folder.clone()));
        }
        session.load_cookies(&own).map_err(|error| Error::Cookies(error.into()))?;
        session.cookie_file = Some(own);
        Ok(())
    }

    /// For a run that has nothing left to do or to try again.
    pub(crate) fn delete_cookies(&mut self) -> Result<(), Error> {
        let own = self.folder.join(JAR);
        if own.exists() {
            self.set(WERE_DELETED, "")?;
            self.commit()?;
            fs::remove_file(own)?;
        }
        Ok(())
    }

    /// Whether there were cookies, and now there is no jar.
    pub(crate) fn has_lost_cookies(&self) -> Result<bool, Error> {
        let has_jar = self.get(HAS_USERS_JAR)?.is_some() || self.folder.join(JAR).exists();
        Ok(!has_jar && self.get(WERE_DELETED)?.is_some())
    }
}
