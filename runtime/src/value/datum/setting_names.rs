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

    /// The names that any of several patterns reads, sorted and each once. `None` if those of one are not known.
    pub fn of_all(patterns: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        let mut all = SettingNames::default();
        for names in patterns {
            let SettingNames { variables, filters } = names?;
            all.variables.extend(variables);
            all.filters.extend(filters);
        }
        for names in [&mut all.variables, &mut all.filters] {
            names.sort_unstable();
            names.dedup();
        }
        Some(all)
    }
}
