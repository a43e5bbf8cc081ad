//! A blocking HTTP session.

mod address;
mod builder;
mod clients;
mod cookie_file;
mod cookies;
mod credentials;
mod download;
mod failure;
mod host_rule;
mod incoming;
mod refresh;
mod reply;
mod request;
mod retry;
mod session;
mod transport;
pub(crate) mod urls;

pub use address::is_public_address;
#[cfg(feature = "program")]
pub(crate) use builder::follows_from_request;
pub use builder::{SessionBuilder, SetupError};
pub use download::Download;
#[cfg(feature = "program")]
pub(crate) use failure::Failure;
pub use host_rule::Resolver;
pub use request::Request;
pub use session::Session;
#[cfg(feature = "program")]
pub(crate) use {
    reply::{Extent, Outcome, Reply},
    transport::Hop,
};
