//! Makes one visit to the members of an object, or to the attributes of an element.

use scrapec_compiler::ir::{Axis, Expr, Lookup};
use scrapec_runtime::json::{self, Json};
use scrapec_runtime::navigate::walk;
use scrapec_runtime::{Node, dom};
use smallvec::{SmallVec, smallvec};

use crate::Machine;
use crate::slots::Borrowed;
use crate::value::mistyped;

/// One item for each key. Most records have no more fields than this.
type ForEachKey<T> = SmallVec<[T; 12]>;

impl<'a> Machine<'a, '_> {
    #[inline(never)]
    pub(crate) fn look_up(&mut self, lookup: &'a Lookup) {
        let (count, vars) = (lookup.keys.len(), lookup.keys.iter().map(|&(_, var)| var));
        let Some(page) = lookup.page else {
            let (Expr::Var(object) | Expr::Take(object)) = lookup.from else { mistyped() };
            let mut found: ForEachKey<_> = smallvec![Json::MISSING; count];
            json::members_by_key(Json::held(&self.values[object.0]), |key| lookup.index_of(key), &mut found);
            return vars.zip(found.drain(..)).for_each(|(var, member)| self.put(var, member));
        };
        let node: Option<Node> = self.get(&lookup.from);
        if lookup.axis == Axis::Members {
            let mut found: ForEachKey<_> = smallvec![None; count];
            if let Some(object) = node {
                walk::members_by_key(object, |key| lookup.index_of(key), &mut found, self.page(page));
            }
            return vars.zip(&found).for_each(|(var, &member)| self.put(var, member));
        }
        let mut found: ForEachKey<_> = smallvec![None; count];
        if let Some(element) = node {
            let names: ForEachKey<&str> = lookup.keys.iter().map(|(name, _)| name.as_str()).collect();
            dom::attributes_by_name(element, &names, &mut found, self.page(page));
        }
        vars.zip(&found).for_each(|(var, &value)| self.put(var, dom::found_value(value, self.page(page))));
    }
}
