//! A built program with every case's job. With `INTERPRET` set, it interprets `case.job` instead.

use std::path::Path;
use std::process::ExitCode;

use scrapec::compiler::Planned;
use scrapec::interpreter::job::Interpreted;
use scrapec::program::main_with_jobs;

scrapec::include_generated!();

fn main() -> ExitCode {
    match (Planned::read(Path::new("case.job")), std::env::var("INTERPRET")) {
        (Ok(Planned::Job(job)), Ok(name)) => main_with_jobs(&[], &[(&name, &Interpreted::new(&job))]),
        (Err(mistakes), _) => {
            eprintln!("error: {mistakes}");
            ExitCode::from(2)
        }
        _ => main_with_jobs(&[], JOBS),
    }
}
