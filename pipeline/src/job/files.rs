//! The exporters that write files. Until they commit, all is under other names.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use scrapec_job::Batch;

use super::error::Error;
use super::queue::Queue;
use super::style::Writer;
use crate::atomic_file::{Access, AtomicFile};

const BUFFER_BYTES: usize = 256 << 10;

pub(super) struct OneFile<'j> {
    path: &'j str,
    writer: Writer<'j>,
    buffer: Vec<u8>,
    /// Before the folders, so that it is dropped first.
    file: Option<AtomicFile>,
    folders: NewFolders,
}

impl<'j> OneFile<'j> {
    pub fn new(path: &'j str, writer: Writer<'j>) -> Self {
        OneFile { path, buffer: writer.before.into(), writer, file: None, folders: NewFolders::default() }
    }

    pub fn write(&mut self, rows: &Batch<'_>) -> Result<(), Error> {
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                self.file.insert(self.folders.create(self.path).map_err(Error::cannot("write", self.path))?)
            }
        };
        rows.rows().for_each(|row| self.writer.write_row(row, &mut self.buffer));
        if self.buffer.len() >= BUFFER_BYTES {
            file.write_all(&self.buffer).map_err(Error::cannot("write", self.path))?;
            self.buffer.clear();
        }
        Ok(())
    }

    pub fn commit(mut self) -> Result<(), Error> {
        let Some(mut file) = self.file.take() else { return Ok(()) };
        self.buffer.extend_from_slice(self.writer.after.as_bytes());
        file.write_all(&self.buffer).and_then(|()| file.commit()).map_err(Error::cannot("write", self.path))
    }
}

pub(super) struct FilePerRow<'j> {
    prefix: &'j str,
    element: usize,
    postfix: &'j str,
    writer: Writer<'j>,
    /// The names so far, each with the last number that was tried after it.
    used: HashMap<String, u64>,
    /// Each file's path and then its text. They wait here so that a killed run leaves nothing behind.
    files: Queue,
}

impl<'j> FilePerRow<'j> {
    pub fn new(prefix: &'j str, element: usize, postfix: &'j str, writer: Writer<'j>) -> Self {
        FilePerRow { prefix, element, postfix, writer, used: HashMap::new(), files: Queue::default() }
    }

    pub fn write(&mut self, rows: &Batch<'_>) -> Result<(), Error> {
        rows.rows().try_for_each(|row| {
            let name = self.unused(safe_name(row[self.element].text.as_deref().unwrap_or_default()));
            let mut text = Vec::from(self.writer.before);
            self.writer.write_row(row, &mut text);
            self.files.push(&[self.prefix, &name, self.postfix].concat())?;
            self.files.push(&(String::from_utf8(text).expect("styles write text") + self.writer.after))
        })
    }

    fn unused(&mut self, wanted: String) -> String {
        let (mut name, mut number) = (wanted.clone(), self.used.get(&wanted).copied().unwrap_or(1));
        while self.used.contains_key(&name) {
            number += 1;
            name = format!("{wanted}-{number}");
        }
        self.used.extend([(name.clone(), 1), (wanted, number)]);
        name
    }

    /// Every file is written in full before the first takes its place.
    pub fn commit(mut self) -> Result<(), Error> {
        let mut folders = NewFolders::default();
        let mut written = Vec::new();
        while let Some(path) = self.files.pop()?.map(str::to_owned) {
            let text = self.files.pop()?.unwrap_or_default();
            let file = folders
                .create(&path)
                .and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.close()));
            written.push((file.map_err(Error::cannot("write", &path))?, path));
        }
        let count = written.len();
        written.into_iter().enumerate().try_for_each(|(done, (file, path))| {
            file.commit().map_err(Error::cannot(
                "replace",
                format_args!("{path}, after {done} of {count} files were replaced"),
            ))
        })
    }
}

/// A value as part of a file's name, which cannot lead to another folder.
fn safe_name(value: &str) -> String {
    if value.bytes().all(|byte| byte == b'.') {
        return "_".repeat(value.len().max(1));
    }
    value.replace(|c: char| c == '/' || c == '\\' || c.is_control(), "_")
}

/// The folders that were made for files. Those that are empty when it is dropped go again.
#[derive(Default)]
struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    fn create(&mut self, path: &str) -> io::Result<AtomicFile> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let missing = Vec::from_iter(Path::new(path).ancestors().skip(1).take_while(is_missing));
        self.0.extend(missing.iter().rev().map(PathBuf::from));
        missing.first().map_or(Ok(()), fs::create_dir_all)?;
        AtomicFile::create(path, Access::Ordinary)
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}
