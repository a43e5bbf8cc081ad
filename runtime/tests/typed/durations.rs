//! Lengths of time.

use scrapec_runtime::value::typed;

fn check(cases: &str) {
    crate::check(|text| typed::duration(text).map(|seconds| seconds.0), cases);
}

#[test]
fn iso_forms() {
    check(
        "PT15M => 900
        P0DT1H50M => 6600
        P0Y0M0DT1H0M0S => 3600
        PT1M48.393S => 108
        PT33.333333333333336S => 33
        PT1.5H => 5400
        P2D => 172800
        P1W => 604800
        Takes PT5M. => 300
        P1M => !vary in length
        PT1H30 => !a duration
        PT => !a duration
        -PT5M => !negative
        PT5M, serves 4 => !no part of one",
    );
}

#[test]
fn clocks_and_units() {
    check(
        "1:30:00 => 5400
        4:05 => 245
        4:05.9 min => 245
        90:00 => 5400
        1:30 h => 5400
        1 h 30 min => 5400
        1h30m15s => 5415
        1H30M => 5400
        1 hr.5 min => 3900
        Ready in 2 Hours and 5 minutes => 7500
        1 day, 2:30:00 => 95400
        A 30-minute meal => 1800
        1.1 hours => 3960
        1,5 h => 5400
        .5 h => 1800
        1,440 minutes => 86400
        2.9 s => 2
        Prep - 5 mins => 300
        Prep5 mins => 300",
    );
}

#[test]
fn another_number_is_an_error() {
    for text in
        ["15 – 30 min", "15-30 min", "15 min - 1 h", "10 min, then 20 min", "1 Std. 30 Min.", "800", "1h30"]
            .into_iter()
            .chain(["1 1/2 hours", "1½ h", "2 weeks", "500 ms", "1:75", "1:02:03:04", "1.2.3 s", "5 miles"])
    {
        check(&format!("{text} => !no part of one"));
    }
    check("overnight => !a duration\n -5 min => !negative\n 9999999999999999999 days => !too long");
}
