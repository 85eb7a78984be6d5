//! Every name that a release has had for a parameter, so that what users stored keeps opening.

use std::ops::RangeInclusive;

use super::{Params, Spec};

/// Parameters that have been removed, with the ranges that they had.
const RETIRED: &[(&str, RangeInclusive<i32>)] = &[
    ("credulity_percent", 0..=300),
    #[cfg(test)]
    ("retired_for_tests", 0..=9),
];

#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub text: &'static str,
    pub range: &'static RangeInclusive<i32>,
    /// None if the parameter is retired.
    pub spec: Option<&'static Spec>,
}

impl Name {
    pub fn of(spec: &'static Spec) -> Self {
        Self { text: &spec.name, range: &spec.range, spec: Some(spec) }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        let with_aliases = |spec: &'static Spec| {
            let aliases = spec.aliases.iter().map(move |&text| Self { text, ..Self::of(spec) });
            std::iter::once(Self::of(spec)).chain(aliases)
        };
        let retired = RETIRED.iter().map(|(text, range)| Self { text, range, spec: None });
        Spec::all().iter().flat_map(with_aliases).chain(retired)
    }

    pub fn find(text: &str) -> Option<Self> {
        Self::all().find(|name| name.text == text)
    }

    /// The name that the parameter has today.
    pub fn current(self) -> &'static str {
        self.spec.map_or(self.text, |spec| &spec.name)
    }

    pub fn get(self, params: &Params) -> i32 {
        self.spec.map_or(*self.range.start(), |spec| spec.get(params))
    }

    pub fn set(self, params: &mut Params, value: i32) {
        self.spec.iter().for_each(|spec| spec.set(params, value));
    }

    /// What to tell someone who uses a retired name.
    pub fn notice(self) -> Option<String> {
        self.spec
            .is_none()
            .then(|| format!("the parameter {} is retired, and has no effect", self.text))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn names_are_distinct_and_defaults_in_range() {
        let (params, mut names) = (Params::default(), HashSet::new());
        for name in Name::all() {
            assert!(names.insert(name.text), "{} is declared twice", name.text);
            assert!(name.range.contains(&name.get(&params)), "{} is out of range", name.text);
        }
    }
}
