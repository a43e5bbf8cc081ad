//! The tree that GraphQuery's selectors see.

use scrapec::runtime::{Document, Page, Reading, TreeRule};
use scrapec::{Context, Error};

/// Reads a page by the browser's rule, as GraphQuery does.
pub(crate) fn open<'a>(document: Document<'a>, context: &Context) -> Result<Page<'a>, Error> {
    let reading = Reading { tree: TreeRule::Browser, table_parts_imply_table: true, ..Reading::default() };
    Page::open(document, reading, context)
}
