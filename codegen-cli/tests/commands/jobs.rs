//! Job files: passwords, generated code, and runs that are cut short. The cases are in `tests/jobs`.

mod cache;
mod csv;
mod proxies;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use scrapec_compiler::Config;

use super::{SCRAPEC, folder, run};

const CSV: &str = "[Import Selector]\ntype = CsvImportSelector\nseparator = ,\nmapping_0 = a\n";
const TO_FILE: &str =
    "[Exporter]\ntype = FileExporter\ntarget = out\n[Export Style]\ntype = JsonLinesExportStyle\n";

pub fn from_file(name: &str) -> String {
    format!("[Importer]\ntype = FileImporter\nFileName = {name}\n{CSV}{TO_FILE}")
}

fn from_database(settings: &str) -> String {
    format!(
        "[Importer]\ntype = JdbcImporter\ndbDriver = x\n{settings}\n[Import Selector]\ntype = SqlImportSelector\nSqlQuery = SELECT 1\n{TO_FILE}"
    )
}

fn from_site(url: &str) -> String {
    format!("[Importer]\ntype = UrlImporter\nSourceUrl = {url}\n{CSV}{TO_FILE}")
}

#[test]
fn malformed_urls_and_unmatched_fields_are_mistakes() {
    let to_table = "[Exporter]\ntype = JdbcExporter\ndbDriver = x\ndbUrl = jdbc:sqlite:a.db\n[Export Style]\n\
        type = SqlExportStyle\ntableName = t\nfieldNames = a, \"b, c\"\nmapping_0 = a\n";
    for (job, mention) in [
        (from_database("dbUrl = jdbc:mysql://a:hunter2/shop"), "a.job:4"),
        (from_site("http:///page"), "its host"),
        (from_site("http://a:hunter2@my host/"), "its host"),
        (from_file("in").replace(TO_FILE, to_table), "2 fields, but 1"),
    ] {
        let (status, _, errors) = run(SCRAPEC, &folder(&[("a.job", job.as_bytes())]), "check a.job");
        assert!(status == 2 && errors.contains(mention) && !errors.contains("hunter2"), "{errors}");
    }
}

#[test]
fn a_written_password_is_never_compiled_or_shown() {
    let jobs = [
        from_database("dbUrl = jdbc:postgresql://127.0.0.1:1/shop\ndbPassword = hunter2"),
        from_database("dbUrl = jdbc:mysql://127.0.0.1:1/shop?user=a&password=hunter2"),
        from_database("dbUrl = jdbc:mariadb://a:hunter2@127.0.0.1:1/shop"),
        from_site("http://a:hunter2@127.0.0.1:1/"),
        from_database("dbUrl = jdbc:mysql://a:hunter2/x@127.0.0.1:1/shop"),
        from_database("dbUrl = jdbc:mysql://127.0.0.1:1/shop?password=(hunter2"),
        from_database("dbUrl = jdbc:mysql://127.0.0.1:1/shop?pass_word=hunter2"),
        from_database("dbUrl = jdbc:mysql://127.0.0.1:1/shop?pass%77ord=hunter2"),
        from_database("dbUrl = jdbc:mysql://127.0.0.1:1/shop?trustCertificateKeyStorePassword=hunter2"),
        from_site("http://a:hunter2#1@127.0.0.1:1/"),
    ];
    for job in jobs {
        let folder = folder(&[("a.job", job.as_bytes())]);
        for (command, wanted) in [
            ("gen a.job", 2),
            ("build a.job -o a", 2),
            ("check a.job", 0),
            ("explain a.job", 0),
            ("run a.job --retries 0", 1),
        ] {
            let (status, out, errors) = run(SCRAPEC, &folder, command);
            assert!(status == wanted && !(out + &errors).contains("hunter2"), "{command}: {errors}");
            assert_eq!(errors.contains("${NAME}"), wanted == 2, "{command}: {errors}");
        }
        let error = Config::new().out_dir(folder.path()).compile([folder.path()]).unwrap_err().to_string();
        assert!(error.contains("${NAME}") && !error.contains("hunter2"), "{error}");
    }
}

#[test]
fn a_mistake_beside_a_password_does_not_show_it() {
    let unsupported = from_database("dbUrl = jdbc:oracle:thin:a/hunter2@host").into_bytes();
    for job in [
        &unsupported[..],
        b"[Importer]\ndbPassword = hunter2\xE9",
        b"[Importer]\nSourceUrl = ftp://a:hunter2@host",
    ] {
        let (status, _, errors) = run(SCRAPEC, &folder(&[("a.job", job)]), "check a.job");
        assert!(status == 2 && !errors.contains("hunter2"), "{errors}");
    }
}

#[test]
fn gen_check_fails_until_the_code_is_current() {
    let folder = folder(&[("a.job", from_file("in").as_bytes())]);
    let check = || run(SCRAPEC, &folder, "gen a.job -o a.rs --check");
    assert!(matches!(check(), (1, _, errors) if errors.contains("missing")));
    assert_eq!((run(SCRAPEC, &folder, "gen a.job -o a.rs").0, check().0), (0, 0));
    fs::write(folder.path().join("a.job"), from_file("other")).unwrap();
    assert!(matches!(check(), (1, _, errors) if errors.contains("stale")));
    assert!(!fs::read_to_string(folder.path().join("a.rs")).unwrap().contains("other"));
}

