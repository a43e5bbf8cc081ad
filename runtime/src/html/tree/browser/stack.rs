//! The stack of open elements, and searches of it that stay cheap however deep it is.

use std::borrow::Cow;
use std::ops::{Index, IndexMut, Range};

use super::context::*;
use super::traits::{FOSTERS, Scope, Traits};
use crate::html::tape::{Namespace, Tape};
use crate::html::tokenizer::name_range;
use crate::html::tree::open_names::{NEAR, OpenNames};
use crate::{Name, TextKind, decode};

#[derive(Clone, Copy)]
pub(super) struct OpenElement {
    /// Its `Open`. A copy made by the adoption agency, which is not on the tape yet, has its original's.
    pub entry: u32,
    pub context: u32,
    /// Its item in the list of formatting elements, or 0.
    pub item: u32,
    pub name: Name,
    pub namespace: Namespace,
}

impl OpenElement {
    const DOCUMENT: OpenElement =
        OpenElement::html(0, Name::NONE, Mode::Body.bit() | ONE_FORMATTING | TRACKED);

    #[inline(always)]
    pub const fn html(entry: u32, name: Name, context: u32) -> OpenElement {
        OpenElement { entry, context, item: 0, name, namespace: Namespace::Html }
    }

    #[inline(always)]
    pub fn has(&self, bits: u32) -> bool {
        self.context & bits != 0
    }

    /// Its name if it is an HTML element.
    #[inline]
    pub fn html_name(&self) -> Name {
        if self.is_foreign() || self.has(REMOVED) { Name::NONE } else { self.name }
    }

    #[inline]
    pub fn is_foreign(&self) -> bool {
        self.namespace != Namespace::Html
    }

    #[inline]
    pub fn traits(&self) -> &'static Traits {
        match (self.namespace, self.name) {
            (Namespace::Html, name) if !self.has(REMOVED) => Traits::of(name),
            (Namespace::MathMl, Name::ANNOTATION_XML) => &Traits::FOREIGN_WALL,
            _ if self.has(HOLDS_HTML | HOLDS_TEXT) => &Traits::FOREIGN_WALL,
            _ => &Traits::NEUTRAL,
        }
    }

    #[inline]
    pub fn is_wall(&self, scope: Scope) -> bool {
        self.traits().walls & scope.bit() != 0
    }

    /// Whether its context is all there is to know about the tags and text directly inside it.
    #[inline]
    pub fn is_regular(&self) -> bool {
        !self.is_foreign() && (self.has(FLOW_MODES | Mode::Head.bit()) || self.traits().is(FOSTERS))
    }
}

pub(super) struct Stack {
    /// The document, then the open elements up to `depth`, then spare room.
    pub elements: Vec<OpenElement>,
    pub depth: usize,
    /// Steps taken that no tag pays for by being pushed or popped.
    pub unpaid_steps: usize,
    names: OpenNames,
    /// For each element that `names` has seen, and the document, the depth of each scope's nearest wall.
    walls: Vec<[u32; Scope::COUNT]>,
}

impl Stack {
    pub fn new() -> Stack {
        let elements = vec![OpenElement::DOCUMENT; 32];
        Stack { elements, depth: 0, unpaid_steps: 0, names: OpenNames::default(), walls: Vec::new() }
    }

    #[inline(always)]
    pub fn current(&self) -> &OpenElement {
        &self.elements[self.depth]
    }

    /// Pushes an element whose context so far has only its own bits.
    #[inline]
    pub fn push(&mut self, mut element: OpenElement) {
        let parent = self.current();
        element.context |= element.traits().context_in(parent.context);
        if !parent.is_regular() {
            element.context |= ENDS_WITH_CARE;
        }
        if self.depth + 2 >= self.elements.len() {
            self.elements.resize(self.elements.len() * 2, OpenElement::DOCUMENT);
        }
        self.depth += 1;
        self.elements[self.depth] = element;
    }

    /// Gives another mode to the element that set the current one, and to those inside it.
    pub fn switch_to(&mut self, mode: Mode) {
        for open in self.elements[..=self.depth].iter_mut().rev() {
            open.context = open.context & !MODES | mode.bit();
            if open.traits().adds & MODES != 0 {
                break;
            }
        }
    }

    /// The depth of the innermost element called `name`, if it is in `scope`. The scope `Foreign`
    /// finds SVG and MathML, and the others HTML. A name that is not known is written at `tag`.
    #[inline]
    pub fn find(&mut self, name: Name, tag: usize, scope: Scope, source: &str, tape: &Tape) -> Option<usize> {
        let is_foreign = scope == Scope::Foreign;
        for depth in (self.depth.saturating_sub(NEAR) + 1..=self.depth).rev() {
            let open = &self.elements[depth];
            if open.name == name
                && open.is_foreign() == is_foreign
                && !open.has(REMOVED)
                && (name.is_known()
                    || spelling(source, tag)
                        .eq_ignore_ascii_case(&spelling(source, tape[open.entry].start as usize)))
            {
                return Some(depth);
            }
            if open.is_wall(scope) {
                return None;
            }
        }
        self.catch_up(source, tape);
        let depth = self.names.innermost(&key(name, tag, is_foreign, source))?;
        (depth >= self.walls[self.depth][scope as usize] as usize).then_some(depth)
    }

