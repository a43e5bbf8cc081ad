//! Tables as the output of a run.

use scrapec_pipeline::sink::{Error, Layout, Sink, SinkOptions};
use scrapec_runtime::schema::Schema;

use crate::database::Database;
use crate::relay::{self, Cut};
use crate::{assert_fails, tests_on};

tests_on! {
    [sqlite, mysql, postgres]:
    a_table_is_made_with_the_patterns_types,
    awkward_names_and_text_stay_text,
    a_key_updates_in_place,
    a_key_needs_a_unique_index,
    rows_with_an_empty_key_are_all_kept,
    a_table_that_would_merge_empty_keys_fails,
    keys_that_only_the_table_takes_for_the_same_fail,
    a_run_is_stored_exactly_once,
    an_unfinished_run_adds_nothing,
}
tests_on!([mysql, postgres]: a_replay_settles_an_unknown_commit, shards_can_fill_one_table_at_once, a_padded_key_keeps_its_spaces_or_fails);
tests_on!([mysql]: a_second_unique_index_is_refused);

fn options(url: &str, key: &[&str]) -> SinkOptions {
    SinkOptions {
        output: Some(url.into()),
        key: key.iter().map(|&key| key.into()).collect(),
        ..Default::default()
    }
}

fn parts() -> Layout {
    Layout::Bare(Schema::object([("id", Schema::Text), ("n", Schema::Int)]))
}

/// Opens the table `parts`, and writes a line for each `(id, n)`.
fn write(url: &str, key: &[&str], run: Option<&str>, rows: &[(&str, u32)]) -> Result<Sink, Error> {
    let mut sink = Sink::open(&options(url, key), &parts(), "parts", run)?;
    for (id, n) in rows {
        let id = Some(id).filter(|&&id| id != "NULL");
        sink.write(format!("{}\n", serde_json::json!({"id": id, "n": n})).as_bytes())?;
    }
    Ok(sink)
}

fn store(database: &Database, key: &[&str], run: Option<&str>, rows: &[(&str, u32)]) -> Vec<String> {
    write(&database.url, key, run, rows).and_then(Sink::finish).unwrap();
    database.rows("SELECT id, n FROM parts ORDER BY n")
}

