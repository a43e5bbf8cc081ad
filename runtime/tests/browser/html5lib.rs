//! The standard's public tests of tree construction.

use scrapec_runtime::{Context, Page, Reading, TreeRule};

use crate::files;
use crate::outline::{Notation, outline};

#[test]
#[ignore = "needs SCRAPEC_HTML5LIB"]
fn whole_documents_with_scripting_on() {
    let reading = Reading { tree: TreeRule::Browser, always_html: true, ..Reading::default() };
    let (mut passed, mut failures) = (0, Vec::new());
    for path in files("SCRAPEC_HTML5LIB", "tree-construction", "dat") {
        let file = format!("\n\n{}", std::fs::read_to_string(path).unwrap());
        for case in file.split("\n\n#data\n").skip(1) {
            let (input, rest) = case.split_once("#errors\n").unwrap();
            if rest.contains("#document-fragment\n") || rest.contains("#script-off\n") {
                continue;
            }
            let expected = rest.split_once("#document\n").unwrap().1;
            let input = input.strip_suffix('\n').unwrap_or(input);
            let found =
                outline(&Page::open(input.into(), reading, &Context::default()).unwrap(), Notation::Html5lib);
            if found.trim_end() == expected.trim_end() {
                passed += 1;
            } else {
                failures.push(format!("{input:?}\nexpected\n{expected}\nfound\n{found}"));
            }
        }
    }
    println!("{passed} tree construction tests");
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
    assert!(passed > 1500, "only {passed} tests were found");
}
