//! Compiles the jobs that are raced, and a pattern of each language.

fn main() {
    let paths = ["jobs", "../patterns/links.smark", "../patterns/article.gq", "../patterns/metas.json"];
    scrapec_compiler::compile(paths).unwrap();
}
