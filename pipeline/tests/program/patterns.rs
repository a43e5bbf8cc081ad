//! Stand-ins for patterns.

use std::time::Duration;
use std::{fs, thread};

use scrapec_pipeline::program::write_json;
use scrapec_runtime::{Context, Error, FetchError, Input, Warning};

fn bytes(input: Input<'_>) -> &[u8] {
    match input {
        Input::Bytes { bytes, .. } => bytes,
        Input::Text(_) => panic!("the program leaves decoding to the runtime"),
    }
}

pub fn length(input: Input<'_>, _: &mut Context, out: &mut Vec<u8>) -> Result<(), Error> {
    write_json(&bytes(input).len(), out);
    Ok(())
}

/// Does what the document says, or else gives its text.
pub fn script(input: Input<'_>, context: &mut Context, out: &mut Vec<u8>) -> Result<(), Error> {
    let text = String::from_utf8_lossy(bytes(input));
    write_json(&text, out);
    match &*text {
        "nothing" => return Err(Error::NoMatch),
        "fail" => return Err(FetchError::new("link", "as asked").into()),
        "panic" => panic!("as asked"),
        "slow" => thread::sleep(Duration::from_millis(200)),
        "mark" => fs::write("marked", "").unwrap(),
        "threads" => {
            out.clear();
            write_json(&fs::read_dir("/proc/self/task").unwrap().count(), out);
        }
        "warn" => {
            for field in ["price", "size", "price", "price"] {
                context.warn(Warning::NotANumber { field: field.into(), text: "n/a".into() });
            }
        }
        _ => {}
    }
    Ok(())
}
