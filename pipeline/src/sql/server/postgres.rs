//! What is particular to PostgreSQL.

use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgConnection, PgTypeInfo};
use url::Url;

use super::settings::Server;
use super::tls::Mode;
use crate::sql::batch::Batch;
use crate::sql::connection::Connection;
use crate::sql::conversion::Conversion;
use crate::sql::error::Error;
use crate::sql::statement::{InsertTarget, Source, Statement};

/// The name and category of each type in a list of OIDs. A cast to a length, or to a domain that has one, would
/// cut text short, so this gives the bare type and leaves the rest to the assignment, which refuses.
const BARE_TYPES: &str = "WITH RECURSIVE chain (position, type) AS ( \
        SELECT position, type FROM unnest(string_to_array($1, ',')::oid[]) WITH ORDINALITY u (type, position) \
        UNION ALL SELECT position, typbasetype FROM chain JOIN pg_type t ON t.oid = type WHERE typtype = 'd') \
    SELECT format_type(type, -1), typcategory::text FROM chain JOIN pg_type t ON t.oid = type \
    WHERE typtype <> 'd' ORDER BY position";

/// The driver sets the session to UTC, UTF-8 and ISO dates, and reads `PGPASSWORD` and `~/.pgpass`.
pub(super) async fn connect(server: &Server, host: &str, port: u16) -> Result<PgConnection, sqlx::Error> {
    let mode = server.tls.mode.map(|mode| match mode {
        Mode::Off => "disable",
        Mode::IfOffered => "prefer",
        Mode::Required => "require",
        Mode::VerifyIssuer => "verify-ca",
        Mode::VerifyHost => "verify-full",
    });
    let (parameters, port) = (&server.parameters, port.to_string());
    let settings = [
        ("host", Some(host)),
        ("port", Some(&port)),
        ("dbname", Some(server.database.as_str()).filter(|name| !name.is_empty())),
        ("user", server.user.as_deref()),
        ("password", server.password.as_deref()),
        ("sslmode", mode),
        ("sslrootcert", server.tls.authority.as_deref()),
        ("sslcert", server.tls.certificate.as_deref()),
        ("sslkey", server.tls.key.as_deref()),
        ("application_name", parameters.get("applicationname").or(Some("scrapec"))),
        ("options", parameters.get("options")),
        ("options[search_path]", parameters.get("currentschema")),
    ];
    let given = settings.into_iter().filter_map(|(name, value)| Some((name, value?)));
    let url = Url::parse_with_params("postgres://", given).expect("the base is a URL");
    PgConnectOptions::from_url(&url)?.connect().await
}

/// A statement that is only prepared, so that the server says which type each field has.
pub(super) fn insert_of_one_row(target: &InsertTarget) -> String {
    target.insert(&format!("VALUES ({})", numbered(target.width, |n| format!("${n}"))))
}

/// Each field's values are bound as one array, so that one short statement serves every batch.
pub(super) fn plan(
    connection: &mut dyn Connection,
    target: InsertTarget,
    field_types: &[PgTypeInfo],
) -> Result<Statement, Error> {
    let width = target.width;
    let oids = field_types.iter().map(|ty| ty.oid().expect("the server names types by OID").0.to_string());
    let types = connection.rows(BARE_TYPES, &[&Vec::from_iter(oids).join(",")])?;

    let (arrays, columns) =
        (numbered(width, |n| format!("${n}::text[]")), numbered(width, |n| format!("c{n}")));
    let values = numbered(width, |n| format!("c{n}::{}", types[n - 1][0]));
    let query = if target.key.is_empty() {
        format!("SELECT {values} FROM unnest({arrays}) batch ({columns})")
    } else {
        // One statement may not touch a row twice, so only the last row of each key goes in.
        let key = Vec::from_iter(target.key.iter().map(|index| format!("c{}", index + 1))).join(", ");
        format!(
            "SELECT {values} FROM (SELECT *, max(n) OVER (PARTITION BY {key}) AS last \
             FROM unnest({arrays}) WITH ORDINALITY batch ({columns}, n)) ranked \
             WHERE n = last OR num_nulls({key}) > 0 ORDER BY n"
        )
    };
    let is_scalar = |category: &str| matches!(category, "N" | "B" | "D" | "T");
    let conversions = types
        .iter()
        .map(|ty| if is_scalar(&ty[1]) { Conversion::Scalar } else { Conversion::Text })
        .collect();
    let statement = Statement { target, conversions, source: Source::Arrays(query) };
    // Rights and keys are checked only when a statement is planned.
    connection.insert(format!("EXPLAIN {}", statement.sql(0)).into(), &Batch::default(), width, false)?;
    Ok(statement)
}

/// An item for each number from 1 to `count`, with commas between them.
fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((1..=count).map(item)).join(", ")
}
