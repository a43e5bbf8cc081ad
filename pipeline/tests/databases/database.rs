//! An empty database for one test or benchmark, and a second way into it.

use scrapec_pipeline::sql::{Address, Error, Insert, Query};
use sqlx::{AssertSqlSafe, Connection, Executor, MySqlConnection, PgConnection};
use tempfile::TempDir;
use url::Url;

#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    Sqlite,
    MySql,
    Postgres,
}

pub struct Database {
    pub engine: Engine,
    /// In JDBC's form.
    pub url: String,
    pub folder: TempDir,
    /// Its name on a server, where for PostgreSQL it is a schema.
    pub name: String,
}

impl Database {
    pub fn sqlite() -> Database {
        let folder = TempDir::new().unwrap();
        let url = format!("jdbc:sqlite:{}", folder.path().join("test.db").display());
        Database { engine: Engine::Sqlite, url, folder, name: "main".into() }
    }

    pub fn mysql() -> Database {
        let mut database = Database::server(Engine::MySql, "SCRAPEC_MYSQL");
        database.run(&format!("CREATE DATABASE {} CHARACTER SET utf8mb4", database.name));
        let mut url = database.parsed_url();
        url.set_path(&database.name);
        database.url = format!("jdbc:{url}");
        database
    }

    pub fn postgres() -> Database {
        let mut database = Database::server(Engine::Postgres, "SCRAPEC_POSTGRES");
        database.run(&format!("CREATE SCHEMA {}", database.name));
        database.url += &format!("&currentSchema={}", database.name);
        database
    }

    fn server(engine: Engine, variable: &str) -> Database {
        let url =
            std::env::var(variable).unwrap_or_else(|_| panic!("{variable} is not set: see .ci/databases"));
        Database { engine, url, folder: TempDir::new().unwrap(), name: format!("test_{}", fastrand::u64(..)) }
    }

    pub fn parsed_url(&self) -> Url {
        self.url.strip_prefix("jdbc:").unwrap().parse().unwrap()
    }

    pub fn parameter(&self, name: &str) -> String {
        self.parsed_url().query_pairs().find(|(key, _)| key == name).unwrap().1.into_owned()
    }

    /// A server's URL as sqlx reads it.
    pub fn native_url(&self) -> String {
        let mut url = self.parsed_url();
        url.set_username(&self.parameter("user")).unwrap();
        url.set_password(Some(&self.parameter("password"))).unwrap();
        url.set_query(Some(&format!("sslmode={}", self.choose("", "disabled", "disable"))));
        url.query_pairs_mut().append_pair("options[search_path]", &self.name);
        url.into()
    }

    pub fn address(&self) -> Address {
        Address::from_jdbc(&self.url, None, None).unwrap()
    }

    pub fn choose<T>(&self, sqlite: T, mysql: T, postgres: T) -> T {
        match self.engine {
            Engine::Sqlite => sqlite,
            Engine::MySql => mysql,
            Engine::Postgres => postgres,
        }
    }

    /// Runs a script, without the code under test.
    pub fn run(&self, script: &str) {
        let sql = AssertSqlSafe(script);
        block_on(async {
            match self.engine {
                Engine::Sqlite => {
                    rusqlite::Connection::open(self.address().path().unwrap())
                        .unwrap()
                        .execute_batch(script)
                        .unwrap();
                }
                Engine::MySql => {
                    MySqlConnection::connect(&self.native_url()).await.unwrap().execute(sql).await.unwrap();
                }
                Engine::Postgres => {
                    PgConnection::connect(&self.native_url()).await.unwrap().execute(sql).await.unwrap();
                }
            }
        });
    }

    /// Each row's values with `|` between them. Names may be in double quotes in MySQL too.
    pub fn rows(&self, sql: &str) -> Vec<String> {
        read(&self.address(), &sql.replace('"', self.choose("\"", "`", "\""))).unwrap()
    }

    /// Commits rows that are written as [`Database::rows`] gives them.
    pub fn insert(&self, table: &str, fields: &str, rows: &[&str]) -> Result<(), Error> {
        let mut insert = Insert::begin(&self.address(), table, fields, fields.split(',').count())?;
        for row in rows {
            insert.push(row.split('|').map(|value| Some(value).filter(|&value| value != "NULL")))?;
        }
        insert.commit()
    }
}

pub fn read(address: &Address, sql: &str) -> Result<Vec<String>, Error> {
    let (mut query, mut rows) = (Query::start(address, sql)?, Vec::new());
    while let Some(row) = query.next_row()? {
        rows.push(Vec::from_iter(row.iter().map(|value| value.as_deref().unwrap_or("NULL"))).join("|"));
    }
    Ok(rows)
}

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work)
}
