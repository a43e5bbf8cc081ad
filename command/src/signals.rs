//! Lets a crawl wind down on Ctrl-C or SIGTERM. A second one ends the process at once.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;
use std::{fs, io, thread};

use scrapec_pipeline::crawl::Interrupt;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// Programs such as `timeout` send one signal twice, so a second that comes this soon is not counted.
const ECHO_TIME: Duration = Duration::from_millis(50);

/// For a process that ends with the crawl, as signals cannot be given back.
#[derive(Default)]
pub(crate) struct Signals {
    /// 0 until one comes.
    signal: Arc<AtomicUsize>,
}

impl Interrupt for Signals {
    fn listen(&self) {
        // Until this succeeds a signal ends the process as a kill does, which loses nothing either.
        _ = self.register();
    }

    fn is_triggered(&self) -> bool {
        self.signal.load(Ordering::SeqCst) != 0
    }
}

impl Signals {
    fn register(&self) -> io::Result<()> {
        let is_second = Arc::new(AtomicBool::new(false));
        let (first, arm) = (self.signal.clone(), is_second.clone());
        // The crawl's own thread may be stuck in a write, so it cannot be the one to watch.
        thread::Builder::new().spawn(move || {
            while first.load(Ordering::SeqCst) == 0 {
                thread::sleep(ECHO_TIME);
            }
            thread::sleep(ECHO_TIME);
            arm.store(true, Ordering::SeqCst);
        })?;
        for signal in [SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)) {
            flag::register_conditional_default(signal, is_second.clone())?;
            flag::register_usize(signal, self.signal.clone(), signal as usize)?;
        }
        Ok(())
    }

    /// Ends the process by the signal that came, if any did. Only that makes a shell stop its script too.
    pub(crate) fn pass_on(&self) {
        if self.is_triggered() {
            _ = low_level::emulate_default_handler(self.signal.load(Ordering::SeqCst) as c_int);
        }
    }
}

/// A shell has its background jobs ignore Ctrl-C. Only Linux tells that without `unsafe` code.
fn is_ignored(signal: c_int) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask =
        status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}
