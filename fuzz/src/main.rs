//! libFuzzer's entry points. `fuzz/run` builds them, and names the target and its folder.

#![cfg_attr(fuzzing, no_main)]

#[cfg(not(fuzzing))]
fn main() {
    eprintln!("error: start the fuzzer with `fuzz/run TARGET`");
    std::process::exit(2);
}

#[cfg(fuzzing)]
mod entry_points {
    use std::path::PathBuf;
    use std::sync::LazyLock;
    use std::{env, fs};

    use fastrand::Rng;
    use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target, fuzzer_mutate};
    use scrapec_fuzz::{Pieces, TARGETS, Target, faults};

    static TARGET: LazyLock<&Target> = LazyLock::new(|| {
        let name = env::var("FUZZ_TARGET").expect("FUZZ_TARGET is set");
        TARGETS.iter().find(|target| target.name == name).expect("docs/fuzzing.md lists the targets")
    });
    static PIECES: LazyLock<Pieces> = LazyLock::new(|| Pieces::new(&(TARGET.seeds)()));

    static FOLDER: LazyLock<PathBuf> =
        LazyLock::new(|| env::var_os("FUZZ_FOLDER").expect("FUZZ_FOLDER is set").into());

    fn start() {
        for (index, seed) in (TARGET.seeds)().iter().enumerate() {
            fs::write(FOLDER.join(format!("corpus/seed-{index}")), seed).expect("the corpus can be written");
        }
        faults::catch_panics();
    }

    fuzz_target!(init: start(), |input: &[u8]| -> Corpus {
        let passes = faults::passes(TARGET.check, input, &FOLDER.join("faults"));
        if passes { Corpus::Keep } else { Corpus::Reject }
    });

    fuzz_mutator!(|buffer: &mut [u8], length: usize, room: usize, seed: u32| {
        let mut rng = Rng::with_seed(seed.into());
        let changed = (rng.u8(..3) > 0).then(|| PIECES.change(&buffer[..length], &mut rng));
        match changed.filter(|changed| changed.len() <= room) {
            Some(changed) => {
                buffer[..changed.len()].copy_from_slice(&changed);
                changed.len()
            }
            None => fuzzer_mutate(buffer, length, room),
        }
    });
}
