//! What the options of a run mean for a job.

use scrapec_job::{Code, DocumentSource, Import};
use scrapec_runtime::Context;
use url::Url;

use super::options::RunOptions;
use crate::error::RunError;
use crate::fetch::urls::{parse_http, without_userinfo};
use crate::job;
use crate::options::{CommonOptions, parse_base};
use crate::sink::SinkOptions;

/// Refuses the options that would decide what the job file decides.
pub fn job_options(code: &dyn Code, options: &RunOptions) -> Result<job::Options, RunError> {
    // Every field is named, so a new option does not compile until a job refuses it, uses it or ignores it.
    let RunOptions {
        inputs,
        makes_request,
        value,
        with_source,
        base_url,
        buffered,
        refresh,
        common,
        filter: _,
    } = options;
    let CommonOptions {
        also,
        records,
        skip_empty,
        require,
        max_errors,
        state,
        shard,
        sink,
        settings,
        fetch,
        summary: _,
        quiet: _,
        retry_failed: _,
        threads: _,
        pattern_name: _,
    } = common;
    let SinkOptions { output, table, key, csv_raw } = sink;
    let foreign = [
        ("an INPUT", !inputs.is_empty()),
        ("-o", output.is_some()),
        ("--table", table.is_some()),
        ("--key", !key.is_empty()),
        ("--fetch", *makes_request),
        ("--value", value.is_some()),
        ("--with-source", *with_source),
        ("--also", !also.is_empty()),
        ("--records", records.is_some()),
        ("--skip-empty", *skip_empty),
        ("--require", !require.is_empty()),
        ("--max-errors", max_errors.is_some()),
        ("--state", state.is_some()),
        ("--shard", shard.is_some()),
        ("--form", !fetch.form.is_empty()),
        ("--query", !fetch.query.is_empty()),
    ];
    if let Some((option, _)) = foreign.iter().find(|(_, is_given)| *is_given) {
        return Err(RunError::mistake(format!(
            "a job names its own source, rows and target, so it does not take {option}"
        )));
    }

    let site = match code.job().import {
        Import::Documents {
            source: DocumentSource::Url { site } | DocumentSource::Pages { site, .. },
            ..
        } => parse_http(&site.url).ok(),
        _ => None,
    };
    let base = base_url.as_deref().map(parse_base).transpose()?.flatten();
    let request_settings =
        fetch.request_settings(&Vec::from_iter(site.as_ref().or(base.as_ref()).map(Url::origin)))?;
    let (base_url, defaults) = (base_url.as_deref().map(without_userinfo), job::Options::default());
    Ok(job::Options {
        refresh: *refresh,
        buffered: *buffered,
        csv_raw: *csv_raw,
        session: request_settings.builder.trust(base),
        max_download: fetch.max_body.map_or(defaults.max_download, |bytes| bytes as u64),
        context: base_url.iter().fold(settings.context()?, Context::base_url),
        ..defaults
    })
}
