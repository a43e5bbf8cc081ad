use scrapec_pipeline::sink::Layout;
use scrapec_runtime::schema::Schema;

use crate::{texts, wrapped, written};

fn csv(layout: &Layout, lines: &[&str]) -> String {
    String::from_utf8(written("out.csv", layout, lines)).unwrap()
}

#[test]
fn objects_become_dotted_columns_and_lists_json() {
    let price = Schema::object([("net", Schema::Float), ("firm", Schema::Bool)]);
    let layout = Layout::Bare(Schema::object([
        ("name", Schema::Text),
        ("price", price),
        ("tags", Schema::Text.list()),
    ]));
    let lines = [
        r#"{"name":"a \"b\",\nç","price":{"net":-3.0,"firm":true},"tags":["x","y"]}"#,
        r#"{"tags":[],"other":1,"price":{"net":1e300},"name":null}"#,
        "null",
    ];
    let expected = "name,price.net,price.firm,tags\n\"a \"\"b\"\",\nç\",-3.0,true,\"[\"\"x\"\",\"\"y\"\"]\"\n,1e300,,[]\n,,,\n";
    assert_eq!(csv(&layout, &lines), expected);
}

#[test]
fn formulas_stay_text() {
    let line = r#"{"=a":"=1+1","b":"@SUM(A1)","c":"-2+3","d":"-5"}"#;
    assert_eq!(
        csv(&Layout::Bare(texts(&["=a", "b", "c", "d"])), &[line]),
        "'=a,b,c,d\n'=1+1,'@SUM(A1),'-2+3,-5\n"
    );
}

#[test]
fn a_record_keeps_the_names_that_clash() {
    let (page, data) = (texts(&["title", "shop"]), texts(&["title", "Title", "title_2", "source"]));
    let layout = wrapped([("source", Schema::Text), ("page", page), ("data", data)]);
    let line = r#"{"source":"1","page":{"title":"2","shop":"3"},"data":{"title":"4","Title":"5","title_2":"6","source":"7"}}"#;
    assert_eq!(
        csv(&layout, &[line]),
        "_source,page_title,shop,title,Title_3,title_2,source\n1,2,3,4,5,6,7\n"
    );
}

#[test]
fn a_result_without_names_gets_some() {
    assert_eq!(csv(&Layout::Bare(Schema::Text), &["\"a\"", "\"\"", "null"]), "data\na\n\"\"\n\"\"\n");
    assert_eq!(
        csv(&Layout::Bare(Schema::Tuple(vec![Schema::Int, Schema::Any])), &["[1,{}]", "[2]"]),
        "_1,_2\n1,{}\n2,\n"
    );
    assert_eq!(csv(&Layout::Bare(Schema::Int.list()), &[]), "data\n");
}

#[test]
fn tsv_has_tabs() {
    assert_eq!(
        written("out.tsv", &Layout::Bare(texts(&["a", "b"])), &[r#"{"a":"1,2","b":"\t"}"#]),
        b"a\tb\n1,2\t\"\t\"\n"
    );
}

#[test]
fn formulas_after_blanks_stay_text() {
    let lines = [r#""\t=x""#, r#""\r=x""#, r#""\n@x""#, r#"" =1""#, r#"" -5""#];
    assert_eq!(csv(&Layout::Bare(Schema::Text), &lines), "data\n'\t=x\n\"'\r=x\"\n\"'\n@x\"\n' =1\n -5\n");
}
