use crate::database::{Database, read};
use crate::{assert_fails, tests_on};

tests_on!([sqlite, mysql, postgres]: ordinary_types_go_in_and_out, empty_is_null_except_in_text);
tests_on!([mysql, postgres]: nothing_is_cut_to_fit);
tests_on!([sqlite, mysql]: bytes_are_not_passed_off_as_text);
tests_on!([sqlite]: numbers_are_spelt_as_the_database_spells_them);

/// A column's type, the text that goes in, and the text that comes out.
type Case = (&'static str, &'static str, &'static str);

const EVERYWHERE: &[Case] = &[
    ("SMALLINT", "-07", "-7"),
    ("BIGINT", "9007199254740993", "9007199254740993"),
    ("DOUBLE PRECISION", "0.1", "0.1"),
    ("DECIMAL(6, 2)", "1234.56", "1234.56"),
    ("VARCHAR(3)", "äöü", "äöü"),
    ("CHAR(3)", "007", "007"),
    ("DATE", "2024-02-29", "2024-02-29"),
    ("TIME", "23:59:58", "23:59:58"),
];
const SQLITE: &[Case] = &[
    ("REAL", "3", "3.0"),
    ("BOOLEAN", "True", "1"),
    ("BOOLEAN", "f", "0"),
    ("BIT", "", "NULL"),
    ("YEAR", "", "NULL"),
    ("", "07", "07"),
];
const MYSQL: &[Case] = &[
    ("BOOLEAN", "true", "1"),
    ("BOOLEAN", "FALSE", "0"),
    ("BIT", "true", "1"),
    ("BIT(12)", "2049", "2049"),
    ("INT", "3.0", "3"),
    ("BIGINT UNSIGNED", "18446744073709551615", "18446744073709551615"),
    ("DECIMAL(30, 3)", "123456789012345678901234567.5", "123456789012345678901234567.500"),
    ("YEAR", "1999", "1999"),
    ("DATETIME(3)", "2024-03-31T02:30:00.250", "2024-03-31 02:30:00.250"),
    ("DATETIME", "2024-03-31T02:30:00+02:00", "2024-03-31 00:30:00"),
    ("TIMESTAMP NULL", "2024-03-31 02:30:00", "2024-03-31 02:30:00"),
    ("ENUM('int', 'true')", "true", "true"),
    ("SET('a', 'b')", "b,a", "a,b"),
    ("JSON", r#"{"a": [1]}"#, r#"{"a": [1]}"#),
    ("UUID", "123E4567-E89B-12D3-A456-426614174000", "123e4567-e89b-12d3-a456-426614174000"),
    ("TEXT CHARACTER SET latin1", "Öse", "Öse"),
];
const POSTGRES: &[Case] = &[
    ("BOOLEAN", "true", "t"),
    ("BOOLEAN", "0", "f"),
    ("BIT(3)", "101", "101"),
    ("NUMERIC", "123456789012345678901234567.50", "123456789012345678901234567.50"),
    ("TIMESTAMP", "2024-03-31T02:30:00.25", "2024-03-31 02:30:00.25"),
    ("TIMESTAMPTZ", "2024-03-31T02:30:00+02:00", "2024-03-31 00:30:00+00"),
    ("TIMESTAMPTZ", "2024-03-31 02:30:00", "2024-03-31 02:30:00+00"),
    ("INTERVAL", "90 minutes", "01:30:00"),
    ("\"Mood\"", "glad", "glad"),
    ("code", "abc", "abc"),
    ("JSONB", r#"{"a":[1]}"#, r#"{"a": [1]}"#),
    ("UUID", "123E4567-E89B-12D3-A456-426614174000", "123e4567-e89b-12d3-a456-426614174000"),
    ("INTEGER[]", "{1, 2}", "{1,2}"),
    ("BYTEA", r"\xff00", r"\xff00"),
];

/// Makes the table `t`, and gives its fields.
fn create(database: &Database, types: &[&str]) -> String {
    let own_types = "CREATE TYPE \"Mood\" AS ENUM ('glad'); CREATE DOMAIN code AS VARCHAR(3);";
    let columns = Vec::from_iter(types.iter().enumerate().map(|(n, ty)| format!("c{n} {ty}")));
    database.run(&format!("{} CREATE TABLE t ({})", database.choose("", "", own_types), columns.join(", ")));
    Vec::from_iter((0..types.len()).map(|n| format!("c{n}"))).join(", ")
}

fn ordinary_types_go_in_and_out(database: &Database) {
    let cases = [EVERYWHERE, database.choose(SQLITE, MYSQL, POSTGRES)].concat();
    let (types, given, read): (Vec<_>, Vec<_>, Vec<_>) = cases.into_iter().collect();
    database.insert("t", &create(database, &types), &[&given.join("|")]).unwrap();
    assert_eq!(database.rows("SELECT * FROM t"), [read.join("|")]);
}

fn empty_is_null_except_in_text(database: &Database) {
    let moment = database.choose("DATETIME", "DATETIME", "TIMESTAMP");
    let types = ["INTEGER", "DECIMAL(5, 2)", "REAL", "BOOLEAN", "DATE", "TIME", moment, "VARCHAR(9)"];
    database.insert("t", &create(database, &types), &["|||||||", &["NULL"; 8].join("|")]).unwrap();
    assert_eq!(database.rows("SELECT * FROM t"), ["NULL|NULL|NULL|NULL|NULL|NULL|NULL|"; 2]);
}

fn nothing_is_cut_to_fit(database: &Database) {
    let mut cases = vec![
        ("VARCHAR(3)", "abcd"),
        ("CHAR(3)", "abcd"),
        ("SMALLINT", "40000"),
        ("INTEGER", "12 apples"),
        ("INTEGER", "1.5"),
        ("DECIMAL(3, 1)", "123.4"),
        ("DECIMAL(3, 1)", "1,5"),
        ("BOOLEAN", "perhaps"),
        ("BIT(3)", "1111"),
        ("BIT(3)", "x"),
        ("DATE", "2023-02-29"),
    ];
    let mysql = [("ENUM('a')", "b"), ("TEXT CHARACTER SET latin1", "日本")];
    cases.extend(database.choose(mysql, mysql, [("\"Mood\"", "sad"), ("code", "abcd")]));
    let (types, values): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    create(database, &types);
    for (n, value) in values.into_iter().enumerate() {
        assert!(database.insert("t", &format!("c{n}"), &[value]).is_err(), "{value} as {}", types[n]);
    }
    assert_eq!(database.rows("SELECT count(*) FROM t"), ["0"]);
}

fn bytes_are_not_passed_off_as_text(database: &Database) {
    database.run("CREATE TABLE t (picture BLOB); INSERT INTO t VALUES (x'ffd8')");
    assert_fails(read(&database.address(), "SELECT picture FROM t"), "select hex(picture)");
}

fn numbers_are_spelt_as_the_database_spells_them(database: &Database) {
    database.run(
        "CREATE TABLE t (n); \
         INSERT INTO t VALUES (1e20), (0.1 + 0.2), (-1.5e-9), (100.0), (9e999), (-9223372036854775808)",
    );
    assert_eq!(database.rows("SELECT n FROM t"), database.rows("SELECT n || '' FROM t"));
}
