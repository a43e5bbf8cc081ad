//! Tells the currency that stands beside a number.

/// The codes of ISO 4217, with those withdrawn lately.
const CODES: &str = "AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BOV BRL BSD BTN \
    BWP BYN BZD CAD CDF CHE CHF CHW CLF CLP CNY COP COU CRC CUC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD \
    FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF \
    KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MXV MYR MZN NAD \
    NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SLL \
    SOS SRD SSP STN SVC SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD USN UYI UYU UYW UZS VED VES VND \
    VUV WST XAF XAG XAU XCD XCG XDR XOF XPD XPF XPT YER ZAR ZMW ZWG ZWL";
const ABBREVIATIONS: [&str; 7] = ["kr", "Kr", "zł", "Kč", "Fr", "Rs", "Rp"];
/// As in `US$` and `MOP$`.
const MOST_LETTERS: usize = 3;

/// Whether `c` is in Unicode's category Sc.
pub(super) fn is_sign(c: char) -> bool {
    matches!(
        c,
        '$' | '¢'..='¥' | '\u{58F}' | '\u{60B}' | '\u{7FE}' | '\u{7FF}' | '\u{9F2}' | '\u{9F3}' | '\u{9FB}'
    ) || matches!(
        c,
        '\u{AF1}' | '\u{BF9}' | '\u{E3F}' | '\u{17DB}' | '\u{20A0}'..='\u{20CF}' | '\u{A838}' | '\u{FDFC}'
    ) || matches!(c, '\u{FE69}' | '\u{FF04}' | '\u{FFE0}' | '\u{FFE1}' | '\u{FFE5}' | '\u{FFE6}')
}

fn is_name(word: &str) -> bool {
    let is_code =
        word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_uppercase()) && CODES.contains(word);
    is_code || ABBREVIATIONS.contains(&word)
}

/// What comes before the currency that `text` ends with.
pub(super) fn before(text: &str) -> Option<&str> {
    if let Some(rest) = text.strip_suffix(is_sign) {
        let before_letters = rest.trim_end_matches(char::is_alphabetic);
        return Some(if rest[before_letters.len()..].chars().count() <= MOST_LETTERS {
            before_letters
        } else {
            rest
        });
    }
    let text = text.strip_suffix('.').unwrap_or(text);
    let rest = text.trim_end_matches(char::is_alphabetic);
    is_name(&text[rest.len()..]).then_some(rest)
}

/// Whether `text` starts with a currency.
pub(super) fn starts(text: &str) -> bool {
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    is_name(word) || (word.chars().count() <= MOST_LETTERS && rest.starts_with(is_sign))
}
