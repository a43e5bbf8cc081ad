use std::iter::once;

use scrapec_pipeline::sql::{Address, Error, Insert, Query};

use crate::database::{Database, read};
use crate::{assert_fails, tests_on};

tests_on! {
    [sqlite, mysql, postgres]:
    columns_are_known_without_rows,
    a_source_is_only_read,
    text_stays_as_it_is,
    names_are_sql_text,
    mistakes_show_before_the_first_row,
    a_refused_row_undoes_all_batches,
    dropping_rolls_back,
    large_values_go_in_small_batches,
    a_table_can_be_its_own_source,
}
tests_on!([mysql]: tables_that_cannot_roll_back_are_refused);
tests_on!([mysql, postgres]: the_right_to_insert_is_enough, an_error_amid_the_rows_is_no_end);

fn columns_are_known_without_rows(database: &Database) {
    database.run("CREATE TABLE t (a INTEGER, b TEXT)");
    let mut query = Query::start(&database.address(), "SELECT a, b AS größe FROM t; ").unwrap();
    assert_eq!(query.columns(), ["a", "größe"]);
    assert!(query.next_row().unwrap().is_none() && query.next_row().unwrap().is_none());
    assert_fails(Query::start(&database.address(), "SELECT * FROM lost_table"), "lost_table");
}

fn a_source_is_only_read(database: &Database) {
    database.run("CREATE TABLE t (a INTEGER); INSERT INTO t VALUES (1)");
    assert_fails(read(&database.address(), "DELETE FROM t"), "no columns");
    assert_fails(read(&database.address(), "SELECT a FROM t; DELETE FROM t"), "the query of");
    assert_eq!(database.rows("SELECT a FROM t"), ["1"]);
}

fn text_stays_as_it_is(database: &Database) {
    database.run("CREATE TABLE t (n INTEGER, a TEXT)");
    let rows = [
        "1|x'); DELETE FROM t; --",
        r#"2|\N \ "? $1 {a,b}"#,
        "3|Öse 日本 🦀",
        "4| two\r\nlines ",
        "5|",
        "6|null",
    ];
    database.insert("t", "n, a", &rows).unwrap();
    assert_eq!(database.rows("SELECT * FROM t ORDER BY n"), rows);
}

fn names_are_sql_text(database: &Database) {
    let quoted = |sql: &str| sql.replace('"', database.choose("\"", "`", "\""));
    database.run(&quoted(
        r#"CREATE TABLE "open orders" ("unit "" price" DECIMAL(5, 1), "order" TEXT, n INTEGER)"#,
    ));
    let table = quoted(&format!(r#"{}."open orders""#, database.name));
    database.insert(&table, &quoted(r#" "order" ,N,"unit "" price""#), &["NULL||", "A7|1|1.5"]).unwrap();
    assert_eq!(database.rows(r#"SELECT * FROM "open orders""#), ["NULL||NULL", "1.5|A7|1"]);
}

fn mistakes_show_before_the_first_row(database: &Database) {
    database.run("CREATE TABLE t (a TEXT, b TEXT)");
    let address = database.address();
    assert_fails(Insert::begin(&address, "lost_table", "a", 1), "lost_table");
    assert_fails(Insert::begin(&address, "t", "a, lost_field", 2), "lost_field");
    assert_fails(Insert::begin(&address, "t", "a, b", 3), "3 values for 2 fields");
}

fn push_numbers(insert: &mut Insert, numbers: impl Iterator<Item = u32>) -> Result<(), Error> {
    numbers.map(|n| n.to_string()).try_for_each(|n| insert.push(once(Some(n.as_str()))))
}

fn a_refused_row_undoes_all_batches(database: &Database) {
    database.run("CREATE TABLE t (n INTEGER PRIMARY KEY)");
    let mut insert = Insert::begin(&database.address(), "t", "n", 1).unwrap();
    assert_fails(
        push_numbers(&mut insert, (0..9000).chain([5])).and_then(|()| insert.flush()),
        "to 9001 into t",
    );
    assert_fails(insert.commit(), "to 9001 into t");
    assert_eq!(database.rows("SELECT count(*) FROM t"), ["0"]);
}

fn dropping_rolls_back(database: &Database) {
    database.run("CREATE TABLE t (n INTEGER PRIMARY KEY)");
    let mut insert = Insert::begin(&database.address(), "t", "n", 1).unwrap();
    push_numbers(&mut insert, 0..10).and_then(|()| insert.flush()).unwrap();
    drop(insert);
    database.insert("t", "n", &["3"]).unwrap();
    assert_eq!(database.rows("SELECT n FROM t"), ["3"]);
}

/// Together they are over MariaDB's limit for a packet.
fn large_values_go_in_small_batches(database: &Database) {
    database.run(&format!("CREATE TABLE t (a {})", database.choose("TEXT", "LONGTEXT", "TEXT")));
    database.insert("t", "a", &["x".repeat(300_000).as_str(); 60]).unwrap();
    assert_eq!(database.rows("SELECT sum(length(a)) FROM t"), ["18000000"]);
}

/// The rows are more than SQLite's cache holds, so it needs the file to itself long before the commit.
fn a_table_can_be_its_own_source(database: &Database) {
    database.run("CREATE TABLE t (a TEXT)");
    database.insert("t", "a", &["x".repeat(1000).as_str(); 3000]).unwrap();
    let address = database.address();
    let mut insert = Insert::begin(&address, "t", "a", 1).unwrap();
    let mut query = Query::start(&address, "SELECT a FROM t").unwrap();
    while let Some(row) = query.next_row().unwrap() {
        insert.push(row.iter().map(Option::as_deref)).unwrap();
    }
    insert.commit().unwrap();
    assert_eq!(database.rows("SELECT count(*) FROM t"), ["6000"]);
}

fn tables_that_cannot_roll_back_are_refused(database: &Database) {
    database.run("CREATE TABLE t (a TEXT) ENGINE = MyISAM; CREATE TABLE u (a TEXT) ENGINE = Aria; CREATE VIEW v AS SELECT a FROM t");
    assert_fails(database.insert("t", "a", &["x"]), "ALTER TABLE t ENGINE = InnoDB");
    assert_fails(database.insert("u", "a", &["x"]), "Aria");
    assert_fails(database.insert("v", "a", &["x"]), "view");
}

fn the_right_to_insert_is_enough(database: &Database) {
    let name = &database.name;
    database.run("CREATE TABLE t (n INTEGER)");
    database.run(&database.choose(
        String::new(),
        format!("CREATE USER {name} IDENTIFIED BY 'p&ß %41'; GRANT INSERT ON t TO {name}"),
        format!("CREATE USER {name} PASSWORD 'p&ß %41'; GRANT USAGE ON SCHEMA {name} TO {name}; GRANT INSERT ON t TO {name}"),
    ));
    let address = Address::from_jdbc(&database.url, Some(name), Some("p&ß %41")).unwrap();
    let mut insert = Insert::begin(&address, "t", "n", 1).unwrap();
    insert.push(once(Some(""))).and_then(|()| insert.commit()).unwrap();
    assert_eq!(database.rows("SELECT n FROM t"), ["NULL"]);
    assert_fails(read(&address, "SELECT n FROM t"), "denied");
}

fn an_error_amid_the_rows_is_no_end(database: &Database) {
    database.run("CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (1), (2), (2)");
    assert_fails(read(&database.address(), "SELECT (SELECT n FROM t WHERE n = o.n) FROM t o"), "row");
}
