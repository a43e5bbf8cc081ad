//! What a pattern reads of a context's named settings.

/// The names of the variables and the value filters that a pattern reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SettingNames<'a> {
    /// Those that its request is built from.
    pub variables: Vec<&'a str>,
    /// Those that a `member-off` names.
    pub filters: Vec<&'a str>,
}

impl<'a> SettingNames<'a> {
    /// These names.
    pub fn new(variables: &[&'a str], filters: &[&'a str]) -> Self {
        SettingNames { variables: variables.to_vec(), filters: filters.to_vec() }
    }

    /// The names that either of two patterns reads, in order and each once.
    #[must_use]
    pub fn union(mut self, other: Self) -> Self {
        for (names, more) in [(&mut self.variables, other.variables), (&mut self.filters, other.filters)] {
            names.extend(more);
            names.sort_unstable();
            names.dedup();
        }
        self
    }
}
