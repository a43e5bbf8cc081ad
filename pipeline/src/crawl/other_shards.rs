//! The links that belong to other shards, which learn of them only if the user passes them on.

use std::io::{self, Write};
use std::path::Path;

use scrapec_runtime::counted;

use super::frontier::Frontier;
use crate::atomic_file::{Access, AtomicFile};
use crate::error::RunError;
use crate::monitor::{Level, Monitor};
use crate::state::Error;

const LINKS: &str = "SELECT source FROM other_shards";

/// Says whether the link is new.
pub(super) fn note(url: &str, frontier: &Frontier) -> Result<bool, Error> {
    Ok(frontier.execute("INSERT OR IGNORE INTO other_shards VALUES (?)", [url])? > 0)
}

/// Lists them in the state folder, or on standard error if there is none.
pub(super) fn tell(frontier: &Frontier, folder: Option<&Path>, monitor: &Monitor) -> Result<(), RunError> {
    let count = frontier.first("SELECT count(*) FROM other_shards", [], |row| row.get::<_, i64>(0))?;
    let Some(count @ 1..) = count else { return Ok(()) };
    let place = match folder.map(|folder| folder.join("other-shards.txt")) {
        Some(path) => {
            let unwritable = |error: io::Error| RunError::from(Error::from(error));
            let mut file =
                io::BufWriter::new(AtomicFile::create(&path, Access::Ordinary).map_err(unwritable)?);
            frontier
                .state
                .each_row(LINKS, |(url,): (String,)| writeln!(file, "{url}").map_err(unwritable))?;
            file.into_inner().map_err(io::Error::from).and_then(AtomicFile::commit).map_err(unwritable)?;
            format!("in {}", path.display())
        }
        None => {
            frontier.state.each_row(LINKS, |(url,): (String,)| monitor.tell(Level::OtherShard, &url))?;
            "above".to_owned()
        }
    };
    monitor.tell(
        Level::Warning,
        &format!(
            "left out {} to the hosts of other shards; add the URLs {place} to every shard's --urls",
            counted(count.cast_unsigned(), "link")
        ),
    )
}
