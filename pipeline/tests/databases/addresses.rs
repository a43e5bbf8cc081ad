use scrapec_pipeline::sql::{Address, Insert, Query};

use crate::assert_fails;
use crate::database::Database;

#[test]
fn urls_are_read_as_people_write_them_and_show_no_password() {
    let cases = [
        ("jdbc:mysql://db.example/shop", "mysql://db.example:3306/shop"),
        ("JDBC:MariaDB://db:3307/shop?user=ann&password=secret&autoReconnect", "mysql://db:3307/shop"),
        ("jdbc:mysql://[::1]:3307/shop", "mysql://[::1]:3307/shop"),
        ("jdbc:mysql:///shop", "mysql://localhost:3306/shop"),
        ("jdbc:mariadb:sequential://a,b:1/shop", "mysql://a:3306,b:1/shop"),
        ("jdbc:mysql://db/shop;user=ann;password=secret", "mysql://db:3306/shop"),
        ("jdbc:mysql://db/shop&password=secret", "mysql://db:3306/shop"),
        ("jdbc:mysql://db?password=se@cr/et", "mysql://db:3306/"),
        ("jdbc:postgresql://[2001:db8::1]/caf%C3%A9", "postgresql://[2001:db8::1]:5432/café"),
        ("jdbc:postgresql:shop?password=secret", "postgresql://localhost:5432/shop"),
        ("postgres://ann:se@cr/e?t#@db:6432/shop?sslmode=require", "postgresql://db:6432/shop"),
        ("postgres://ann:se&cr=et@db/shop", "postgresql://db:5432/shop"),
        ("postgres:///shop?host=/run/postgresql", "postgresql:///run/postgresql:5432/shop"),
        ("jdbc:sqlite:data/50%25 off.db?journal_mode=WAL", "data/50%25 off.db"),
        ("jdbc:sqlite:file:///data/a%20b.db?mode=rwc", "/data/a b.db"),
        (r"jdbc:sqlite:C:\data\a.db", r"C:\data\a.db"),
    ];
    for (url, place) in cases {
        let address = Address::from_jdbc(url, Some("bo"), Some("secret")).unwrap();
        assert_eq!(format!("{address:?}"), format!("Address({place})"), "{url}");
    }
}

#[test]
fn a_bad_url_is_refused_without_being_repeated() {
    let cases = [
        ("jdbc:oracle:thin:ann/secret@db", "`oracle` is not supported"),
        ("ann/secret@db:1", "names no database"),
        ("jdbc:mysql://ann:secret/shop", "malformed host or port"),
        ("jdbc:mysql:ann:secret@db/shop", "malformed host or port"),
        ("jdbc:mysql://db:99999/shop?password=secret", "malformed host or port"),
        ("jdbc:mysql://::1/shop", "in brackets"),
        ("jdbc:mysql://(host=db,password=secret)/shop", "malformed host or port"),
        ("jdbc:mysql://db/shop?user=ann?password=secret", "must follow"),
        ("jdbc:mysql://db/shop,password=secret", "must follow"),
        ("jdbc:postgresql://db/shop?sslmode=requrie&password=secret", "sslMode"),
    ];
    for (url, mention) in cases {
        let error = Address::from_jdbc(url, None, None).unwrap_err().to_string();
        assert!(error.contains(mention) && !error.contains("secret"), "{url}: {error}");
    }
}

#[test]
fn a_missing_sqlite_file_is_not_made() {
    let database = Database::sqlite();
    let as_uri = database.url.replace("sqlite:", "sqlite:file:") + "?mode=rwc";
    for url in [&database.url, &as_uri] {
        let address = Address::from_jdbc(url, None, None).unwrap();
        assert_fails(Query::start(&address, "SELECT 1"), "test.db");
        assert_fails(Insert::begin(&address, "t", "a", 1), "test.db");
    }
    assert_eq!(database.folder.path().read_dir().unwrap().count(), 0);
}
