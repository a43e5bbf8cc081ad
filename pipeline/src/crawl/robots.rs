//! A robots.txt, as RFC 9309 has it, with `Crawl-delay`.
//!
//! texting_robots was turned down: it lets an empty `Disallow` undo `Disallow: /`, tells `%7E` from `~`,
//! and compiles a regex for each `$`, which is too much to keep for thousands of hosts.

use std::fmt::Write;
use std::time::Duration;

use url::{Position, Url};

use crate::url_list::robots_txt::records;

/// What one crawler may fetch from one origin. The default allows everything.
#[derive(Default)]
pub(super) struct Rules {
    /// A line for each rule: `+` to allow or `-` to disallow, and then its path.
    lines: String,
    pub(super) delay: Duration,
}

impl Rules {
    /// Unites the groups that name the product in `user_agent`, or else those for `*`.
    pub(super) fn parse(file: &[u8], user_agent: &str) -> Rules {
        let product = product_token(user_agent.as_bytes());
        let (mut own, mut general) = (None::<Rules>, Rules::default());
        // Whether the product and `*` are named by the group, and by its latest unbroken run of agents.
        let (mut in_group, mut in_run) = ([false; 2], [false; 2]);
        let (mut has_rules, mut is_run_over) = (false, false);
        for (key, value) in records(file) {
            if key == b"user-agent" {
                if std::mem::take(&mut has_rules) {
                    in_group = [false; 2];
                }
                if std::mem::take(&mut is_run_over) {
                    in_run = [false; 2];
                }
                let is_own = !product.is_empty() && product_token(value).eq_ignore_ascii_case(product);
                if is_own {
                    own.get_or_insert_default();
                }
                for named in [&mut in_group, &mut in_run] {
                    *named = [named[0] || is_own, named[1] || value == b"*"];
                }
            } else {
                // Other records, such as `Sitemap`, must not end a group's list of agents.
                has_rules |= matches!(&key[..], b"allow" | b"disallow" | b"crawl-delay");
                is_run_over = true;
                let [is_own, is_general] = if key == b"crawl-delay" { in_run } else { in_group };
                let groups = [own.as_mut().filter(|_| is_own), is_general.then_some(&mut general)];
                groups.into_iter().flatten().for_each(|rules| rules.add(&key, value));
            }
        }
        let mut rules = own.unwrap_or(general);
        rules.lines.shrink_to_fit();
        rules
    }

    fn add(&mut self, key: &[u8], value: &[u8]) {
        match key {
            b"allow" | b"disallow" if !value.is_empty() => {
                self.lines.push(if key == b"allow" { '+' } else { '-' });
                let (path, end) = value.strip_suffix(b"$").map_or((value, "\n"), |path| (path, "$\n"));
                push_normalised(path, true, &mut self.lines);
                self.lines.push_str(end);
            }
            b"crawl-delay" if let Ok(seconds @ 0.0..) = String::from_utf8_lossy(value).parse() => {
                self.delay = self.delay.max(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
            }
            _ => {}
        }
    }

    /// The longest rule that matches decides, and `Allow` wins a tie.
    pub(super) fn allow(&self, url: &Url) -> bool {
        if self.lines.is_empty() || url.path() == "/robots.txt" {
            return true;
        }
        let mut path = String::new();
        push_normalised(url[Position::BeforePath..].as_bytes(), false, &mut path);
        let matching = self.lines.lines().filter(|line| is_match(&line[1..], &path));
        matching.map(|line| (line.len(), line.starts_with('+'))).max().is_none_or(|(_, allows)| allows)
    }

    /// The bytes that it holds.
    pub(super) fn size(&self) -> usize {
        self.lines.len()
    }
}

fn product_token(agent: &[u8]) -> &[u8] {
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    &agent[..agent.iter().take_while(is_part).count()]
}

/// Gives each octet one spelling, in which `$` is always escaped, and so is a `*` that is no wildcard.
fn push_normalised(mut path: &[u8], has_wildcards: bool, out: &mut String) {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    while let [first, rest @ ..] = path {
        let (byte, is_escaped) = match rest {
            [high, low, ..] if let (b'%', Some(high), Some(low)) = (first, digit(high), digit(low)) => {
                ((high * 16 + low) as u8, true)
            }
            _ => (*first, false),
        };
        path = &path[if is_escaped { 3 } else { 1 }..];
        // Only the delimiters of paths and queries mean something else when they are escaped.
        let is_syntax = matches!(byte, b'/' | b'?' | b'&' | b'=') || (byte == b'*' && has_wildcards);
        if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) || (is_syntax && !is_escaped) {
            out.push(byte.into());
        } else {
            _ = write!(out, "%{byte:02X}");
        }
    }
}

