//! What lets several patterns share one pass over a page.
