//! The largest candidate of each image.

use scrapec_runtime::structure;

use crate::{open, select};

fn urls(names: &str, html: &str) -> Vec<String> {
    let page = open(html);
    structure::largest_images(select(names, &page), &page).map(String::from).collect()
}

#[test]
fn candidates_are_parsed_as_in_a_browser() {
    for (srcset, largest) in [
        ("a 900w, b 1000w, c 80w", "b"),
        ("a, b 1.5x, c .5x", "b"),
        ("a 0.9x,,, b,,, c 1x", "b"),
        ("a 2x, b 1e1x", "b"),
        ("a 3x, b 10w", "b"),
        ("/w_1,h_1/a 1w,/w_2,h_2/b\n2w", "/w_2,h_2/b"),
        ("a,b", "a,b"),
        ("a 1w, b 5h 2w", "b"),
        ("a (1, z 9x), b", "b"),
        ("a?x&amp;y 2x, b", "a?x&y"),
        ("DATA:image/gif;base64,R0 9x, b", "b"),
    ] {
        assert_eq!(urls("", &format!("<img srcset='{srcset}'>")), [largest], "{srcset}");
    }
}

#[test]
fn invalid_candidates_are_dropped() {
    for descriptors in
        ["0w", "1.5w", "+2w", "2W", "2", "2h", "2w 2x", "2w 3w", "-2x", "+2x", "2.x", "infx", "x", "é"]
    {
        assert_eq!(urls("", &format!("<img srcset='a {descriptors}' src=b>")), ["b"], "{descriptors}");
    }
}

#[test]
fn the_first_attribute_with_a_candidate_counts() {
    let html = "<img src=a data-src=b srcset=c data-srcset=d><img src=a data-src=b srcset=c data-srcset=' ,'>
        <img src=a data-src=' b, c.png ' srcset=data:,><img src=a data-src=data:,><img src=' data:,'><img>";
    assert_eq!(urls("", html), ["d", "c", "b, c.png", "a"]);
}

#[test]
fn each_image_is_read_once() {
    let html = "<picture><source srcset=a><img src=b></picture><img src=c><iframe src=d></iframe>";
    assert_eq!(urls("picture img iframe", html), ["a", "b", "c"]);
}
