//! Splits work among runs that do not talk to each other.

use std::fmt;
use std::hash::Hasher;
use std::str::FromStr;

/// One of several shares, written `I/N`. `N/N` is `0/N`, so a scheduler may count from 0 or from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// Whether this share has the host with this name. Every machine and version agrees on that.
    pub(crate) fn holds(&self, key: &str) -> bool {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(key.as_bytes());
        // The last steps of SplitMix64, as names differ in few bits.
        let hash = hasher.finish();
        let hash = (hash ^ (hash >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let hash = (hash ^ (hash >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (hash ^ (hash >> 31)) % self.count == self.index
    }

    /// Whether this share has the item at this position of a list that every run is given.
    pub(crate) fn holds_nth(&self, position: u64) -> bool {
        position % self.count == self.index
    }
}

/// The text is no [`Shard`].
#[derive(Debug, thiserror::Error)]
#[error("expected I/N, with I from 0 to N - 1 or from 1 to N")]
pub struct ParseShardError;

impl FromStr for Shard {
    type Err = ParseShardError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('/')
            .and_then(|(index, count)| Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? }))
            .filter(|shard| shard.index <= shard.count && shard.count > 0)
            .map(|Shard { index, count }| Shard { index: index % count, count })
            .ok_or(ParseShardError)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::Shard;

    #[test]
    fn a_host_keeps_its_share_in_every_version() {
        for (host, index) in [("shop.example", 426), ("trees.example", 702)] {
            assert!(Shard { index, count: 1000 }.holds(host), "{host}");
        }
    }
}