    /// Whether the element at `depth` is in the default scope.
    pub fn is_in_scope(&mut self, depth: usize, source: &str, tape: &Tape) -> bool {
        if self.depth - depth <= NEAR {
            return !self.elements[depth + 1..=self.depth].iter().any(|open| open.is_wall(Scope::Default));
        }
        self.catch_up(source, tape);
        depth >= self.walls[self.depth][Scope::Default as usize] as usize
    }

    #[cold]
    fn catch_up(&mut self, source: &str, tape: &Tape) {
        let elements = &self.elements;
        let name_at = |depth: usize| match &elements[depth] {
            open if open.has(REMOVED) => String::new(),
            open => key(open.name, tape[open.entry].start as usize, open.is_foreign(), source),
        };
        let unchanged = self.names.catch_up(self.depth, |depth| elements[depth].entry, name_at);
        self.walls.resize(unchanged + 1, [0; Scope::COUNT]);
        for (depth, open) in elements.iter().enumerate().take(self.depth + 1).skip(unchanged + 1) {
            let (outer, walls) = (self.walls[depth - 1], open.traits().walls);
            self.walls.push(std::array::from_fn(|scope| {
                if walls >> scope & 1 != 0 { depth as u32 } else { outer[scope] }
            }));
        }
        // Indexing a name takes as long as this many steps of a search.
        self.unpaid_steps += 16 * (self.depth - unchanged);
    }

    /// Takes an element off the stack, other than the current one, and leaves it open on the tape.
    pub fn remove(&mut self, depth: usize) {
        self.elements[depth].context |= REMOVED;
        self.elements[depth + 1].context |= ENDS_WITH_CARE;
        self.refresh(depth..depth + 1);
    }

    /// Puts no more elements than there were in the place of those in `range`, and gives the depth after the last.
    pub fn replace(&mut self, range: Range<usize>, elements: &[OpenElement]) -> usize {
        // A few gaps spare moving the many elements inside, which each of a run of end tags would do again.
        let (spare, inside) = (range.len() - elements.len(), self.depth + 1 - range.end);
        let start = range.start + if inside > NEAR && spare.saturating_pow(2) < inside { spare } else { 0 };
        let end = start + elements.len();
        let outer = self.elements[range.start];
        let gap =
            OpenElement::html(outer.entry, Name::NONE, outer.context & INHERITED | TRACKED | REMOVED | GAP);
        self.elements[range.start..start].fill(gap);
        self.elements[start..end].copy_from_slice(elements);
        self.unpaid_steps += range.len();
        if end < range.end {
            self.elements.copy_within(range.end..=self.depth, end);
            self.depth -= range.end - end;
            self.unpaid_steps += self.depth - range.start;
        }
        self.refresh(range.start..end);
        end
    }

    /// Passes on what has changed about the elements in `changed` to those inside them.
    fn refresh(&mut self, changed: Range<usize>) {
        const PASSED_ON: u32 = INHERITED & !MODES;
        self.forget_from(changed.start);
        for depth in changed.start..=self.depth {
            let open = self.elements[depth];
            let context = open.traits().context_in(self.elements[depth - 1].context) & PASSED_ON;
            if depth >= changed.end && context == open.context & PASSED_ON {
                break;
            }
            self.elements[depth].context = open.context & !PASSED_ON | context;
            self.unpaid_steps += 1;
        }
    }

    /// Says that the elements from `depth` on are not what they were, though their entries may be.
    pub fn forget_from(&mut self, depth: usize) {
        self.names.keep(depth - 1);
    }
}

fn spelling(source: &str, tag: usize) -> Cow<'_, str> {
    decode(&source[name_range(source.as_bytes(), tag)], TextKind::Raw)
}

fn key(name: Name, tag: usize, is_foreign: bool, source: &str) -> String {
    let spelling = if name.is_known() { name.spelling().into() } else { spelling(source, tag) };
    spelling.to_ascii_lowercase() + if is_foreign { "/" } else { "" }
}

impl Index<usize> for Stack {
    type Output = OpenElement;

    #[inline(always)]
    fn index(&self, depth: usize) -> &OpenElement {
        &self.elements[depth]
    }
}

impl IndexMut<usize> for Stack {
    #[inline(always)]
    fn index_mut(&mut self, depth: usize) -> &mut OpenElement {
        &mut self.elements[depth]
    }
}
