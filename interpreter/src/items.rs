//! Goes through the items of any value, working out no more of them than are wanted.

use std::ops::ControlFlow::{self, Continue};

use scrapec_compiler::ir::{Expr, For, Function, Purpose, Var};
use scrapec_runtime::{Node, Nodes, sequence};

use crate::Machine;
use crate::slots::FromValue;
use crate::value::Value;

/// `Break` if no more items are wanted.
pub(crate) type Flow = ControlFlow<()>;
/// Runs once each item is in its variable.
pub(crate) type Sink<'s, M> = &'s mut dyn FnMut(&mut M) -> Flow;

impl<'a> Machine<'a, '_> {
    /// All the items, whose type is known to be `T`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn all<List: Default + Extend<T>, T: FromValue<'a>>(&mut self, items: &'a Expr) -> List {
        let mut list = List::default();
        self.extend(&mut list, items);
        list
    }

    pub(crate) fn extend<List: Extend<T>, T: FromValue<'a>>(&mut self, list: &mut List, items: &'a Expr) {
        if let Expr::Var(var) | Expr::Take(var) = items {
            match (&mut self.values[var.0], items) {
                (Value::List(held), Expr::Take(_)) => {
                    list.extend(held.iter_mut().map(T::taken));
                    return held.clear();
                }
                (Value::List(held), _) => return list.extend(held.iter().map(T::copied)),
                (node @ Value::Node(_), _) => return list.extend([T::copied(node)]),
                _ => {}
            }
        }
        let _ = self.for_each(items, self.spare, &mut |this| {
            list.extend([T::taken(&mut this.values[this.spare.0])]);
            Continue(())
        });
    }

    /// Stores each item in `to`, and runs `sink`.
    pub(crate) fn for_each(&mut self, items: &'a Expr, to: Var, sink: Sink<'_, Self>) -> Flow {
        match items {
            Expr::Call { function, arguments, page } => {
                if let Some(flow) = self.call_for_items(*function, arguments, *page, to, sink) {
                    return flow;
                }
            }
            Expr::Concat(parts) => return parts.iter().try_for_each(|part| self.for_each(part, to, sink)),
            Expr::For(each) if !matches!(each.purpose, Purpose::With) => {
                return self.transformed(each, to, sink);
            }
            Expr::Var(list) | Expr::Take(list) if matches!(self.values[list.0], Value::List(_)) => {
                return self.in_place(*list, matches!(items, Expr::Take(_)), to, sink);
            }
            _ => {}
        }
        self.evaluate(items, to);
        match &self.values[to.0] {
            Value::Unset | Value::Null => Continue(()),
            Value::List(_) | Value::Rows(_) => self.spread(to, sink),
            _ => sink(self),
        }
    }

    /// A list stays in its variable, so it is not copied whole, and its room serves the next one.
    fn in_place(&mut self, list: Var, drains: bool, to: Var, sink: Sink<'_, Self>) -> Flow {
        let (mut index, mut flow) = (0, Continue(()));
        while flow.is_continue()
            && let Value::List(items) = &mut self.values[list.0]
            && let Some(item) = items.get_mut(index)
        {
            match item {
                &mut Value::Node(node) => self.put(to, node),
                other => {
                    let item = if drains { Value::taken(other) } else { other.clone() };
                    self.put(to, item);
                }
            }
            (index, flow) = (index + 1, sink(self));
        }
        if drains {
            self.values[list.0].start_list();
        }
        flow
    }

    /// Puts each item of the list in `var` in its place.
    #[inline(never)]
    fn spread(&mut self, var: Var, sink: Sink<'_, Self>) -> Flow {
        let list = std::mem::take(&mut self.values[var.0]);
        let give = |item: Value<'a>| {
            self.put(var, item);
            sink(self)
        };
        match list {
            Value::List(items) => items.into_iter().try_for_each(give),
            Value::Rows(rows) => rows.into_iter().try_for_each(give),
            _ => Continue(()),
        }
    }

    fn transformed(&mut self, each: &'a For, to: Var, sink: Sink<'_, Self>) -> Flow {
        let For { purpose, item, over, body } = each;
        match *purpose {
            Purpose::Counted { position, size } => {
                self.counted(each, position, size).into_iter().try_for_each(|node| {
                    self.put(to, node);
                    sink(self)
                })
            }
            // The steps that a loop pays do not depend on its item, which can go straight to its place.
            Purpose::Filter
                if matches!(body, Expr::Call { function: Function::Spend, .. }) && to != self.spare =>
            {
                self.for_each(over, to, &mut |this| if this.holds(body) { sink(this) } else { Continue(()) })
            }
            Purpose::Filter => self.for_each(over, *item, &mut |this| {
                if !this.holds(body) {
                    return Continue(());
                }
                this.shift(*item, to);
                sink(this)
            }),
            Purpose::FlatMap => self.for_each(over, *item, &mut |this| this.for_each(body, to, sink)),
            _ => self.for_each(over, *item, &mut |this| {
                this.evaluate(body, to);
                sink(this)
            }),
        }
    }

    #[inline(never)]
    fn counted(&mut self, each: &'a For, position: Var, size: Var) -> Nodes {
        let passed = sequence::filter_counted(self.all::<Nodes, _>(&each.over), |node: Node, at, count| {
            self.put(position, at);
            self.put(size, count);
            self.put(each.item, node);
            self.holds(&each.body)
        });
        passed.collect()
    }
}
