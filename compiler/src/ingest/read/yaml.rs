//! YAML as a tree of raw scalars with their bytes, so that `no` and `007` stay as typed.

use std::collections::BTreeMap;
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle};

pub const DEEPEST: usize = 64;
/// How many times its own length a text may grow through aliases.
const MOST_GROWTH: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub value: Value,
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text {
        text: String,
        is_quoted: bool,
    },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
    /// Its fault has been reported.
    Broken,
}

/// Why a text is not YAML, and at which byte.
#[derive(Debug)]
pub struct Fault {
    pub message: String,
    pub at: usize,
}

impl Node {
    pub fn plain(text: &str, bytes: Range<usize>) -> Self {
        Self { value: Value::Text { text: text.to_owned(), is_quoted: false }, bytes }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text { text, .. } => Some(text),
            _ => None,
        }
    }

    /// Its JSON form. An unquoted scalar that is a JSON number, flag or null becomes one.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Text { text, is_quoted } => serde_json::from_str(text)
                .ok()
                .filter(|_| !is_quoted)
                .unwrap_or_else(|| text.as_str().into()),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(pairs) => pairs
                .iter()
                .map(|(key, value)| (key.text().unwrap_or_default(), value.to_json()))
                .collect(),
            Value::Broken => serde_json::Value::Null,
        }
    }

    /// The node at a JSON pointer, or its nearest ancestor.
    pub fn nearest(&self, pointer: &str) -> &Self {
        let mut node = self;
        for step in
            pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~"))
        {
            let inner = match &node.value {
                Value::List(items) => step.parse().ok().and_then(|index: usize| items.get(index)),
                Value::Map(pairs) => {
                    pairs.iter().find(|(key, _)| key.text() == Some(&step)).map(|pair| &pair.1)
                }
                _ => None,
            };
            let Some(inner) = inner else { break };
            node = inner;
        }
        node
    }
}

/// Parses one range of a text. The nodes' bytes count from the start of the whole text.
pub fn parse(text: &str, range: Range<usize>) -> Result<Node, Fault> {
    let (offset, source) = (range.start, &text[range.clone()]);
    let mut tree = Tree {
        text,
        open: Vec::new(),
        anchors: BTreeMap::new(),
        weight: 0,
        anchored: 0,
        root: None,
    };
    for event in Parser::new_from_str(source) {
        let (event, span) = event.map_err(|error| Fault {
            message: error.info(),
            at: offset + error.marker().byte_offset().unwrap_or_default(),
        })?;
        let bytes = span.byte_range().unwrap_or_default();
        let at = offset + bytes.start;
        let refuse = |message: &str| Err(Fault { message: message.to_owned(), at });
        if span.tag_span().is_some() {
            return refuse("a value that starts with `!` must be quoted");
        }
        tree.take(event, at..offset + bytes.end);
        if tree.open.len() + tree.open.last().map_or(0, |open| open.depth) > DEEPEST {
            return refuse("it nests deeper than the limit of 64");
        }
        if tree.weight.max(tree.anchored) > (source.len() + 64) * MOST_GROWTH {
            return refuse("its aliases multiply it");
        }
    }
    Ok(tree.root.unwrap_or(Node { value: Value::Map(Vec::new()), bytes: range }))
}

struct Tree<'a> {
    text: &'a str,
    open: Vec<Open>,
    anchors: BTreeMap<usize, (Node, Size)>,
    /// The nodes and bytes made so far.
    weight: usize,
    /// The weight of the copies that are kept for aliases.
    anchored: usize,
    root: Option<Node>,
}

struct Open {
    items: Vec<Node>,
    start: usize,
    anchor: usize,
    weight_before: usize,
    /// Of its deepest item.
    depth: usize,
}

/// What a node adds wherever an alias repeats it.
#[derive(Clone, Copy)]
struct Size {
    weight: usize,
    /// A scalar's is 0.
    depth: usize,
}

impl Tree<'_> {
    fn take(&mut self, event: Event, bytes: Range<usize>) {
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let size = Size { weight: value.len() + 1, depth: 0 };
                self.weight += size.weight;
                let is_quoted = !matches!(style, ScalarStyle::Plain { .. });
                let value = Value::Text { text: value.into_owned(), is_quoted };
                self.add(Node { value, bytes }, anchor_id, size);
            }
            Event::Alias { anchor_id, .. } => {
                let unfinished = || (Node::plain("", 0..0), Size { weight: 1, depth: 0 });
                let (node, size) = self.anchors.get(&anchor_id).cloned().unwrap_or_else(unfinished);
                self.weight += size.weight;
                self.add(Node { bytes, ..node }, 0, size);
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                self.open.push(Open {
                    items: Vec::new(),
                    start: bytes.start,
                    anchor: anchor_id,
                    weight_before: self.weight,
                    depth: 0,
                });
                self.weight += 1;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(Open { items, start, anchor, weight_before, depth }) = self.open.pop()
                else {
                    return;
                };
                let last_end = items.last().map_or(start, |last| last.bytes.end);
                let is_bracketed = self.text[start..].starts_with(['[', '{']);
                let bytes =
                    start..if is_bracketed { bytes.end.max(last_end) } else { last_end.max(start) };
                let node = if matches!(event, Event::SequenceEnd { .. }) {
                    self.list(items, bytes)
                } else {
                    map(items, bytes)
                };
                self.add(
                    node,
                    anchor,
                    Size { weight: self.weight - weight_before, depth: depth + 1 },
                );
            }
            _ => {}
        }
    }

    /// To YAML an unquoted `[[wikilink]]` is a list in a list.
    fn list(&self, items: Vec<Node>, bytes: Range<usize>) -> Node {
        let source = self.text.get(bytes.clone()).unwrap_or_default();
        let inside = source.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]"));
        if inside.is_some_and(|inside| !inside.contains(['[', ']'])) {
            return Node::plain(source, bytes);
        }
        Node { value: Value::List(items), bytes }
    }

    fn add(&mut self, node: Node, anchor: usize, size: Size) {
        if anchor != 0 {
            self.anchored += size.weight;
            self.anchors.insert(anchor, (node.clone(), size));
        }
        match self.open.last_mut() {
            Some(parent) => {
                parent.depth = parent.depth.max(size.depth);
                parent.items.push(node);
            }
            None => self.root = Some(node),
        }
    }
}

fn map(items: Vec<Node>, bytes: Range<usize>) -> Node {
    let mut items = items.into_iter();
    let pairs = std::iter::from_fn(|| Some((items.next()?, items.next()?))).collect();
    Node { value: Value::Map(pairs), bytes }
}
