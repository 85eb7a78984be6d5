//! Runs the programs.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use crossbeam_channel::Receiver;

pub const ENGINE: &str = env!("CARGO_BIN_EXE_farsight");
pub const LAB: &str = env!("CARGO_BIN_EXE_farsight-lab");
/// Only a hang takes this long. No test judges speed.
const PATIENCE: Duration = Duration::from_secs(120);

/// Arguments are separated by blanks; `~` stands for a blank within one.
pub fn command(program: &str, folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(folder)
        .args(arguments.split_whitespace().map(|word| word.replace('~', " ")));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run_with_input(program: &str, folder: &Path, arguments: &str, input: &str) -> Output {
    let mut child = command(program, folder, arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// The standard output of a run that must succeed.
pub fn succeed(program: &str, folder: &Path, arguments: &str) -> String {
    let output = run_with_input(program, folder, arguments, "");
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Checks that a run fails, without a panic, for this reason.
pub fn refuse(program: &str, folder: &Path, arguments: &str, reason: &str) {
    let output = run_with_input(program, folder, arguments, "");
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(
        matches!(output.status.code(), Some(1 | 2)) && error.contains(reason),
        "{arguments}: {error}"
    );
}

/// Starts a run, and kills it as soon as `far_enough` holds.
pub fn kill_when(folder: &Path, arguments: &str, far_enough: impl Fn() -> bool) {
    let mut child = command(LAB, folder, arguments).spawn().unwrap();
    while !far_enough() {
        assert!(child.try_wait().unwrap().is_none(), "{arguments} ended too soon");
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

/// The engine, spoken to in UCI.
pub struct Uci {
    pub child: Child,
    lines: Receiver<String>,
}

impl Uci {
    pub fn start(folder: &Path) -> Self {
        let mut child = command(ENGINE, folder, "").spawn().unwrap();
        let (output, (sender, lines)) =
            (BufReader::new(child.stdout.take().unwrap()), crossbeam_channel::unbounded());
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines }
    }

    pub fn send(&mut self, text: impl AsRef<[u8]>) {
        self.child.stdin.as_mut().unwrap().write_all(&[text.as_ref(), b"\n"].concat()).unwrap();
    }

    /// The lines up to the first that begins with `prefix`.
    pub fn until(&mut self, prefix: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(prefix)) {
            lines.push(
                self.lines
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|_| panic!("no {prefix} after {lines:?}")),
            );
        }
        lines
    }

    /// All that these commands print before the engine is ready again.
    pub fn sync(&mut self, commands: &str) -> String {
        self.send(format!("{commands}\nisready"));
        self.until("readyok").join("\n")
    }

    /// The last `info` line, and the move.
    pub fn search(&mut self, commands: &str) -> (String, String) {
        self.send(commands);
        let mut lines = self.until("bestmove");
        let mv = lines.pop().unwrap().split(' ').nth(1).unwrap().to_owned();
        (lines.pop().unwrap_or_default(), mv)
    }

    /// What a fresh search of the start finds, without the figures that depend on time.
    pub fn signature(&mut self) -> String {
        let (info, _) = self.search("ucinewgame\nposition startpos\ngo depth 7");
        info.split(" nps").next().unwrap().to_owned()
    }
}

impl Drop for Uci {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
