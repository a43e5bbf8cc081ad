//! Runs a scan on a page that has an index.

use scrapec_compiler::ir::Scan;

use crate::Machine;

impl<'a> Machine<'a, '_> {
    /// Makes a scan's lists from the page's index, and says whether it could.
    #[inline]
    pub(crate) fn sift(&mut self, _scan: &'a Scan) -> bool {
        false
    }
}
