fn main() {
    scrapec_compiler::Config::new().derive("Eq").compile(["jobs"]).unwrap();
}