fn is_match(rule: &str, path: &str) -> bool {
    let (rule, is_anchored) = rule.strip_suffix('$').map_or((rule, false), |rule| (rule, true));
    let mut parts = rule.split('*');
    let Some(rest) = path.strip_prefix(parts.next().unwrap_or_default()) else { return false };
    let Some(last) = parts.next_back() else { return !is_anchored || rest.is_empty() };
    let rest = parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1));
    rest.is_some_and(|rest| if is_anchored { rest.ends_with(last) } else { rest.contains(last) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(file: &str, path: &str) -> bool {
        let url = Url::parse(&format!("http://shop.test{path}")).unwrap();
        Rules::parse(file.as_bytes(), "scrapec/0.1").allow(&url)
    }

    #[test]
    fn the_longest_rule_decides() {
        for (rules, path, expected) in [
            ("Disallow: /a\nAllow: /a/b", "/a/b/c", true),
            ("Allow: /a\nDisallow: /a/b", "/a/b/c", false),
            ("Disallow: /a\nAllow: /a", "/a", true),
            ("Disallow:\nDisallow: /", "/a", false),
            ("Disallow: /", "/robots.txt", true),
            ("Disallow: /A", "/a", true),
            ("Disallow: /*.pdf$", "/a.pdf/b.pdf", false),
            ("Disallow: /*.pdf$", "/a.pdf?x", true),
            ("Disallow: /$", "/a", true),
            ("Disallow: *?sort=*&page", "/a?sort=up&page=2", false),
            ("Disallow: /%7Eada/thé", "/~ada/th%c3%a9", false),
            ("Disallow: /a%2Fb", "/a/b", true),
            ("Disallow: /a%2A%24", "/a*$", false),
            ("Disallow: /a%2A", "/ab", true),
            ("disallow :\t/a # not /b", "/a", false),
        ] {
            assert_eq!(allows(&format!("User-agent: *\n{rules}"), path), expected, "{rules} {path}");
        }
    }

    #[test]
    fn groups_for_the_product_replace_those_for_all() {
        for (file, expected) in [
            ("Disallow: /", true),
            ("\u{feff}User-agent: *\rDisallow: /\r", false),
            ("User-agent: *\nDisallow: /\nUser-agent: Scrapec/2", true),
            ("User-agent: scrapec\nDisallow:\nUser-agent: *\nDisallow: /", true),
            ("User-agent: scrapec\nSitemap: /map\n\nUser-agent: other\nDisallow: /", false),
            ("User-agent: scrapec\nDisallow: /b\nUser-agent: scrapec\nDisallow: /a", false),
            ("User-agent: scrape\nUser-agent: scrapec-news\nDisallow: /", true),
        ] {
            assert_eq!(allows(file, "/a"), expected, "{file}");
        }
    }

    #[test]
    fn another_agents_delay_is_not_ours() {
        for (ours, seconds) in
            [("*\nCrawl-delay: 2", 2), ("a\nUser-agent: b\nCrawl-delay: 2", 2), ("*\nSitemap: /map", 0)]
        {
            let file = format!("User-agent: {ours}\n\nUser-agent: other\nCrawl-delay: 600");
            assert_eq!(Rules::parse(file.as_bytes(), "a").delay.as_secs(), seconds, "{ours}");
        }
        assert!(allows("User-agent: *\nCrawl-delay: 1\n\nUser-agent: other\nDisallow: /", "/a"));
    }

    #[test]
    fn a_delay_is_a_number_that_is_not_negative() {
        let delay =
            |value| Rules::parse(format!("User-agent: *\nCrawl-delay: {value}").as_bytes(), "a").delay;
        assert_eq!(delay("1.5"), Duration::from_millis(1500));
        assert_eq!(["-1", "NaN", "soon"].map(delay), [Duration::ZERO; 3]);
        assert_eq!(delay("1e99"), Duration::MAX);
    }
}
