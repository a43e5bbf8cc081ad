//! Puts the user's lists in the queue.

use std::sync::{Mutex, PoisonError};

use rusqlite::{Connection, OpenFlags};
use url::{Origin, Url};

use super::entry::{Entry, Role, host_of, site_of};
use super::frontier::Frontier;
use super::staging::Staging;
use super::start_lists::{List, Lists};
use crate::error::RunError;
use crate::extract::Report;
use crate::fetch::Session;
use crate::monitor::{Level, Monitor};
use crate::options::Shard;
use crate::state::Error;
use crate::url_list::Listed;

/// What the options need to know of the lists.
#[derive(Default)]
pub(super) struct Seeds {
    /// No more than two, which is enough to tell that there are several.
    pub(super) origins: Vec<Origin>,
    staging: Staging,
    count: u64,
}

impl Seeds {
    /// Every run reads the lists, as the state has no forms or passwords. What it has seen is left out.
    pub(super) fn load(
        lists: &Lists,
        shard: Option<Shard>,
        notes_starts: bool,
        frontier: &mut Frontier,
        monitor: &mut Monitor,
    ) -> Result<Seeds, RunError> {
        Staging::prepare(frontier)?;
        let mut seeds = Seeds::default();
        for list in &lists.0 {
            seeds.load_one(list, shard, frontier, monitor)?;
        }
        seeds.staging.move_to_queue(frontier, notes_starts)?;
        Ok(seeds)
    }

    fn load_one(
        &mut self,
        list: &List,
        shard: Option<Shard>,
        frontier: &mut Frontier,
        monitor: &mut Monitor,
    ) -> Result<(), RunError> {
        let (name, count_before, mut report) = (list.path.to_string_lossy(), self.count, Report::default());
        let warning = list.read(&mut |item| match item {
            Ok(listed) => Ok(self.add(&listed, shard, frontier)?),
            Err(problem) => {
                report.fail(&*name, "bad URL", problem);
                monitor.observe(&report)
            }
        })?;
        if let Some(warning) = warning {
            monitor.tell(Level::Warning, &format!("{name}: {warning}"))?;
        }
        if self.count == count_before {
            Err(RunError::mistake(format!("the list {name} has no URLs")))
        } else {
            Ok(())
        }
    }

    fn add(&mut self, listed: &Listed, shard: Option<Shard>, frontier: &mut Frontier) -> Result<(), Error> {
        let (url, host) = (&listed.url, host_of(&listed.url));
        self.count += 1;
        if self.origins.len() < 2 && !self.origins.contains(&url.origin()) {
            self.origins.push(url.origin());
        }
        self.staging.add_host(url, frontier)?;
        let entry = Entry::listed(listed, true);
        if entry.has_secret {
            frontier
                .execute("REPLACE INTO secrets VALUES (?, ?, ?)", (entry.key, url.as_str(), &listed.form))?;
        }
        if entry.role == Role::Sitemap || shard.is_none_or(|shard| shard.holds(site_of(host))) {
            self.staging.add(&entry, frontier)?;
        }
        Ok(())
    }
}

/// Tells the session which hosts the committed lists name, and which passwords they give.
pub(super) fn trust(frontier: &Frontier, session: &Session) -> Result<(), Error> {
    let database = &frontier.state.database;
    let mut select = database.prepare("SELECT url FROM secrets WHERE url LIKE '%@%'")?;
    for url in select.query_map([], |row| row.get::<_, String>(0))? {
        Url::parse(&url?).iter().for_each(|url| session.trust(url));
    }
    // There may be too many hosts for memory, and it is the I/O threads that ask.
    let reader = Mutex::new(Connection::open_with_flags(
        frontier.state.database_path()?,
        OpenFlags::SQLITE_OPEN_READ_ONLY,
    )?);
    session.trust_hosts(move |name| {
        let reader = reader.lock().unwrap_or_else(PoisonError::into_inner);
        let select = reader.prepare_cached("SELECT * FROM named_hosts WHERE name = ?");
        select.and_then(|mut select| select.exists([name])).unwrap_or(false)
    });
    Ok(())
}
