//! Jobs against the same work written by hand.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use scrapec::compiler::Planned;
use scrapec::interpreter::job::Interpreted;
use scrapec::runtime::job::Code;
use scrapec::{Context, job};
use scrapec_bench_harness::inputs::{LARGE, ORDERS, QUOTED_ORDERS, Storage, TABLE};
use scrapec_bench_harness::peers::{Field, List, Lists, Query, collapsed, lol_html};
use scrapec_bench_harness::{Entrant, Input, Leaves, Race, Row};

use crate::backends::input;
use crate::{anchors, orders};

pub fn races() -> Vec<Race> {
    let on_file = |input: Input| input.stored(Storage::FILE);
    let orders = |kind| {
        let row = row("job", "orders.job", &orders::Job, whole_job);
        Race::against(
            on_files("csv", orders_by_hand),
            "orders.job",
            on_file(Input::Generated(kind, LARGE)),
            vec![row],
        )
    };
    let (in_memory, on_disk) = (links(), links());
    let links_by_hand = move || {
        let mut writer = csv::Writer::from_path("out").unwrap();
        on_disk(&fs::read_to_string("in").unwrap())[0]
            .chunks(2)
            .for_each(|row| writer.serialize(row).unwrap());
        writer.flush().unwrap();
    };
    let lol_html = Entrant::unchecked("lol_html", move |page| drop(black_box(in_memory(&page.text()))));
    let located = vec![row("job's selector", "anchors.job", &anchors::Job, selector)];
    vec![
        orders(ORDERS),
        orders(QUOTED_ORDERS),
        Race { floor: Some(2.5), ..Race::against(lol_html, "anchors.job", Input::Corpus, located) },
        Race::against(
            on_files("lol_html, csv", links_by_hand),
            "anchors.job",
            on_file(Input::Generated(TABLE, LARGE)),
            vec![row("job", "anchors.job", &anchors::Job, whole_job)],
        ),
    ]
}

fn row(
    interface: &str,
    file: &str,
    compiled: &'static dyn Code,
    entrant: fn(&'static str, &'static dyn Code) -> Entrant,
) -> Row {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("jobs").join(file);
    let Ok(Planned::Job(job)) = Planned::read(&path) else { panic!("{file} is no job") };
    let interpreted = Box::leak(Box::new(Interpreted::new(Box::leak(job))));
    Row::new(interface, entrant("compiled", compiled), entrant("interpreted", interpreted))
}

fn whole_job(name: &'static str, code: &'static dyn Code) -> Entrant {
    on_files(name, || drop(job::run(code, job::Options::default()).unwrap()))
}

fn selector(name: &'static str, code: &'static dyn Code) -> Entrant {
    let locate = |page| code.locate(input(page), &mut Context::new()).unwrap();
    Entrant::unchecked(name, move |page| drop(black_box(locate(page))))
        .answering(move |page| Leaves::from(format!("{:?}", locate(page)).into_bytes()))
}

/// One that reads the file `in`, and writes the file `out` beside it.
fn on_files(name: &'static str, work: impl Fn() + 'static) -> Entrant {
    let run = move |path: &Path| {
        std::env::set_current_dir(path.parent().unwrap()).unwrap();
        work();
    };
    Entrant::writing(name, move |path, _| run(path), Leaves::from)
}

fn orders_by_hand() {
    let wanted = regex::Regex::new(r"\A[A-M]-[0-9]+\z").unwrap();
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).buffer_capacity(64 << 10).from_path("in").unwrap();
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256 << 10).from_path("out").unwrap();
    let mut row = csv::StringRecord::new();
    while reader.read_record(&mut row).unwrap() {
        if wanted.is_match(&row[1]) {
            writer.write_record([&row[1], &row[0], &row[3], &row[2], &row[4]]).unwrap();
        }
    }
    writer.flush().unwrap();
}

fn links() -> impl Fn(&str) -> Lists<'static> {
    let query = Query::new([List::of("a", [Field::attribute("href"), Field::TEXT.then(collapsed)])]);
    lol_html(Box::leak(Box::new(query))).unwrap()
}
