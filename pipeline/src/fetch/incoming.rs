//! A response's body as the server sends it, gathered as far as it is asked for.

use reqwest::Response;

use super::request_error::RequestError;
use crate::intake::Refusal;

pub(super) struct Incoming {
    response: Response,
    /// What the server announced.
    pub(super) length: Option<u64>,
    pub(super) bytes: Vec<u8>,
    end: Option<Result<(), RequestError>>,
}

impl Incoming {
    pub(super) fn new(response: Response) -> Incoming {
        Incoming { length: response.content_length(), response, bytes: Vec::new(), end: None }
    }

    /// Reads until it holds `count` bytes, and says whether it does. Cancelling it loses nothing.
    pub(super) async fn fill_to(&mut self, count: usize) -> bool {
        while self.bytes.len() < count && self.end.is_none() {
            match self.response.chunk().await {
                Ok(Some(chunk)) => self.bytes.extend_from_slice(&chunk),
                end => self.end = Some(end.map(drop).map_err(RequestError::from)),
            }
        }
        self.bytes.len() >= count
    }

    /// Says why the body ended, if not at its end.
    pub(super) fn check(&self) -> Result<(), RequestError> {
        self.end.clone().unwrap_or(Ok(()))
    }

    pub(super) fn is_complete(&self) -> bool {
        matches!(self.end, Some(Ok(()))) || self.length == Some(self.bytes.len() as u64)
    }

    pub(super) async fn read_all(mut self, max_body: usize) -> Result<Vec<u8>, RequestError> {
        if let Some(length) = self.length {
            let length = usize::try_from(length).ok().filter(|&length| length <= max_body);
            let length = length.ok_or_else(|| Refusal::too_large(max_body))?;
            self.bytes.reserve_exact(length.saturating_sub(self.bytes.len()));
        }
        if self.fill_to(max_body.saturating_add(1)).await {
            return Err(Refusal::too_large(max_body).into());
        }
        self.check().map(|()| self.bytes)
    }
}
