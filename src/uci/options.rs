//! The options table: each option's name, type and default, and the setting it changes.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{notice, quote};
use crate::book::{Book, BookChoice};
use crate::chess::CastlingMode;
use crate::engine::Settings;
use crate::eval::nnue::Network;
use crate::human::{Model, Rating};
use crate::params::{Name, Params};
use crate::score::Depth;
use crate::search::Search;
use crate::tablebase::Tablebases;

const EMPTY: &str = "<empty>";

enum OptionKind {
    Spin(RangeInclusive<i32>, fn(&mut Settings, i32)),
    Check(fn(&mut Settings, bool)),
    Combo(&'static [&'static str], fn(&mut Settings, &str)),
    /// Mostly a file or folders to load; none clears the option.
    Text(fn(&mut Settings, Option<&str>) -> Result<()>),
    /// In a build for tuning, a parameter under one of its names.
    Param(Name),
    Button(Effect),
}

/// What the engine must do after an option was set.
#[derive(Clone, Copy)]
pub enum Effect {
    Nothing,
    Configure,
    ClearHash,
}

struct Declared {
    name: &'static str,
    kind: OptionKind,
    default: String,
    value: String,
}

fn table(defaults: &Settings) -> Vec<Declared> {
    use OptionKind::{Check, Combo, Spin};
    let option = |name, default: &dyn ToString, kind| Declared {
        name,
        kind,
        default: default.to_string(),
        value: default.to_string(),
    };
    let (rules, persona) = (&defaults.probe_rules, &defaults.persona);
    let mut table = vec![
        option("Hash", &defaults.hash_mib, Spin(1..=1 << 20, |s, mib| s.hash_mib = mib as usize)),
        option("Clear Hash", &"", OptionKind::Button(Effect::ClearHash)),
        option(
            "Threads",
            &defaults.threads,
            Spin(1..=Search::MAX_THREADS as i32, |s, count| s.threads = count as usize),
        ),
        option("MultiPV", &defaults.lines, Spin(1..=256, |s, count| s.lines = count as usize)),
        option(
            "Move Overhead",
            &defaults.overhead.as_millis(),
            Spin(0..=5000, |s, ms| s.overhead = Duration::from_millis(ms as u64)),
        ),
        // This only tells the client that `go ponder` is understood.
        option("Ponder", &false, Check(|_, _| {})),
        option(
            "UCI_Chess960",
            &defaults.castling.is_chess960(),
            Check(|s, on| s.castling = CastlingMode::from_chess960(on)),
        ),
        option("UCI_ShowWDL", &defaults.show_wdl, Check(|s, on| s.show_wdl = on)),
        option("UCI_AnalyseMode", &defaults.analysing, Check(|s, on| s.analysing = on)),
        option("UCI_LimitStrength", &defaults.limit_strength, Check(|s, on| s.limit_strength = on)),
        option(
            "UCI_Elo",
            &persona.rating.get(),
            Spin(Rating::RANGE, |s, elo| s.persona.rating = Rating::new(elo)),
        ),
        option(
            "Skill Level",
            &defaults.skill_level,
            Spin(0..=Rating::TOP_LEVEL, |s, level| s.skill_level = level),
        ),
        option("Seed", &persona.seed, Spin(0..=i32::MAX, |s, seed| s.persona.seed = seed as u64)),
        option(
            "Variety",
            &persona.variety,
            Spin(0..=200, |s, percent| s.persona.variety = percent),
        ),
        option("Oversights", &persona.oversights, Check(|s, on| s.persona.oversights = on)),
        option("Human Tempo", &persona.tempo, Check(|s, on| s.persona.tempo = on)),
        option("UCI_Opponent", &EMPTY, OptionKind::Text(meet_opponent)),
        option("HumanFile", &EMPTY, OptionKind::Text(load_people)),
        option(
            "Evaluation",
            &"neural",
            Combo(&["neural", "classical"], |s, kind| s.neural = kind == "neural"),
        ),
        option("EvalFile", &EMPTY, OptionKind::Text(load_network)),
        option("ParamsFile", &EMPTY, OptionKind::Text(load_params)),
        option("OwnBook", &defaults.use_book, Check(|s, on| s.use_book = on)),
        option("BookFile", &EMPTY, OptionKind::Text(load_book)),
        option(
            "BookDepth",
            &defaults.book_depth,
            Spin(1..=255, |s, moves| s.book_depth = moves as u32),
        ),
        option("BookChoice", &"weighted", Combo(&["weighted", "best"], choose_from_book)),
        option("SyzygyPath", &EMPTY, OptionKind::Text(load_tablebases)),
        option(
            "SyzygyProbeLimit",
            &rules.max_pieces,
            Spin(0..=7, |s, pieces| s.probe_rules.max_pieces = pieces as usize),
        ),
        option(
            "SyzygyProbeDepth",
            &rules.min_depth.0,
            Spin(1..=100, |s, depth| s.probe_rules.min_depth = Depth(depth)),
        ),
        option(
            "Syzygy50MoveRule",
            &rules.fifty_move_rule,
            Check(|s, on| s.probe_rules.fifty_move_rule = on),
        ),
    ];
    if cfg!(feature = "tune") {
        table.extend(
            Name::all().map(|name| {
                option(name.text, &name.get(&defaults.params), OptionKind::Param(name))
            }),
        );
    }
    table
}

