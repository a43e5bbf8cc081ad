//! The shape of the result, which the captures' names alone decide.

use super::ast::{Capture, Id, Item, Scalar, Special};
use crate::limits;
use crate::mistake::Mistake;

/// The repeats around something, outermost first.
pub(super) type Scope = [Id];

/// One key of an object or record.
pub(super) struct Member {
    pub key: String,
    pub shape: Shape,
    /// The keys inside an object or record.
    pub members: Vec<Member>,
    /// Every capture that goes into it, with its scope. There is at least one.
    pub captures: Vec<(Id, Vec<Id>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Value(Scalar),
    Values(Scalar),
    Object,
    Records,
}

/// The members of the result.
pub(super) fn of(items: &[Item], mistakes: &mut Vec<Mistake>) -> Vec<Member> {
    let mut collector = Collector { members: Vec::new(), scope: Vec::new(), mistakes };
    collector.sequence(items, 0);
    collector.members
}

struct Collector<'m> {
    members: Vec<Member>,
    scope: Vec<Id>,
    mistakes: &'m mut Vec<Mistake>,
}

impl Collector<'_> {
    fn sequence(&mut self, items: &[Item], depth: usize) {
        for item in items {
            match item {
                Item::Words(..) => {}
                // Tags and specials are each limited while parsing. This limits the two together.
                Item::Tag(tag) if depth >= limits::depth() => {
                    self.mistakes.push(limits::too_deep(tag.span.clone()))
                }
                Item::Tag(tag) => {
                    tag.attributes.iter().for_each(|attribute| self.sequence(&attribute.value, depth + 1));
                    self.sequence(&tag.content, depth + 1);
                }
                Item::Special(Special::Capture(capture)) => {
                    if let Err(mistake) = self.add(capture) {
                        self.mistakes.push(mistake);
                    }
                }
                Item::Special(Special::Repeat { id, body }) => {
                    self.scope.push(*id);
                    self.sequence(body, depth + 1);
                    self.scope.pop();
                }
                Item::Special(Special::Follow { body, .. }) => self.sequence(body, depth + 1),
            }
        }
    }

    fn add(&mut self, capture: &Capture) -> Result<(), Mistake> {
        let mut members = &mut self.members;
        for (step, key) in capture.path.iter().enumerate() {
            let shape = match (key.is_list, step + 1 == capture.path.len()) {
                (false, true) => Shape::Value(capture.scalar()),
                (true, true) => Shape::Values(capture.scalar()),
                (false, false) => Shape::Object,
                (true, false) => Shape::Records,
            };
            let index = members.iter().position(|member| member.key == key.name).unwrap_or_else(|| {
                members.push(Member {
                    key: key.name.clone(),
                    shape,
                    members: Vec::new(),
                    captures: Vec::new(),
                });
                members.len() - 1
            });
            let member = &mut members[index];
            if member.shape != shape {
                let (name, here, earlier) =
                    (capture.name(step + 1), shape.describe(), member.shape.describe());
                return Err(Mistake::new(
                    capture.span.clone(),
                    format!("`{name}` is {here} here, but {earlier} earlier"),
                )
                .help("a key has one shape and one type: rename one of the two, or make them agree"));
            }
            member.captures.push((capture.id(), self.scope.clone()));
            members = &mut member.members;
        }
        Ok(())
    }
}

impl Shape {
    fn describe(self) -> String {
        let noun = |scalar| match scalar {
            Scalar::Text => "string",
            Scalar::Int => "integer",
            Scalar::Float => "float",
            Scalar::Bool => "boolean",
            Scalar::Date => "date",
            Scalar::Timestamp => "datetime",
            Scalar::Duration => "duration",
        };
        match self {
            Shape::Value(scalar) => format!("a single {}", noun(scalar)),
            Shape::Values(scalar) => format!("a list of {}s", noun(scalar)),
            Shape::Object => "an object".to_owned(),
            Shape::Records => "a list of records".to_owned(),
        }
    }
}

impl Member {
    /// For a list, the repeat whose iterations make its items.
    pub fn row_scope(&self) -> &Scope {
        if let Some(inner) = self.sole_inner_list() {
            let inner = inner.row_scope();
            return if inner.len() > 1 { &inner[..inner.len() - 1] } else { inner };
        }
        let first = &self.captures[0].1;
        let shared = |scope: &Scope| first.iter().zip(scope).take_while(|(a, b)| a == b).count();
        &first[..self.captures.iter().map(|(_, scope)| shared(scope)).min().unwrap_or(0)]
    }

    /// The list that all this member's captures go on into.
    fn sole_inner_list(&self) -> Option<&Member> {
        let [only] = self.members.as_slice() else { return None };
        match only.shape {
            Shape::Values(_) | Shape::Records => Some(only),
            Shape::Object => only.sole_inner_list(),
            Shape::Value(_) => None,
        }
    }

    /// Whether some capture stands directly in `scope`, and so happens in each of its iterations.
    pub fn is_captured_in(&self, scope: &Scope) -> bool {
        self.captures.iter().any(|(_, own)| own == scope)
    }

    /// Whether each single value here, looking into objects but not lists, is captured exactly once
    /// in each iteration of `scope`.
    pub fn is_set_once_in(&self, scope: &Scope) -> bool {
        match self.shape {
            Shape::Value(_) => self.captures.len() == 1 && self.is_captured_in(scope),
            Shape::Object => self.members.iter().all(|member| member.is_set_once_in(scope)),
            Shape::Values(_) | Shape::Records => true,
        }
    }
}
