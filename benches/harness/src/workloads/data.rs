//! The patterns that read no tree of markup. On JSON their peers fill typed structs, which borrow where they can.

use std::borrow::Cow;
use std::collections::HashMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::documents::{ANSWER, DUMP, INDENTED_ANSWER, SCHEDULE};
use crate::inputs::{LARGE, ORDINARY, SMALL};
use crate::{Entrant, Input, Page};

pub fn workload(pattern: &str) -> Option<(Vec<Input>, Vec<Entrant>)> {
    let real = |file| vec![Input::Json(file)];
    Some(match pattern {
        "performances.json" => (real("citm_catalog.json"), parsers(|all: Catalog<'_>| all.performances)),
        "schedule.json" => (SCHEDULE.sized(&[SMALL, ORDINARY, 10_000_000]), parsers(join)),
        "answer.gq" | "answer.json" => (
            vec![Input::Records(ANSWER, 500), Input::Records(INDENTED_ANSWER, 500)],
            parsers(Dump::<Product<'_>>::items),
        ),
        "pushes.json" => (real("github_events.json"), parsers(pushes)),
        "items.json" => (DUMP.sized(&[SMALL, ORDINARY, LARGE]), parsers(Dump::<Priced<'_>>::items)),
        "items.gq" => (DUMP.sized(&[SMALL, ORDINARY, LARGE]), parsers(Dump::<Linked<'_>>::items)),
        "cheap.gq" => (DUMP.sized(&[SMALL, ORDINARY]), parsers(cheap)),
        "failing.gq" => (real("apache_builds.json"), parsers(failing)),
        "actors.gq" => (real("github_events.json"), parsers(|events: Vec<Acted<'_>>| events)),
        "trackers.gq" => {
            let regex = regex::Regex::new("UA-[0-9]+-[0-9]+").unwrap();
            let ids = move |page| Vec::from_iter(regex.find_iter(text(page)).map(|id| id.as_str()));
            (vec![Input::Corpus], vec![Entrant::new("regex", ids)])
        }
        _ => return None,
    })
}

fn text(page: &Page) -> &str {
    let Page::Text(text) = page else { panic!("these inputs are text") };
    text
}

fn parsers<T: Deserialize<'static> + 'static, R: Serialize + 'static>(finish: fn(T) -> R) -> Vec<Entrant> {
    vec![
        Entrant::new("serde_json", move |page| finish(serde_json::from_str(text(page)).unwrap())),
        Entrant::new("sonic-rs", move |page| finish(sonic_rs::from_str(text(page)).unwrap())),
    ]
}

#[derive(Clone, Deserialize, Serialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// Declares structs whose fields may borrow.
macro_rules! structs {
    ($($name:ident { $($(#[$rename:meta])* $field:ident: $type:ty),* })*) => {$(
        #[derive(Deserialize, Serialize)]
        #[serde(bound(deserialize = "'de: 'a"))]
        struct $name<'a> { $($(#[$rename])* $field: $type),* }
    )*};
}

structs! {
    Catalog { performances: Vec<Performance<'a>> }
    Performance { id: i64, #[serde(rename = "eventId")] event: i64, #[serde(rename = "venueCode")] venue: Text<'a>, prices: Vec<Price> }
    Guide { channels: Vec<Channel<'a>>, shows: Vec<Show> }
    Channel { id: i64, name: Text<'a> }
    Event { r#type: Text<'a>, id: Text<'a>, created_at: Text<'a>, repo: Named<'a> }
    Named { name: Text<'a> }
    Acted { actor: Actor<'a> }
    Actor { login: Text<'a> }
    Priced { id: i64, name: Text<'a>, price: f64 }
    Product { id: i64, sku: Text<'a>, name: Text<'a>, url: Text<'a>, price: f64, currency: Text<'a>, rating: Option<f64>, brand: Text<'a> }
    Offer { name: Text<'a>, price: f64 }
    Linked { id: f64, name: Text<'a>, url: Text<'a> }
    Builds { jobs: Vec<Job<'a>> }
    Job { name: Text<'a>, color: Text<'a> }
}

#[derive(Deserialize, Serialize)]
struct Price {
    amount: i64,
}

#[derive(Deserialize, Serialize)]
struct Show {
    channel: i64,
    start: i64,
}

#[derive(Deserialize)]
struct Dump<T> {
    data: Data<T>,
}

#[derive(Deserialize)]
struct Data<T> {
    #[serde(alias = "products")]
    items: Vec<T>,
}

impl<T> Dump<T> {
    fn items(self) -> Vec<T> {
        self.data.items
    }
}

/// Each show's channel, that channel's name, and the starts of both neighbours.
fn join(Guide { channels, shows }: Guide<'_>) -> Vec<(i64, Text<'_>, [Option<i64>; 2])> {
    let names: HashMap<_, _> = channels.into_iter().map(|channel| (channel.id, channel.name)).collect();
    let start = |index: usize| shows.get(index).map(|show| show.start);
    let row = |(index, show): (usize, &Show)| {
        (show.channel, names[&show.channel].clone(), [index.wrapping_sub(1), index + 1].map(start))
    };
    shows.iter().enumerate().map(row).collect()
}

fn pushes(events: Vec<Event<'_>>) -> Vec<(i64, Timestamp, Named<'_>)> {
    let pushes = events.into_iter().filter(|event| event.r#type.0 == "PushEvent");
    pushes.map(|push| (push.id.0.parse().unwrap(), push.created_at.0.parse().unwrap(), push.repo)).collect()
}

fn cheap(dump: Dump<Offer<'_>>) -> Vec<Text<'_>> {
    dump.items().into_iter().filter(|offer| offer.price < 10.0).map(|offer| offer.name).collect()
}

fn failing(builds: Builds<'_>) -> Vec<Text<'_>> {
    builds.jobs.into_iter().filter(|job| job.color.0 == "red").map(|job| job.name).collect()
}
