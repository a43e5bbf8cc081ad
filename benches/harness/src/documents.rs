//! Generated documents.

#[allow(dead_code, reason = "the tests of streams use it too")]
#[path = "../../../tests/streams/documents.rs"]
mod streamed;

use encoding_rs::{SHIFT_JIS, WINDOWS_1251};

use crate::inputs::Kind;

const fn text(name: &'static str, make: fn(usize) -> String) -> Kind {
    Kind { name, make, encoding: None }
}

/// A table of products.
pub const TABLE: Kind = text("table", table);
/// CSV without quotes.
pub const ORDERS: Kind = text("CSV", |count| orders(count, "", "in stock"));
/// CSV with quoted cells.
pub const QUOTED_ORDERS: Kind = text("quoted CSV", |count| orders(count, "\"", "in stock, potted"));
pub const CARDS: Kind = text("cards", cards);
pub const LISTING: Kind = text("listing", listing);
pub const POSTS: Kind = text("references", posts);
pub const GUIDE: Kind = text("TV guide", guide);
pub const COLUMNS: Kind = text("columns", columns);
pub const RUSSIAN: Kind = text("Russian", |count| news(count, "utf-8", &RUSSIAN_WORDS));
pub const CYRILLIC_BYTES: Kind = Kind {
    name: "windows-1251",
    make: |count| news(count, "windows-1251", &RUSSIAN_WORDS),
    encoding: Some(WINDOWS_1251),
};
pub const JAPANESE_BYTES: Kind = Kind {
    name: "Shift_JIS",
    make: |count| news(count, "shift_jis", &JAPANESE_WORDS),
    encoding: Some(SHIFT_JIS),
};
pub const RSS: Kind = text("RSS", streamed::feed);
pub const FEED: Kind = text("feed", feed);
pub const ATOM: Kind = text("Atom", streamed::atom);
pub const SITEMAP: Kind = text("sitemap", streamed::sitemap);
pub const DUMP: Kind = text("JSON dump", streamed::dump);
pub const ANSWER: Kind = text("answer", answer);
pub const INDENTED_ANSWER: Kind = text("indented answer", |count| {
    sonic_rs::to_string_pretty(&sonic_rs::from_str::<sonic_rs::Value>(&answer(count)).unwrap()).unwrap()
});
pub const SCHEDULE: Kind = text("JSON shows", schedule);

const TREES: [&str; 7] =
    ["Larch", "oak &amp; ash", "Rowan, grafted", "Björk", "Hornbeam hedge, bare root", "Yew", "Lime"];
const RUSSIAN_WORDS: [&str; 7] =
    ["Лиственница", "растёт", "в горах", "Сибири", "и зимой", "сбрасывает", "хвою"];
const JAPANESE_WORDS: [&str; 7] =
    ["カラマツは", "日本の", "山に生える", "針葉樹で、", "冬になると", "葉を", "落とす。"];
const REFERENCES: [&str; 7] = [
    "caf&eacute;",
    "&ldquo;bare root&rdquo;",
    "it&#8217;s",
    "3&nbsp;m &times; 2&nbsp;m",
    "&#x41B;&#x438;&#x43F;&#x430;",
    "R&amp;D &mdash;",
    "&lt;b&gt;yew&lt;/b&gt;",
];

fn records(count: usize, record: impl Fn(usize) -> String) -> String {
    (0..count).map(record).collect()
}

fn page(charset: &str, id: &str, body: &str) -> String {
    format!(
        "<!DOCTYPE html><html><head><meta charset=\"{charset}\"><title>Trees</title></head>\n\
         <body><div id=\"{id}\">\n{body}</div></body></html>\n"
    )
}

/// Some of the words, which differ from one record to the next.
fn phrase(words: &[&str; 7], record: usize, length: usize) -> String {
    Vec::from_iter((0..length).map(|word| words[(record * record + word * (1 + record % 3)) % 7])).join(" ")
}

fn table(count: usize) -> String {
    let row = |n: usize| {
        let (name, price, stripe) = (TREES[n * n % 7], n * 37 % 900, ["odd", "even"][n % 2]);
        format!(
            "<tr class=\"product {stripe}\" data-id=\"{n}\">\n  <td><a href=\"/trees/{n}\">{name}</a></td>\n  \
             <td class=\"stock\"><span>In stock</span></td>\n  <td class=\"price\">{price}.50</td>\n</tr>\n"
        )
    };
    format!("<!DOCTYPE html><title>Trees</title><table>{}</table>", records(count, row))
}

fn cards(count: usize) -> String {
    let card = |n: usize| {
        let badge = if n.is_multiple_of(3) { "<span class=\"badge sale\">Sale</span>" } else { "" };
        let (name, price, days, height, weight) =
            (TREES[n * n % 7], n * 37 % 900, 2 + n % 9, n % 200, n % 30);
        format!(
            "<div class=\"card col-4\" data-sku=\"TR-{n:06}\">\n  <h3><a href=\"/trees/{n}\">{name}</a></h3>{badge}\n  \
             <p class=\"price\">Price: ${price}.50 each</p>\n  <p class=\"delivery\">Ships in {days} days</p>\n  \
             <dl><dt>Height</dt><dd>{height} cm</dd><dt>Weight</dt><dd>{weight} kg</dd></dl>\n</div>\n"
        )
    };
    page("utf-8", "shop", &records(count, card))
}

