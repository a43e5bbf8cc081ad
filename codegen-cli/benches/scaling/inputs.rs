//! Hard documents, each made of some number of one thing.

pub struct Shape {
    pub name: &'static str,
    pub make: fn(usize) -> String,
}

const fn shape(name: &'static str, make: fn(usize) -> String) -> Shape {
    Shape { name, make }
}

/// What the patterns look for. It comes last, so that every earlier candidate fails.
const RECORD: &str = r#"<ul><li class="hit"><a href="/x">end</a></li></ul>"#;
const XML: &str = r#"<?xml version="1.0"?>"#;

fn numbered(count: usize, unit: fn(usize) -> String) -> String {
    (0..count).map(unit).collect()
}

fn nested(open: &str, inside: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + inside + &close.repeat(depth)
}

fn attributes(count: usize) -> String {
    numbered(count, |index| format!(" a{index}='>'"))
}

pub const NESTED: Shape = shape("nested", |n| nested("<div>", RECORD, "</div>", n));
pub const NESTED_TEXT: Shape = shape("nested, with text", |n| "<div>text ".repeat(n) + RECORD);
pub const SIBLINGS: Shape =
    shape("siblings", |n| "<h2>x</h2>".to_owned() + &"<p id=a>y</p>".repeat(n) + RECORD);
pub const REOPENED: Shape = shape("formatting reopened", |n| {
    format!("<p>{}{}", numbered(n / 2, |index| format!("<b id={index}>")), "<p>x".repeat(n / 2))
});
pub const LETTERS: Shape = shape("one letter", |n| format!("<p>{}cb</p>", "a".repeat(n)));
pub const LONG_TAG_ABOVE: Shape = shape("attributes above children", |n| {
    format!("<div{} class=x>{}</div>", attributes(n), "<p>y</p>".repeat(n))
});

