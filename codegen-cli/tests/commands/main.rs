//! The program, run as users run it.

mod data_def;
mod diagnosis;
mod job_pages;
mod jobs;
mod limits;
#[allow(dead_code)]
#[path = "../../../pipeline/tests/support/server.rs"]
mod server;
mod streams;
mod suggest;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

const SCRAPEC: &str = env!("CARGO_BIN_EXE_scrapec");

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, content)| fs::write(folder.path().join(name), content).unwrap());
    folder
}

/// The exit status, standard output and standard error.
fn run(program: impl AsRef<Path>, folder: &TempDir, arguments: &str) -> (i32, String, String) {
    let output = Command::new(program.as_ref())
        .args(arguments.split(' '))
        .current_dir(folder)
        .env("NO_PROXY", "127.0.0.1")
        .env("SCRAPEC_CACHE", env!("CARGO_TARGET_TMPDIR"))
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn run_reports_an_unreadable_input_and_does_the_rest() {
    let folder = folder(&[("t.smark", b"<b>{{ t }}</b>"), ("1", b"<b>one</b>"), ("2", b"<i>")]);
    let (status, out, errors) = run(SCRAPEC, &folder, "run t.smark 1 missing 2");
    assert_eq!((status, out.as_str()), (1, "{\"t\":\"one\"}\nnull\n"));
    assert!(errors.contains("missing"), "{errors}");
}

#[test]
fn a_pattern_means_the_same_however_it_is_saved() {
    let text = "Café\n<b>{{ a\nb }}</b>\n";
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    for saved in [text.as_bytes(), windows.as_bytes(), &utf16] {
        let folder = folder(&[("t.SMARK", saved), ("page", "café <b>1</b>".as_bytes())]);
        assert_eq!(
            run(SCRAPEC, &folder, "run t.SMARK page"),
            (0, "{\"a\\nb\":\"1\"}\n".into(), String::new())
        );
    }
    let (status, _, errors) = run(SCRAPEC, &folder(&[("t.smark", b"\nCaf\xE9")]), "check t.smark");
    assert!(status == 2 && errors.contains("t.smark:2:4") && errors.contains("save it as UTF-8"), "{errors}");
}

#[test]
fn check_reports_the_mistakes_of_every_file() {
    let folder = folder(&[("a.smark", b"{{ x|nt }}\n{{ y|abz }}"), ("b.smark", b"<b/>"), ("c.smark", b"{*")]);
    assert_eq!(run(SCRAPEC, &folder, "check b.smark"), (0, String::new(), String::new()));
    let (status, out, errors) = run(SCRAPEC, &folder, "check a.smark b.smark c.smark d.smark");
    assert_eq!((status, out.as_str()), (2, ""));
    for part in ["a.smark:1:6", "a.smark:2:6", "c.smark:1:1", "cannot read d.smark"] {
        assert!(errors.contains(part), "{errors}");
    }
}

#[test]
fn no_command_overwrites_a_pattern() {
    let folder = folder(&[("t.smark", b"<b/>")]);
    for command in ["run", "gen", "build"] {
        assert_eq!(run(SCRAPEC, &folder, &format!("{command} t.smark -o ./t.smark")).0, 2);
    }
    assert_eq!(fs::read(folder.path().join("t.smark")).unwrap(), b"<b/>");
}

#[test]
fn also_keys_results_by_stem_and_keeps_them_when_one_fails() {
    let json: &[u8] = br#"{"data": {"key-path": [{"key": "r"}]}}"#;
    let folder = folder(&[
        ("t.smark", b"<b>{{ }}</b>"),
        ("i.smark", b"<i>{{ }}</i>"),
        ("j.json", json),
        ("page", b"<b>1</b>"),
    ]);
    let (status, out, _) = run(SCRAPEC, &folder, "run t.smark --also i.smark page");
    assert_eq!((status, out.as_str()), (0, "{\"t\":\"1\",\"i\":null}\n"));
    let (status, out, errors) = run(SCRAPEC, &folder, "run t.smark --also j.json page");
    assert_eq!((status, out.as_str()), (1, "{\"t\":\"1\",\"j\":null}\n"));
    assert!(errors.contains("j: invalid JSON"), "{errors}");
    assert_eq!(run(SCRAPEC, &folder, "run t.smark --also t.smark page").0, 2);
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        let (status, script, _) = run(SCRAPEC, &folder(&[]), &format!("completions {shell}"));
        assert!(status == 0 && script.contains("with-source"), "{shell}");
    }
}

