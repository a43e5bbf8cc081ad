//! Stand-ins for patterns.

use std::time::Duration;
use std::{fs, thread};

use scrapec_command::program::{Emit, Event, Extractor, Schema, emit};
use scrapec_runtime::value::datum::{custom, request};
use scrapec_runtime::{
    Compiled, Context, Datum, Error, FetchError, Input, Page, PageRequest, Reading, Warning,
};

fn bytes(input: Input<'_>) -> &[u8] {
    match input {
        Input::Bytes { bytes, .. } => bytes,
        _ => panic!("the program leaves decoding to the runtime"),
    }
}

pub fn length(input: Input<'_>, _: &mut Context, out: &mut Emit<'_>) -> Result<(), Error> {
    emit(&bytes(input).len(), out);
    Ok(())
}

/// Gives a document that is JSON as it is, and any other as text.
pub struct Json;

impl Extractor for Json {
    fn extract(&self, input: Input<'_>, _: &mut Context, out: &mut Emit<'_>) -> Result<(), Error> {
        match &*input.decode()? {
            "nothing" => return Err(Error::NoMatch { line: None }),
            json if json.starts_with(['{', '[']) => {
                emit(&serde_json::from_str::<Datum<'static>>(json).unwrap(), out)
            }
            text => emit(&text, out),
        }
        Ok(())
    }

    fn schema(&self) -> Schema {
        let link = Schema::object([("url", Schema::Text), ("text", Schema::Text)]);
        Schema::object([("title", Schema::Text), ("links", link.list())])
    }
}

/// Like a compiled data_def. Its result is the document's text, and variables make up its request.
pub struct Listing;

impl Compiled for Listing {
    type Output<'a> = String;

    const FINGERPRINT: u64 = 1;

    const VALUES: &'static [&'static str] = &["length", "today"];

    fn extract_with(input: Input<'_>, context: &mut Context) -> Result<String, Error> {
        if bytes(input) == b"call" {
            custom::require_link_functions(&101.into(), context)?;
        }
        Ok(String::from_utf8_lossy(bytes(input)).into_owned())
    }

    fn value<'a>(name: &str, input: Input<'a>, context: &mut Context) -> Option<Result<Datum<'a>, Error>> {
        match name {
            "length" => Some(Ok((bytes(input).len() as i64).into())),
            "today" => Some(request::formatted_day("offset", "%F", "UTC", context).map(Datum::Text)),
            _ => None,
        }
    }

    fn page_request(context: &mut Context) -> Option<Result<PageRequest, Error>> {
        let those_set = |names: &[&str]| {
            names
                .iter()
                .filter_map(|&name| Some((name.to_owned().into(), request::variable(name, context).ok()?)))
                .collect()
        };
        let headers = Datum::Object(those_set(&[
            "Accept-Encoding",
            "Content-Length",
            "Content-Type",
            "User-Agent",
            "X-Key",
        ]));
        let data = Datum::Object(those_set(&["day", "name"]));
        Some(request::variable("url", context).map(|url| PageRequest::new(url, &headers, &data)))
    }
}

/// Does what the document says, or else gives its text.
pub fn script(input: Input<'_>, context: &mut Context, out: &mut Emit<'_>) -> Result<(), Error> {
    let text = String::from_utf8_lossy(bytes(input));
    match &*text {
        "nothing" => return Err(Error::NoMatch { line: None }),
        "fail" => return Err(FetchError::new("link", "as asked").into()),
        "panic" => panic!("as asked"),
        "slow" => thread::sleep(Duration::from_millis(200)),
        "mark" => fs::write("marked", "").unwrap(),
        "threads" => {
            emit(&fs::read_dir("/proc/self/task").unwrap().count(), out);
            return Ok(());
        }
        "warn" => {
            for field in ["price", "size", "price", "price"] {
                context.warn(Warning::NotANumber { field: field.into(), text: "n/a".into() });
            }
        }
        "needs mended" if !fs::exists("mended").unwrap() => {
            return Err(FetchError::new("mended", "it is missing").into());
        }
        link if link.starts_with("http://") => {
            Page::follow(link, Reading::default(), context)?.expect("the link is alive");
        }
        text if text.starts_with("pause ") => thread::sleep(Duration::from_millis(10)),
        _ => {}
    }
    out(Event::Text(&text));
    Ok(())
}
