//! Runs numbered jobs on several threads, with results that do not depend on how many.

use std::collections::BTreeMap;
use std::ops::Range;
use std::thread;

use anyhow::Result;
use parking_lot::Mutex;

/// Enough for the deepest search. Only the part in use takes memory.
pub const STACK_BYTES: usize = 16 << 20;

/// A thread that can search.
pub fn thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// Runs a search for a caller whose own stack may be too small for one.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let worker = thread().spawn_scoped(scope, work).expect("cannot start a thread");
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Lets `consume` go through the results of so many jobs, in the order in which they end. The
/// threads keep one job each ahead of it, and no more.
#[cfg(feature = "lab")]
pub fn ahead<T: Send, R>(
    jobs: usize,
    threads: usize,
    work: impl Fn(usize) -> T + Sync,
    consume: impl FnOnce(crossbeam_channel::IntoIter<T>) -> R,
) -> R {
    thread::scope(|scope| {
        let (sender, receiver) = crossbeam_channel::bounded(0);
        for first in 0..threads {
            let (sender, work) = (sender.clone(), &work);
            scope.spawn(move || {
                (first..jobs).step_by(threads).try_for_each(|job| sender.send(work(job))).is_ok()
            });
        }
        drop(sender);
        consume(receiver.into_iter())
    })
}

/// Runs `work` for each job, with one `State` a thread, and hands the results to `take` in the
/// jobs' order. `take` returns whether it wants more.
pub fn in_order<State, T: Send>(
    jobs: Range<u64>,
    threads: usize,
    new_state: impl Fn() -> Result<State> + Sync,
    work: impl Fn(&mut State, u64) -> Result<T> + Sync,
    mut take: impl FnMut(T) -> Result<bool>,
) -> Result<()> {
    let mut wanted = jobs.start;
    let jobs = Mutex::new(jobs);
    let next_job = || jobs.lock().next();
    thread::scope(|scope| {
        // Dropping the receiver on the way out is what tells the threads to finish.
        let (sender, receiver) = crossbeam_channel::unbounded();
        for _ in 0..threads {
            let (sender, new_state, work) = (sender.clone(), &new_state, &work);
            thread().spawn_scoped(scope, move || {
                let run = || {
                    let mut state = new_state()?;
                    while let Some(job) = next_job() {
                        if sender.send(Ok((job, work(&mut state, job)?))).is_err() {
                            break;
                        }
                    }
                    anyhow::Ok(())
                };
                if let Err(error) = run() {
                    let _ = sender.send(Err(error));
                }
            })?;
        }
        drop(sender);

        let mut early = BTreeMap::new();
        for result in receiver {
            let (job, value) = result?;
            early.insert(job, value);
            while let Some(value) = early.remove(&wanted) {
                wanted += 1;
                if !take(value)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_until_no_more_are_wanted() {
        let mut taken = Vec::new();
        let work = |(): &mut (), job| {
            thread::sleep(std::time::Duration::from_micros(job % 3 * 300));
            Ok(job)
        };
        let take = |job| {
            taken.push(job);
            Ok(job < 40)
        };
        in_order(5..u64::MAX, 4, || Ok(()), work, take).unwrap();
        assert_eq!(taken, (5..=40).collect::<Vec<_>>());
    }

    #[test]
    fn a_failed_job_fails_the_run() {
        let work = |(): &mut (), job| if job == 7 { anyhow::bail!("seven") } else { Ok(()) };
        assert_eq!(
            in_order(0..u64::MAX, 2, || Ok(()), work, |()| Ok(true)).unwrap_err().to_string(),
            "seven"
        );
    }
}
