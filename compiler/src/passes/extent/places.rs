//! Works out where the nodes of an expression lie, and so what a stream must hold to evaluate it.
//!
//! A window always has the start tags of the open elements, so testing those and moving down are free.
//! Anything else needs a node whole, and the matcher has to report that node.

use scrapec_runtime::stream::Role;

use super::Obstacle;
use super::hooks::{Address, ExprHook, address};
use super::slice::{READS_ALL_TEXT, is_input, takes_all_children};
use super::tree::Examiner;
use crate::ir::{Along, Expr, For, Function, Literal, Purpose, Type};

const READS_AROUND: Obstacle = "it reads the content of an element around the one that it is at";
const READS_SIBLINGS: Obstacle =
    "it depends on the position or the siblings of a record, or of an element around one";
const READS_ELSEWHERE: Obstacle = "it refers to a field or a path that later markup can add to";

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

    pub fn force(&mut self, expr: &Expr, place: Place) -> Result<Place, Obstacle> {
        match place {
            Place::Set(set) if set.is_document => return Err(READS_ALL_TEXT),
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

    pub fn place(&mut self, expr: &Expr) -> Result<Place, Obstacle> {
        match expr {
            _ if is_input(expr) => Err(READS_ALL_TEXT),
            Expr::Var(var) | Expr::Take(var) => Ok(match self.places.get(var) {
                Some(&Place::Item(item)) => Place::Item(Item { origin: address(expr), ..item }),
                place => place.copied().unwrap_or(Place::Value),
            }),
            Expr::Call { function, arguments, page } if *page == self.page && page.is_some() => {
                self.call(expr, *function, arguments)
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
            (Purpose::AnyAlong { axis: Along::Ancestors, .. }, Place::Value) => Place::Value,
            (Purpose::AnyAlong { axis: Along::Ancestors, .. }, _) => Place::Above,
            (Purpose::AnyAlong { axis: Along::Descendants | Along::Children, .. }, _) => {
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

    /// For a function that reads the input's page.
    fn call(&mut self, expr: &Expr, function: Function, arguments: &[Expr]) -> Result<Place, Obstacle> {
        use Function::*;
        match function {
            Document | Root => {
                return Ok(Place::Set(Set { is_document: true, is_named: true, ..Set::SINGLE }));
            }
            BaseUrl => self.reach.reads_base = true,
            WithIds | Outline => return Err(READS_ELSEWHERE),
            DynamicCss | DynamicXpathNodes | DynamicXpathTexts => {
                return Err("a selector depends on the page");
            }
            ChildrenWithin => {
                return self
                    .read(&arguments[1])
                    .map(|top| if top == Place::Above { top } else { Place::Inside(0) });
            }
            _ => {}
        }
        let [node, others @ ..] = arguments else { return Ok(Place::Value) };
        others.iter().try_for_each(|other| self.read(other).map(drop))?;
        let place = self.place(node)?;
        let to_children = matches!(function, ChildElements | ChildrenOrSelf);
        match (function, place) {
            (HasName | IsSpelled | NameContains | NodeName | LocalName | Key | HasKey, _)
            | (IsElement | IsText | IsComment | IsInstruction | IsDoctype, _)
            | (IsHtml | IsInQuirksMode | XmlBase, _) => self.start_tag(node, place, Place::Value),
            (HasLanguage, _) => {
                self.reach.reads_root_attributes = true;
                self.start_tag(node, place, Place::Value)
            }
            (Scope, Place::Inside(_)) => Ok(place),
            (AttributeValue | HasAttribute | MayMention | NamedValue | SpelledAttribute | Property, _)
            | (AttributeNode | Attributes, _) => {
                self.reach.reads_root_attributes |=
                    matches!(place, Place::Above | Place::Item(Item { is_named: false, .. }));
                let gives_nodes = matches!(function, AttributeNode | Attributes);
                self.start_tag(node, place, if gives_nodes { Place::Attribute } else { Place::Value })
            }
            (Parent | ParentElement | ParentNode | ParentOrSelf, Place::Inside(depth @ 1..)) => {
                Ok(Place::Inside(depth - 1))
            }
            (Parent | ParentElement | ParentNode | ParentOrSelf | Ancestors | AncestorsOrSelf, _)
            | (AllAncestors | AllAncestorsOrSelf, _) => self.start_tag(node, place, Place::Above),
            (PreviousElement | NextElement | FollowingSiblings | PrecedingSiblings | LaterElements, _)
            | (AllFollowingSiblings | AllPrecedingSiblings, _) => beside(place),
            (Position | PositionFromEnd | TypePosition | TypePositionFromEnd | NodeIndex | Tail, _) => {
                beside(place).map(|_| Place::Value)
            }
            (Following | Preceding | AllFollowing | AllPreceding, _) => Err(READS_SIBLINGS),
            (Outermost, Place::Set(set)) => Ok(Place::Set(Set { is_flat: true, ..set })),
            (Outermost, _) => Ok(place),
            (
                ChildElements | ChildrenOrSelf | ChildrenBetween | ChildrenKeyed | ChildrenHaving
                | ElementsInside,
                _,
            ) => {
                if let (ChildrenOrSelf, Some(page)) = (function, self.page) {
                    let hook =
                        ExprHook::NoteChildOrParent { name: others[0].clone(), parts: self.slice.part, page };
                    self.hooks.on_expr(address(expr), hook);
                }
                if !to_children
                    && function != ElementsInside
                    && matches!(place, Place::Set(_) | Place::Item(_))
                {
                    self.count_children(node, others)?;
                }
                let is_flat = function != ElementsInside;
                match place {
                    Place::Set(set) => Ok(Place::Set(set.derived(set.is_ordered, is_flat))),
                    Place::Item(one) => {
                        Ok(Place::Item(Item { is_flat: is_flat && one.is_flat, is_named: false, ..one }))
                    }
                    _ => self.force(node, place).map(deeper),
                }
            }
            // Text is dropped from elements that are not held.
            (Children | NodesInside | DescendantsOrSelf | AllDescendantsOrSelf, Place::Set(set)) => {
                if set.is_document {
                    return Err("it counts or takes nodes of every kind, anywhere in the document");
                }
                self.note(address(node), Role::Tested);
                Ok(Place::Set(set.derived(set.is_ordered, false)))
            }
            (Children | NodesInside, _) => self.force(node, place).map(deeper),
            (DescendantsOrSelf | AllDescendantsOrSelf, _) => self.force(node, place),
            _ if self.slice.plan.type_of(expr).item() == Type::Node => {
                Err("it moves between nodes in a way that needs the whole tree")
            }
            _ => self.force(node, place).map(|_| Place::Value),
        }
    }

    /// Keeps the positions of those children of `parent` that a call with these `bounds` asks for.
    fn count_children(&mut self, parent: &Expr, bounds: &[Expr]) -> Result<(), Obstacle> {
        use Literal::{Bool, Int};
        match (bounds, self.page) {
            _ if takes_all_children(bounds) => {}
            (
                [
                    ..,
                    Expr::Literal(Int(_)),
                    Expr::Literal(Int(count @ ..=0xFFFF)),
                    Expr::Literal(Bool(false)),
                ],
                Some(page),
            ) => {
                self.hooks.on_expr(
                    address(parent),
                    ExprHook::CountChildren { count: *count, parts: self.slice.part, page },
                );
            }
            _ => return Err(READS_SIBLINGS),
        }
        Ok(())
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

/// The place of the siblings of nodes at `place`.
fn beside(place: Place) -> Result<Place, Obstacle> {
    if matches!(place, Place::Inside(1..) | Place::Value) { Ok(place) } else { Err(READS_SIBLINGS) }
}

/// Whether `items` are some of one node's child elements.
fn lists_children(items: &Expr) -> bool {
    match items {
        Expr::For(each) => matches!(each.purpose, Purpose::Filter) && lists_children(&each.over),
        Expr::Call { function: Function::ChildElements, arguments, .. } => {
            matches!(arguments[0], Expr::Var(_))
        }
        _ => false,
    }
}
