//! The host rule: a request goes to a public address, or to a host that the user named.

use std::collections::HashSet;
use std::error::Error;
use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

use super::address::is_public_address;

pub(super) type BoxError = Box<dyn Error + Send + Sync>;

/// Turns host names into addresses. A closure of the same shape is one.
pub trait Resolver: Send + Sync {
    /// Gives every address of `host`. It may block.
    fn resolve(&self, host: &str) -> io::Result<Vec<IpAddr>>;
}

impl<F: Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync> Resolver for F {
    fn resolve(&self, host: &str) -> io::Result<Vec<IpAddr>> {
        self(host)
    }
}

pub(super) fn system_resolver(host: &str) -> io::Result<Vec<IpAddr>> {
    Ok((host, 0).to_socket_addrs()?.map(|address| address.ip()).collect())
}

/// The rule forbids this host.
#[derive(Debug, thiserror::Error)]
#[error(
    "refused: {0} is not a public host; to allow it, name it with `--allow-host {0}` or `SessionBuilder::allow_host`"
)]
pub(super) struct ForbiddenHost(String);

type HostTest = Box<dyn Fn(&str) -> bool + Send + Sync>;

pub(super) struct HostRule {
    named: RwLock<HashSet<String>>,
    /// For a list of hosts that is kept elsewhere.
    pub(super) also_named: OnceLock<HostTest>,
    resolver: Arc<dyn Resolver>,
}

impl HostRule {
    pub(super) fn new(resolver: Arc<dyn Resolver>) -> Self {
        HostRule { named: RwLock::default(), also_named: OnceLock::new(), resolver }
    }

    /// Exempts a host, spelt as in a parsed URL.
    pub(super) fn allow(&self, host: &str) {
        self.named.write().unwrap_or_else(PoisonError::into_inner).insert(host.to_owned());
    }

    fn is_named(&self, host: &str) -> bool {
        self.named.read().unwrap_or_else(PoisonError::into_inner).contains(host)
            || self.also_named.get().is_some_and(|is_named| is_named(host))
    }

    /// Checks the hosts that [`CheckedResolver`] never sees: addresses, and names that go to a proxy.
    pub(super) async fn check_before_sending(&self, url: &Url, by_proxy: bool) -> Result<(), BoxError> {
        let host = url.host_str().unwrap_or_default();
        let addresses = match url.host() {
            Some(Host::Ipv4(address)) => vec![address.into()],
            Some(Host::Ipv6(address)) => vec![address.into()],
            _ if by_proxy && !self.is_named(host) => self.look_up(host).await.map_err(|error| {
                format!("{error}; only a host that you name goes to the proxy without a look-up")
            })?,
            _ => return Ok(()),
        };
        self.check(host, &addresses)
    }

    fn check(&self, host: &str, addresses: &[IpAddr]) -> Result<(), BoxError> {
        if addresses.iter().copied().all(is_public_address) || self.is_named(host) {
            Ok(())
        } else {
            Err(Box::new(ForbiddenHost(host.to_owned())))
        }
    }

    async fn look_up(&self, host: &str) -> Result<Vec<IpAddr>, BoxError> {
        let (resolver, name) = (self.resolver.clone(), host.to_owned());
        match tokio::task::spawn_blocking(move || resolver.resolve(&name)).await? {
            Ok(addresses) if addresses.is_empty() => Err(format!("{host} has no address").into()),
            Ok(addresses) => Ok(addresses),
            Err(error) => Err(format!("cannot resolve {host}: {error}").into()),
        }
    }
}

/// Applies the rule to the very addresses that are connected to, so a second answer cannot differ.
#[derive(Clone)]
pub(super) struct CheckedResolver {
    pub(super) rule: Arc<HostRule>,
    /// The user's own proxy, which may be private. A URL on that host is checked before it is sent.
    pub(super) proxy_host: Option<String>,
}

impl Resolve for CheckedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let CheckedResolver { rule, proxy_host } = self.clone();
        Box::pin(async move {
            let host = name.as_str();
            let addresses = rule.look_up(host).await?;
            if !proxy_host.is_some_and(|proxy| proxy.eq_ignore_ascii_case(host)) {
                rule.check(host, &addresses)?;
            }
            Ok(Box::new(addresses.into_iter().map(|address| SocketAddr::new(address, 0))) as Addrs)
        })
    }
}
