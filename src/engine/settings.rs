//! Everything that a user can set. Files are held loaded, so the worker never meets a bad one.

use std::sync::Arc;
use std::time::Duration;

use crate::book::{Book, BookChoice};
use crate::chess::CastlingMode;
use crate::eval::Evaluation;
use crate::eval::nnue::Network;
use crate::human::{Model, Persona, Rating};
use crate::params::Params;
use crate::tablebase::{ProbeRules, Probing, Tablebases};

#[derive(Clone)]
pub struct Settings {
    pub hash_mib: usize,
    pub threads: usize,
    pub lines: usize,
    pub overhead: Duration,
    pub castling: CastlingMode,
    pub show_wdl: bool,
    /// Whether the client is analysing, and not playing a game.
    pub analysing: bool,
    pub neural: bool,
    pub network: Arc<Network>,
    pub params: Arc<Params>,
    pub use_book: bool,
    pub book: Option<Arc<Book>>,
    /// The last move number on which the book is used.
    pub book_depth: u32,
    pub book_choice: BookChoice,
    pub tablebases: Option<Arc<Tablebases>>,
    pub probe_rules: ProbeRules,
    pub limit_strength: bool,
    pub skill_level: i32,
    pub persona: Persona,
    /// None for the embedded one, which is read only when it is needed.
    pub people: Option<Arc<Model>>,
    /// Whether the human opponent says what it overlooked.
    pub debug: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            hash_mib: 16,
            threads: 1,
            lines: 1,
            overhead: Duration::from_millis(10),
            castling: CastlingMode::Standard,
            show_wdl: false,
            analysing: false,
            neural: true,
            network: Network::embedded(),
            params: Arc::default(),
            use_book: false,
            book: None,
            book_depth: 20,
            book_choice: BookChoice::Weighted,
            tablebases: None,
            probe_rules: ProbeRules::default(),
            limit_strength: false,
            skill_level: Rating::TOP_LEVEL,
            persona: Persona::new(Rating::new(1500), 0),
            people: None,
            debug: false,
        }
    }
}

impl Settings {
    /// Plays as a person of this rating, or at full strength.
    pub fn at_rating(elo: Option<u16>) -> Self {
        let mut settings = Self { limit_strength: elo.is_some(), ..Self::default() };
        settings.persona.rating =
            elo.map_or(settings.persona.rating, |elo| Rating::new(elo.into()));
        settings
    }

    /// What a move's chance is drawn from. A seed of 0 stands for a fresh one each time.
    pub(super) fn seed(&self) -> u64 {
        if self.persona.seed == 0 { rand::random() } else { self.persona.seed }
    }

    /// Who plays, unless it is the full-strength search.
    pub(super) fn human(&self) -> Option<Persona> {
        let rating = if self.limit_strength {
            self.persona.rating
        } else {
            Rating::from_level(self.skill_level)?
        };
        Some(Persona { rating, seed: self.seed(), ..self.persona })
    }

    pub fn evaluation(&self) -> Evaluation {
        if self.neural {
            Evaluation::Neural(Arc::clone(&self.network))
        } else {
            Evaluation::Classical
        }
    }

    pub(super) fn probing(&self) -> Option<Probing> {
        self.tablebases.clone().map(|tables| Probing { tables, rules: self.probe_rules })
    }

    pub(super) fn judges_like(&self, other: &Self) -> bool {
        self.neural == other.neural
            && Arc::ptr_eq(&self.network, &other.network)
            && self.params == other.params
    }
}
