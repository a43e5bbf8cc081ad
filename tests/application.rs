//! A separate application, built by Cargo, whose only dependency is scrapec under another name.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const MAIN: &str = r#"#![deny(warnings)]
extractor::scrape! { struct Story = file "story.smark"; }
fn main() {
    let html = "<h1>head</h1><h2>sub</h2>";
    print!("{} {}", Story::extract(html).unwrap().title, extractor::scrape!(<h1>{{ }}</h1>).extract(html).unwrap());
}
"#;

#[test]
fn a_renamed_dependency_works_and_follows_its_pattern_file() {
    let (root, folder) =
        (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("CARGO_TARGET_TMPDIR")).join("application"));
    let manifest = format!(
        "[package]\nname = 'application'\nedition = '2021'\n[workspace]\n[profile.dev]\ndebug = false\n\
         [dependencies]\nextractor = {{ package = 'scrapec', path = '{}' }}\n",
        root.display()
    );
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    fs::write(folder.join("src/main.rs"), MAIN).unwrap();
    let run_with = |pattern: &str| {
        fs::write(folder.join("story.smark"), pattern).unwrap();
        let arguments = ["run", "--quiet", "--offline", "--target-dir=target"];
        let Output { stdout, stderr, .. } =
            Command::new(env!("CARGO")).args(arguments).current_dir(&folder).output().unwrap();
        String::from_utf8([stdout, stderr].concat()).unwrap()
    };

    assert_eq!(run_with("<h1>{{ title }}</h1>"), "head head");
    assert_eq!(run_with("\u{FEFF}<h2>\r\n{{ title }}</h2>\r\n"), "sub head");
    let message = run_with("\n<h2>{{ title|flaot }}</h2>");
    for part in ["--> story.smark:2:14", "<h2>{{ title|flaot }}</h2>", "did you mean `float`?"] {
        assert!(message.contains(part), "{message}");
    }

    let dynamic = r#"extractor::scrape! { struct Query = graphquery "t `css(\"{$}\")`"; } fn main() {}"#;
    fs::write(folder.join("src/main.rs"), dynamic).unwrap();
    let message = run_with("");
    assert!(message.contains(r#"add `features = ["interpreter"]`"#), "{message}");
}
