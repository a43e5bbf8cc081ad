//! Puts the user's lists in the queue.

use std::sync::{Mutex, PoisonError};

use rusqlite::{Connection, OpenFlags};
use url::{Origin, Url};

use super::entry::{Entry, Role, host_of, site_of};
use super::frontier::Frontier;
use super::staging::Staging;
use super::start_lists::List;
use crate::error::RunError;
use crate::extract::Report;
use crate::fetch::Session;
use crate::monitor::{Level, Monitor};
use crate::options::Shard;
use crate::state::Error;
use crate::url_list::Listed;

/// Every run reads the lists, as the state has no forms or passwords. What it has seen is left out.
///
/// It gives no more than two of their origins, which is enough to tell that there are several.
pub(super) fn load(
    lists: &[List],
    shard: Option<Shard>,
    notes_starts: bool,
    frontier: &mut Frontier,
    monitor: &mut Monitor,
) -> Result<Vec<Origin>, RunError> {
    let (mut staging, mut origins) = (Staging::new(frontier)?, Vec::new());
    for list in lists {
        let (name, mut has_urls, mut report) = (list.path.to_string_lossy(), false, Report::default());
        let warning = list.read(&mut |item| match item {
            Ok(listed) => {
                has_urls = true;
                if origins.len() < 2 && !origins.contains(&listed.url.origin()) {
                    origins.push(listed.url.origin());
                }
                Ok(stage(&listed, shard, &mut staging, frontier)?)
            }
            Err(problem) => {
                report.fail(&*name, "bad URL", problem);
                monitor.observe(&report)
            }
        })?;
        if let Some(warning) = warning {
            monitor.tell(Level::Warning, &format!("{name}: {warning}"))?;
        }
        if !has_urls {
            return Err(RunError::mistake(format!("the list {name} has no URLs")));
        }
    }
    staging.move_to_queue(frontier, notes_starts)?;
    Ok(origins)
}

fn stage(
    listed: &Listed,
    shard: Option<Shard>,
    staging: &mut Staging,
    frontier: &Frontier,
) -> Result<(), Error> {
    let (url, host) = (&listed.url, host_of(&listed.url));
    staging.add_host(url, frontier)?;
    let entry = Entry::listed(listed, true);
    if entry.has_secret {
        frontier.execute("REPLACE INTO secrets VALUES (?, ?, ?)", (entry.key, url.as_str(), &listed.form))?;
    }
    if entry.role == Role::Sitemap || shard.is_none_or(|shard| shard.holds(site_of(host))) {
        staging.add(&entry, frontier)?;
    }
    Ok(())
}

/// Tells the session which hosts the committed lists name, and which passwords they give.
pub(super) fn trust(frontier: &Frontier, session: &Session) -> Result<(), Error> {
    frontier.state.each_row("SELECT url FROM secrets WHERE url LIKE '%@%'", |(url,): (String,)| {
        Url::parse(&url).iter().for_each(|url| session.trust(url));
        Ok::<_, Error>(())
    })?;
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
