//! Short pages in which a needle is missing, is spelt in another way, or only seems to be there.

use fastrand::Rng;

use super::needles::Needle;
use super::{pick, several};

/// Other ways to write a character. Some mean it only to a pattern that ignores case.
const SPELLINGS: [(&str, &[&str]); 19] = [
    ("fj", &["&fjlig;"]),
    ("k", &["\u{212A}", "&#x212A;"]),
    ("K", &["\u{212A}", "k"]),
    ("s", &["ſ"]),
    ("i", &["İ", "ı"]),
    ("é", &["&eacute;", "&eacute", "&Eacute;", "e\u{301}"]),
    ("€", &["&euro;", "&#128;"]),
    ("\u{FFFD}", &["\0", "&#0;", "&#xD800;"]),
    ("\n", &["\r", "\r\n", "&NewLine;", " "]),
    (" ", &["\t", "  ", "\r\n", "&Tab;", "\u{C}"]),
    ("&", &["&amp;", "&AMP;", "&amp"]),
    (">", &["&gt;", "&GT"]),
    ("_", &["&lowbar;", "&UnderBar;"]),
    ("/", &["&sol;"]),
    (".", &["&period;"]),
    ("?", &["&quest;"]),
    ("=", &["&equals;"]),
    ("#", &["&num;"]),
    ("2", &["02", "+2", " 2"]),
];

/// These leave no trace in an element's text, in at least one tree.
const SEAMS: [&str; 9] =
    ["\0", "<!---->", "</u>", "</>", "<u>", "<![CDATA[]]>", "<body>", "<table>", "<!DOCTYPE html>"];

/// `@` stands for the element, and `%` for its attribute alone.
const SETTINGS: [&str; 36] = [
    "<div>@</div>",
    "<div><i>0</i>@<i>1</i></div>",
    "<div>@@",
    // Later tags add to these elements, or take them away.
    "<i>0</i><body%>",
    "<body id=first><i>0</i></body></html><html%><body%>",
    "@<frameset%>",
    "</head>@",
    "<head%></head><!--c--><title>0</title>@",
    "<form%><div></form><!--c-->0<a href=after>1</a>",
    "</body>@",
    // Foster parenting.
    "<table>@<tr><td>0</table>",
    "<div><table%><tr><td>@</td><a href=fostered>0</a></table></div>",
    "<table><td>@",
    "<tr%><td>@",
    // Formatting elements are moved, cloned and reopened.
    "<b><div>@</b>0</div>",
    "<p><b%>0</p><p>@</p><a href=reopened>1</a>",
    "<a%><div>0<a href=second>@</div>",
    "<font%><i><div>@</font>0</i>",
    "<form%><div></form>@</div>",
    "<select><button><selectedcontent></button><option%>@</select>",
    "<template>@</template>",
    "<svg>@</svg>",
    "<svg><![CDATA[@]]></svg>",
    "<math><mi>@",
    // It is not markup here, or only in some trees.
    "<!--@-->",
    "<!-->@-->",
    "<script>@</script>",
    "<script><!--<script></script>@</script>",
    "<textarea>@</textarea>",
    "<title>@</title>",
    "<noscript>@</noscript>",
    "<plaintext>@",
    "<div title='@'>0</div>",
    "<div title=\"@\">0</div>",
    "<?p @?>",
    "<div%",
];

const FILLERS: &str = "<i>2</i>|<i>|</i>|<div>|</div>|</div>|<a href=next>3</a>|</a>|<b>|</b>|<p>|</p>|</br>|<li>|\
                       <table>|</table>|<td>|<col>|<image>|<base href=/z/>|text|&amp;|&#38;|\0|\r|<|<!--|-->|\
                       </head>|<meta>|</form>|</body>|<body id=late>|<frameset>";

impl Needle {
    /// A page, in one of several charsets.
    pub fn page(&self, rng: &mut Rng) -> Vec<u8> {
        let start = pick(rng, &["", "", "", "", "<!DOCTYPE html>", "<?xml version='1.0'?><root>"]);
        let places = several(rng, 0..3, |rng| self.place(rng) + &filler(rng));
        // A tree can end early only if there is more after the needle.
        let tail =
            several(rng, 0..4, |rng| pick(rng, &["<!--c-->", "<!--c-->5", "</u>"]).to_owned() + &filler(rng));
        let text = [start, &filler(rng), &places, &tail].concat();
        match rng.u8(..24) {
            0 => format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            1 => text.chars().map(|c| u8::try_from(c).unwrap_or(0x80)).collect(),
            // An escape sequence may stand inside an ASCII word.
            2 => format!("<meta charset=iso-2022-jp>{}", text.replace('o', "\x1B(Bo")).into(),
            _ => text.into(),
        }
    }

