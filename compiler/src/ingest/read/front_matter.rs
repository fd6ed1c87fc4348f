//! The YAML at the top of a page. One bad line does not hide the others.

use std::ops::Range;

use super::yaml::{self, Fault, Node, Value};
use crate::text::line_ranges;

/// Where a page's front matter lies, between its fences.
#[derive(Clone, Debug)]
pub struct Fenced {
    pub bytes: Range<usize>,
    pub is_closed: bool,
}

/// The keys and values of a page.
#[derive(Debug, Default)]
pub struct FrontMatter {
    pub pairs: Vec<(Node, Node)>,
    pub faults: Vec<Fault>,
}

pub fn find(page: &str) -> Option<Fenced> {
    let is_blank = |line: &Range<usize>| page[line.clone()].trim().is_empty();
    let mut lines = line_ranges(page).skip_while(is_blank);
    let start = lines.next().filter(|line| page[line.clone()].trim() == "---")?.end;
    let mut first_blank = None;
    for line in lines {
        if matches!(page[line.clone()].trim_end(), "---" | "...") {
            return Some(Fenced { bytes: start..line.start, is_closed: true });
        }
        first_blank = first_blank.or(is_blank(&line).then_some(line.start));
    }
    Some(Fenced { bytes: start..first_blank.unwrap_or(page.len()), is_closed: false })
}

impl FrontMatter {
    pub fn read(page: &str, fenced: &Fenced) -> Self {
        let mut matter = Self::default();
        match yaml::parse(page, fenced.bytes.clone()) {
            Ok(Node { value: Value::Map(pairs), .. }) => matter.pairs = pairs,
            _ => {
                blocks(page, fenced.bytes.clone()).for_each(|block| matter.read_block(page, block))
            }
        }
        for (key, value) in &mut matter.pairs {
            if value.bytes.is_empty() || page[value.bytes.clone()].trim() == ":" {
                let after_colon = page[key.bytes.end..]
                    .find(':')
                    .map_or(key.bytes.end, |at| key.bytes.end + at + 1);
                *value = Node::plain("", after_colon..after_colon);
            }
        }
        if !fenced.is_closed {
            let message = "it is never closed by a line `---`".to_owned();
            matter.faults.push(Fault { message, at: fenced.bytes.end.saturating_sub(1) });
        }
        matter
    }

    fn read_block(&mut self, page: &str, block: Range<usize>) {
        let fault = match yaml::parse(page, block.clone()) {
            Ok(Node { value: Value::Map(pairs), .. }) => return self.pairs.extend(pairs),
            Ok(_) => Fault {
                message: "this line is not `field: value`, with a space after the colon".into(),
                at: block.start,
            },
            Err(fault) => fault,
        };
        let source = page[block.clone()].trim_end();
        let Some((key, value)) = source.split_once(':') else { return self.faults.push(fault) };
        let key = Node::plain(key.trim(), block.start..block.start + key.len());
        let (value, end) = (value.trim_start(), block.start + source.len());
        let bytes = end - value.len()..end;
        // Editors write links unquoted, which YAML refuses.
        if value.starts_with(['[', '!'])
            && (value.ends_with("]]") || value.contains("]("))
            && !value.contains('\n')
        {
            self.pairs.push((key, Node::plain(value, bytes)));
        } else {
            self.faults.push(Fault { at: fault.at.min(end.saturating_sub(1)), ..fault });
            self.pairs.push((key, Node { value: Value::Broken, bytes }));
        }
    }
}

/// Each line that starts a key, with the lines under it.
fn blocks(page: &str, within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let continues = |c: char| c.is_whitespace() || matches!(c, '-' | '#' | ']' | '}');
    let mut starts: Vec<usize> = line_ranges(&page[within.clone()])
        .map(|line| within.start + line.start)
        .filter(|&start| start == within.start || !page[start..].starts_with(continues))
        .collect();
    starts.push(within.end);
    (1..starts.len()).map(move |next| starts[next - 1]..starts[next])
}
