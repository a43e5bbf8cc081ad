//! Keeps the inputs that panic, so that a run goes on past its first fault.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::{fs, panic};

/// The place and the message of the latest panic.
static LATEST: Mutex<(String, String)> = Mutex::new((String::new(), String::new()));
/// For each place, the length of the shortest input that has panicked there.
static SHORTEST: Mutex<BTreeMap<String, usize>> = Mutex::new(BTreeMap::new());

/// Replaces libFuzzer's handler of panics, which ends the process.
pub fn catch_panics() {
    panic::set_hook(Box::new(|panic| {
        let place =
            panic.location().map(|at| format!("{}-{}", at.file().replace(['/', '.'], "_"), at.line()));
        *LATEST.lock().unwrap() = (place.unwrap_or_default(), panic.to_string());
    }));
}

/// Says whether `input` passes. If not, and it is the shortest yet for its place, it is saved with the message.
pub fn passes(check: fn(&[u8]), input: &[u8], folder: &Path) -> bool {
    if panic::catch_unwind(|| check(input)).is_ok() {
        return true;
    }
    let ((place, message), mut shortest) = (LATEST.lock().unwrap().clone(), SHORTEST.lock().unwrap());
    if shortest.get(&place).is_none_or(|&length| input.len() < length) {
        let path = folder.join(format!("{place}-{:04}", input.len()));
        fs::write(&path, input).and_then(|()| fs::write(path.with_extension("txt"), message)).unwrap();
        eprintln!("fault: {}", path.display());
        shortest.insert(place, input.len());
    }
    false
}
