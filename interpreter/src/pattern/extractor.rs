//! A pattern that is loaded at run time, as runs, crawls and jobs take it.

use scrapec_runtime::extractor::{Emit, Extractor, emit};
use scrapec_runtime::schema::Schema;
use scrapec_runtime::stream::Extent;
use scrapec_runtime::value::datum::SettingNames;
use scrapec_runtime::{Context, Error, Input, PageRequest};

use super::Pattern;

impl Extractor for Pattern {
    fn extract(&self, input: Input<'_>, context: &mut Context, out: &mut Emit<'_>) -> Result<(), Error> {
        crate::extract(&self.0, input, context).map(|result| emit(&result, out))
    }

    fn values(&self) -> Vec<(&str, Box<dyn Extractor + '_>)> {
        self.0
            .values
            .iter()
            .map(|(name, plan)| (name.as_str(), Box::new(Pattern::from(plan.clone())) as _))
            .collect()
    }

    fn page_request(&self, context: &mut Context) -> Option<Result<PageRequest, Error>> {
        self.request(context)
    }

    fn setting_names(&self) -> Option<SettingNames<'_>> {
        Some(self.0.setting_names())
    }

    fn schema(&self) -> Schema {
        scrapec_compiler::schema::of(&self.0)
    }

    fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    fn extent(&self) -> &Extent {
        &self.0.extent
    }

    fn charset(&self) -> Option<&'static str> {
        self.0.charset
    }
}
