//! The largest version of a responsive image.

use super::elements;
use crate::value::filter::part_of;
use crate::{Name, NameSet, Node, Page, Text, dom};

static IMAGES: NameSet = NameSet::of(&[Name::IMG, Name::SOURCE]);
/// Lazy loaders keep the real image in a `data-` attribute, and a placeholder in the standard one.
const ATTRIBUTES: [&str; 4] = ["data-srcset", "srcset", "data-src", "src"];

/// The URL of the largest candidate of each `img` and `source`, as it is written. `data:` URLs are passed over.
pub fn largest_images<'a>(
    nodes: impl IntoIterator<Item = Node>,
    page: &Page<'a>,
) -> impl Iterator<Item = Text<'a>> {
    elements(nodes, &IMAGES, page).filter_map(|image| {
        ATTRIBUTES.into_iter().find_map(|name| {
            let choose = if name.ends_with("srcset") { largest } else { only };
            let url = part_of(dom::attribute_value(image, name, page)?, |value| choose(value).unwrap_or(""));
            (!url.is_empty()).then_some(url)
        })
    })
}

fn only(src: &str) -> Option<&str> {
    Some(src.trim_ascii()).filter(|url| !is_data(url))
}

/// Of equal candidates, the first.
fn largest(srcset: &str) -> Option<&str> {
    let sized = candidates(srcset).filter_map(|(url, descriptors)| Some((url, Size::of(descriptors)?)));
    let usable = sized.filter(|(url, _)| !is_data(url));
    usable.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(url, _)| url)
}

fn is_data(url: &str) -> bool {
    url.get(.."data:".len()).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

/// Each candidate's URL and descriptors. A comma inside a URL or inside parentheses ends nothing.
fn candidates(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c == ',' || c.is_ascii_whitespace());
        let url = rest.split_ascii_whitespace().next()?;
        rest = &rest[url.len()..];
        if url.ends_with(',') {
            return Some((url.trim_end_matches(','), ""));
        }
        let mut in_parentheses = false;
        let ends_candidate = |c| {
            in_parentheses = c == '(' || (in_parentheses && c != ')');
            c == ',' && !in_parentheses
        };
        let descriptors;
        (descriptors, rest) = rest.split_once(ends_candidate).unwrap_or((rest, ""));
        Some((url, descriptors))
    })
}

/// Where a list mixes the two, any width ranks above any density, since a density is mostly the fallback's.
#[derive(PartialEq, PartialOrd)]
enum Size {
    Density(f64),
    Width(f64),
}

impl Size {
    /// `None` for descriptors that make a browser drop the candidate.
    fn of(descriptors: &str) -> Option<Size> {
        let (mut width, mut height, mut density) = (None, None, None);
        for descriptor in descriptors.split_ascii_whitespace() {
            let (number, unit) = descriptor.split_at_checked(descriptor.len() - 1)?;
            let (place, value) = match unit {
                "w" => (&mut width, pixels(number)?),
                "h" => (&mut height, pixels(number)?),
                "x" => (&mut density, ratio(number)?),
                _ => return None,
            };
            if place.replace(value).is_some() {
                return None;
            }
        }
        match (width, height, density) {
            (Some(width), _, None) => Some(Size::Width(width)),
            (None, None, density) => Some(Size::Density(density.unwrap_or(1.0))),
            _ => None,
        }
    }
}

fn pixels(number: &str) -> Option<f64> {
    number.parse().ok().filter(|&pixels| pixels > 0.0 && number.bytes().all(|byte| byte.is_ascii_digit()))
}

/// HTML's floating-point numbers are Rust's finite ones, less those with a plus sign or a point before no digit.
fn ratio(number: &str) -> Option<f64> {
    let has_bare_point =
        number.split_once('.').is_some_and(|(_, rest)| !rest.starts_with(|c: char| c.is_ascii_digit()));
    let ratio = number.parse::<f64>().ok().filter(|ratio| ratio.is_finite() && *ratio >= 0.0);
    ratio.filter(|_| !number.starts_with('+') && !has_bare_point)
}
