//! A million rows into each database, beside one prepared insert a row in one transaction.
//!
//!     .ci/databases cargo bench --bench inserts [-- sqlite|mysql|postgres]

#[allow(dead_code)]
#[path = "../../tests/databases/database.rs"]
mod database;

use std::time::{Duration, Instant};

use database::{Database, Engine, block_on};
use scrapec_pipeline::sql::{Address, Insert};
use sqlx::{Connection, MySqlConnection, PgConnection};

const ROWS: usize = 1_000_000;
const TABLE: &str = "CREATE TABLE t (id INTEGER, name VARCHAR(40), price DECIMAL(9, 2), day DATE)";
const ONE_ROW: &str = "INSERT INTO t VALUES (?, ?, ?, ?)";

type Row = [String; 4];

fn main() {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let rows = Vec::from_iter((0..ROWS).map(|n| {
        [
            n.to_string(),
            format!("part number {n}"),
            format!("{}.{:02}", n % 9973, n % 100),
            format!("2024-{:02}-{:02}", 1 + n % 12, 1 + n % 28),
        ]
    }));
    let databases = [
        ("sqlite", None, Database::sqlite as fn() -> Database),
        ("mysql", Some("SCRAPEC_MYSQL"), Database::mysql),
        ("postgres", Some("SCRAPEC_POSTGRES"), Database::postgres),
    ];
    for (name, variable, create) in databases {
        if wanted.as_ref().is_some_and(|wanted| wanted != name) {
            continue;
        }
        if let Some(variable) = variable.filter(|variable| std::env::var_os(variable).is_none()) {
            println!("{name:9} skipped: {variable} is not set");
            continue;
        }
        let database = create();
        // Without TLS, like the peer.
        let address = Address::from_jdbc(
            &(database.url.clone() + database.choose("", "&ssl=false", "&ssl=false")),
            None,
            None,
        )
        .unwrap();
        // The first filling also pays for warming the machine's caches.
        time(&database, || batched(&address, &rows));
        let ours = time(&database, || batched(&address, &rows));
        let report = |way, took: Duration| {
            println!("{name:9} {way:24} {took:9.2?} {:6.1}x", took.div_duration_f64(ours))
        };
        report("scrapec", ours);
        match database.engine {
            Engine::Sqlite => {
                report("one a row, rusqlite", time(&database, || singly_in_file(&address, &rows)))
            }
            _ => report("one a row, sqlx", time(&database, || block_on(singly_on_server(&database, &rows)))),
        }
    }
}

fn time(database: &Database, fill: impl FnOnce()) -> Duration {
    database.run(TABLE);
    let start = Instant::now();
    fill();
    let took = start.elapsed();
    assert_eq!(database.rows("SELECT count(day) FROM t"), [ROWS.to_string()]);
    database.run("DROP TABLE t");
    took
}

fn batched(address: &Address, rows: &[Row]) {
    let mut insert = Insert::begin(address, "t", "id, name, price, day", 4).unwrap();
    rows.iter().for_each(|row| insert.push(row.iter().map(|value| Some(value.as_str()))).unwrap());
    insert.commit().unwrap();
}

async fn singly_on_server(database: &Database, rows: &[Row]) {
    macro_rules! fill {
        ($driver:ty, $url:expr, $sql:expr) => {{
            let mut connection = <$driver>::connect($url).await.unwrap();
            let mut transaction = connection.begin().await.unwrap();
            for row in rows {
                let query = row.iter().fold(sqlx::query($sql), |query, value| query.bind(value));
                query.execute(&mut *transaction).await.unwrap();
            }
            transaction.commit().await.unwrap();
        }};
    }
    if database.engine == Engine::MySql {
        fill!(MySqlConnection, &database.native_url(), ONE_ROW);
    } else {
        fill!(
            PgConnection,
            &database.native_url(),
            "INSERT INTO t VALUES ($1::int, $2, $3::numeric, $4::date)"
        );
    }
}

fn singly_in_file(address: &Address, rows: &[Row]) {
    let mut connection = rusqlite::Connection::open(address.path().unwrap()).unwrap();
    let transaction = connection.transaction().unwrap();
    let mut statement = transaction.prepare(ONE_ROW).unwrap();
    rows.iter().for_each(|row| assert_eq!(statement.execute(rusqlite::params_from_iter(row)).unwrap(), 1));
    drop(statement);
    transaction.commit().unwrap();
}
