//! Seeded random tag soup.

const NAMES: &[&str] = &[
    "a b i font nobr p div span",
    "a b em p div li ul dd dt h1 h2 button form address pre x-y",
    "table tbody thead tr td th caption colgroup col a b p div form input",
    "table tr td template b a div col caption tbody object marquee",
    "select option optgroup hr input b div table td p button",
    "svg math g foreignObject desc title mi mtext mglyph annotation-xml b p a font table td form clippath",
    "html head body frameset frame noframes meta title script style noscript template p b br",
    "ruby rb rt rp rtc textarea xmp iframe listing image img applet dialog main p b plaintext wbr param",
];
const ATTRIBUTES: &[&str] = &[
    " id=1",
    " ID='1'",
    " id=2 class=\"a&amp;b\"",
    " type=hidden",
    " color=red",
    " encoding=text/html",
    "/",
    " viewbox=0 id=3 id=4",
];
const OTHER: &[&str] = &[
    "x",
    "y z",
    " ",
    "\n",
    "\r\n",
    " x",
    "\0",
    "&#32;",
    "&amp;",
    "&#10;",
    "é",
    "<",
    "<!--c-->",
    "</>",
    "<![CDATA[d]]>",
    "<!DOCTYPE html>",
];

pub struct Soup(u64);

impl Soup {
    pub fn new(seed: u64) -> Soup {
        Soup(seed)
    }

    /// SplitMix64.
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed ^ mixed >> 31) as usize % limit
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    /// A document's tokens. Each document draws on few names, so that they meet often.
    pub fn tokens(&mut self) -> Vec<String> {
        let groups = 1 + self.below(2);
        let names: Vec<&str> = (0..groups).flat_map(|_| self.pick(NAMES).split(' ')).collect();
        let mut tokens = vec![self.pick(&["", "<body>", "<!DOCTYPE html><body>"]).to_owned()];
        let longest = if self.below(20) == 0 { 400 } else { 40 };
        for _ in 0..self.below(longest) {
            let name = self.pick(&names);
            tokens.push(match self.below(10) {
                // Deep enough that a search of the stack turns to its index.
                0 if self.below(60) == 0 => format!("<{name}>").repeat(50),
                0..4 => format!("<{name}>"),
                4 => format!("<{name}{}>", self.pick(ATTRIBUTES)),
                5..8 => format!("</{name}>"),
                _ => self.pick(OTHER).to_owned(),
            });
        }
        tokens
    }
}
