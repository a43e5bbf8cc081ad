//! Required fields that had no value.

use scrapec::runtime::counted;

use super::mismatch::Mismatch;

/// A required field, and how often it had no value.
#[derive(Clone)]
pub struct Unmet {
    /// Its name, after those of the fields around it.
    pub name: String,
    /// Its index among the result's fields, unless it is hidden or has no key.
    pub field: Option<usize>,
    /// Whether it leaves an item out. Otherwise the page does not match.
    pub is_in_list: bool,
    pub count: u64,
    /// Why it had none the first time.
    pub because: Option<Mismatch>,
}

impl Unmet {
    /// Counts it in with any earlier failure of the same field.
    pub fn add_to(self, all: &mut Vec<Unmet>) {
        match all.iter_mut().find(|known| known.name == self.name) {
            Some(known) => known.count += self.count,
            None => all.push(self),
        }
    }

    /// What came of it.
    pub fn outcome(&self) -> String {
        let outcome = match (self.is_in_list, self.count) {
            (true, 1) => "1 item is left out".to_owned(),
            (true, count) => format!("{} are left out", counted(count, "item")),
            (false, 1) => "1 page does not match".to_owned(),
            (false, count) => format!("{} do not match", counted(count, "page")),
        };
        format!("`{}` is required, so {outcome}", self.name)
    }
}
