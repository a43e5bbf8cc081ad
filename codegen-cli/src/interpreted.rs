//! Plans, as the patterns that the pipeline runs.

use scrapec::program::{Extractor, RecordLines, Schema, write_json};
use scrapec::runtime::value::datum::SettingNames;
use scrapec::stream::Extent;
use scrapec::{Context, Error, Input, PageRequest, interpreter};
use scrapec_compiler::Plan;

/// Gives the plan's result as JSON.
pub struct Interpreted<'a>(pub &'a Plan);

impl Extractor for Interpreted<'_> {
    fn extract(&self, input: Input<'_>, context: &mut Context, out: &mut Vec<u8>) -> Result<(), Error> {
        interpreter::extract(self.0, input, context).map(|result| write_json(&result, out))
    }

    fn values(&self) -> Vec<(&str, Box<dyn Extractor + '_>)> {
        self.0.values.iter().map(|(name, plan)| (name.as_str(), Box::new(Interpreted(plan)) as _)).collect()
    }

    fn page_request(&self, context: &mut Context) -> Option<Result<PageRequest, Error>> {
        interpreter::page_request(self.0, context)
    }

    fn setting_names(&self) -> Option<SettingNames<'_>> {
        Some(self.0.setting_names())
    }

    fn schema(&self) -> Schema {
        scrapec_compiler::schema::of(self.0)
    }

    fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    fn charset(&self) -> Option<&'static str> {
        self.0.charset
    }

    fn extent(&self) -> &Extent {
        &self.0.extent
    }

    fn extract_records(
        &self,
        input: Input<'_>,
        context: &mut Context,
        lines: &mut RecordLines<'_>,
    ) -> Result<(), Error> {
        interpreter::extract(self.0, input, context).map(|result| result.visit(lines))
    }
}

/// Gives the result of a [`Plan::outline`] as plain text.
pub struct Outline<'a>(pub &'a Plan);

impl Extractor for Outline<'_> {
    fn extract(&self, input: Input<'_>, context: &mut Context, out: &mut Vec<u8>) -> Result<(), Error> {
        let outline = serde_json::to_value(interpreter::extract(self.0, input, context)?);
        let text = outline.as_ref().ok().and_then(|value| value.as_str()).expect("an outline is one string");
        out.extend_from_slice(text.trim_end_matches('\n').as_bytes());
        Ok(())
    }
}
