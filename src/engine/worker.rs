//! The worker thread: it owns the search, and chooses who answers a request.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Go, Listener, Report, Request, Settings};
use crate::chess::{Game, Move, Position, divide};
use crate::human::{Decision, Human, Model};
use crate::random::rng_for;
use crate::request::{Event, Limits, Signal};
use crate::score::Depth;
use crate::search::Search;

/// A book move is searched this deep, which gives it a score and a reply to ponder on.
const BOOK_DEPTH: Depth = Depth(4);

pub struct Worker {
    search: Search,
    settings: Settings,
    listener: Listener,
    unanswered_syncs: Arc<Mutex<usize>>,
}

impl Worker {
    pub fn new(settings: Settings, listener: Listener) -> io::Result<Self> {
        let mut search =
            Search::new(settings.evaluation(), Arc::clone(&settings.params), settings.hash_mib)?;
        search.set_threads(settings.threads)?;
        search.set_probing(settings.probing());
        Ok(Self { search, settings, listener, unanswered_syncs: Arc::default() })
    }

    /// Whoever takes one from this count owes a [`Report::Ready`].
    pub fn unanswered_syncs(&self) -> Arc<Mutex<usize>> {
        Arc::clone(&self.unanswered_syncs)
    }

    pub fn serve(&mut self, request: Request) {
        match request {
            Request::Configure(settings) => self.configure(*settings),
            Request::Clear => self.search.clear(),
            Request::Sync => self.sync(),
            Request::Go(go, signal) => self.go(*go, &signal),
            Request::Perft(position, depth, signal) => self.perft(&position, depth, &signal),
        }
    }

    fn report(&self, report: Report) {
        (self.listener)(&self.settings, report);
    }

    fn sync(&self) {
        let mut unanswered = self.unanswered_syncs.lock();
        if *unanswered > 0 {
            *unanswered -= 1;
            self.report(Report::Ready);
        }
    }

    fn configure(&mut self, mut new: Settings) {
        if new.hash_mib != self.settings.hash_mib
            && let Err(error) = self.search.resize_tt(new.hash_mib)
        {
            self.report(Report::Notice(&format!(
                "cannot allocate a Hash of {} MB, so the old one stays: {error}",
                new.hash_mib
            )));
        }
        if !new.judges_like(&self.settings) {
            self.search.set_judgement(new.evaluation(), Arc::clone(&new.params));
        }
        if new.threads != self.settings.threads
            && let Err(error) = self.search.set_threads(new.threads)
        {
            self.report(Report::Notice(&format!(
                "there is no memory for {} Threads, so the old number stays: {error}",
                new.threads
            )));
        }
        self.search.set_probing(new.probing());
        // Reading the model takes longer than most moves, so it is done before the clock runs.
        if new.human().is_some() {
            new.people.get_or_insert_with(Model::embedded);
        }
        self.settings = new;
    }

    fn go(&mut self, go: Go, signal: &Signal) {
        let line = match &go.game {
            Some(game) if game.position().count_moves() == 0 => {
                self.report(Report::GameOver { mated: game.position().in_check() });
                Vec::new()
            }
            Some(game) => {
                let limits = self.limits(game, &go);
                self.think(game, &limits, signal)
            }
            None => Vec::new(),
        };
        signal.wait_while(|signal| go.infinite || signal.is_pondering());
        // From here on the engine counts as idle.
        signal.stop();
        self.report(Report::BestMove { mv: line.first().copied(), reply: line.get(1).copied() });
    }

    fn limits(&self, game: &Game, go: &Go) -> Limits {
        let limits = Limits {
            overhead: self.settings.overhead,
            extra_lines: self.settings.lines - 1,
            ..go.limits.clone()
        };
        let analysing = self.settings.analysing
            || go.infinite
            || limits.only_moves.is_some()
            || limits.extra_lines > 0
            || limits.mate.is_some();
        match (!analysing).then(|| self.book_move(game)).flatten() {
            Some(mv) => Limits {
                only_moves: Some(vec![mv]),
                depth: Some(limits.depth.unwrap_or(BOOK_DEPTH).min(BOOK_DEPTH)),
                ..limits
            },
            None => limits,
        }
    }

    /// Whether a draw is welcome is for the search to judge, so a move that allows one is no book
    /// move.
    fn book_move(&self, game: &Game) -> Option<Move> {
        let (Settings { use_book, book, book_depth, book_choice, .. }, position) =
            (&self.settings, game.position());
        let book = book.as_ref().filter(|_| *use_book && position.move_number() <= *book_depth)?;
        // The human opponent draws from the same seed, on other streams.
        let mut rng = rng_for(self.settings.seed() ^ position.key().0, u64::MAX);
        let chosen = book.choose(position, *book_choice, &mut rng).inspect_err(|error| {
            self.report(Report::Notice(&format!("cannot read the book: {error}")))
        });
        chosen.ok()?.filter(|&mv| !game.allows_draw(mv))
    }

