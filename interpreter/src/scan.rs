//! Makes a scan's lists of elements.

use std::ops::ControlFlow::{Break, Continue};

use scrapec_compiler::ir::{Arm, Scan};
use scrapec_runtime::navigate::{elements_named, outermost};
use scrapec_runtime::{Node, Nodes, Page, set};

use crate::Machine;
use crate::value::Value;

impl<'a> Machine<'a, '_> {
    #[inline(never)]
    pub(crate) fn scan(&mut self, scan: &'a Scan) {
        let (page, roots) = (self.page(scan.page).clone(), self.all::<Nodes, _>(&scan.roots));
        scan.arms.iter().for_each(|arm| _ = self.values[arm.list.0].start_list());
        if set::is_indexed(&page) {
            return self.sift(scan, &Nodes::from_iter(outermost(roots, &page)), &page);
        }
        let mut unfinished = scan.arms.len();
        let elements = outermost(roots, &page).flat_map(|root| elements_named(root, &scan.names, &page));
        let _ = { elements }.try_for_each(|(element, _)| {
            self.put(scan.element, element);
            for arm in &scan.arms {
                unfinished -= usize::from(!self.is_full(arm) && self.offer(element, arm));
            }
            if unfinished == 0 { Break(()) } else { Continue(()) }
        });
    }

    /// Each list tests its own candidates, which it has from the page's index.
    #[inline(never)]
    fn sift(&mut self, scan: &'a Scan, roots: &[Node], page: &Page<'a>) {
        for arm in &scan.arms {
            let constraints = &self.plan[arm.list].constraints;
            roots.iter().flat_map(|&root| set::candidates(root, &scan.names, constraints, page)).any(
                |(element, _)| {
                    self.put(scan.element, element);
                    self.offer(element, arm)
                },
            );
        }
    }

    #[inline]
    fn is_full(&mut self, arm: &Arm) -> bool {
        arm.limit.is_some_and(|limit| self.values[arm.list.0].list().len() == limit)
    }

    /// Adds the scan's element to a list if it passes, and says whether that has filled the list.
    #[inline]
    fn offer(&mut self, element: Node, arm: &'a Arm) -> bool {
        self.holds(&arm.test) && {
            self.values[arm.list.0].list().push(Value::Node(element));
            self.is_full(arm)
        }
    }
}
