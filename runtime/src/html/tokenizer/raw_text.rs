//! Finds the end of an element that holds text only.

use super::attributes::ends_name;
use crate::simd::{BLOCK, Block, Instructions, Lanes, with_lanes};

/// Where the end tag of `element` starts, for text that starts at `from`.
pub(super) fn end(instructions: Instructions, input: &[u8], from: usize, element: &str) -> Option<usize> {
    let mut at = from;
    loop {
        at = next_markup(instructions, input, at)?;
        if is_tag(&input[at..], "</", element) {
            return Some(at);
        }
        at += 1;
    }
}

/// As [`end`], for script data, in which `<!-- <script>` hides the next `</script>`.
pub(super) fn script_end(
    instructions: Instructions,
    input: &[u8],
    from: usize,
    element: &str,
) -> Option<usize> {
    let mut at = from;
    loop {
        at = next_markup(instructions, input, at)?;
        if input[at..].starts_with(b"<!--") {
            at = escape_end(input, at + 4, element)?;
        }
        if is_tag(&input[at..], "</", element) {
            return Some(at);
        }
        at += 1;
    }
}

/// Where an escape in a script ends: at the `>` of `-->`, or at the script's own end tag.
fn escape_end(input: &[u8], from: usize, element: &str) -> Option<usize> {
    let mut in_nested_script = false;
    memchr::memchr2_iter(b'<', b'>', &input[from..]).map(|at| from + at).find(|&at| {
        let rest = &input[at..];
        if rest[0] == b'>' {
            return input[..at].ends_with(b"--");
        }
        if in_nested_script {
            in_nested_script = !is_tag(rest, "</", "script");
            return false;
        }
        in_nested_script = is_tag(rest, "<", "script");
        is_tag(rest, "</", element)
    })
}

fn is_tag(source: &[u8], opening: &str, name: &str) -> bool {
    let Some(rest) = source.strip_prefix(opening.as_bytes()) else { return false };
    !name.is_empty()
        && rest.get(name.len()).is_some_and(|&byte| ends_name(byte))
        && rest[..name.len()].eq_ignore_ascii_case(name.as_bytes())
}

/// The next `</` or `<!`. Scripts are full of other `<`.
fn next_markup(instructions: Instructions, input: &[u8], from: usize) -> Option<usize> {
    with_lanes!(instructions, lanes => {
        let (mut at, mut ended_on_bracket) = (from, 0);
        while at < input.len() {
            let block = lanes.load(input, at);
            lanes.prefetch(input, at);
            let brackets = block.equal(b'<');
            let found = (brackets << 1 | ended_on_bracket) & (block.equal(b'/') | block.equal(b'!'));
            if found != 0 {
                return Some(at + found.trailing_zeros() as usize - 1);
            }
            ended_on_bracket = brackets >> 63;
            at += BLOCK;
        }
        None
    })
}
