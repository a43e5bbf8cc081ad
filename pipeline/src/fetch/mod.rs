//! A blocking HTTP session.

mod address;
mod builder;
mod cookie_file;
mod cookies;
mod credentials;
mod host_rule;
mod request;
mod retry;
mod session;
mod transport;
pub(crate) mod urls;

pub use address::is_public_address;
pub use builder::{SessionBuilder, SetupError};
pub use host_rule::Resolver;
pub use request::Request;
pub use session::Session;
