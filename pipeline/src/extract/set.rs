//! Several patterns as one, for `--also`.

use std::collections::HashSet;

use scrapec_runtime::extractor::{Emit, Event, Extractor};
use scrapec_runtime::schema::Schema;
use scrapec_runtime::set::Shared;
use scrapec_runtime::value::datum::SettingNames;
use scrapec_runtime::{Context, Error, Input, PageRequest, Warning};

use crate::error::RunError;
use crate::rows::write_json;

/// Patterns that share the work on each document. The result is an object keyed by their names.
pub struct Set<'a> {
    members: Vec<(&'a str, &'a dyn Extractor)>,
}

impl<'a> Set<'a> {
    /// The first pattern is the one whose request is made.
    pub fn new(patterns: impl IntoIterator<Item = (&'a str, &'a dyn Extractor)>) -> Result<Self, RunError> {
        let (members, mut names) = (Vec::from_iter(patterns), HashSet::new());
        match members.iter().find(|(name, _)| !names.insert(*name)) {
            Some((name, _)) => Err(RunError::mistake(format!(
                "two patterns are called `{name}`, and each needs a key of its own"
            ))),
            None => Ok(Set { members }),
        }
    }
}

impl Extractor for Set<'_> {
    fn extract(&self, input: Input<'_>, context: &mut Context, out: &mut Emit<'_>) -> Result<(), Error> {
        let shared = Shared::new(input, self.members.iter().map(|(_, member)| member.charset()));
        out(Event::StartObject);
        for (name, extractor) in &self.members {
            out(Event::Key(name));
            let outcome = extractor.extract(shared.input(extractor.charset()), context, out);
            let Err(error) = outcome else { continue };
            out(Event::Null);
            if !matches!(error, Error::NoMatch { .. }) {
                context.warn(Warning::PatternFailed { pattern: (*name).to_owned(), error });
            }
        }
        out(Event::EndObject);
        Ok(())
    }

    fn page_request(&self, context: &mut Context) -> Option<Result<PageRequest, Error>> {
        self.members.first()?.1.page_request(context)
    }

    fn setting_names(&self) -> Option<SettingNames<'_>> {
        SettingNames::of_all(self.members.iter().map(|(_, member)| member.setting_names()))
    }

    fn schema(&self) -> Schema {
        Schema::object(self.members.iter().map(|(name, member)| (*name, member.schema())))
    }

    fn fingerprint(&self) -> u64 {
        // Stored states hold this hash, which covers each key as it stands in the JSON of the object.
        let parts = self.members.iter().enumerate().flat_map(|(index, (name, member))| {
            let mut key = Vec::from_iter((index > 0).then_some(b','));
            write_json(name, &mut key);
            key.into_iter().chain([b':']).map(u64::from).chain([member.fingerprint()])
        });
        parts.fold(0, |hash, part| (hash.rotate_left(5) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }
}
