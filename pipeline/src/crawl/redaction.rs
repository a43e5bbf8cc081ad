//! Takes the parameters of `--query` out of URLs, where a server may have repeated them.

use url::{Position, Url};

/// A shorter value under another name is more likely a coincidence, such as a page number, than a secret.
const MIN_SECRET_BYTES: usize = 6;

/// Leaves the rest as it is spelt. Of a parameter inside another, only the value goes.
pub(super) fn remove_parameters(url: &mut Url, unwanted: &[(String, String)]) {
    if let Some(query) = url.query().filter(|_| !unwanted.is_empty()) {
        let is_wanted = |pair: &&str| {
            url::form_urlencoded::parse(pair.as_bytes()).into_owned().all(|pair| !unwanted.contains(&pair))
        };
        let kept: Vec<_> = query.split('&').filter(is_wanted).collect();
        let kept = (!kept.is_empty()).then(|| kept.join("&"));
        url.set_query(kept.as_deref());
    }
    for (name, value) in unwanted.iter().filter(|(_, value)| !value.is_empty()) {
        let rest = without_value(&url[Position::BeforePath..], name, value);
        if let Ok(clean) = Url::parse(&format!("{}{rest}", &url[..Position::BeforePath])) {
            *url = clean;
        }
    }
}

fn without_value(text: &str, name: &str, value: &str) -> String {
    let ((bytes, starts), (name, _), (value, _)) = (unescape(text), unescape(name), unescape(value));
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|byte| b"?&;#/".contains(byte));
    let (mut kept, mut from) = (String::new(), 0);
    for start in memchr::memchr_iter(b'=', &bytes).map(|at| at + 1) {
        let is_named = || bytes[..start - 1].strip_suffix(&name[..]).is_some_and(|rest| is_edge(rest.last()));
        if starts[start] >= from
            && bytes[start..].strip_prefix(&value[..]).is_some_and(|rest| is_edge(rest.first()))
            && (value.len() >= MIN_SECRET_BYTES || is_named())
        {
            kept.push_str(&text[from..starts[start]]);
            from = starts[start + value.len()];
        }
    }
    kept + &text[from..]
}

/// Undoes any number of rounds of escaping. Also gives where each byte starts in the text, and the text's end.
fn unescape(text: &str) -> (Vec<u8>, Vec<usize>) {
    let digit = |at: usize| char::from(*text.as_bytes().get(at)?).to_digit(16);
    let (mut bytes, mut starts, mut at) = (Vec::new(), vec![0], 0);
    while let Some(mut byte) = text.as_bytes().get(at).copied() {
        at += 1;
        while let (b'%', Some(high), Some(low)) = (byte, digit(at), digit(at + 1)) {
            (byte, at) = ((high * 16 + low) as u8, at + 2);
        }
        bytes.push(if byte == b'+' { b' ' } else { byte });
        starts.push(at);
    }
    (bytes, starts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_goes_however_it_is_wrapped() {
        let unwanted = [("key", "s3 cr/ét"), ("p", "1")].map(|(name, value)| (name.into(), value.into()));
        for (given, expected) in [
            ("/a?x=%7e&key=s3+cr%2F%C3%A9t&p=1", "/a?x=%7e"),
            ("/a?to=%2Fn%3Fkey%3Ds3%2Bcr%252F%25c3%25a9t%26p%3D1", "/a?to=%2Fn%3Fkey%3D%26p%3D"),
            ("/a?token=s3%20cr/%C3%A9t#p=1", "/a?token=#p="),
            ("/a;p=1/b?id=1&p=12&top=1", "/a;p=/b?id=1&p=12&top=1"),
        ] {
            let mut url = Url::parse(&format!("http://shop.test{given}")).unwrap();
            remove_parameters(&mut url, &unwanted);
            assert_eq!(&url[Position::BeforePath..], expected);
        }
    }
}
