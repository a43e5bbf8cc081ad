//! `scrapec suggest`.

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct SuggestOptions {}

pub fn suggest(_: SuggestOptions) -> Result<(), Failure> {
    Err(Failure::mistake("suggest is not built yet".to_owned()))
}
