use super::*;

fn substituted(regex: &str, template: &str, text: &str) -> String {
    let regex = compile(regex, false).unwrap_or_else(|mistake| panic!("{regex}: {mistake:?}"));
    regex.replace(text.into(), &replacement(template, &regex).unwrap()).unwrap().into_owned()
}

#[test]
fn regexes_and_replacements_mean_what_they_do_in_python() {
    let cases = [
        (r"(\w+), (\w+)", r"\2 \g<1>0", "Doe, Jane", "Jane Doe0"),
        (r"(?P<y>\d{4})/(?P<m>\d\d)", r"\g<m>-\g<y> [\g<0>]", "2020/05", "05-2020 [2020/05]"),
        (r"(\d)(?=(\d{3})+(?!\d))", r"\1,", "1234567 pts", "1,234,567 pts"),
        (r"(?<=\$)5", "five", "$5 and 5", "$five and 5"),
        (r"(?<!x)5", "V", "5 x5", "V x5"),
        (r"\b(the) \1", r"\1", "the the bathe the", "the bathe the"),
        (r"(?P<w>sat) (?P=w)(!)\2", "SAT", "sat sat!! on", "SAT on"),
        (r"(?i)(a)\1", "x", "aA", "x"),
        (r"(<)?a(?(1)>|!)", "x", "<a> a! a>", "x x a>"),
        (r"(?im)^ad:.*$", "", "Ad: x\nAD: y\nkeep", "\n\nkeep"),
        (r"(?s)\[.*\]", "", "k[a\nb]", "k"),
        (r"a.b", "", "a\nb", "a\nb"),
        ("live(?i)", "", "LIVE match", " match"),
        ("(?i)[^a-c]é", "x", "Bé dé dÉ", "Bé x dÉ"),
        ("(?iu)é", "x", "É", "x"),
        (r"(?x) (\d+) \s-\s (\d+)  # number", r"\1\2", "555 - 0100", "5550100"),
        (r"(?x) a\ [ #]", "x", "a #", "x"),
        ("tel(?#label) #", "", "tel #5", "5"),
        (r"[\w\s\d]", "w", "né\u{A0}à ٣3", "wé\u{A0}àw٣w"),
        (r"(?u)[\w\s]", "w", "né\u{A0}à", "wwww"),
        (r"[^\W\d]", "w", "a1-", "w1-"),
        (r"\b", "|", "né a", "|n|é |a|"),
        (r"\B", "|", "ab", "a|b"),
        (r"(\d)", r"$1 ${1} \\ \1\t\.", "5", "$1 ${1} \\ 5\t\\."),
        (r"{b}|\<c\>|[[]d[]]|[&&~~]|\/|x{}", "+", "a{b} <c> [d] e&f ~ g/h x{}", "a+ + + e+f + g+h +"),
        (r"[[:a][+--][a-]", "x", ":,-", "x"),
        (r"\101\x42[\103]\0\e", r"\101", "ABC\0e", "A"),
        ("ba{,2}", "X", "baaad", "Xad"),
        ("a{2,}?", "X", "aaaaa", "XXa"),
        (r"a\Z", "Z", "aa\n", "aa\n"),
        (":$", "!", "total:\n", "total!\n"),
        (r"\s*", "-", "a  bé", "-a-b-é-"),
        ("", "-", "ab", "-a-b-"),
        (r"S(\d)(E\d)?", r"\1/\2", "S1 S1E4", "1/ 1/E4"),
    ];
    for (regex, template, text, expected) in cases {
        assert_eq!(substituted(regex, template, text), expected, "{regex}");
    }
}

#[test]
fn invalid_regexes_are_mistakes() {
    let sources = [
        "(a", "a)", "+", "a**", "a*+", "[a-", "[]", "[z-a]", r"\1", r"(a\1)", "(?P<1>a)", "(?i:a)", "a{2,1}",
        "\\", r"\xZ",
    ];
    for source in sources {
        assert!(compile(source, false).is_err(), "{source}");
    }
    assert!(compile(&("(".repeat(50_000) + &")".repeat(50_000)), false).is_err());
    assert_eq!(compile("ab(c", false).unwrap_err().span, 2..3);
}

#[test]
fn invalid_replacements_are_mistakes() {
    let regex = compile("(a)", false).unwrap();
    for template in [r"\2", r"\10", r"\g<name>", r"\g<1", r"\g1", "\\"] {
        assert!(replacement(template, &regex).is_err(), "{template}");
    }
}

#[test]
fn a_splitter_of_one_character_is_literal() {
    let marked = |source| splitter(source).unwrap().replace("a.b|c".into(), "_").unwrap();
    assert_eq!([marked("."), marked("|"), marked("[.|]")], ["a_b|c", "a.b_c", "a_b_c"]);
}

#[test]
fn the_dot_can_match_newlines() {
    assert_eq!(compile("a.b", true).unwrap().replace("a\nb".into(), "x").unwrap(), "x");
}