#[test]
fn gen_names_each_type_after_its_file() {
    let folder = folder(&[("top-story.smark", b"<h1>{{ title }}</h1>"), ("top_story.smark", b"")]);
    let (status, code, _) = run(SCRAPEC, &folder, "gen top-story.smark");
    assert!(status == 0 && code.contains("pub struct TopStory<'a>") && !code.contains("unsafe"), "{code}");
    let (status, _, errors) = run(SCRAPEC, &folder, "gen top-story.smark top_story.smark");
    assert!(status == 2 && errors.contains("both be called `TopStory`"), "{errors}");
}

#[test]
fn explain_says_how_much_is_read() {
    let folder =
        folder(&[("first.smark", b"{* <b>{{ n|int }}</b> *}"), ("all.smark", b"{* <b>{{ [n] }}</b> *}")]);
    let (first, all) =
        (run(SCRAPEC, &folder, "explain first.smark").1, run(SCRAPEC, &folder, "explain all.smark").1);
    assert!(first.contains("\"n\": Option<i64>") && first.contains("stops as soon as"), "{first}");
    assert!(all.contains("\"n\": Vec<Cow<str>>") && all.contains("`n` streams"), "{all}");
}

/// Serves a redirect that sets a cookie, a list, and an item that needs the cookie.
fn serve_shop() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let head: Vec<String> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let (status, body) = match head[0].split(' ').nth(1).unwrap() {
                "/" => ("302 Found\r\nLocation: /shop/list\r\nSet-Cookie: visit=1", ""),
                "/shop/list" => ("200 OK", "<a href=gone></a><a href=item></a>"),
                "/shop/item" if head.iter().any(|line| line.ends_with("visit=1")) => {
                    ("200 OK", "<h1>Larch</h1>")
                }
                _ => ("404 Not Found", ""),
            };
            write!(
                stream,
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            )
            .unwrap();
        }
    });
    port
}

const FOLLOW: &[u8] = b"{* <a href='{@ <h1>{{ [] }}</h1> @}'/> *}";

#[test]
fn links_are_followed_from_the_final_url_with_its_cookies() {
    let arguments = format!("run f.smark http://127.0.0.1:{}/", serve_shop());
    let (status, out, warnings) = run(SCRAPEC, &folder(&[("f.smark", FOLLOW)]), &arguments);
    assert_eq!((status, out.as_str()), (0, "[\"Larch\"]\n"));
    assert!(warnings.contains("dead link") && warnings.contains("/shop/gone"), "{warnings}");
}

#[test]
#[ignore = "compiles the library a second time, which takes minutes"]
fn a_built_program_runs_like_the_interpreter() {
    let dynamic = br#"{ k `template("b")` t `css("{$k}")` }"#;
    let folder = folder(&[
        ("dynamic.gq", dynamic),
        ("f.smark", FOLLOW),
        ("t.smark", b"<b>{{ t|int }}</b>"),
        ("page", b"<b>x</b>"),
    ]);
    let (status, _, log) = run(SCRAPEC, &folder, "build f.smark t.smark --debug -o both");
    assert_eq!(status, 0, "{log}");
    let (status, _, log) = run(SCRAPEC, &folder, "build t.smark --debug -o one");
    assert!(status == 0 && log.matches("Compiling").count() == 1, "the library was compiled again: {log}");

    let (both, one) = (folder.path().join("both"), folder.path().join("one"));
    let url = format!("http://127.0.0.1:{}/ --with-source", serve_shop());
    assert_eq!(
        run(&both, &folder, &format!("run --pattern f {url}")),
        run(SCRAPEC, &folder, &format!("run f.smark {url}"))
    );
    assert_eq!(run(&one, &folder, "run page missing"), run(SCRAPEC, &folder, "run t.smark page missing"));
    assert_eq!(run(&both, &folder, "run page").0, 2);
    assert_eq!(run(SCRAPEC, &folder, "build dynamic.gq --debug -o dynamic").0, 0);
    assert_eq!(run(folder.path().join("dynamic"), &folder, "run page").1, "{\"k\":\"b\",\"t\":\"x\"}\n");
    let marker = b"a plan's types are fixed when it is built";
    assert!(
        !fs::read(one).unwrap().windows(marker.len()).any(|window| window == marker),
        "it links the interpreter"
    );
}
