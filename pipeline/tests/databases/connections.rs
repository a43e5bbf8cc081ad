use std::error::Error as _;
use std::iter::{once, successors};
use std::net::TcpListener;

use scrapec_pipeline::sql::{Address, Error, Insert};

use crate::database::{Database, read};
use crate::relay::{self, Cut};
use crate::{assert_fails, tests_on};

tests_on! {
    [mysql, postgres]:
    a_connection_lost_before_the_commit_stores_nothing,
    a_connection_lost_during_the_commit_is_reported_as_unknown,
    a_connection_lost_amid_a_query_is_no_end,
    a_wrong_password_is_not_repeated,
    the_next_host_is_tried,
    ssl_settings_are_obeyed,
}
tests_on!([sqlite, postgres]: a_refused_commit_is_known_to_have_failed);

fn address(url: &str) -> Address {
    Address::from_jdbc(url, None, None).unwrap()
}

fn insert_through(database: &Database, cut: Cut) -> Result<(), Error> {
    let mut insert = Insert::begin(&address(&relay::url(database, cut)), "t", "a", 1)?;
    for value in ["first", "second"] {
        insert.push(once(Some(value))).and_then(|()| insert.flush())?;
    }
    insert.commit()
}

fn a_connection_lost_before_the_commit_stores_nothing(database: &Database) {
    database.run("CREATE TABLE t (a TEXT)");
    assert_fails(insert_through(database, Cut::Answer("second")), "cannot insert rows 2 to 2");
    assert_fails(insert_through(database, Cut::Request("SELECT 1")), "no row was stored");
    assert_eq!(database.rows("SELECT count(*) FROM t"), ["0"]);
}

fn a_connection_lost_during_the_commit_is_reported_as_unknown(database: &Database) {
    database.run("CREATE TABLE t (a TEXT)");
    for (cut, count) in [(Cut::Request("COMMIT"), "0"), (Cut::Answer("COMMIT"), "2")] {
        assert_fails(insert_through(database, cut), "the outcome of the commit is unknown");
        assert_eq!(database.rows("SELECT count(*) FROM t"), [count]);
    }
}

fn a_refused_commit_is_known_to_have_failed(database: &Database) {
    database
        .run("CREATE TABLE t (a INTEGER PRIMARY KEY, b INTEGER REFERENCES t DEFERRABLE INITIALLY DEFERRED)");
    assert_fails(database.insert("t", "a, b", &["1|2"]), "no row was stored");
    assert_eq!(database.rows("SELECT count(*) FROM t"), ["0"]);
}

fn a_connection_lost_amid_a_query_is_no_end(database: &Database) {
    let numbers = database.choose("", "seq_1_to_100000", "generate_series(1, 100000)");
    let relayed = address(&relay::url(database, Cut::AfterBytes(200_000)));
    assert_fails(read(&relayed, &format!("SELECT * FROM {numbers}")), "error communicating");
}

fn a_wrong_password_is_not_repeated(database: &Database) {
    let url = &database.url;
    for url in [format!("{url}&password=hunter2"), format!("{url}&user=ann;password=hunter2")] {
        let error = read(&address(&url), "SELECT 1").unwrap_err().to_string();
        assert!(
            error.contains("cannot open") && error.contains("user") && !error.contains("hunter2"),
            "{error}"
        );
    }
}

#[test]
fn the_drivers_error_is_among_the_sources() {
    let database = Database::sqlite();
    let error = Insert::begin(&database.address(), "t", "a", 1).err().unwrap();
    let mut sources = successors(error.source(), |&source| source.source());
    assert!(sources.any(|source| source.is::<rusqlite::Error>()), "{error:?}");
}

#[test]
fn a_silent_server_times_out() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    for (scheme, timeout) in [("mysql", 50), ("postgresql", 1)] {
        let url = format!("jdbc:{scheme}://{}/shop?connectTimeout={timeout}", silent.local_addr().unwrap());
        assert_fails(read(&address(&url), "SELECT 1"), "no answer in");
    }
}

fn the_next_host_is_tried(database: &Database) {
    let rude = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = database.url.replacen("//", &format!("//{},", rude.local_addr().unwrap()), 1);
    std::thread::spawn(move || drop(rude.accept()));
    assert_eq!(
        read(&address(&format!("{url}&serverTimezone=UTC&x&useUnicode=true")), "SELECT 1").unwrap(),
        ["1"]
    );
}

/// The server's certificate is for `localhost`, from an authority that is not public.
fn ssl_settings_are_obeyed(database: &Database) {
    let authority = std::env::var("SCRAPEC_DATABASE_CA").unwrap();
    let question = database.choose(
        "",
        "SELECT variable_value <> '' FROM information_schema.session_status WHERE variable_name = 'Ssl_cipher'",
        "SELECT ssl::int FROM pg_stat_ssl WHERE pid = pg_backend_pid()",
    );
    let (plain, encrypted, refused) = ("0", "1", "certificate");
    let mysql = [
        ("mysql", "127.0.0.1", "", encrypted),
        ("mysql", "127.0.0.1", "useSSL=false", plain),
        ("mysql", "127.0.0.1", "sslMode=DISABLED&useSSL=true", plain),
        ("mysql", "127.0.0.1", "useSSL=true", encrypted),
        ("mysql", "127.0.0.1", "useSSL=true&verifyServerCertificate=true", refused),
        ("mysql", "127.0.0.1", "sslMode=VERIFY_CA&ssl-ca=CA", encrypted),
        ("mysql", "127.0.0.1", "sslMode=VERIFY_IDENTITY&ssl-ca=CA", refused),
        ("mariadb", "localhost", "useSsl=true", refused),
        ("mariadb", "localhost", "useSsl=true&trustServerCertificate=true", encrypted),
        ("mariadb", "localhost", "sslMode=verify-full&serverSslCert=CA", encrypted),
    ];
    let postgres = [
        ("postgresql", "127.0.0.1", "", encrypted),
        ("postgresql", "127.0.0.1", "ssl=false", plain),
        ("postgresql", "127.0.0.1", "sslmode=disable", plain),
        ("postgresql", "127.0.0.1", "sslmode=require", encrypted),
        ("postgresql", "localhost", "ssl", refused),
        ("postgresql", "localhost", "ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory", encrypted),
        ("postgresql", "localhost", "ssl=true&sslrootcert=CA", encrypted),
        ("postgresql", "127.0.0.1", "ssl=true&sslrootcert=CA", refused),
        ("postgresql", "127.0.0.1", "sslmode=verify-ca", refused),
        ("postgresql", "127.0.0.1", "sslmode=verify-ca&sslrootcert=CA", encrypted),
    ];
    let (_, after_host) = database.url.split_once("127.0.0.1").unwrap();
    for (scheme, host, settings, expected) in database.choose(mysql, mysql, postgres) {
        let url = format!(
            "jdbc:{scheme}://{host}{after_host}&{}",
            settings.replace("=CA", &format!("={authority}"))
        );
        match read(&address(&url), question) {
            Ok(answer) => assert_eq!(answer, [expected], "{settings}"),
            Err(error) => {
                assert!(expected == refused && error.to_string().contains(refused), "{settings}: {error}")
            }
        }
    }
}
