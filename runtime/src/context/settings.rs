//! The part of a [`Context`] that dates, URLs, value filters, limits and the caller's functions need.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::{TimeZone, TimeZoneDatabase};

use crate::datum::order::value_set;
use crate::{Context, Datum, Limits};

pub(crate) type Functions = BTreeMap<i64, Arc<dyn for<'a> Fn(&[Datum<'a>]) -> Datum<'a> + Send + Sync>>;

#[derive(Clone, Default)]
pub(crate) struct Settings {
    now: Option<Timestamp>,
    timezone: Option<TimeZone>,
    /// The pattern's zone, by the name that it was last asked for.
    named_zone: Option<(String, TimeZone)>,
    pub variables: BTreeMap<String, Datum<'static>>,
    /// Each is a [`value_set`].
    pub filters: BTreeMap<String, Arc<Datum<'static>>>,
    pub link_functions: Functions,
    pub url_functions: Functions,
    pub skips_functions: bool,
    limits: Option<Limits>,
}

impl Context {
    /// Sets the current time. Without it the system clock is read once, when a date first needs it.
    #[must_use]
    pub fn now(mut self, now: Timestamp) -> Self {
        self.settings_mut().now = Some(now);
        self
    }

    /// Sets the zone of local dates and times, in place of the pattern's.
    #[must_use]
    pub fn timezone(mut self, zone: TimeZone) -> Self {
        self.settings_mut().timezone = Some(zone);
        self
    }

    /// Sets a variable that the pattern's URL is built from.
    #[must_use]
    pub fn var<'v>(mut self, name: impl Into<String>, value: impl Into<Datum<'v>>) -> Self {
        self.settings_mut().variables.insert(name.into(), value.into().into_owned());
        self
    }

    /// Sets the values that the filter `name` lets through, in place of the pattern's.
    #[must_use]
    pub fn filter<'v>(
        mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item: Into<Datum<'v>>>,
    ) -> Self {
        let values = value_set(values.into_iter().map(|value| value.into().into_owned()));
        self.settings_mut().filters.insert(name.into(), Arc::new(values));
        self
    }

    /// Supplies a function that the pattern's fields call by `id`.
    #[must_use]
    pub fn link_function(
        mut self,
        id: i64,
        function: impl for<'a> Fn(&[Datum<'a>]) -> Datum<'a> + Send + Sync + 'static,
    ) -> Self {
        self.settings_mut().link_functions.insert(id, Arc::new(function));
        self
    }

    /// Supplies a function that the pattern's URL calls by `id`.
    #[must_use]
    pub fn url_function(
        mut self,
        id: i64,
        function: impl for<'a> Fn(&[Datum<'a>]) -> Datum<'a> + Send + Sync + 'static,
    ) -> Self {
        self.settings_mut().url_functions.insert(id, Arc::new(function));
        self
    }

    /// Sets whether a link function that was not supplied gives null, in place of an error.
    #[must_use]
    pub fn skip_functions(mut self, skip: bool) -> Self {
        self.settings_mut().skips_functions = skip;
        self
    }

    /// Sets the limits, in place of the [thread's](Limits::apply).
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.settings_mut().limits = Some(limits);
        self
    }

    /// The limits that an extraction on this thread would have.
    pub fn current_limits(&self) -> Limits {
        self.own_limits().unwrap_or_else(Limits::current)
    }

    #[inline]
    pub(crate) fn own_limits(&self) -> Option<Limits> {
        self.settings.as_ref()?.limits
    }

    fn settings_mut(&mut self) -> &mut Settings {
        self.settings.get_or_insert_default()
    }

    /// The caller's zone, or else the one called `name`, which the compiler has checked.
    pub(crate) fn zone(&mut self, name: &str) -> &TimeZone {
        let Settings { timezone, named_zone, .. } = self.settings_mut();
        if let Some(zone) = timezone {
            return zone;
        }
        named_zone.take_if(|(known, _)| known != name);
        &named_zone.get_or_insert_with(|| (name.to_owned(), time_zone(name).unwrap_or(TimeZone::UTC))).1
    }

    pub(crate) fn today(&mut self, zone: &str) -> Date {
        let now = *self.settings_mut().now.get_or_insert_with(Timestamp::now);
        self.zone(zone).to_datetime(now).date()
    }
}

/// The zone with this IANA name, in any case. It comes from the bundled database, so that results
/// are the same on every computer.
pub fn time_zone(name: &str) -> Option<TimeZone> {
    TimeZoneDatabase::bundled().get(name).ok().filter(|zone| !zone.is_unknown())
}
