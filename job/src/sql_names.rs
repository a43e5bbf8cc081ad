//! Reads the names out of SQL text.

/// The names between separators, without their quotes: `"a b"`, `` `a b` ``, `[a b]` or `'a b'`.
pub fn split_sql_names(text: &str, separator: char) -> Vec<String> {
    let (mut names, mut name) = (Vec::new(), String::new());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '"' | '`' | '\'' | '[' => {
                let close = if character == '[' { ']' } else { character };
                while let Some(inner) = characters.next() {
                    if inner == close && characters.next_if_eq(&close).is_none() {
                        break;
                    }
                    name.push(inner);
                }
            }
            _ if character == separator => names.push(std::mem::take(&mut name)),
            _ if character.is_ascii_whitespace() => {}
            _ => name.push(character),
        }
    }
    names.push(name);
    names
}