#[test]
fn a_build_script_gets_every_mistake_and_rewrites_nothing_unchanged() {
    let folder =
        folder(&[("a.job", b"[Importer]\ntype = x"), ("b.smark", b"{{ x|nt }}"), ("notes.txt", b"")]);
    let compile = || Config::new().out_dir(folder.path()).compile([folder.path()]);
    let error = compile().unwrap_err().to_string();
    assert!(["a.job:2", "`[Exporter]`", "b.smark:1"].iter().all(|part| error.contains(part)), "{error}");

    fs::write(folder.path().join("a.job"), from_file("in")).unwrap();
    fs::write(folder.path().join("b.smark"), "<b/>").unwrap();
    compile().unwrap();
    let generated = fs::File::options().append(true).open(folder.path().join("scrapec.rs")).unwrap();
    generated.set_modified(std::time::UNIX_EPOCH).unwrap();
    compile().unwrap();
    assert_eq!(generated.metadata().unwrap().modified().unwrap(), std::time::UNIX_EPOCH);
}

#[test]
fn a_job_takes_no_input_or_output() {
    let folder = folder(&[("a.job", from_file("in").as_bytes()), ("in", b"x")]);
    for command in ["run a.job in", "run a.job -o x", "url a.job"] {
        assert_eq!(run(SCRAPEC, &folder, command).0, 2, "{command}");
    }
    assert!(!folder.path().join("out").exists());
}

#[test]
fn a_killed_job_leaves_its_target() {
    let folder = folder(&[("a.job", from_file("/dev/stdin").as_bytes()), ("out", b"old")]);
    let mut job = Command::new(SCRAPEC)
        .args(["run", "a.job"])
        .current_dir(&folder)
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    // The pipe holds little, so most of this has been exported when the call returns.
    job.stdin.as_ref().unwrap().write_all(&b"some text\n".repeat(100_000)).unwrap();
    job.kill().unwrap();
    job.wait().unwrap();
    assert!(!cfg!(target_os = "linux") || fs::read_dir(&folder).unwrap().count() == 2, "a file is left over");
    assert_eq!(fs::read(folder.path().join("out")).unwrap(), b"old");
}

#[test]
fn a_job_that_runs_out_of_room_leaves_its_target_and_nothing_else() {
    let folder = folder(&[
        ("a.job", from_file("in").as_bytes()),
        ("in", &b"some text\n".repeat(9000)),
        ("out", b"old"),
    ]);
    let script = "trap '' XFSZ; ulimit -f 16; exec \"$0\" run a.job";
    let output = Command::new("sh").args(["-c", script, SCRAPEC]).current_dir(&folder).output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8(output.stderr).unwrap().contains("cannot write out")
    );
    assert_eq!(fs::read(folder.path().join("out")).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn a_large_feed_gives_the_same_rows_streamed_and_buffered() {
    let item = |n: usize| {
        format!("<item><title>Tree {n} &amp; co</title><link>/{n}</link><x>{}</x></item>\n", "-".repeat(900))
    };
    let feed = format!(
        "<rss><channel><title>Feed</title>{}<ttl>9</ttl></channel></rss>",
        (0..3000).map(item).collect::<String>()
    );
    let tree = ["rss/channel/item/title", "*/link", "rss/channel/ttl"].map(|location| {
        let n = location.len();
        format!("Mapping_Name_{n} = e{n}\nMapping_Position_{n} = {location}\n")
    });
    let pattern = br#"{ ttl `xpath("//ttl")` items `xpath("//item")` [{ link `xpath("link")` }] }"#;
    for selector in [
        format!("TreeImportSelector\n{}", tree.concat()),
        "PatternImportSelector\nPattern = p.gq\n".to_owned(),
    ] {
        let job = format!(
            "[Importer]\ntype = FileImporter\nFileName = /dev/stdin\n[Import Selector]\ntype = {selector}{TO_FILE}"
        );
        let folder = folder(&[("a.job", job.as_bytes()), ("p.gq", pattern), ("feed", feed.as_bytes())]);
        // A pipe's length is unknown, so it streams.
        let [streamed, buffered] = ["", "--buffered"].map(|option| {
            let script = format!("cat feed | \"$0\" run a.job {option} && cat out");
            Command::new("sh").args(["-c", &script, SCRAPEC]).current_dir(&folder).output().unwrap().stdout
        });
        let first = String::from_utf8(streamed.clone()).unwrap();
        assert!(
            streamed == buffered
                && first.lines().count() == 3000
                && first.lines().next().unwrap().contains("\"9\"")
        );
    }
}

#[test]
#[ignore = "needs servers: see .ci/databases"]
fn a_server_gets_its_password_from_the_environment() {
    let login = |variable: &str| {
        let url = std::env::var(variable).unwrap();
        let password =
            url.split(['?', '&']).find_map(|pair| pair.strip_prefix("password=")).unwrap().to_owned();
        (url.replace(&format!("password={password}"), "x=y"), password)
    };
    let select = "SELECT 'é' AS a, 1.50 AS b, DATE '2024-02-29' AS c, NULL AS d";
    for (url, password) in ["SCRAPEC_POSTGRES", "SCRAPEC_MYSQL"].map(login) {
        let job =
            from_database(&format!("dbUrl = {url}\ndbPassword = ${{SECRET}}")).replace("SELECT 1", select);
        let folder = folder(&[("a.job", job.as_bytes())]);
        let run = |secret: &str| {
            Command::new(SCRAPEC)
                .args(["run", "a.job"])
                .env("SECRET", secret)
                .current_dir(&folder)
                .output()
                .unwrap()
        };
        let refused = run("hunter2");
        assert!(
            refused.status.code() == Some(1)
                && !String::from_utf8(refused.stderr).unwrap().contains("hunter2")
        );
        assert!(run(&password).status.success());
        assert_eq!(
            fs::read_to_string(folder.path().join("out")).unwrap(),
            "{\"a\":\"é\",\"b\":\"1.50\",\"c\":\"2024-02-29\"}\n"
        );
    }
}
