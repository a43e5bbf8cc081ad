//! Runs commands in a scratch folder, with the examples' hosts replaced by the site on loopback.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use crate::pages::{ROOT, SHOP};

pub struct Shell {
    folder: TempDir,
    site: String,
}

impl Shell {
    /// A folder with the files that examples take for granted.
    pub fn stocked(site: String) -> Shell {
        let shell = Shell { folder: TempDir::new().unwrap(), site };
        for entry in fs::read_dir(Path::new(ROOT).join("tests/manual/files")).unwrap().map(Result::unwrap) {
            shell.write(entry.file_name(), &fs::read_to_string(entry.path()).unwrap());
        }
        shell.run(include_str!("stock.sh")).unwrap();
        shell
    }

    pub fn copy(&self) -> Shell {
        let copy = Shell { folder: TempDir::new().unwrap(), site: self.site.clone() };
        self.run(&format!("cp -R . {:?}", copy.folder.path())).unwrap();
        copy
    }

    pub fn write(&self, name: impl AsRef<Path>, text: &str) {
        fs::write(self.folder.path().join(name), text.replace(SHOP, &self.site)).unwrap();
    }

    /// Gives all that the script prints, as an error if a command fails.
    pub fn run(&self, script: &str) -> Result<String, String> {
        let this_test = env::current_exe().unwrap();
        let program = this_test.ancestors().nth(2).unwrap().join("scrapec");
        assert!(program.exists(), "the program is not built: run `cargo test` for the whole workspace");
        let output = Command::new("bash")
            .args(["-c", &format!("{}{}", include_str!("prelude.sh"), script.replace(SHOP, &self.site))])
            .current_dir(&self.folder)
            .env_clear()
            .envs(env::var_os("PATH").map(|path| ("PATH", path)))
            .envs([("PROGRAM", program), ("THIS_TEST", this_test), ("ROOT", ROOT.into())])
            .env("SITE", &self.site)
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout).replace(&self.site, SHOP);
        if output.status.success() { Ok(printed) } else { Err(printed) }
    }

    /// Runs each `$ ` line, and compares what it prints with the lines below it.
    pub fn replay(&self, transcript: &str) -> Result<(), String> {
        let transcript = format!("\n{transcript}");
        let steps = transcript.strip_prefix("\n$ ").ok_or("a transcript starts with `$ `")?;
        for step in steps.split("\n$ ") {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let outcome = self.run(command);
            let (Ok(printed) | Err(printed)) = &outcome;
            if !fits(shown.trim_end(), printed.trim_end()) || outcome.is_err() != shown.contains("error: ") {
                let verb = if outcome.is_ok() { "prints" } else { "fails with" };
                return Err(format!("`{command}` {verb}:\n{printed}"));
            }
        }
        Ok(())
    }
}

/// `…` stands for any text.
fn fits(shown: &str, printed: &str) -> bool {
    let Some((start, later)) = shown.split_once('…') else { return shown == printed };
    printed.strip_prefix(start).is_some_and(|rest| {
        (0..=rest.len()).filter_map(|skipped| rest.get(skipped..)).any(|tail| fits(later, tail))
    })
}
