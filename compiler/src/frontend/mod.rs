//! Front ends. Each parses one syntax and lowers it to the [IR](crate::ir).

pub(crate) mod css;
pub(crate) mod data_def;
pub(crate) mod grammar;
pub(crate) mod graphquery;
pub(crate) mod json_path;
pub(crate) mod scrapemark;
pub(crate) mod xpath;
