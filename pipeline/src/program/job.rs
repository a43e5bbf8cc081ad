//! `run` for a job file.

use std::process::ExitCode;

use scrapec_job::{Code, DocumentSource, Import};
use scrapec_runtime::Context;
use url::Url;

use super::network::parse_base;
use super::{RunOptions, Stop, Summary, exit_status};
use crate::fetch::urls::{parse_http, without_userinfo};
use crate::job;

/// Runs a job. The status is 0, 1 if it failed, or 2 for a mistake.
pub fn run_job(code: &dyn Code, options: RunOptions) -> ExitCode {
    let outcome = job_options(code, &options).map_err(Stop::Mistake).and_then(|options| {
        job::run(code, options)
            .map_err(|error| if error.is_mistake() { Stop::Mistake } else { Stop::Failed }(error.to_string()))
    });
    exit_status(outcome.map(|report| report.print()).map(|()| Summary::default()))
}

fn job_options(code: &dyn Code, options: &RunOptions) -> Result<job::Options, String> {
    let RunOptions { common, .. } = options;
    let foreign = [
        ("an INPUT", !options.inputs.is_empty()),
        ("-o", common.sink.output.is_some()),
        ("--table", common.sink.table.is_some()),
        ("--key", !common.sink.key.is_empty()),
        ("--fetch", options.makes_request),
        ("--value", options.value.is_some()),
        ("--with-source", options.with_source),
        ("--also", !common.also.is_empty()),
        ("--records", common.records.is_some()),
        ("--skip-empty", common.skip_empty),
        ("--require", !common.require.is_empty()),
        ("--max-errors", common.max_errors.is_some()),
        ("--state", common.state.is_some()),
        ("--shard", common.shard.is_some()),
        ("--form", !common.fetch.form.is_empty()),
        ("--query", !common.fetch.query.is_empty()),
    ];
    if let Some((option, _)) = foreign.iter().find(|(_, is_given)| *is_given) {
        return Err(format!("a job names its own source, rows and target, so it does not take {option}"));
    }

    let site = match code.job().import {
        Import::Documents {
            source: DocumentSource::Url { site } | DocumentSource::Pages { site, .. },
            ..
        } => parse_http(&site.url).ok(),
        _ => None,
    };
    let base = options.base_url.as_deref().map(parse_base).transpose()?.flatten();
    let sending = common.fetch.sending(&Vec::from_iter(site.as_ref().or(base.as_ref()).map(Url::origin)))?;
    let (base_url, defaults) = (options.base_url.as_deref().map(without_userinfo), job::Options::default());
    Ok(job::Options {
        refresh: options.refresh,
        buffered: options.buffered,
        csv_raw: common.sink.csv_raw,
        session: sending.builder.trust(base),
        max_download: common.fetch.max_body.map_or(defaults.max_download, |bytes| bytes as u64),
        context: base_url.iter().fold(common.settings.context()?, Context::base_url),
        ..defaults
    })
}
