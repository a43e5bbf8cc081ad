use std::collections::HashSet;

use scrapec_pipeline::warc::{Archive, Compression, Filter, Position, Step};

use crate::sandbox::{Outcome, Sandbox};
use crate::warcs::{PACKS, bodies, each, gzip, lines, page, zstd};

crate::tests! {
    a_damaged_record_costs_only_itself,
    a_damaged_member_costs_only_itself,
    a_damaged_start_needs_no_name,
    a_cut_archive_gives_what_came_before,
    other_line_ends_are_no_damage,
    endless_headers_are_passed_over,
    random_damage_gives_no_wrong_page,
}

fn edited(record: &[u8], from: &str, to: &str) -> Vec<u8> {
    str::from_utf8(record).unwrap().replacen(from, to, 1).into_bytes()
}

/// Puts the damaged member first, in the middle and last.
#[track_caller]
fn check(members: &[Vec<u8>], bodies: &[String], damaged: &[u8]) {
    for place in [0, members.len() / 2, members.len()] {
        let (before, after) = (members[..place].concat(), members[place..].concat());
        let name = ["a.warc", "a.warc.gz", "a.warc.zst"]
            [b"W\x1f\x28".iter().position(|&byte| byte == members[0][0]).unwrap()];
        let outcome =
            Sandbox::holding(name, [&before, damaged, &after].concat()).run(&format!("{name} -j 2"));
        outcome.expect(1, &lines(bodies), &format!("error: {name} at offset {}", before.len()));
        assert!(outcome.stderr.contains("failed: damaged record (1)"), "{}", outcome.stderr);
    }
}

fn a_damaged_record_costs_only_itself() {
    let (bodies, sound) = (bodies(6, 500), page(&"lost ".repeat(20)));
    let records: Vec<_> = bodies.iter().map(|body| page(body)).collect();
    let length = |length: &str| edited(&sound, "Length: 144", &format!("Length: {length}"));
    for damaged in [
        length("100"),
        length("400"),
        length("900000"),
        length("18446744073709551615"),
        length("many"),
        edited(&sound, "WARC/1.1", "WARC?1.1"),
        edited(&sound, "HTTP/1.1", "????"),
        sound[..40].to_vec(),
        sound[..sound.len() - 50].to_vec(),
    ] {
        for pack in PACKS {
            check(&each(pack, &records), &bodies, &pack(&damaged));
        }
    }
}

fn a_damaged_member_costs_only_itself() {
    let bodies = bodies(150, 6000);
    let records: Vec<_> = bodies.iter().map(|body| page(body)).collect();
    for pack in [gzip, zstd] {
        let (members, sound) = (each(pack, &records), pack(&records[1]));
        for at in [0, 20, sound.len() / 2, sound.len() - 2] {
            let mut damaged = sound.clone();
            damaged[at] ^= 0x55;
            check(&members, &bodies, &damaged);
        }
        check(&members, &bodies, &sound[..sound.len() / 2]);
    }
}

fn a_damaged_start_needs_no_name() {
    for pack in PACKS {
        for damage in [&b"XXXX"[..], &[0; 30]] {
            let mut archive = each(pack, &[page("lost"), page("A"), page("B")]).concat();
            archive[..damage.len()].copy_from_slice(damage);
            let sandbox = Sandbox::holding("a", archive);
            let input = std::fs::File::open(sandbox.path("a")).unwrap();
            Outcome::of(sandbox.command("-").stdin(input)).expect(1, &lines(["A", "B"]), "at offset 0");
        }
    }
}

fn a_cut_archive_gives_what_came_before() {
    let bodies = bodies(100, 6000);
    let whole: Vec<_> = bodies.iter().flat_map(|body| page(body)).collect();
    for pack in PACKS {
        let archive = pack(&whole);
        let outcome = Sandbox::holding("a", &archive[..archive.len() * 3 / 4]).run("a");
        let count = outcome.stdout.lines().count();
        outcome.expect(1, &lines(&bodies[..count]), "damaged record: it is cut off");
        assert!(count > 35, "{count}");
    }
}

/// Searching from each of their lines would take hours.
fn endless_headers_are_passed_over() {
    for count in [100_000, 200_000] {
        let archive = [page("A"), b"WARC/1.0\n".repeat(count), page("B")].concat();
        Sandbox::holding("a", archive).run("a").expect(1, &lines(["A", "B"]), "damaged record");
    }
}

fn other_line_ends_are_no_damage() {
    let bare = "WARC/0.18\nwarc-type: response\nWARC-Target-URI:\n http://shop.test/\nContent-Length: 18\n\nHTTP/1.0 200\n\n<p>A";
    let archive = ["\n", "\n\n\n", "\r\n", ""].map(|end| format!("{bare}{end}")).concat();
    Sandbox::holding("a", archive).run("a -q").expect(0, &lines(["<p>A"; 4]), "");
}

/// Each entry's position, and its body if it has one.
fn read(
    archive: &[u8],
    compression: Option<Compression>,
    start: Position,
    threads: usize,
) -> Vec<(Position, Option<Vec<u8>>)> {
    let rest = &archive[start.offset() as usize..];
    let mut entries = Vec::new();
    for step in Archive::new(rest, compression, &[], start, 1 << 20, threads).unwrap() {
        if let Step::Batch(batch) = step.unwrap() {
            let body = |entry| {
                batch.page(entry, &Filter::default(), 1 << 20).ok().map(|page| page.body.into_owned())
            };
            entries.extend(batch.entries.iter().map(|entry| (entry.position, body(entry))));
        }
    }
    entries
}

/// Nor does the result depend on the threads, or on where reading was resumed.
fn random_damage_gives_no_wrong_page() {
    let (bodies, mut random) = (bodies(200, 4000), fastrand::Rng::with_seed(1));
    let records: Vec<_> = bodies.iter().map(|body| page(body)).collect();
    let known: HashSet<_> = bodies.iter().map(String::as_bytes).collect();
    for (pack, compression) in PACKS.into_iter().zip([None, Some(Compression::Gzip), Some(Compression::Zstd)])
    {
        let sound = each(pack, &records).concat();
        for _ in 0..12 {
            let mut archive = sound.clone();
            for _ in 0..5 {
                let at = random.usize(..archive.len() - 50);
                let noise: Vec<_> = (0..random.usize(..50)).map(|_| random.u8(..)).collect();
                archive.splice(at..at + random.usize(..50), noise);
            }
            let entries = read(&archive, compression, Position::default(), 1);
            let pages: Vec<_> = entries.iter().filter_map(|(_, body)| body.as_deref()).collect();
            assert!(pages.len() >= 190 && entries.is_sorted_by(|a, b| a.0 < b.0));
            // Only compression has a checksum.
            assert!(compression.is_none() || pages.iter().all(|page| known.contains(page)));
            assert!(entries == read(&archive, compression, Position::default(), 3));
            let start = entries[random.usize(..entries.len())].0;
            let resumed = read(&archive, compression, start, 2);
            assert!(
                entries
                    .iter()
                    .filter(|entry| entry.0 > start)
                    .eq(resumed.iter().filter(|entry| entry.0 > start))
            );
        }
    }
}
