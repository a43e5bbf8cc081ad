//! The push API, the iterator and the async stream of a compiled pattern.

use std::io::{self, Read};
use std::pin::{Pin, pin};
use std::task::{self, Poll, Waker};

use futures_core::Stream;
use scrapec::stream::{Flow, StreamError};
use scrapec::{Compiled, Context, Error, scrape};

use crate::documents::{dump, feed, listing};

scrape! {
    struct Shop = scrapemark r#"<title>{{ title|int }}</title>
        <ul>{* <li data-id="{{ [items].id|int }}"><a>{{ [items].name }}</a><span>{{ [items].price|int }}</span></li> *}</ul>
        <footer>{{ end }}</footer>"#;
}
scrape! { struct News = graphquery r#"{ titles `css("item > title")` [ a `text()` ] ids `css("guid")` [ a `number()` ] }"#; }
scrape! {
    struct Dump = data_def r#"{"data": {"key-path": [{"key": "data"}, {"key": "items"}, {"path": "all"}, {"key": "name"}]}}"#;
}
scrape! { struct Title = scrapemark "<title>{{ }}</title>"; }

struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("the line is down"))
    }
}

/// Is not ready before every other chunk.
struct Chunks<I>(I, bool);

impl<I: Iterator + Unpin> Stream for Chunks<I> {
    type Item = I::Item;

    fn poll_next(mut self: Pin<&mut Self>, _: &mut task::Context<'_>) -> Poll<Option<I::Item>> {
        self.1 = !self.1;
        if self.1 { Poll::Pending } else { Poll::Ready(self.0.next()) }
    }
}

fn collected<S: Stream + Send>(stream: S) -> Vec<S::Item> {
    let (mut stream, mut task) = (pin!(stream), task::Context::from_waker(Waker::noop()));
    let polls = std::iter::repeat_with(|| stream.as_mut().poll_next(&mut task));
    polls
        .filter_map(|poll| if let Poll::Ready(item) = poll { Some(item) } else { None })
        .map_while(|item| item)
        .collect()
}

#[test]
fn all_three_give_the_list_and_its_warnings() {
    let (page, mut context) = (listing(300), Context::new());
    let whole = Shop::extract_with(&page, &mut context).unwrap();

    let (mut records, mut pushed) = (Shop::records().keep_fields(), Vec::new());
    let mut chunks = page.as_bytes().chunks(999);
    let flow =
        chunks.find(|chunk| records.feed(chunk, |item| pushed.push(item.into_owned())) != Ok(Flow::More));
    assert!(flow.is_some() && records.finish(|_| panic!("it was done")).is_ok());
    assert_eq!(pushed, whole.items);
    assert_eq!(records.take_fields().unwrap(), Shop { items: Vec::new(), ..whole.clone() });
    let (mut streamed, mut expected) = (records.take_warnings(), context.take_warnings());
    [&mut streamed, &mut expected].into_iter().for_each(|warnings| warnings.sort_by_key(ToString::to_string));
    assert_eq!(streamed, expected);

    let read: Result<Vec<_>, _> = Shop::records().read(page.as_bytes()).collect();
    assert_eq!(read.unwrap(), whole.items);
    let chunks = Chunks(page.as_bytes().chunks(7).map(Ok::<_, io::Error>), false);
    assert_eq!(
        Result::<Vec<_>, _>::from_iter(collected(Shop::records().stream(chunks))).unwrap(),
        whole.items
    );
}

#[test]
fn a_task_that_holds_records_can_go_to_another_thread() {
    let task = async {
        let (page, empty) = (listing(3), Chunks(std::iter::empty::<io::Result<Vec<u8>>>(), false));
        let held = (Shop::records().stream(empty), Shop::records(), Shop::records().read(page.as_bytes()));
        std::future::ready(()).await;
        held.2.count()
    };
    let mut task = Box::pin(task);
    let run = move || task.as_mut().poll(&mut std::task::Context::from_waker(std::task::Waker::noop()));
    assert_eq!(std::thread::spawn(run).join().unwrap(), std::task::Poll::Ready(3));
}

#[test]
fn a_list_is_chosen_by_name() {
    let feed = feed(2);
    let ids: Result<Vec<_>, _> = News::records_of_ids().read(feed.as_bytes()).collect();
    assert_eq!(ids, Ok(vec![Some(0.0), Some(1.0)]));
    assert_eq!(News::records_of_titles().read(feed.as_bytes()).next(), Some(Ok("Packet 0".into())));
    let mistake = |name| News::extent().list(name).unwrap_err().to_string();
    assert_eq!(mistake(None), "the pattern's result has several lists; name one of: titles, ids");
    assert_eq!(mistake(Some("id")), "there is no list \"id\"; the pattern has: titles, ids");
    assert!(Title::extent().list(None).is_err());
}

#[test]
fn a_source_that_fails_gives_the_records_before_and_then_its_error() {
    let dump = dump(9);
    let start = &dump.as_bytes()[..dump.find("Packet 5").unwrap()];
    let chunks = Chunks([Ok(start), Err("the line is down")].into_iter(), false);
    for mut items in
        [Vec::from_iter(Dump::records().read(start.chain(Broken))), collected(Dump::records().stream(chunks))]
    {
        assert_eq!(items.pop(), Some(Err(Error::Stream(StreamError::Read("the line is down".into())))));
        assert_eq!(Result::<Vec<_>, _>::from_iter(items).unwrap(), Dump::extract(&dump).unwrap()[..5]);
    }
}

#[test]
fn a_reader_is_left_alone_once_the_result_is_final() {
    let title = Title::extract_from(b"<html><title>Seeds</title>".chain(Broken), &mut Context::new());
    assert_eq!(title.unwrap(), "Seeds");
    assert_eq!(Title::extract_from(&b"<p>"[..], &mut Context::new()), Err(Error::no_match_at(1)));
}

#[test]
fn memory_does_not_grow_with_the_document() {
    fn most_held<T>(records: impl Iterator<Item = Result<T, Error>>) -> u64 {
        allocation_counter::measure(|| assert_eq!(records.flatten().count(), 20_000)).bytes_max
    }
    let (listing, feed, dump) = (listing(20_000).replace(".50", ""), feed(20_000), dump(20_000));
    let held = [
        most_held(Shop::records().read(listing.as_bytes())),
        most_held(News::records_of_titles().read(feed.as_bytes())),
        most_held(Dump::records().read(dump.as_bytes())),
    ];
    assert!(held.iter().all(|&bytes| bytes < 200_000), "{held:?}");
}