fn a_table_is_made_with_the_patterns_types(database: &Database) {
    let record = Schema::object([
        ("n", Schema::Int),
        ("price", Schema::object([("net", Schema::Float), ("firm", Schema::Bool)])),
        ("tags", Schema::Text.list()),
        ("day", Schema::Converted(Box::new(Schema::Date))),
        ("at", Schema::Time),
        ("note", Schema::Text),
    ]);
    let layout = Layout::Wrapped(vec![("date".into(), Schema::Timestamp), ("data".into(), record)]);
    let lines = concat!(
        r#"{"date":"2024-03-31T02:30:00Z","data":{"n":10,"price":{"net":-0.1,"firm":true},"tags":["é"],"day":"2024-02-29","at":"23:00:00","note":""}}"#,
        "\n",
        r#"{"data":{"n":9,"price":null,"day":"soon"}}"#,
        "\n",
    );
    let mut sink = Sink::open(&options(&database.url, &[]), &layout, "my-shop#base", None).unwrap();
    sink.write(lines.as_bytes()).and_then(|()| sink.finish()).unwrap();
    let (date, firm) = database.choose(
        ("2024-03-31T02:30:00Z", "1"),
        ("2024-03-31 02:30:00.000000", "1"),
        ("2024-03-31 02:30:00+00", "t"),
    );
    assert_eq!(
        database.rows(
            r#"SELECT date, n, "price.net", "price.firm", tags, day, day_unconverted, at, note FROM my_shop_base ORDER BY n"#
        ),
        [
            "NULL|9|NULL|NULL|NULL|NULL|soon|NULL|NULL",
            &format!(r#"{date}|10|-0.1|{firm}|["é"]|2024-02-29|NULL|23:00:00|"#)
        ]
    );
}

fn awkward_names_and_text_stay_text(database: &Database) {
    let names = ["order", "Order", "a\"); DROP `x`, ?", "größe"];
    let layout = Layout::Bare(Schema::object(names.into_iter().zip([
        Schema::Text,
        Schema::Any,
        Schema::Text,
        Schema::Text.list(),
    ])));
    let line = serde_json::json!({names[0]: "=1+1 🦀", names[1]: {"a": 1}, names[2]: "a\0b", names[3]: ["\0 \\u0000"]});
    let options = SinkOptions {
        table: Some(format!("{}.odd one", database.name)),
        ..options(&database.url, &[names[2]])
    };
    let mut sink = Sink::open(&options, &layout, "", None).unwrap();
    sink.write(format!("{line}\n").as_bytes()).and_then(|()| sink.finish()).unwrap();
    let (nul, escaped) = database.choose(("\0", r"\u0000"), ("\0", r"\u0000"), ("\u{fffd}", "\u{fffd}"));
    assert_eq!(
        database.rows(r#"SELECT * FROM "odd one""#),
        [format!(r#"=1+1 🦀|{{"a":1}}|a{nul}b|["{escaped} \\u0000"]"#)]
    );
}

fn a_key_updates_in_place(database: &Database) {
    // Even compressed, it is more than a server's index holds.
    let mut random = fastrand::Rng::with_seed(1);
    let long: String = (0..9000).map(|_| random.alphanumeric()).collect();
    store(database, &["id"], None, &[("a", 1), ("b", 2), ("a", 3), ("NULL", 4), ("NULL", 5), (&long, 0)]);
    let rows = store(database, &["id"], None, &[("b", 6), ("B", 7), ("b ", 8), ("ḃ", 9), (&long, 10)]);
    assert_eq!(rows, ["a|3", "NULL|4", "NULL|5", "b|6", "B|7", "b |8", "ḃ|9", &format!("{long}|10")]);

    database.run("DROP TABLE parts");
    assert_eq!(store(database, &["n", "id"], None, &[("a", 1), ("a", 2), ("a", 1)]), ["a|1", "a|2"]);
    let error = write(&database.url, &["name"], None, &[]).err().unwrap();
    assert!(error.is_mistake() && error.to_string().ends_with("the table has: id, n"), "{error}");
}

fn a_key_needs_a_unique_index(database: &Database) {
    store(database, &[], None, &[("a", 1)]);
    let refusal = write(&database.url, &["id"], None, &[]).err().unwrap().to_string();
    database.run(refusal.split_once("; run ").unwrap().1);
    assert_eq!(store(database, &["id"], None, &[("a", 2), ("A", 3)]), ["a|2", "A|3"]);

    database.run("DROP TABLE parts; CREATE TABLE parts (n INTEGER PRIMARY KEY, id TEXT, mine TEXT); INSERT INTO parts VALUES (1, 'a', 'kept')");
    store(database, &["n"], None, &[("b", 1)]);
    assert_eq!(database.rows("SELECT * FROM parts"), ["1|b|kept"]);
}

fn rows_with_an_empty_key_are_all_kept(database: &Database) {
    store(database, &["id"], None, &[("a", 1), ("", 2), ("", 3), ("a", 4)]);
    // Earlier versions stored one such row with its empty text.
    database.run("INSERT INTO parts VALUES ('', 0)");
    let rows = store(database, &["id"], None, &[("", 5), ("a", 6), ("", 7)]);
    assert_eq!(rows, ["|0", "NULL|2", "NULL|3", "NULL|5", "a|6", "NULL|7"]);

    database.run("DROP TABLE parts");
    assert_eq!(store(database, &["n", "id"], None, &[("", 1), ("", 1)]), ["NULL|1", "NULL|1"]);
}

fn a_table_that_would_merge_empty_keys_fails(database: &Database) {
    let other = database.choose("INTEGER PRIMARY KEY", "SERIAL", "TEXT UNIQUE NULLS NOT DISTINCT");
    for id in ["VARCHAR(9) NOT NULL UNIQUE", other] {
        database.run(&format!("DROP TABLE IF EXISTS parts; CREATE TABLE parts (id {id}, n INTEGER)"));
        assert_eq!(store(database, &["id"], None, &[("7", 1), ("7", 2)]), ["7|2"]);
        assert_fails(write(&database.url, &["id"], None, &[("", 3)]), "a row has no id");
    }
}

fn keys_that_only_the_table_takes_for_the_same_fail(database: &Database) {
    let loose = "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false);";
    database.run(database.choose("SELECT 1", "SELECT 1", loose));
    let cases = database.choose(
        &[("TEXT COLLATE NOCASE", "B"), ("TEXT COLLATE RTRIM", "b ")][..],
        &[("VARCHAR(9)", "B"), ("VARCHAR(9)", "ḃ"), ("VARCHAR(9) CHARSET latin1 COLLATE latin1_bin", "b ")],
        &[("TEXT COLLATE loose", "B"), ("TEXT COLLATE loose", "ḃ")],
    );
    for (id, twin) in cases {
        database
            .run(&format!("DROP TABLE IF EXISTS parts; CREATE TABLE parts (n INTEGER, id {id} PRIMARY KEY)"));
        let attempt = |rows| write(&database.url, &["id"], None, rows).and_then(Sink::finish);
        let (together, later) = ([("b", 1), (twin, 2)], [("c", 3), (twin, 4)]);
        assert_fails(attempt(&together), "one row would replace the other");
        assert_eq!(store(database, &["id"], None, &[("b", 1), ("é", 2), ("é", 3)]), ["b|1", "é|3"]);
        assert_fails(attempt(&later), &format!("takes the keys \"b\" and \"{twin}\" for the same"));
        assert_eq!(store(database, &["id"], None, &[("b", 5)]), ["é|3", "b|5"]);
    }
}

fn a_padded_key_keeps_its_spaces_or_fails(database: &Database) {
    database.run("CREATE TABLE parts (id CHAR(2) UNIQUE, n INTEGER)");
    assert_eq!(store(database, &["id"], None, &[("ab", 1), ("ab", 2)]), ["ab|2"]);
    assert_fails(write(&database.url, &["id"], None, &[("a ", 3)]), "would lose its last spaces");
}

fn a_second_unique_index_is_refused(database: &Database) {
    database.run("CREATE TABLE parts (id VARCHAR(9) UNIQUE, n INTEGER UNIQUE)");
    assert_fails(write(&database.url, &["id"], None, &[]), "also unique on (n)");
}

fn a_run_is_stored_exactly_once(database: &Database) {
    let lines = [("a", 1), ("a", 1), ("b", 2)];
    drop(write(&database.url, &[], Some("one"), &lines).unwrap());
    for _ in 0..2 {
        assert_eq!(store(database, &[], Some("one"), &lines[..2]), ["a|1", "a|1"]);
    }
    assert_eq!(store(database, &[], Some("one"), &lines), ["a|1", "a|1", "b|2"]);
    assert_eq!(store(database, &[], Some("two"), &lines[2..]), ["a|1", "a|1", "b|2", "b|2"]);

    database.run("DROP TABLE parts");
    assert_eq!(store(database, &[], Some("one"), &lines), ["a|1", "a|1", "b|2"]);
}

fn a_replay_settles_an_unknown_commit(database: &Database) {
    for cut in [Cut::Request("COMMIT"), Cut::Answer("COMMIT")] {
        assert_fails(
            write(&relay::url(database, cut), &[], Some("one"), &[("a", 1)]).unwrap().finish(),
            "unknown",
        );
        assert_eq!(store(database, &[], Some("one"), &[("a", 1)]), ["a|1"]);
        database.run("DROP TABLE parts");
    }
}

fn an_unfinished_run_adds_nothing(database: &Database) {
    store(database, &[], None, &[("a", 1)]);
    drop(write(&database.url, &[], None, &[("b", 2); 5000]).unwrap());
    assert_eq!(store(database, &[], None, &[("c", 3)]), ["a|1", "c|3"]);

    database.run("DROP TABLE parts; CREATE TABLE parts (id TEXT)");
    assert_fails(write(&database.url, &[], None, &[]), "cannot insert into");
}

fn shards_can_fill_one_table_at_once(database: &Database) {
    let first = write(&database.url, &[], Some("one"), &[("a", 1); 5000]).unwrap();
    assert_eq!(store(database, &[], Some("two"), &[("b", 2)]), ["b|2"]);
    first.finish().unwrap();
    assert_eq!(database.rows("SELECT count(*) FROM parts"), ["5001"]);
}
