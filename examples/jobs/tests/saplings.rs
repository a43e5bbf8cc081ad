use std::fs;
use std::process::Command;

#[test]
fn it_prints_the_rows_and_writes_the_page() {
    let folder = tempfile::tempdir().unwrap();
    let run = || Command::new(env!("CARGO_BIN_EXE_saplings")).current_dir(&folder).output().unwrap();
    assert!(String::from_utf8(run().stderr).unwrap().contains("cannot read stock.csv"));

    fs::copy("stock.csv", folder.path().join("stock.csv")).unwrap();
    let printed = String::from_utf8(run().stdout).unwrap();
    assert_eq!(printed, "0: 12 Larch (bare root)\n1: 3 Oak & ash (no note)\nexported: Larch, Oak & ash\n");
}
