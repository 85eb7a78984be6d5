//! What long commands share: a choice of threads, and signs of life.

use std::thread;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use parking_lot::Mutex;

/// Like `println!`, but work goes on when its output is closed or its disk is full.
macro_rules! say {
    ($($words:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stdout(), $($words)*);
    }};
}
pub(crate) use say;

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Threads {
    /// Threads to work on [default: all cores]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(self) -> usize {
        self.threads
            .map_or_else(|| thread::available_parallelism().map_or(1, usize::from), usize::from)
    }
}

/// A bar on a terminal, and a line now and then in a log.
pub struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    last_note: Mutex<Duration>,
}

impl Progress {
    /// A total of 0 is one that is not known.
    pub fn new(total: u64, unit: &'static str) -> Self {
        let template = match total {
            0 => format!("{{human_pos}} {unit}  {{msg}}"),
            _ => format!("{{bar:30}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left  {{msg}}"),
        };
        let style = ProgressStyle::with_template(&template).expect("the template is valid");
        Self { bar: ProgressBar::new(total).with_style(style), unit, last_note: Mutex::default() }
    }

    pub fn advance(&self, steps: u64, note: impl FnOnce() -> String) {
        let Self { bar, unit, last_note } = self;
        bar.inc(steps);
        let interval = Duration::from_millis(if bar.is_hidden() { 60_000 } else { 100 });
        let mut last_note = last_note.lock();
        if bar.elapsed() < *last_note + interval {
            return;
        }
        *last_note = bar.elapsed();
        bar.set_message(note());
        if bar.is_hidden() {
            let (done, left, note) = (bar.position(), HumanDuration(bar.eta()), bar.message());
            match bar.length().unwrap_or(0) {
                0 => eprintln!("{done} {unit}  {note}"),
                total => eprintln!("{done}/{total} {unit}, {left} left  {note}"),
            }
        }
    }

    /// Lets something be printed without tearing the bar.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    pub fn warn(&self, line: &str) {
        self.bar.suspend(|| eprintln!("{line}"));
    }

    pub fn per_second(&self, count: u64) -> u64 {
        (count as f64 / self.bar.elapsed().as_secs_f64().max(1e-6)) as u64
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}
