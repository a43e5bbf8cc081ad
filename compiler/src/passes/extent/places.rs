//! Works out where the nodes of an expression lie, and so what a stream must hold to evaluate it.
//!
//! A window always has the start tags of the open elements, so testing those and moving down are free.
//! Anything else needs a node whole, and the matcher has to report that node.

use scrapec_runtime::stream::Role;

use super::Obstacle;
use super::hooks::{Address, ExprHook, address};
use super::slice::{READS_ALL_TEXT, is_input};
use super::tree::Examiner;
use crate::ir::{Axis, Expr, For, Function, Literal, Purpose, Range, Reads, Select, Test, Type, Var};

const READS_AROUND: Obstacle = "it reads the content of an element around the one that it is at";
const READS_SIBLINGS: Obstacle =
    "it depends on the position or the siblings of a record, or of an element around one";
const NEEDS_WHOLE_TREE: Obstacle = "it moves between nodes in a way that needs the whole tree";
const READS_ELSEWHERE: Obstacle = "it needs all the matches of a selector, and later markup can add to those";

/// Where nodes lie, as far as that decides whether a window has them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// No nodes of the input's page.
    Value,
    /// Nodes that are found by moving down from the document.
    Set(Set),
    /// Nodes that are found by moving down from one node of a set, whose content may not be there.
    Item(Item),
    /// Nodes at least this deep in a node that is there whole.
    Inside(u32),
    /// Attributes, which are there with their start tag.
    Attribute,
    /// Nodes of which only the start tag is sure to be there.
    Above,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Set {
    pub is_document: bool,
    /// It is one node, picked by its position.
    pub is_choice: bool,
    /// It lies inside such a node.
    pub is_bounded: bool,
    pub is_ordered: bool,
    /// None of its nodes is inside another.
    pub is_flat: bool,
    /// Its nodes have a name other than `html` and `body`.
    pub is_named: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Item {
    /// The expression that gives the node of the set.
    origin: Address,
    /// What to report that node as, if its content is needed.
    role: Role,
    is_flat: bool,
    pub is_named: bool,
}

impl Set {
    pub const SINGLE: Set = Set {
        is_document: false,
        is_choice: false,
        is_bounded: false,
        is_ordered: true,
        is_flat: true,
        is_named: false,
    };

    fn derived(self, is_ordered: bool, is_flat: bool) -> Set {
        Set { is_bounded: self.is_bounded, is_ordered, is_flat, ..Set::SINGLE }
    }
}

impl Item {
    pub fn new(role: Role, is_named: bool) -> Item {
        Item { origin: 0, role, is_flat: true, is_named }
    }
}

impl Examiner<'_> {
    /// Examines an expression whose nodes, if it gives any, are needed whole.
    pub fn read(&mut self, expr: &Expr) -> Result<Place, Obstacle> {
        let place = self.place(expr)?;
        self.force(expr, place)
    }

    /// Makes sure that the nodes at `place` are there whole, by reporting them or the node that they lie in.
    pub fn force(&mut self, expr: &Expr, place: Place) -> Result<Place, Obstacle> {
        match place {
            Place::Set(set) if set.is_document => return Err(READS_ALL_TEXT),
            // Later markup can add to a set. A record cannot wait for that, and nor can a test in a loop.
            Place::Set(set) if if self.slice.list.is_some() { !set.is_choice } else { self.depth > 0 } => {
                return Err(READS_ELSEWHERE);
            }
            Place::Set(set) => {
                self.reach.can_settle &= set.is_bounded;
                self.note(address(expr), Role::Kept);
            }
            Place::Item(item) => self.note(item.origin, item.role),
            Place::Above => return Err(READS_AROUND),
            there => return Ok(there),
        }
        Ok(Place::Inside(0))
    }

    /// Where the nodes of `expr` lie. Nothing is reported yet for them, as their reader may need only start tags.
    pub fn place(&mut self, expr: &Expr) -> Result<Place, Obstacle> {
        match expr {
            _ if is_input(expr) => Err(READS_ALL_TEXT),
            Expr::Var(var) | Expr::Take(var) => Ok(match self.places.get(var) {
                Some(&Place::Item(item)) => Place::Item(Item { origin: address(expr), ..item }),
                place => place.copied().unwrap_or(Place::Value),
            }),
            Expr::Root(page) if self.is_input_page(*page) => {
                Ok(Place::Set(Set { is_document: true, is_named: true, ..Set::SINGLE }))
            }
            Expr::Select(select)
                if let Some(page) = self.page
                    && select.page.is_some_and(|own| self.is_input_page(own)) =>
            {
                self.select(expr, select, page)
            }
            Expr::Call { function: Function::Kept, arguments, page: Some(page) }
                if self.is_input_page(*page) =>
            {
                self.place(&arguments[0])
            }
            _ if let Some((page, reads)) = expr.reads()
                && self.is_input_page(page) =>
            {
                self.reading(expr, reads)
            }
            Expr::Call { function: Function::InDocumentOrder, arguments, .. } => {
                Ok(match self.place(&arguments[0])? {
                    Place::Set(set) => Place::Set(Set { is_ordered: true, ..set }),
                    other => other,
                })
            }
            Expr::Collect(items) => self.place(items),
            Expr::Exists(items) => match self.place(items)? {
                Place::Above => Ok(Place::Value),
                Place::Set(set) if set.is_choice && self.depth == 0 => Ok(Place::Value),
                place => self.force(items, place).map(|_| Place::Value),
            },
            Expr::Call { function: Function::Count, arguments, .. } => match self.place(&arguments[0])? {
                Place::Above => Ok(Place::Value),
                place => self.force(&arguments[0], place).map(|_| Place::Value),
            },
            Expr::Nth(parts) => self.nth(expr, &parts[0], &parts[1]),
            Expr::For(each) => self.each(each),
            other => self.combined(other),
        }
    }

    /// For an expression that makes its value from those of its parts.
    fn combined(&mut self, expr: &Expr) -> Result<Place, Obstacle> {
        let parts = expr.parts();
        let places = parts.iter().map(|part| self.place(part)).collect::<Result<Vec<_>, _>>()?;
        let gives_nodes = self.slice.plan.type_of(expr).item() == Type::Node;
        let is_union = gives_nodes && matches!(expr, Expr::Concat(_));
        if is_union && places.iter().all(|place| matches!(place, Place::Set(set) if !set.is_document)) {
            let is_bounded = places.iter().all(|place| matches!(place, Place::Set(set) if set.is_bounded));
            return Ok(Place::Set(Set { is_bounded, is_ordered: false, is_flat: false, ..Set::SINGLE }));
        }
        let mut joined = Place::Value;
        for (part, place) in parts.into_iter().zip(places) {
            joined = match (
                joined,
                if is_union && place == Place::Above { place } else { self.force(part, place)? },
            ) {
                (Place::Value, place) | (place, Place::Value) => place,
                (Place::Above, _) | (_, Place::Above) => Place::Above,
                (Place::Inside(one), Place::Inside(other)) => Place::Inside(one.min(other)),
                _ => Place::Inside(0),
            };
        }
        Ok(if gives_nodes { joined } else { Place::Value })
    }

    fn nth(&mut self, expr: &Expr, items: &Expr, index: &Expr) -> Result<Place, Obstacle> {
        self.read(index)?;
        let from_start =
            if let Expr::Literal(Literal::Int(index @ 0..)) = index { Some(*index) } else { None };
        match (self.place(items)?, from_start) {
            (Place::Set(set), Some(0)) if set.is_choice => Ok(Place::Set(set)),
            // The window keeps the nodes that are counted past, so the same node has this index in every window.
            (Place::Set(set), Some(index)) if set.is_ordered && !set.is_document && self.depth == 0 => {
                if index > 0 {
                    self.note(address(items), Role::Counted);
                }
                self.choose(expr, set.is_named)
            }
            (Place::Set(_), None) if self.slice.list.is_some() => {
                Err("it picks a node by counting from the end")
            }
            (place @ Place::Item(_), _) if self.slice.plan.type_of(items) == Type::Node => Ok(place),
            (place @ Place::Item(_), Some(_)) if lists_children(items) => {
                self.note(address(items), Role::CountedChild);
                Ok(place)
            }
            (Place::Above, _) => Ok(Place::Above),
            (place, _) => self.force(items, place),
        }
    }

    /// First works out where the loop's item lies, and then where what the loop gives does.
    fn each(&mut self, For { purpose, item, over, body }: &For) -> Result<Place, Obstacle> {
        let mut outer = self.place(over)?;
        let is_named = body.rules_out_wrappers(*item);
        let inner = match (*purpose, outer) {
            (Purpose::With, Place::Set(_)) => outer,
            (Purpose::Filter | Purpose::FlatMap, Place::Set(set)) => {
                Place::Item(Item::new(Role::Tested, is_named || set.is_named))
            }
            (Purpose::Map, Place::Set(set)) if set.is_choice && self.depth == 0 => {
                Place::Item(Item::new(Role::Kept, set.is_named))
            }
            (Purpose::Filter | Purpose::FlatMap, Place::Item(one)) => {
                Place::Item(Item::new(one.role, is_named || one.is_named))
            }
            (Purpose::AnyAlong { axis: Axis::Ancestors, .. }, Place::Value) => Place::Value,
            (Purpose::AnyAlong { axis: Axis::Ancestors, .. }, _) => Place::Above,
            (Purpose::AnyAlong { axis: Axis::Descendants | Axis::Children, .. }, _) => {
                deeper(self.force(over, outer)?)
            }
            (Purpose::AnyAlong { .. } | Purpose::PositionAmong { .. }, _) => beside(outer)?,
            (_, Place::Above) => Place::Above,
            _ => {
                outer = self.force(over, outer)?;
                outer
            }
        };
        self.places.insert(*item, inner);
        self.depth += 1;
        let found = self.place(body);
        self.depth -= 1;
        match (*purpose, outer, found?) {
            (Purpose::Filter, Place::Set(set), _) => {
                Ok(Place::Set(Set { is_named: is_named || set.is_named, is_document: false, ..set }))
            }
            (Purpose::Filter, Place::Item(one), _) => {
                Ok(Place::Item(Item { is_named: is_named || one.is_named, ..one }))
            }
            (Purpose::Filter | Purpose::Counted { .. }, ..) => Ok(outer),
            (Purpose::With, _, found @ Place::Item(_)) => self.force(body, found),
            (Purpose::With, _, found) => Ok(found),
            (_, _, Place::Set(_)) => Err(READS_ELSEWHERE),
            (Purpose::FlatMap, Place::Set(set), Place::Item(one)) => {
                let below = set.derived(set.is_ordered && set.is_flat, set.is_flat && one.is_flat);
                Ok(Place::Set(Set { is_named: one.is_named, ..below }))
            }
            (Purpose::FlatMap, Place::Set(set), Place::Inside(_)) => {
                Ok(Place::Set(set.derived(set.is_ordered && set.is_flat, false)))
            }
            (Purpose::FlatMap, Place::Set(set), Place::Attribute) => {
                Ok(Place::Set(set.derived(set.is_ordered, true)))
            }
            (Purpose::FlatMap, Place::Set(_), Place::Above) => Err(READS_AROUND),
            // The body gives values, so each node that it read for them has to stay.
            (Purpose::FlatMap, Place::Set(_), Place::Value) => self.force(over, outer).map(|_| Place::Value),
            (Purpose::FlatMap, Place::Item(one), Place::Item(below)) => Ok(Place::Item(Item {
                is_flat: one.is_flat && below.is_flat,
                is_named: below.is_named,
                ..one
            })),
            (Purpose::FlatMap, Place::Item(_), found) => self.force(over, outer).map(|_| found),
            (_, _, found) => Ok(found),
        }
    }

    /// Examines the other parts of `expr`, and gives its first with that one's place.
    fn operands<'e>(&mut self, expr: &'e Expr) -> Result<(&'e Expr, Place), Obstacle> {
        let parts = expr.parts();
        parts[1..].iter().try_for_each(|other| self.read(other).map(drop))?;
        Ok((parts[0], self.place(parts[0])?))
    }

    /// For what tests or reads a node of the input's page.
    fn reading(&mut self, expr: &Expr, reads: Reads) -> Result<Place, Obstacle> {
        let (node, place) = match (reads, expr) {
            (_, Expr::Call { function, .. }) if function.is_dynamic() => {
                return Err("a selector depends on the page");
            }
            (Reads::Anything, _) => return Err("it calls a function that can read any part of the document"),
            (Reads::Base, _) => {
                self.reach.reads_base = true;
                return Ok(Place::Value);
            }
            _ => self.operands(expr)?,
        };
        let is_outermost = expr.arguments_of(Function::Outermost).is_some();
        match (reads, place) {
            (Reads::Name, _) => self.start_tag(node, place, Place::Value),
            (Reads::Attributes, _) => self.attributes(node, place, Place::Value),
            (Reads::InheritedAttributes, _) => {
                self.reach.reads_root_attributes = true;
                self.start_tag(node, place, Place::Value)
            }
            (Reads::EarlierSiblings | Reads::Siblings, _) => beside(place).map(|_| Place::Value),
            (_, Place::Set(set)) if is_outermost => Ok(Place::Set(Set { is_flat: true, ..set })),
            _ if self.slice.plan.type_of(expr).item() != Type::Node => {
                self.force(node, place).map(|_| Place::Value)
            }
            _ if is_outermost || matches!(place, Place::Inside(_)) => Ok(place),
            _ => Err(NEEDS_WHOLE_TREE),
        }
    }

    /// For a move among the nodes of the input's `page`.
    fn select(&mut self, expr: &Expr, select: &Select, page: Var) -> Result<Place, Obstacle> {
        if let Test::Within(top) = &select.test {
            return self.read(top).map(|top| if top == Place::Above { top } else { Place::Inside(0) });
        }
        let (node, place) = self.operands(expr)?;
        let takes_elements = select.test.is_element() || matches!(select.test, Test::Name(_));
        match (select.axis, place) {
            (Axis::Attributes, _) => self.attributes(node, place, Place::Attribute),
            (Axis::Parent | Axis::ParentOrSelf, Place::Inside(depth @ 1..)) => Ok(Place::Inside(depth - 1)),
            (Axis::Parent | Axis::ParentOrSelf | Axis::Ancestors | Axis::AncestorsOrSelf, _) => {
                self.start_tag(node, place, Place::Above)
            }
            (Axis::EarlierSiblings | Axis::LaterSiblings, _) => beside(place),
            (Axis::Following | Axis::Preceding, _) => Err(READS_SIBLINGS),
            (Axis::Children | Axis::ChildrenOrSelf | Axis::Descendants, _) if takes_elements => {
                if let (Axis::ChildrenOrSelf, Test::Name(name)) = (select.axis, &select.test) {
                    let hook =
                        ExprHook::NoteChildOrParent { name: name.clone(), parts: self.slice.part, page };
                    self.hooks.on_expr(address(expr), hook);
                }
                if matches!(place, Place::Set(_) | Place::Item(_)) {
                    self.count_children(select, page)?;
                }
                let is_flat = select.axis != Axis::Descendants;
                match place {
                    Place::Set(set) => Ok(Place::Set(set.derived(set.is_ordered, is_flat))),
                    Place::Item(one) => {
                        Ok(Place::Item(Item { is_flat: is_flat && one.is_flat, is_named: false, ..one }))
                    }
                    _ => self.force(node, place).map(deeper),
                }
            }
            // Text is dropped from elements that are not held.
            (Axis::Children | Axis::Descendants | Axis::DescendantsOrSelf, Place::Set(set)) => {
                if set.is_document {
                    return Err("it counts or takes nodes of every kind, anywhere in the document");
                }
                self.note(address(node), Role::Tested);
                Ok(Place::Set(set.derived(set.is_ordered, false)))
            }
            (Axis::Children | Axis::Descendants, _) => self.force(node, place).map(deeper),
            (Axis::DescendantsOrSelf, _) => self.force(node, place),
            _ => Err(NEEDS_WHOLE_TREE),
        }
    }

    /// Keeps the positions of the children that `select` picks by their index.
    fn count_children(&mut self, select: &Select, page: Var) -> Result<(), Obstacle> {
        use Literal::Int;
        match select.range {
            Range::All => {}
            Range::Between {
                from: Expr::Literal(Int(_)),
                to: Expr::Literal(Int(count @ ..=0xFFFF)),
                backwards: false,
            } => {
                let hook = ExprHook::CountChildren { count, parts: self.slice.part, page };
                self.hooks.on_expr(address(&select.from), hook);
            }
            _ => return Err(READS_SIBLINGS),
        }
        Ok(())
    }

    /// For what reads the attributes of `node`, and gives `result`.
    fn attributes(&mut self, node: &Expr, place: Place, result: Place) -> Result<Place, Obstacle> {
        // An element whose name is not known may be `html` or `body`, to which any later tag can add.
        self.reach.reads_root_attributes |=
            matches!(place, Place::Above | Place::Item(Item { is_named: false, .. }));
        self.start_tag(node, place, result)
    }

    /// For a function that needs only the start tag of `node`, and gives `result`.
    fn start_tag(&mut self, node: &Expr, place: Place, result: Place) -> Result<Place, Obstacle> {
        match place {
            Place::Set(set) if !set.is_document => self.force(node, place).map(|_| result),
            _ => Ok(result),
        }
    }
}

fn deeper(place: Place) -> Place {
    if let Place::Inside(depth) = place { Place::Inside(depth + 1) } else { place }
}

/// The place of the siblings of nodes at `place`. They are all there only if their parent is there whole.
fn beside(place: Place) -> Result<Place, Obstacle> {
    if matches!(place, Place::Inside(1..) | Place::Value) { Ok(place) } else { Err(READS_SIBLINGS) }
}

/// Whether `items` are some of one node's child elements.
fn lists_children(items: &Expr) -> bool {
    match items {
        Expr::For(each) => matches!(each.purpose, Purpose::Filter) && lists_children(&each.over),
        Expr::Select(select) => select.takes_elements(Axis::Children) && select.from.as_var().is_some(),
        _ => false,
    }
}
