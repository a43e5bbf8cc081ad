//! Compiles the jobs that are raced.

fn main() {
    scrapec_compiler::compile(["jobs"]).unwrap();
}