    fn place(&self, rng: &mut Rng) -> String {
        let setting = if rng.u8(..3) == 0 { "@" } else { pick(rng, &SETTINGS) };
        let part = |c| match c {
            '@' if rng.u8(..20) == 0 => self.element(rng).replace('&', "&amp;").replace('<', "&lt;"),
            '@' => self.element(rng),
            '%' => self.written_attribute(rng),
            _ => c.to_string(),
        };
        setting.chars().map(part).collect()
    }

    fn element(&self, rng: &mut Rng) -> String {
        let name = match (rng.u8(..8), self.tag) {
            (0, _) => "span".to_owned(),
            (1..4, "img") => "image".to_owned(),
            _ => in_some_case(self.tag, rng),
        };
        let attribute = if rng.u8(..5) == 0 { String::new() } else { self.written_attribute(rng) };
        let mut text = if rng.bool() { spelt(self.value, rng) } else { String::new() };
        if rng.u8(..3) == 0 {
            text.insert_str(text.floor_char_boundary(rng.usize(..=text.len())), pick(rng, &SEAMS));
        }
        let (open, close) = (pick(rng, &["<", "<", "<", "<", "<", "< "]), pick(rng, &[">", ">", " >", "/>"]));
        let link = pick(rng, &["", "<a href=inside>4</a>"]);
        let end = if rng.u8(..4) == 0 { String::new() } else { format!("</{name}>") };
        format!("{open}{name}{attribute}{close}{text}{link}{}{end}", filler(rng))
    }

    fn written_attribute(&self, rng: &mut Rng) -> String {
        let (name, value) = (in_some_case(self.attribute, rng), spelt(self.value, rng));
        let before = pick(rng, &[" ", " ", " ", "\r", "/", " x='>'", " x=\"<\" ", " class=other "]);
        let (equals, quote) = (pick(rng, &["=", "=", "\n= "]), pick(rng, &["\"", "\"", "'", ""]));
        let value =
            pick(rng, &["@", "@", "@", "@", "x @", "@\ry", "@-x", "x&#32;@", ""]).replace('@', &value);
        format!("{before}{name}{equals}{quote}{value}{quote}")
    }
}

fn filler(rng: &mut Rng) -> String {
    several(rng, 0..4, |rng| match rng.u8(..12) {
        // Moves what follows across the edge of a block.
        0 => " ".repeat(rng.usize(..130)),
        _ => pick(rng, &Vec::from_iter(FILLERS.split('|'))).to_owned(),
    })
}

fn in_some_case(name: &str, rng: &mut Rng) -> String {
    match rng.u8(..12) {
        0..2 => name.to_uppercase(),
        2 => name.to_lowercase(),
        3 => name.chars().map(|c| if rng.bool() { c.to_ascii_uppercase() } else { c }).collect(),
        4 => name.replace('k', "\u{212A}"),
        _ => name.to_owned(),
    }
}

fn spelt(value: &str, rng: &mut Rng) -> String {
    let reference = |c: char, rng: &mut Rng| match rng.u8(..4) {
        0 => format!("&#{};", c as u32),
        1 => format!("&#000{}", c as u32),
        2 => format!("&#X{:X};", c as u32),
        _ => format!("&#x{:x};", c.to_ascii_uppercase() as u32),
    };
    let spellings = Vec::from_iter(SPELLINGS.iter().filter(|(plain, _)| value.contains(plain)));
    match (rng.u8(..8), rng.choice(spellings)) {
        (0..2, Some((plain, others))) => value.replacen(plain, pick(rng, others), 1),
        (2..4, _) => {
            let chosen = value.chars().nth(rng.usize(..value.chars().count())).unwrap();
            value.replacen(chosen, &reference(chosen, rng), 1)
        }
        (4, _) => value.chars().map(|c| reference(c, rng)).collect(),
        _ => in_some_case(value, rng),
    }
}
