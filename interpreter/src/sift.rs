//! Runs a scan on a page that has an index.

use scrapec_compiler::ir::Scan;
use scrapec_runtime::select::outermost;
use scrapec_runtime::{Nodes, set};

use crate::Machine;
use crate::value::Value;

impl<'a> Machine<'a, '_> {
    /// Makes a scan's lists from the page's index, if it has one. Each list tests its own candidates.
    #[inline]
    pub(crate) fn sift(&mut self, scan: &'a Scan) -> bool {
        let is_indexed = set::is_indexed(self.page(scan.page));
        if is_indexed {
            self.sift_each(scan);
        }
        is_indexed
    }

    #[inline(never)]
    fn sift_each(&mut self, scan: &'a Scan) {
        let (plan, page) = (self.plan, self.page(scan.page).clone());
        let roots: Nodes = outermost(self.all::<Nodes, _>(&scan.roots), &page).collect();
        for arm in &scan.arms {
            let mut list = Vec::new();
            'arm: for &root in &roots {
                for (element, _) in set::candidates(root, &scan.names, &plan[arm.list].clues, &page) {
                    self.values[scan.element.0] = element.into();
                    if self.get(&arm.test) {
                        list.push(Value::Node(element));
                        if arm.limit == Some(list.len()) {
                            break 'arm;
                        }
                    }
                }
            }
            self.values[arm.list.0] = Value::List(list);
        }
    }
}
