//! Holds results with their types, apart from the documents that they came from.

use std::borrow::Cow;

use scrapec_runtime::extractor::Event;

use super::json::JsonWriter;

/// Any number of values, flat and in the order of their events. Clearing it keeps its memory.
#[derive(Clone, Default)]
pub(crate) struct Values {
    nodes: Vec<Node>,
    /// Each node's key and then its text, in the order of the nodes and with nothing between them.
    text: String,
    /// The lists and objects that have not ended.
    open: Vec<usize>,
    /// The length of the key that ends `text`, whose value is still to come.
    key_length: usize,
}

#[derive(Clone, Copy)]
struct Node {
    kind: Kind,
    /// Where in the text its key starts, and where it ends. An item's key is empty.
    key: (usize, usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// With its length in bytes.
    Text(usize),
    /// A cell from a line of JSON that its column needs only as text, with its length in bytes.
    Json(usize),
    /// With the number of nodes inside it, at any depth. They follow it.
    List(usize),
    Object(usize),
}

impl Values {
    pub(crate) fn clear(&mut self) {
        self.nodes.clear();
        self.text.clear();
        self.open.clear();
        self.key_length = 0;
    }

    /// The position that the next value gets.
    pub(crate) fn end(&self) -> usize {
        self.nodes.len()
    }

    /// The value at a position, or null at the end.
    pub(crate) fn at(&self, position: usize) -> Value<'_> {
        if position == self.end() {
            Value::NULL
        } else {
            Value { nodes: &self.nodes[position..], text: &self.text }
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, event: Event<'_>) {
        match event {
            Event::Null => self.push_node(Kind::Null),
            Event::Bool(value) => self.push_node(Kind::Bool(value)),
            Event::Int(value) => self.push_node(Kind::Int(value)),
            Event::Float(value) => self.push_node(Kind::Float(value)),
            Event::Text(text) => {
                self.push_node(Kind::Text(text.len()));
                self.text.push_str(text);
            }
            Event::Key(key) => {
                self.key_length = key.len();
                self.text.push_str(key);
            }
            Event::StartList | Event::StartObject => {
                self.open.push(self.end());
                self.push_node(Kind::Null);
            }
            Event::EndList => self.close(Kind::List),
            Event::EndObject => self.close(Kind::Object),
        }
    }

    pub(super) fn push_json(&mut self, json: &str) {
        self.push_node(Kind::Json(json.len()));
        self.text.push_str(json);
    }

    #[inline]
    fn push_node(&mut self, kind: Kind) {
        let end = self.text.len();
        self.nodes.push(Node { kind, key: (end - std::mem::take(&mut self.key_length), end) });
    }

    #[inline]
    fn close(&mut self, kind: impl FnOnce(usize) -> Kind) {
        let start = self.open.pop().expect("only what has started ends");
        self.nodes[start].kind = kind(self.end() - start - 1);
    }

    /// Moves the values of `other` to the end. It takes over their memory if it has no values of its own.
    pub(super) fn append(&mut self, other: &mut Values) {
        if self.nodes.is_empty() {
            std::mem::swap(self, other);
        } else {
            let shift = self.text.len();
            let shifted = |&Node { kind, key }: &Node| Node { kind, key: (key.0 + shift, key.1 + shift) };
            self.nodes.extend(other.nodes.iter().map(shifted));
            self.text.push_str(&other.text);
        }
        other.clear();
    }

    /// How much memory it holds.
    pub(super) fn capacity(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>() + self.text.capacity()
    }
}

/// One value in [`Values`].
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    /// Its own node is the first.
    nodes: &'a [Node],
    text: &'a str,
}

impl<'a> Value<'a> {
    pub(crate) const NULL: Self = Value { nodes: &[Node { kind: Kind::Null, key: (0, 0) }], text: "" };

    #[inline]
    pub(crate) fn kind(self) -> Kind {
        self.nodes[0].kind
    }

