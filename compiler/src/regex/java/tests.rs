use super::*;

fn matches(source: &str, text: &str) -> bool {
    match compile_whole(source).unwrap_or_else(|mistake| panic!("{source}: {mistake:?}")) {
        Literal::Regex(regex) => regex.is_match(text),
        Literal::Backtracking(regex) => regex.is_match(text).unwrap(),
        other => panic!("{other:?}"),
    }
}

/// Each regex, a text that it matches, and one that it does not.
const CASES: &[(&str, &str, &str)] = &[
    (r"a|ab", "ab", "abc"),
    (r"", "", " "),
    (r"\d+\s\w", "12 _", "١٢ _"),
    (r"(?U)\d+\w", "١٢é", "a"),
    (r"(?i)[a-c]é\p{Upper}", "Béq", "BÉq"),
    (r"(?iu)é", "É", "e"),
    (r"a(?i)b|c", "C", "AB"),
    (r"(a(?i)b)c", "aBc", "aBC"),
    (r"(?i:a)(?-i:b)", "Ab", "AB"),
    (r".", "x", "\r"),
    (r"(?d).", "\r", "\n"),
    (r"(?s).", "\n", ""),
    (r"^a$", "a", "a\n"),
    (r"a$\r\n", "a\r\n", "a\n"),
    (r"(?m)a$\s+^b", "a\r\nb", "a b"),
    (r"a\Z\n?", "a\n", "a\n\n"),
    (r"a*+b|a++a", "aab", "aa"),
    (r"(?:ab){1,2}+c", "ababc", "abababc"),
    (r"(?>a|ab)c", "ac", "abc"),
    (r"a{2,}?", "aaa", "a"),
    (r"\Q.*\E+\Q(", ".**(", "a("),
    (r"[\Q]-\E]", "-", "a"),
    (r"[a-z&&[^aeiou]]", "b", "e"),
    (r"[a-c[x-z]]", "y", "m"),
    (r"[\w-.]+", "a-.", "!"),
    (r"[]a]", "]", "b"),
    (r"[a&b~~-]", "&", "c"),
    (r"[[:alpha:]]", ":", "b"),
    (r"\<\>\-]}", "<>-]}", ""),
    (r"\0101\x41\x{41}\u0041\cA\e\uD83C\uDF3B", "AAAA\x01\x1B🌻", ""),
    (r"\h\v\R", "\u{A0}\x0B\r\n", "\n\n\n"),
    (r"\p{Punct}\P{Alpha}\pL\p{IsGreek}\p{IsAlpha}\p{javaLowerCase}", "$ééλéé", "$aéλéé"),
    (r"(?<n>a)(b)\k<n>\21", "abab1", "aba"),
    (r"(?<!b)a(?=c).\b", "ac", "ab"),
    (r"\p{InCyrillic}\p{InGreek}\P{InBasicLatin}\p{block=Latin_1_Supplement}", "жλéé", "жλeé"),
    (r"[^\uD800-\uDFFF][\u0020-\uDBFF]\uDC00?\p{IsWord}\p{LD}", "🌻aé1", "a🌻é1"),
    (r"(?x)a+ ?", "aa", ""),
    (r"(?x) a [b c] \  # note", "ab ", "a  "),
];

#[test]
fn regexes_mean_what_they_do_in_java() {
    for (source, yes, no) in CASES {
        assert!(matches(source, yes) && !matches(source, no), "{source}");
    }
}

#[test]
fn what_java_refuses_is_a_mistake() {
    for source in
        ["(", ")", "[a", "*a", "a**", "{", "a{2,1}", r"\y", "\\", r"\p{Nope}", "(?P<n>a)", "[z-a]", r"\k<n>"]
    {
        assert!(compile_whole(source).is_err(), "{source}");
    }
}

#[test]
fn anchors_at_the_ends_need_no_backtracking() {
    assert!(matches!(compile_whole(r"^(a+)+$|^b$"), Ok(Literal::Regex(_))));
}
