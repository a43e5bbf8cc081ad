//! Looks into a match: where each value came from, and why a part of the pattern found nothing.
