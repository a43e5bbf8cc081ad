//! Races scrapec against its peers, in one run: `cargo bench --bench race [-- FILTER]`.
//!
//! `SCRAPEC_CORPUS` names a folder whose `html/` holds real pages, beside `json/citm_catalog.json`.

mod data_def;
mod graphquery;
mod harness;
mod inputs;
mod peers;
mod scrapemark;

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let inputs = inputs::Inputs::load();
    println!("scrapec scans with {}", scrapec::Instructions::best().name());
    for race in scrapemark::races(&inputs)
        .into_iter()
        .chain(graphquery::races(&inputs))
        .chain(data_def::races(&inputs))
    {
        if race.name.contains(&filter) {
            race.run();
        }
    }
}