fn listing(count: usize) -> String {
    let card = |n: usize| {
        let badge = if n.is_multiple_of(3) { "<span class=\"badge badge-sale\">Sale</span>" } else { "" };
        let (name, price, score) = (TREES[n * n % 7], n * 37 % 900, n * 7 % 5);
        format!(
            r#"<div class="col-md-4 product-card shadow-sm" data-sku="TR-{n:06}">
  <a class="link stretched" href="/trees/{n}" rel="bookmark"><img src="/images/{n}.jpg" alt="{name}" loading="lazy"></a>
  <div class="card-body">
    <h2 class="title h5">{name}</h2>{badge}
    <p class="text-muted small">Grown outdoors, and lifted to order.</p>
    <span class="price fw-bold">${price}.50</span>
    <div class="rating" data-score="{score}.5"><i class="icon icon-star"></i></div>
    <button type="button" class="btn btn-primary" data-id="{n}">Add to basket</button>
  </div>
</div>
"#
        )
    };
    page("utf-8", "shop", &records(count, card))
}

fn feed(count: usize) -> String {
    let item = |n: usize| {
        let (title, day) = (TREES[n * n % 7], 1 + n % 28);
        format!(
            "<item>\n  <title>{title}</title>\n  <link>https://shop.test/trees/{n}</link>\n  \
             <guid isPermaLink=\"false\">{n}</guid>\n  <pubDate>{day:02} Mar 2026 09:30:00 GMT</pubDate>\n  \
             <description><![CDATA[Plant it <b>before</b> the buds break, and water it well.]]></description>\n</item>\n"
        )
    };
    let items = records(count, item);
    format!(
        "<?xml version=\"1.0\"?>\n<rss version=\"2.0\"><channel><title>Trees</title>\n{items}</channel></rss>\n"
    )
}

/// An API's answer, whose objects have twelve values.
fn answer(count: usize) -> String {
    let names =
        ["Larch", "Oak, 12\\\" pot", "Rowan, grafted", "Björk", "Hornbeam hedge, bare root", "Yew", "Lime"];
    let words =
        ["hardy", "slow to start", "likes chalk", "in full sun", "for hedges", "and screens", "native"];
    let product = |n: usize| {
        let (name, brand, about) = (names[n * 5 % 7], words[n * n % 7], phrase(&words, n, 2 + n % 11));
        let rating = if n.is_multiple_of(9) { "null".to_owned() } else { format!("{}.{}", n % 5, 1 + n % 9) };
        let (id, price, in_stock, height) = (10_000 + n * 13, n * 37 % 900, !n.is_multiple_of(4), n % 200);
        format!(
            r#",{{"id":{id},"sku":"TR-{n:06}","name":"{name}","description":"{about}","url":"https://shop.test/trees/{n}","price":{price}.95,"currency":"EUR","in_stock":{in_stock},"rating":{rating},"tags":["tree","outdoor"],"size":{{"height":{height},"unit":"cm"}},"brand":"{brand}"}}"#
        )
    };
    format!(r#"{{"status":"ok","data":{{"products":[{}],"total":{count}}}}}"#, &records(count, product)[1..])
}

fn posts(count: usize) -> String {
    let post = |n| {
        let (subject, body) = (phrase(&REFERENCES, n, 2), phrase(&REFERENCES, n, 6 + n % 13));
        format!(
            "<div class=\"post\"><a href=\"/t?id={n}&amp;page=1&amp;sort=new\">{subject}</a>\n<p>{body}</p></div>\n"
        )
    };
    page("utf-8", "forum", &records(count, post))
}

fn news(count: usize, charset: &str, words: &[&str; 7]) -> String {
    let story = |n| {
        let [headline, summary, author] = [3, 9 + n % 13, 1].map(|length| phrase(words, n, length));
        format!(
            "<article>\n<h2><a href=\"/news/{n}\">{headline}</a></h2>\n<p class=\"summary\">{summary}</p>\n\
             <footer>Автор: {author}</footer>\n</article>\n"
        )
    };
    page(charset, "news", &records(count, story))
}

fn guide(count: usize) -> String {
    let show = |n: usize| {
        let (channel, title) = (n % 40, TREES[n * n % 7]);
        let (day, month, hour, minute) = (1 + n % 28, 1 + n / 28 % 12, 6 + n % 18, n * 5 % 60);
        format!(
            "<div class=\"show\" data-channel=\"{channel}\">\n  <time>{day:02}/{month:02}/2026 {hour:02}:{minute:02}</time>\n  \
             <a href=\"/shows/{n}\">{title}</a>\n  <p class=\"about\">A year in the life of a <i>hedge</i></p>\n</div>\n"
        )
    };
    page("utf-8", "guide", &records(count, show))
}

fn columns(count: usize) -> String {
    let row = |n: usize| {
        format!(
            "<tr><td>{}</td><td>Chalk</td><td>{} m</td><td>Zone {}</td></tr>\n",
            TREES[n % 7],
            n % 40,
            n % 9
        )
    };
    let head = "<tr><th>Tree</th><th>Soil</th><th>Height</th><th>Hardiness</th></tr>";
    format!("<table><thead>{head}</thead><tbody>\n{}</tbody></table>", records(count, row))
}

fn schedule(shows: usize) -> String {
    let count = shows.div_ceil(10);
    let channels = records(count, |n| format!(r#",{{"id":{n},"name":"Channel {n}"}}"#));
    let shows = records(shows, |n| format!(r#",{{"channel":{},"start":{}}}"#, n * 7 % count, n * 1800));
    format!(r#"{{"channels":[{}],"shows":[{}]}}"#, &channels[1..], &shows[1..])
}

fn orders(count: usize, quote: &str, note: &str) -> String {
    let trees = ["Larch", "Hornbeam hedge", "Björk", "Yew", "Rowan on its own roots"];
    records(count, |n| {
        let (letter, tree) = (char::from(b'A' + (n * 7 % 26) as u8), trees[n * n % 5]);
        format!("{n},{letter}-{},{quote}{tree}{quote},{}.50,{quote}{note}{quote}\n", n % 9973, n * 37 % 900)
    })
}
