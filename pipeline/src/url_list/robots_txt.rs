//! The lines of a robots.txt, and the sitemaps that it names.

use std::borrow::Cow;

/// The least that the RFC lets a crawler read.
pub(crate) const MAX_BYTES: usize = 500 << 10;

/// Whether a file that begins so is one.
pub(super) fn is_robots_txt(start: &[u8]) -> bool {
    let is_sitemap = |value: &[u8]| value.starts_with(b"http") || value.starts_with(b"/");
    records(start).any(|(key, value)| key == b"user-agent" || (key == b"sitemap" && is_sitemap(value)))
}

/// The URLs of its `Sitemap` lines, which belong to no group.
pub(super) fn sitemaps(file: &[u8]) -> impl Iterator<Item = Cow<'_, str>> {
    let lines = records(file).filter(|(key, value)| key == b"sitemap" && !value.is_empty());
    lines.map(|(_, value)| String::from_utf8_lossy(value))
}

/// Keys in lower case, and their values.
pub(crate) fn records(file: &[u8]) -> impl Iterator<Item = (Vec<u8>, &[u8])> {
    let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    // A rule that the size limit cut short would cover more than its author meant.
    let end =
        if file.len() < MAX_BYTES { file.len() } else { file.iter().rposition(is_line_end).unwrap_or(0) };
    let file = file[..end].strip_prefix("\u{feff}".as_bytes()).unwrap_or(&file[..end]);
    file.split(is_line_end).filter_map(|line| {
        let line = line.split(|&byte| byte == b'#').next()?;
        let colon = memchr::memchr(b':', line)?;
        Some((line[..colon].trim_ascii().to_ascii_lowercase(), line[colon + 1..].trim_ascii()))
    })
}
