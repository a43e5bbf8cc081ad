//! Restores the text of markup written in place, from the positions of its tokens.

use proc_macro2::{Delimiter, LineColumn, Span, TokenStream, TokenTree};

use super::plan_embedded;
use crate::ir::Plan;
use crate::source::Language;

const QUOTE_IT: &str = "put it inside a quoted attribute value, or quote the whole pattern: \
                        `scrape! { struct Name = scrapemark \"...\"; }`";

/// A token, or one delimiter of a group.
struct Word {
    text: String,
    span: Span,
}

pub(super) fn plan(markup: TokenStream) -> syn::Result<Plan> {
    let mut words = Vec::new();
    flatten(markup, &mut words);
    let Some(first) = words.first() else {
        return Err(syn::Error::new(Span::call_site(), "expected markup, or `struct Name = file \"path\";`"));
    };
    if words.len() == 1 && first.text.trim_start_matches(['r', '#']).starts_with('"') {
        let message = "a pattern in a string needs a name: `scrape! { struct Name = scrapemark \"...\"; }`";
        return Err(syn::Error::new(first.span, message));
    }
    if let Some((span, comment)) = dropped_comment(&words) {
        let message =
            format!("Rust takes `{comment}` for a comment and drops it from the pattern; {QUOTE_IT}");
        return Err(syn::Error::new(span, message));
    }
    let text = restore(&words);
    plan_embedded(&text, Language::ScrapeMark, first.span, &text, |offset| offset)
        .map_err(|error| syn::Error::new(first.span, error))
}

fn flatten(tokens: TokenStream, words: &mut Vec<Word>) {
    for token in tokens {
        let TokenTree::Group(group) = token else {
            words.push(Word { text: token.to_string(), span: token.span() });
            continue;
        };
        let (open, close) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::None => ("", ""),
        };
        words.extend((!open.is_empty()).then(|| Word { text: open.to_owned(), span: group.span_open() }));
        flatten(group.stream(), words);
        words.extend((!close.is_empty()).then(|| Word { text: close.to_owned(), span: group.span_close() }));
    }
}

/// The words, with the line breaks and spaces that their positions call for.
fn restore(words: &[Word]) -> String {
    let mut text = String::new();
    let mut previous: Option<Span> = None;
    for word in words {
        let start = word.span.start();
        match previous.map(|span| (span.start(), span.end())) {
            // The two halves of a lifetime share one span.
            Some((earlier, _)) if earlier == start => {}
            Some((_, end)) if start.line > end.line => {
                text += &("\n".repeat(start.line - end.line) + &" ".repeat(start.column));
            }
            Some((_, end)) if start >= end => text += &" ".repeat(start.column - end.column),
            // Another macro put these side by side.
            Some(_) => text.push(' '),
            None => {}
        }
        text += &word.text;
        previous = Some(word.span);
    }
    text
}

/// The first comment in or beside the markup. Tokens do not show one, so this reads their file.
fn dropped_comment(words: &[Word]) -> Option<(Span, &'static str)> {
    let first = words.first()?.span;
    let file = std::fs::read_to_string(first.local_file()?).ok()?;
    let lines: Vec<&str> = file.trim_start_matches('\u{FEFF}').lines().collect();
    let line = |number: usize| lines.get(number.checked_sub(1)?).copied();
    let split = |at: LineColumn| {
        let line = line(at.line)?;
        Some(line.split_at(line.char_indices().nth(at.column).map_or(line.len(), |(offset, _)| offset)))
    };
    let comment = |text: &str| ["//", "/*"].into_iter().find(|mark| text.trim_start().starts_with(mark));
    let is_text = |text: &&str| !text.trim().is_empty();

    // An editor's unsaved text, or another macro's tokens, may not be what the file has there.
    let (before, from_first) = split(first.start())?;
    let first_text = first.source_text()?;
    if !from_first.starts_with(first_text.lines().next()?) {
        return None;
    }
    let earlier_line = (1..first.start().line).rev().filter_map(line).find(is_text);
    let opening = earlier_line.filter(|_| !is_text(&before)).unwrap_or_default();
    let after_opening =
        opening.rsplit_once("!").map_or(opening, |(_, rest)| rest).trim_start_matches([' ', '(', '[', '{']);
    if let Some(mark) = comment(opening).or(comment(after_opening)) {
        return Some((first, mark));
    }
    words.iter().filter(|word| word.span.file() == first.file()).find_map(|word| {
        let (at, rest) = (split(word.span.start())?.1, split(word.span.end())?.1);
        let following =
            std::iter::once(rest).chain((word.span.end().line + 1..).map_while(line)).find(is_text);
        // A doc comment does make tokens, which start where it does.
        Some((word.span, comment(at).or(following.and_then(comment))?))
    })
}
