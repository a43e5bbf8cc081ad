//! Goes through the items of any value, working out no more of them than are wanted.

use std::ops::ControlFlow::{self, Continue};

use scrapec_compiler::ir::{Expr, For, Purpose};
use scrapec_runtime::{Node, Nodes, sequence};

use crate::Machine;
use crate::value::{FromValue, Value};

/// `Break` if no more items are wanted.
pub(crate) type Flow = ControlFlow<()>;
/// Takes each item.
pub(crate) type Sink<'s, 'a, M> = &'s mut dyn FnMut(&mut M, Value<'a>) -> Flow;

impl<'a> Machine<'a, '_> {
    /// All the items, whose type is known to be `T`.
    pub(crate) fn all<List: Default + Extend<T>, T: FromValue<'a>>(&mut self, items: &'a Expr) -> List {
        let mut list = List::default();
        let _ = self.for_each(items, &mut |_, item| {
            list.extend([T::from_value(item)]);
            Continue(())
        });
        list
    }

    pub(crate) fn for_each(&mut self, items: &'a Expr, sink: Sink<'_, 'a, Self>) -> Flow {
        match items {
            Expr::Concat(parts) => return parts.iter().try_for_each(|part| self.for_each(part, sink)),
            Expr::For(each) if !matches!(each.purpose, Purpose::With) => return self.transformed(each, sink),
            Expr::Call { function, arguments, page } => {
                if let Some(flow) = self.call_for_items(*function, arguments, *page, sink) {
                    return flow;
                }
            }
            // A list that stays in its variable is not copied whole.
            Expr::Var(var) if matches!(self.values[var.0], Value::List(_)) => {
                let mut index = 0;
                while let Value::List(list) = &self.values[var.0]
                    && let Some(item) = list.get(index).cloned()
                {
                    sink(self, item)?;
                    index += 1;
                }
                return Continue(());
            }
            _ => {}
        }
        match self.expr(items) {
            Value::Unset | Value::Null => Continue(()),
            Value::List(list) => list.into_iter().try_for_each(|item| sink(self, item)),
            Value::Rows(rows) => rows.into_iter().try_for_each(|row| sink(self, row)),
            single => sink(self, single),
        }
    }

    fn transformed(&mut self, each: &'a For, sink: Sink<'_, 'a, Self>) -> Flow {
        if let Purpose::Counted { position, size } = each.purpose {
            let passed =
                sequence::filter_counted(self.all::<Nodes, _>(&each.over), |node: Node, at, count| {
                    (self.values[position.0], self.values[size.0]) = (at.into(), count.into());
                    self.body(each, node.into())
                });
            return passed.collect::<Nodes>().into_iter().try_for_each(|node| sink(self, node.into()));
        }
        self.for_each(&each.over, &mut |machine, item| match each.purpose {
            Purpose::Filter if machine.body(each, item.clone()) => sink(machine, item),
            Purpose::Filter => Continue(()),
            Purpose::FlatMap => {
                machine.values[each.item.0] = item;
                machine.for_each(&each.body, sink)
            }
            _ => {
                let value = machine.body(each, item);
                sink(machine, value)
            }
        })
    }
}