fn load_network(settings: &mut Settings, path: Option<&str>) -> Result<()> {
    settings.network = Network::load_or_embedded(path.map(Path::new))?;
    Ok(())
}

fn load_people(settings: &mut Settings, path: Option<&str>) -> Result<()> {
    settings.people =
        path.map(|path| Model::load_or_embedded(Some(Path::new(path)))).transpose()?;
    Ok(())
}

/// The form is a title, a rating, `human` or `computer`, and a name; `none` stands for unknown.
fn meet_opponent(settings: &mut Settings, text: Option<&str>) -> Result<()> {
    let elo = text.and_then(|text| text.split_whitespace().nth(1)?.parse().ok());
    settings.persona.opponent = elo.filter(|&elo| elo > 0).map(Rating::new);
    Ok(())
}

fn load_params(settings: &mut Settings, path: Option<&str>) -> Result<()> {
    settings.params = match path {
        Some(path) => Arc::new(Params::load(Path::new(path), &notice)?),
        None => Arc::default(),
    };
    Ok(())
}

fn load_book(settings: &mut Settings, path: Option<&str>) -> Result<()> {
    settings.book = path.map(|path| Book::open(Path::new(path)).map(Arc::new)).transpose()?;
    Ok(())
}

fn choose_from_book(settings: &mut Settings, choice: &str) {
    settings.book_choice = if choice == "best" { BookChoice::Best } else { BookChoice::Weighted };
}

fn load_tablebases(settings: &mut Settings, folders: Option<&str>) -> Result<()> {
    settings.tablebases = folders.map(|folders| Arc::new(Tablebases::open(folders, &notice)));
    Ok(())
}

pub struct Options {
    table: Vec<Declared>,
    settings: Settings,
}

impl Options {
    pub fn new(settings: Settings) -> Self {
        Self { table: table(&settings), settings }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn set_debug(&mut self, on: bool) {
        self.settings.debug = on;
    }

    /// What follows `option name` for each option.
    pub fn declarations(&self) -> impl Iterator<Item = String> {
        let spin = |name: &str, default: &str, range: &RangeInclusive<i32>| {
            format!("{name} type spin default {default} min {} max {}", range.start(), range.end())
        };
        self.table.iter().map(move |Declared { name, kind, default, .. }| match kind {
            OptionKind::Spin(range, _) => spin(name, default, range),
            OptionKind::Param(Name { range, .. }) => spin(name, default, range),
            OptionKind::Check(_) => format!("{name} type check default {default}"),
            OptionKind::Combo(choices, _) => {
                format!("{name} type combo default {default} var {}", choices.join(" var "))
            }
            OptionKind::Text(_) => format!("{name} type string default {default}"),
            OptionKind::Button(_) => format!("{name} type button"),
        })
    }

    /// After an error the settings are as they were.
    pub fn set(&mut self, name: &str, text: &str) -> Result<Effect> {
        let option = self.table.iter_mut().find(|option| option.name.eq_ignore_ascii_case(name));
        let option = option.with_context(|| format!("there is no option {}", quote(name)))?;
        let text = if text.is_empty() { EMPTY } else { text };
        // Clients resend their options before each game. A parameter file may have been edited.
        if text == option.value
            && !matches!(option.kind, OptionKind::Param(_) | OptionKind::Button(_))
            && option.name != "ParamsFile"
        {
            return Ok(Effect::Nothing);
        }
        let effect = apply(&option.kind, text, &mut self.settings)
            .with_context(|| format!("{} stays {}", option.name, option.value))?;
        text.clone_into(&mut option.value);
        Ok(effect)
    }
}

fn apply(kind: &OptionKind, text: &str, settings: &mut Settings) -> Result<Effect> {
    let number = |range: &RangeInclusive<i32>| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.with_context(|| {
            format!(
                "{} is not a whole number from {} to {}",
                quote(text),
                range.start(),
                range.end()
            )
        })
    };
    let one_of = |choices: &[&'static str]| {
        let choice = choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(text));
        choice.with_context(|| format!("{} is not {}", quote(text), choices.join(" or ")))
    };
    match kind {
        OptionKind::Spin(range, set) => set(settings, number(range)?),
        OptionKind::Check(set) => set(settings, one_of(&["true", "false"])? == "true"),
        OptionKind::Combo(choices, set) => set(settings, one_of(choices)?),
        // Windows puts quotes round a path that is copied.
        OptionKind::Text(load) => load(
            settings,
            Some(text.trim_matches('"')).filter(|&path| path != EMPTY && !path.is_empty()),
        )?,
        OptionKind::Param(name) => {
            name.set(Arc::make_mut(&mut settings.params), number(name.range)?);
            name.notice().into_iter().for_each(notice);
        }
        OptionKind::Button(effect) => return Ok(*effect),
    }
    Ok(Effect::Configure)
}