    /// The best line. A bug in the search must not forfeit the game, so after a panic it is the
    /// last line reported, or any legal move.
    fn think(&mut self, game: &Game, limits: &Limits, signal: &Signal) -> Vec<Move> {
        let (root, Self { search, settings, listener, .. }) = (game.position(), &mut *self);
        let best = Mutex::new(Vec::from_iter(limits.root_moves(root).first().copied()));
        let observer = |event: Event| {
            if let Event::Analysis(analysis) = event {
                best.lock().clone_from(&analysis.lines[0].moves);
            }
            for notice in settings.tablebases.iter().flat_map(|tables| tables.take_notices()) {
                listener(settings, Report::Notice(&notice));
            }
            listener(settings, Report::Search { root, event });
        };
        let answer = || match settings.human() {
            None => drop(search.run(game, limits, signal, &observer)),
            Some(persona) => {
                let mut human = Human::new(
                    settings.people.clone().unwrap_or_else(Model::embedded),
                    &settings.evaluation(),
                    Arc::clone(&settings.params),
                );
                let Decision { analysis, oversight, duration } =
                    human.decide(game, persona, limits, signal);
                if !analysis.lines.is_empty() {
                    observer(Event::Analysis(&analysis));
                }
                if let Some((position, threat)) = oversight.filter(|_| settings.debug) {
                    listener(
                        settings,
                        Report::Notice(&format!("overlooked {}", threat.describe(&position))),
                    );
                }
                signal.wait_on_clock(duration);
            }
        };
        if catch_unwind(AssertUnwindSafe(answer)).is_err() {
            self.report(Report::Notice("the search failed with an internal error"));
        }
        best.into_inner()
    }

    fn perft(&self, position: &Position, depth: u8, signal: &Signal) {
        let (mut total, mut finished) = (u64::from(depth == 0), 0);
        for (mv, paths) in divide(position, depth, &|| signal.is_stopped()) {
            self.report(Report::PerftMove { mv, paths });
            (total, finished) = (total + paths, finished + 1);
        }
        signal.stop();
        let whole = depth == 0 || finished == position.count_moves();
        self.report(if whole {
            Report::PerftTotal(total)
        } else {
            Report::Notice("perft was stopped")
        });
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Once;
    use std::thread;

    use super::*;
    use crate::chess::testing::game;
    use crate::tablebase::testing::fake;

    #[test]
    fn a_panic_in_the_search_still_gives_a_legal_move() {
        let listener: Listener = Box::new(|_, report| {
            if let Report::Search { event: Event::Analysis(analysis), .. } = report {
                assert!(analysis.depth < Depth(3), "a fault planted by the test");
            }
        });
        let mut worker =
            Worker::new(Settings { threads: 2, ..Settings::default() }, listener).unwrap();
        let game = Game::default();
        for _ in 0..2 {
            let line = worker.think(&game, &Limits::default(), &Signal::new(false));
            assert!(game.position().is_legal(line[0]));
        }
    }

    #[test]
    fn a_helper_threads_panic_gives_a_notice_and_a_legal_move() {
        // The first thread waits at its first probe until a helper has panicked at its own.
        let (first, (planted, panicked)) = (thread::current().id(), crossbeam_channel::bounded(1));
        let (once, notices) = (Once::new(), Arc::new(Mutex::new(String::new())));
        let probing = fake(3, move |_| {
            if thread::current().id() != first {
                let _ = planted.try_send(());
                panic!("a fault planted by the test");
            }
            once.call_once(|| panicked.recv().unwrap());
            0
        });
        let heard = Arc::clone(&notices);
        let listener: Listener = Box::new(move |_, report| {
            if let Report::Notice(text) = report {
                heard.lock().push_str(text);
            }
        });
        let settings =
            Settings { threads: 2, tablebases: Some(probing.tables), ..Settings::default() };
        let (mut worker, game) =
            (Worker::new(settings, listener).unwrap(), game("8/8/8/4k3/8/8/p7/KR6 w - -", ""));
        let line = worker.think(&game, &Limits::depth(Depth(4)), &Signal::new(false));
        assert!(game.position().is_legal(line[0]));
        assert!(notices.lock().contains("internal error"));
    }
}
