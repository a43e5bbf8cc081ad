//! A folder to run the program in.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use tempfile::TempDir;

pub struct Sandbox(TempDir);

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Sandbox(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn holding(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let sandbox = Sandbox::new(&[]);
        sandbox.write(name, bytes);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The results in an output of any kind, each of which is one text.
    pub fn texts(&self, name: &str) -> Vec<String> {
        let file = || fs::File::open(self.path(name)).unwrap();
        let lines = match name.rsplit('.').next().unwrap() {
            "csv" => return self.read(name).lines().skip(1).map(str::to_owned).collect(),
            "sqlite" => {
                let database = rusqlite::Connection::open(self.path(name)).unwrap();
                let mut select = database.prepare("SELECT * FROM script").unwrap();
                return select.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
            }
            "gz" => io::read_to_string(flate2::read::MultiGzDecoder::new(file())),
            "zst" => io::read_to_string(zstd::Decoder::new(file()).unwrap()),
            _ => io::read_to_string(file()),
        };
        lines.unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// `run` with `patterns::Json`.
    pub fn json(&self, words: &str) -> Outcome {
        Outcome::of(&mut self.program("json", &format!("run {words}")))
    }

    /// `run` with these words.
    pub fn command(&self, words: &str) -> Command {
        self.program("one", &format!("run {words}"))
    }

    /// Runs the program of `patterns::Listing`. In a word, `␣` stands for a space.
    pub fn listing(&self, words: &str) -> Outcome {
        Outcome::of(&mut self.program("listing", words))
    }

    /// A built program, with none of the machine's proxy settings.
    pub fn program(&self, name: &str, words: &str) -> Command {
        let mut command = Command::new(env::current_exe().unwrap());
        for name in ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"] {
            command.env_remove(name).env_remove(name.to_lowercase());
        }
        command.env(crate::AS_PROGRAM, name).current_dir(&self.0).stdin(Stdio::null());
        command.args(words.split_whitespace().map(|word| word.replace('␣', " ")));
        command
    }

    pub fn run(&self, words: &str) -> Outcome {
        Outcome::of(&mut self.command(words))
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Checks the status, the output, and that there is a message with this text or else none at all.
    #[track_caller]
    pub fn expect(&self, status: i32, stdout: &str, message: &str) -> &Self {
        assert_eq!((self.status, self.stdout.as_str()), (status, stdout), "{}", self.stderr);
        assert!(self.stderr.contains(message), "{}", self.stderr);
        assert_eq!(self.stderr.is_empty(), message.is_empty(), "{}", self.stderr);
        self
    }
}
