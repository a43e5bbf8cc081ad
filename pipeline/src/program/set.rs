//! Several patterns as one, for `--also`.

use std::collections::HashSet;
use std::process::ExitCode;

use scrapec_runtime::schema::Schema;
use scrapec_runtime::set::Shared;
use scrapec_runtime::value::datum::SettingNames;
use scrapec_runtime::{Context, Error, Input, PageRequest, Warning};

use super::{Extractor, Stop, exit_status, write_json};

/// Runs a command with the only one of `patterns`, or with all of them as a set. Each has its stem.
pub fn with_patterns(
    patterns: &[(&str, &dyn Extractor)],
    command: impl FnOnce(&dyn Extractor) -> ExitCode,
) -> ExitCode {
    match patterns {
        [(_, only)] => command(*only),
        _ => match Set::new(patterns.iter().copied()) {
            Ok(set) => command(&set),
            Err(mistake) => exit_status(Err(Stop::Mistake(mistake))),
        },
    }
}

/// Patterns that share the work on each document. The result is an object keyed by their names.
pub struct Set<'a> {
    members: Vec<Member<'a>>,
}

struct Member<'a> {
    name: &'a str,
    /// The name as JSON, with what precedes and follows it in the object.
    key: Vec<u8>,
    extractor: &'a dyn Extractor,
}

impl<'a> Set<'a> {
    /// The first pattern is the one whose request is made. An error is a mistake on the command line.
    pub fn new(patterns: impl IntoIterator<Item = (&'a str, &'a dyn Extractor)>) -> Result<Self, String> {
        let (mut members, mut names) = (Vec::new(), HashSet::new());
        for (name, extractor) in patterns {
            if !names.insert(name) {
                return Err(format!("two patterns are called `{name}`, and each needs a key of its own"));
            }
            let mut key = if members.is_empty() { Vec::new() } else { vec![b','] };
            write_json(&name, &mut key);
            key.push(b':');
            members.push(Member { name, key, extractor });
        }
        Ok(Set { members })
    }
}

impl Extractor for Set<'_> {
    fn extract(&self, input: Input<'_>, context: &mut Context, out: &mut Vec<u8>) -> Result<(), Error> {
        let shared = Shared::new(input, self.members.iter().map(|member| member.extractor.charset()));
        out.push(b'{');
        for Member { name, key, extractor } in &self.members {
            out.extend_from_slice(key);
            let start = out.len();
            let outcome = extractor.extract(shared.input(extractor.charset()), context, out);
            let Err(error) = outcome else { continue };
            out.truncate(start);
            out.extend_from_slice(b"null");
            if !matches!(error, Error::NoMatch { .. }) {
                context.warn(Warning::PatternFailed { pattern: (*name).to_owned(), error });
            }
        }
        out.push(b'}');
        Ok(())
    }

    fn page_request(&self, context: &mut Context) -> Option<Result<PageRequest, Error>> {
        self.members.first()?.extractor.page_request(context)
    }

    fn setting_names(&self) -> Option<SettingNames<'_>> {
        SettingNames::of_all(self.members.iter().map(|member| member.extractor.setting_names()))
    }

    fn schema(&self) -> Schema {
        Schema::object(self.members.iter().map(|member| (member.name, member.extractor.schema())))
    }

    fn fingerprint(&self) -> u64 {
        let parts = self.members.iter().flat_map(|member| {
            member.key.iter().copied().map(u64::from).chain([member.extractor.fingerprint()])
        });
        parts.fold(0, |hash, part| (hash.rotate_left(5) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }
}
