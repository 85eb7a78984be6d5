//! What the person types, and Ctrl-C.

use std::io::{self, BufRead, Write};
use std::sync::{Arc, Weak};
use std::time::Instant;
use std::{process, thread};

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender, select_biased, unbounded};
use parking_lot::Mutex;

pub enum Typed {
    Line(String),
    OutOfTime,
    /// Ctrl-C, or the end of the input.
    Gone,
}

pub struct Keyboard {
    lines: Receiver<String>,
    pub interrupts: Receiver<()>,
    interrupt: Sender<()>,
    listener: Arc<Mutex<Weak<Sender<()>>>>,
}

impl Keyboard {
    pub fn open() -> Result<Self> {
        let ((line, lines), (interrupt, interrupts)) = (unbounded(), unbounded());
        let send =
            move |bytes: Vec<u8>| line.send(encoding_rs::UTF_8.decode(&bytes).0.into_owned());
        let read = move || io::stdin().lock().split(b'\n').map_while(Result::ok).try_for_each(send);
        thread::Builder::new().spawn(read)?;
        let listener: Arc<Mutex<Weak<Sender<()>>>> = Arc::default();
        let heard = Arc::clone(&listener);
        ctrlc::set_handler(move || {
            let _ = heard.lock().upgrade().unwrap_or_else(|| process::exit(130)).send(());
        })?;
        Ok(Self { lines, interrupts, interrupt, listener })
    }

    /// While the result lives, Ctrl-C comes to `interrupts`. Otherwise it ends the program.
    pub fn catch_interrupts(&self) -> Arc<Sender<()>> {
        let catcher = Arc::new(self.interrupt.clone());
        *self.listener.lock() = Arc::downgrade(&catcher);
        catcher
    }

    pub fn ask(&self, prompt: &str, deadline: Option<Instant>) -> Typed {
        let _ = write!(io::stdout(), "{prompt}").and_then(|()| io::stdout().flush());
        let flag = deadline.map_or_else(crossbeam_channel::never, crossbeam_channel::at);
        select_biased! {
            recv(self.interrupts) -> _ => Typed::Gone,
            recv(flag) -> _ => Typed::OutOfTime,
            recv(self.lines) -> line => line.map_or(Typed::Gone, |line| Typed::Line(line.trim().to_owned())),
        }
    }
}