    /// Its name, if it is a member of an object.
    #[inline]
    pub(crate) fn key(self) -> &'a str {
        let (start, end) = self.nodes[0].key;
        &self.text[start..end]
    }

    #[inline]
    fn own_text(self, length: usize) -> &'a str {
        let start = self.nodes[0].key.1;
        &self.text[start..start + length]
    }

    #[inline]
    pub(crate) fn as_str(self) -> Option<&'a str> {
        if let Kind::Text(length) = self.kind() { Some(self.own_text(length)) } else { None }
    }

    /// What a cell shows: text as it is, any other value as JSON, and nothing for null.
    #[inline]
    pub(crate) fn to_text(self) -> Option<Cow<'a, str>> {
        match self.kind() {
            Kind::Null => None,
            Kind::Text(length) | Kind::Json(length) => Some(self.own_text(length).into()),
            _ => Some(self.to_json().into()),
        }
    }

    fn to_json(self) -> String {
        let mut json = Vec::with_capacity(32);
        self.write_json(&mut json);
        String::from_utf8(json).expect("JSON is UTF-8")
    }

    pub(crate) fn write_json(self, out: &mut Vec<u8>) {
        let mut writer = JsonWriter::new(out);
        self.emit(&mut |event| writer.push(event));
    }

    #[inline]
    fn inner_nodes(self) -> &'a [Node] {
        if let Kind::List(size) | Kind::Object(size) = self.kind() { &self.nodes[1..=size] } else { &[] }
    }

    /// The items of a list or the members of an object.
    #[inline]
    pub(crate) fn children(self) -> impl Iterator<Item = Value<'a>> + Clone {
        let mut rest = self.inner_nodes();
        std::iter::from_fn(move || {
            let child = (!rest.is_empty()).then_some(Value { nodes: rest, text: self.text })?;
            rest = &rest[1 + child.inner_nodes().len()..];
            Some(child)
        })
    }

    /// The members of an object, and none for any other value.
    #[inline]
    pub(crate) fn members(self) -> impl Iterator<Item = Value<'a>> {
        if let Kind::Object(_) = self.kind() { self } else { Value::NULL }.children()
    }

    /// The items of a list. Null has none, and any other value is its own only item.
    #[inline]
    pub(crate) fn items(self) -> impl Iterator<Item = Value<'a>> + Clone {
        let is_single = !matches!(self.kind(), Kind::Null | Kind::List(_));
        if is_single { Value::NULL } else { self }.children().chain(is_single.then_some(self))
    }

    /// The value that these keys lead to, or null.
    pub(crate) fn get(self, path: &[String]) -> Value<'a> {
        let member = |object: Value<'a>, key: &String| object.members().find(|member| member.key() == key);
        path.iter().try_fold(self, member).unwrap_or(Value::NULL)
    }

    /// How many positions after it `inner` is, unless that is no part of it.
    pub(crate) fn offset_of(self, inner: Value<'_>) -> Option<usize> {
        self.nodes.element_offset(&inner.nodes[0])
    }

    /// Visits the values under a dotted path such as `links.url`, which leads through lists.
    pub(crate) fn visit(self, path: &str, each: &mut dyn FnMut(Value<'a>)) {
        if let Kind::List(_) = self.kind() {
            self.children().for_each(|item| item.visit(path, each));
        } else if path.is_empty() {
            each(self);
        } else {
            for member in self.members() {
                path_after(path, member.key()).into_iter().for_each(|rest| member.visit(rest, each));
            }
        }
    }

    /// Whether it holds anything but null, empty text, and lists and objects of those.
    pub(crate) fn has_data(self) -> bool {
        let is_data =
            |node: &Node| !matches!(node.kind, Kind::Null | Kind::Text(0) | Kind::List(_) | Kind::Object(_));
        self.nodes[..=self.inner_nodes().len()].iter().any(is_data)
    }

    /// About how many bytes it takes in a column.
    pub(crate) fn size(self) -> usize {
        let inner = self.inner_nodes();
        let last = inner.last().unwrap_or(&self.nodes[0]);
        let last_length = if let Kind::Text(length) | Kind::Json(length) = last.kind { length } else { 0 };
        8 * (1 + inner.len()) + last.key.1 + last_length - self.nodes[0].key.1
    }

    /// Gives the events that it was made from.
    #[inline]
    pub(crate) fn emit(self, out: &mut impl FnMut(Event<'_>)) {
        match self.kind() {
            Kind::Null => out(Event::Null),
            Kind::Bool(value) => out(Event::Bool(value)),
            Kind::Int(value) => out(Event::Int(value)),
            Kind::Float(value) => out(Event::Float(value)),
            Kind::Text(length) | Kind::Json(length) => out(Event::Text(self.own_text(length))),
            Kind::List(_) | Kind::Object(_) => self.emit_container(out),
        }
    }

    fn emit_container(self, out: &mut impl FnMut(Event<'_>)) {
        let is_object = matches!(self.kind(), Kind::Object(_));
        out(if is_object { Event::StartObject } else { Event::StartList });
        for child in self.children() {
            if is_object {
                out(Event::Key(child.key()));
            }
            child.emit(out);
        }
        out(if is_object { Event::EndObject } else { Event::EndList });
    }
}

/// What is left of a dotted path after `name`, which may itself hold dots.
pub(crate) fn path_after<'p>(path: &'p str, name: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(name)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}
