//! The first date in a text.

use scrapec_runtime::jiff::civil::Date;
use scrapec_runtime::value::typed;

fn check(cases: &str) {
    crate::check(typed::date, cases);
}

#[test]
fn every_form_of_one_day() {
    let forms = "2026-03-04|2026-03-04T23:30:00-05:00|2026/3/4|20260304|20260304T0905Z|2026-W10-3|2026-063|1772615100|\
        1772615100999|Stand: 04.03.2026|4.3.26|4. 3. 2026|Wed, 04 Mar 2026 09:12:22 +0100|4 Mar 26 09:05 GMT|\
        Wednesday, 04-Mar-26 09:05:11 GMT|Wed Mar  4 09:05:11 2026|04/Mar/2026:09:05|04MAR2026|March 4th, 2026|\
        the 4th of March, 2026|March the 4th 2026|Mar. 4,2026|By AdaMarch 4, 2026|Mittwoch, 4. MÄRZ 2026|\
        mar. 4 mars 2026|4 de marzo de 2026|4º de março de 2026|4 mrt. 2026|issue 12 March 4, 2026|\
        5 comments · 4\u{A0}Mar, 2026|/blog/2026/03/04/10-tips|v1.2.26 from 10.1.10.5 on 4 March 2026|\
        Posted March 4, 2026, updated May 2, 2026";
    forms.split('|').for_each(|form| check(&format!("{form} => 2026-03-04")));
}

#[test]
fn the_months_of_seven_languages() {
    for names in [
        "January February March April May June July August September October November December",
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
        "januari februari maart april mei juni juli augustus september oktober november december",
    ] {
        for (month, name) in (1..).zip(names.split(' ')) {
            let short = String::from_iter(name.chars().take(if name.starts_with("jui") { 4 } else { 3 }));
            for text in [
                format!("7 {name} 2025"),
                format!("{} 7, 2025", name.to_uppercase()),
                format!("7 {short}. 2025"),
            ] {
                assert_eq!(typed::date(&text).ok(), Date::new(2025, month, 7).ok(), "{text}");
            }
        }
    }
}

#[test]
fn slashes_convert_where_one_date_is_possible() {
    check(
        "25/04/2026 => 2026-04-25
        04-25-2026 => 2026-04-25
        04/04/2026 => 2026-04-04
        03/04/2026, updated 25 April 2026 => !either number could be the month
        25/04/26, updated 27 April 2026 => !not written in full
        31/04/2026 => !no such day
        04.25.2026 => !no such day
        30 February 2026 or 1 March 2026 => !no such day
        0000-00-00 => !no such day
        1.1.69 => 1969-01-01",
    );
}

#[test]
fn part_of_a_date_is_none() {
    let texts = "March 2026|Jun 12|2 days ago|2019-06|4 March 10:15|10:30 March 2026|Page 3, March 2026|Jane 4, 2026|\
        Call 1772615100|No. 20260304|4 March 20265|978-3-16-1484|Summary 4, 2026|4 March 26 comments";
    texts.split('|').for_each(|text| check(&format!("{text} => !a date")));
}

#[test]
fn a_format_reads_the_whole_text() {
    crate::check(
        |text| typed::formatted_date(text, "%m/%d/%Y", 2026),
        "03/04/2026 => 2026-03-04\n On 03/04/2026 => !this format",
    );
    assert_eq!(
        typed::formatted_date("2026-03-04 23:30 -0500", "%Y-%m-%d %H:%M %z", 2026).unwrap().to_string(),
        "2026-03-04"
    );
}

#[test]
fn a_wrong_format_is_explained() {
    assert_eq!(typed::check_format("%Y %y %m %d %j %H %I %p %M %S %f %a %A %b %B %z %Z %%"), Ok(()));
    for (format, part) in
        [("%Y-%e", "`%e`"), ("%d %d", "twice"), ("%Y%", "lone"), ("YYYY %%", "no directive")]
    {
        assert!(typed::check_format(format).unwrap_err().contains(part), "{format}");
    }
}
