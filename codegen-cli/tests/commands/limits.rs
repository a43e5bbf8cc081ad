//! `--limit`, and what a limit does to a run.

use crate::{SCRAPEC, folder, run};

#[test]
fn a_document_past_a_limit_fails_alone_until_the_limit_is_raised() {
    let hard = "<p>text</p>".repeat(1500);
    let folder =
        folder(&[("rest.smark", b"{* <p/>{{ [] }} *}"), ("hard", hard.as_bytes()), ("easy", b"<p></p>x")]);
    for (limit, enough) in
        [("steps-per-byte=1", "steps-per-byte=4"), ("document-bytes=1K", "document-bytes=1M")]
    {
        let (status, out, errors) =
            run(SCRAPEC, &folder, &format!("run rest.smark hard easy -j 2 --limit {limit}"));
        assert_eq!((status, out.as_str()), (1, "[\"x\"]\n"), "{limit}");
        let name = limit.split('=').next().unwrap();
        assert!(errors.contains("hard: ") && errors.contains(&format!("--limit {name}=N")), "{errors}");
        let (status, out, _) = run(SCRAPEC, &folder, &format!("run rest.smark hard easy --limit {enough}"));
        assert_eq!((status, out.lines().count()), (0, 2), "{enough}");
    }
}

#[test]
fn a_pattern_past_a_limit_is_a_mistake_until_the_limit_is_raised() {
    let deep = "{* <i>".repeat(60) + &"*}".repeat(60);
    let folder = folder(&[("deep.smark", deep.as_bytes())]);
    let (status, _, errors) = run(SCRAPEC, &folder, "check deep.smark");
    assert!(status == 2 && errors.contains("--limit pattern-depth=N"), "{errors}");
    assert_eq!(run(SCRAPEC, &folder, "check deep.smark --limit pattern-depth=200").0, 0);
    assert_eq!(
        run(SCRAPEC, &folder, "check deep.smark --limit pattern-depth=200 --limit pattern-bytes=9").0,
        2
    );
    assert_eq!(
        run(SCRAPEC, &folder, "--limit pattern-depth=200 check deep.smark --limit token-bytes=1M").0,
        0
    );
    assert_eq!(run(SCRAPEC, &folder, "check deep.smark --limit depth=200").0, 2);
}
