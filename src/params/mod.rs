//! Every tunable number, declared once.
//!
//! The search reads them as struct fields and the classical evaluation as weights. Files and
//! tuners see one flat list of named integers: the [`Spec`]s.

mod file;
mod names;
mod scalars;
mod weights;

use std::ops::RangeInclusive;
use std::sync::LazyLock;

pub use names::Name;
pub use scalars::{ClockParams, EndgameParams, HumanParams, SearchParams, WdlParams};
pub use weights::{Tapered, Term, Weight, Weights, term};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Params {
    pub search: SearchParams,
    pub clock: ClockParams,
    pub endgame: EndgameParams,
    pub human: HumanParams,
    pub wdl: WdlParams,
    pub weights: Weights,
}

/// The classical weights, as `farsight-lab fit` wrote them.
const FITTED_WEIGHTS: &str = include_str!("classical.toml");

impl Default for Params {
    fn default() -> Self {
        static DEFAULTS: LazyLock<Params> = LazyLock::new(|| {
            let unfitted = Params {
                search: SearchParams::DEFAULT,
                clock: ClockParams::DEFAULT,
                endgame: EndgameParams::DEFAULT,
                human: HumanParams::DEFAULT,
                wdl: WdlParams::DEFAULT,
                weights: Weights::ZERO,
            };
            unfitted.with_toml(FITTED_WEIGHTS, &drop).expect("the shipped weights are valid")
        });
        DEFAULTS.clone()
    }
}

impl Params {
    /// With every value brought into its range.
    pub fn clamped(mut self) -> Self {
        for spec in Spec::all() {
            let value = spec.get(&self);
            spec.set(&mut self, value);
        }
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Search,
    Clock,
    Endgame,
    Human,
    Wdl,
    Classical,
}

/// One named integer of [`Params`].
#[derive(Clone, Debug)]
pub struct Spec {
    pub name: String,
    /// The names that earlier releases had for it.
    aliases: &'static [&'static str],
    pub group: Group,
    pub range: RangeInclusive<i32>,
    slot: Slot,
}

#[derive(Clone, Copy, Debug)]
enum Slot {
    Field { get: fn(&Params) -> i32, set: fn(&mut Params, i32) },
    Middlegame(Weight),
    Endgame(Weight),
}

impl Spec {
    pub fn all() -> &'static [Self] {
        static SPECS: LazyLock<Vec<Spec>> =
            LazyLock::new(|| scalars::specs().into_iter().chain(weights::specs()).collect());
        &SPECS
    }

    pub fn in_group(group: Group) -> impl Iterator<Item = &'static Self> {
        Self::all().iter().filter(move |spec| spec.group == group)
    }

    pub fn get(&self, params: &Params) -> i32 {
        match self.slot {
            Slot::Field { get, .. } => get(params),
            Slot::Middlegame(weight) => params.weights[weight].mg,
            Slot::Endgame(weight) => params.weights[weight].eg,
        }
    }

    /// Sets the value, or the nearest one in range.
    pub fn set(&self, params: &mut Params, value: i32) {
        let value = value.clamp(*self.range.start(), *self.range.end());
        match self.slot {
            Slot::Field { set, .. } => set(params, value),
            Slot::Middlegame(weight) => params.weights[weight].mg = value,
            Slot::Endgame(weight) => params.weights[weight].eg = value,
        }
    }
}
