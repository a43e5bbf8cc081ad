//! What all the threads of a run share.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use scrapec_runtime::Context;
use scrapec_runtime::extractor::Extractor;

use super::inputs::Source;
use super::network::Network;
use super::options::RunOptions;
use super::pattern_request;
use super::progress::Progress;
use crate::error::RunError;
use crate::monitor::Monitor;
use crate::options::written_files;
use crate::state::State;

pub(super) struct Run<'a> {
    pub(super) options: &'a RunOptions,
    pub(super) network: Arc<Network>,
    pub(super) inputs: Vec<Source>,
    pub(super) progress: Option<Mutex<Progress>>,
}

impl<'a> Run<'a> {
    pub(super) fn prepare(
        pattern: &dyn Extractor,
        options: &'a RunOptions,
        context: &mut Context,
    ) -> Result<Self, RunError> {
        let request =
            options.makes_request.then(|| pattern_request::request_of(pattern, context)).transpose()?;
        let inputs = match &request {
            Some(request) => vec![Source::Request(request.url.clone())],
            None => Source::from_arguments(&options.inputs)?,
        };
        let stdin = [PathBuf::from("-")];
        let read = if inputs == [Source::Stdin] { &stdin } else { &options.inputs[..] };
        written_files::check(&written_files::named(&options.common), read)?;
        let network = Arc::new(Network::new(options, &inputs, request.as_ref())?);
        Ok(Run { options, network, inputs, progress: None })
    }

    /// For use before the network is shared.
    pub(super) fn resume(&mut self, state: State, monitor: &mut Monitor) -> Result<(), RunError> {
        let network = Arc::get_mut(&mut self.network).expect("the network is not shared yet");
        state.keep_cookies(&mut network.session)?;
        let progress = Progress::new(state, self.network.clone(), self.options.common.retry_failed, monitor)?;
        self.progress = Some(Mutex::new(progress));
        Ok(())
    }

    pub(super) fn progress(&self) -> Option<MutexGuard<'_, Progress>> {
        self.progress.as_ref().map(|progress| progress.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
