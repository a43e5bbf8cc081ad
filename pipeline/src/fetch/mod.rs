//! A blocking HTTP session.
//!
//! The [`Session`] follows redirects and retries, and the transport below it makes single exchanges. Every hop
//! goes through the transport, so the host rule, the cookies and each origin's headers apply to redirects too.

mod address;
mod builder;
mod clients;
mod cookie_file;
mod cookies;
mod download;
mod host_rule;
mod incoming;
mod refresh;
mod reply;
mod request;
mod request_error;
mod retry;
mod session;
mod setup_error;
mod transport;
pub(crate) mod urls;

pub use address::is_public_address;
pub use builder::SessionBuilder;
pub(crate) use builder::follows_from_request;
pub use download::Download;
pub use host_rule::Resolver;
pub(crate) use reply::{Reply, RequestResult, Wanted};
pub use request::Request;
pub(crate) use request_error::RequestError;
pub use session::Session;
pub use setup_error::SetupError;
pub(crate) use transport::Hop;
