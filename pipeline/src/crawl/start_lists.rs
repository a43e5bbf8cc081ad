//! The lists that the user gives: files, pipes and URLs.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::PathBuf;

use super::entry::Entry;
use super::frontier::Frontier;
use super::staging::start_of;
use crate::error::RunError;
use crate::fetch::urls::without_userinfo;
use crate::state::Error;
use crate::url_list::{self, Item, Listed};

/// An argument of `--urls`.
pub(super) struct List {
    pub(super) path: PathBuf,
    /// What a pipe gave, if it has to be read twice. The file has no name.
    copy: Option<File>,
}

/// Whether `lists` have every URL that those of an implicit state had, in any order.
pub(super) fn has_all_starts(lists: &mut [List], frontier: &Frontier) -> Result<bool, RunError> {
    frontier.execute("CREATE TEMP TABLE listed_now (start)", [])?;
    for list in lists {
        list.copy_if_pipe()?;
        list.read(&mut |item| {
            let start = item.map(|listed| start_of(Entry::listed(&listed, true).key));
            Ok(start.iter().try_for_each(|start| {
                frontier.execute("INSERT INTO listed_now VALUES (?)", [start]).map(drop)
            })?)
        })?;
    }
    let missing = "SELECT start FROM listed EXCEPT SELECT start FROM listed_now ORDER BY start LIMIT 1";
    Ok(!frontier.exists(missing, [])?)
}

impl List {
    pub(super) fn new(path: PathBuf) -> List {
        List { path, copy: None }
    }

    fn is_url(&self) -> bool {
        self.path.to_string_lossy().contains("://")
    }

    fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    fn open(&self) -> io::Result<Box<dyn Read + Send + '_>> {
        Ok(match self.copy.as_ref() {
            Some(mut copy) => Box::new(copy.rewind().map(|()| copy)?),
            None if self.is_stdin() => Box::new(io::stdin()),
            None => Box::new(File::open(&self.path)?),
        })
    }

    fn copy_if_pipe(&mut self) -> Result<(), RunError> {
        if self.copy.is_none() && !self.is_url() && (self.is_stdin() || !self.path.is_file()) {
            let mut copy = tempfile::tempfile().map_err(Error::from)?;
            self.open()
                .and_then(|mut pipe| io::copy(&mut pipe, &mut copy))
                .map_err(|error| self.unreadable(error))?;
            self.copy = Some(copy);
        }
        Ok(())
    }

    /// A URL is its own only entry, a sitemap. It may give a warning.
    pub(super) fn read(
        &self,
        visit: &mut dyn FnMut(Item) -> Result<(), RunError>,
    ) -> Result<Option<String>, RunError> {
        let name = self.path.to_string_lossy();
        if self.is_url() {
            let mistake =
                |problem| RunError::mistake(format!("--urls {}: {problem}", without_userinfo(&name)));
            return visit(Ok(Listed::parse(&name, true).map_err(mistake)?)).map(|()| None);
        }
        let read =
            |file| url_list::read(file, &name, None, &mut |item| visit(item).map_err(io::Error::other));
        self.open()
            .and_then(read)
            .map_err(|error| error.downcast().unwrap_or_else(|error| self.unreadable(error)))
    }

    fn unreadable(&self, error: io::Error) -> RunError {
        RunError::mistake(format!("cannot read the list {}: {error}", self.path.display()))
    }
}