pub const MARKUP: &[Shape] = &[
    NESTED,
    NESTED_TEXT,
    SIBLINGS,
    shape("nested XML", |n| XML.to_owned() + &nested("<div>", RECORD, "</div>", n)),
    shape("nested lists", |n| "<ul><li>".repeat(n) + RECORD),
    shape("nested tables", |n| "<table><tr><td>".repeat(n) + RECORD),
    shape("nested SVG", |n| "<svg>".to_owned() + &"<g>".repeat(n) + &"</x>".repeat(n) + RECORD),
    shape("nested templates", |n| nested("<template>", "", "</template>", n) + RECORD),
    shape("a record at each level", |n| format!("<div>{RECORD}").repeat(n)),
    shape("records below nesting", |n| nested("<div>", &RECORD.repeat(n), "</div>", n)),
    shape("records", |n| RECORD.repeat(n)),
    shape("late failures", |n| r#"<li class="hit"><a name="x">y</a><b>z</b></li>"#.repeat(n) + RECORD),
    shape("distinct names", |n| numbered(n, |index| format!("<n{index}></n{index}>")) + RECORD),
    shape("distinct names, nested", |n| numbered(n, |index| format!("<n{index}></m{index}>")) + RECORD),
    shape("unclosed formatting", |n| "<b><i>".repeat(n) + RECORD),
    shape("unclosed distinct formatting", |n| numbered(n, |index| format!("<font size={index}>")) + RECORD),
    shape("unclosed formatting in paragraphs", |n| "<p><b><i>x".repeat(n) + RECORD),
    shape("unclosed links", |n| "<a>x<div>".repeat(n) + RECORD),
    shape("misnested formatting", |n| "<b><p>x</b></p>".repeat(n) + RECORD),
    shape("formatting ended in blocks", |n| format!("<b>{}{}{RECORD}", "<div>".repeat(n), "</b>".repeat(n))),
    shape("formatting ended in spans and blocks", |n| {
        format!("<b>{}{}{RECORD}", "<span><div>".repeat(n), "</b>".repeat(n))
    }),
    shape("stray end tags", |n| "x</span></p></x-y>".repeat(n) + RECORD),
    shape("stray end tags below nesting", |n| {
        "<span>".repeat(n) + &"</div></b></x-y></li>".repeat(n) + RECORD
    }),
    shape("forms", |n| "<form><div></form>".repeat(n) + RECORD),
    shape("repeated body tags", |n| numbered(n, |index| format!("<body a{index}><p>")) + RECORD),
    shape("attributes", |n| format!("<li{} class=hit><a href=y>z</a></li>{RECORD}", attributes(n))),
    shape("attributes in XML", |n| format!("{XML}<li{} class='hit'>{RECORD}</li>", attributes(n))),
    shape("one attribute repeated", |n| format!("<li{}></li>{RECORD}", " class=hi".repeat(n))),
    shape("classes", |n| format!("<li class='{}'></li>{RECORD}", "hitx ".repeat(n))),
    shape("comments", |n| "x<!---->".repeat(n) + RECORD),
    shape("unclosed comments", |n| RECORD.to_owned() + &"<!-- <a>".repeat(n)),
    shape("unclosed quotes", |n| RECORD.to_owned() + &"<a b=\"' ".repeat(n)),
    shape("one unclosed quote", |n| format!("{RECORD}<a b=\"{}", "<i>x</i>".repeat(n))),
    shape("unclosed script", |n| RECORD.to_owned() + &"<script><!--<script></scrip>".repeat(n)),
    shape("unclosed CDATA", |n| format!("{XML}{RECORD}{}", "<![CDATA[ ]]".repeat(n))),
    shape("angle brackets", |n| "<< a <".repeat(n) + " " + RECORD),
    shape("references", |n| {
        format!("<li class=hit><a href='{0}'>{0}</a></li>", "&amp;&#x41;&notit&".repeat(n))
    }),
    shape("one long reference", |n| {
        format!("<li class=hit><a href=x>&#{0};&{0}</a></li>", "1234567890".repeat(n))
    }),
    shape("a wide row", |n| "<table><tr>".to_owned() + &"<td>x</td>".repeat(n) + "</table>" + RECORD),
    shape("a long table", |n| "<table>".to_owned() + &"<tr><td>x<td>y".repeat(n) + "</table>" + RECORD),
    shape("text misplaced in a table", |n| "<table>".to_owned() + &"<tr><td>x</td>y<br>".repeat(n) + RECORD),
    shape("options", |n| "<select>".to_owned() + &"<option>x".repeat(n) + "</select>" + RECORD),
];

const ITEM: &str = r#"{"id":"hit","name":"end"}"#;

fn items(before: &str) -> String {
    format!(r#"{{"other":{before},"items":[{ITEM}]}}"#)
}

pub const ITEMS: Shape = shape("items", |n| {
    format!(r#"{{"items":[{}{ITEM}]}}"#, numbered(n, |index| format!(r#"{{"id":"i{index}","name":"x"}},"#)))
});

pub const JSON: &[Shape] = &[
    ITEMS,
    shape("nested arrays", |n| items(&nested("[", "1", "]", n))),
    shape("nested objects", |n| items(&nested(r#"{"items":"#, "1", "}", n))),
    shape("a deep item", |n| format!(r#"{{"items":[{{"id":"hit","name":{}}}]}}"#, nested("[", "1", "]", n))),
    shape("members", |n| {
        format!(r#"{{{}"items":[{ITEM}]}}"#, numbered(n, |index| format!(r#""k{index}":1,"#)))
    }),
    shape("one key repeated", |n| format!(r#"{{"items":[{{{}"id":"hit"}}]}}"#, r#""name":"x","#.repeat(n))),
    shape("escapes", |n| format!(r#"{{"items":[{{"id":"hit","name":"{}"}}]}}"#, r#"\"\\\u00e9"#.repeat(n))),
    shape("one long number", |n| {
        format!(r#"{{"items":[{{"id":"hit","name":1.{}}}]}}"#, "1234567890".repeat(n))
    }),
    shape("unclosed arrays", |n| format!(r#"{{"items":[{ITEM},{}"#, "[".repeat(n))),
    shape("an unclosed string", |n| format!(r#"{{"items":[{ITEM},"{}"#, "[{,:".repeat(n))),
];
