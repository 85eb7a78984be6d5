//! Parameter files: TOML with a `version` and one `name = integer` line for each value to change.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use toml::Spanned;

use super::{Name, Params, Spec};
use crate::files;

const VERSION: i64 = 1;
/// Many times the size of a file that sets everything.
const MAX_BYTES: u64 = 1 << 20;

impl Params {
    /// The defaults, changed as a file says. `notice` hears of each retired name.
    #[cfg(feature = "cli")]
    pub fn load(path: &Path, notice: &dyn Fn(String)) -> Result<Self> {
        Self::default().with_file(path, notice)
    }

    #[cfg(feature = "cli")]
    pub fn with_file(self, path: &Path, notice: &dyn Fn(String)) -> Result<Self> {
        let read = || {
            // UCI names these files too, where a pipe or standard input must not be waited for.
            let bytes = std::io::Cursor::new(files::read(path, MAX_BYTES)?);
            let text = files::TextReader::new(bytes, None)?.read_all(MAX_BYTES)?;
            self.with_toml(&text, notice)
        };
        read().with_context(|| format!("cannot use the parameter file {}", path.display()))
    }

    /// For a command, whose notices go to standard error.
    #[cfg(feature = "cli")]
    pub fn load_or_default(path: Option<&Path>) -> Result<Self> {
        path.map_or_else(
            || Ok(Self::default()),
            |path| Self::load(path, &|notice| eprintln!("{notice}")),
        )
    }

    pub(super) fn with_toml(mut self, text: &str, notice: &dyn Fn(String)) -> Result<Self> {
        // Text copied from a web page brings blanks that TOML does not know.
        let text = &text.replace('\u{a0}', " ");
        let line_at =
            |offset: usize| text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        let mut values: HashMap<String, Spanned<toml::Value>> =
            toml::from_str(text).map_err(|error| {
                anyhow!(
                    "line {}: {}",
                    line_at(error.span().map_or(0, |span| span.start)),
                    error.message()
                )
            })?;
        let version = values.remove("version").and_then(|version| integer(version.get_ref()));
        files::check_version(
            version.with_context(|| format!("it has no line `version = {VERSION}`"))?,
            VERSION,
        )?;
        let mut already_set = HashSet::new();
        for name in Name::all() {
            let Some(entry) = values.remove(name.text) else { continue };
            let number = integer(entry.get_ref()).and_then(|number| i32::try_from(number).ok());
            let line = || line_at(entry.span().start);
            let Some(number) = number.filter(|number| name.range.contains(number)) else {
                let (low, high) = (name.range.start(), name.range.end());
                bail!("line {}: {} must be a whole number from {low} to {high}", line(), name.text);
            };
            if !already_set.insert(name.current()) {
                bail!("line {}: {} is {}, which is set too", line(), name.text, name.current());
            }
            name.notice().into_iter().for_each(notice);
            name.set(&mut self, number);
        }
        match values.iter().min_by_key(|(_, value)| value.span().start) {
            Some((name, value)) => {
                bail!("line {}: there is no parameter {name:?}", line_at(value.span().start))
            }
            None => Ok(self),
        }
    }

    /// A file with the values that `wanted` picks, and all that are not at their default.
    pub fn to_toml(&self, wanted: impl Fn(&Spec) -> bool) -> String {
        let (defaults, mut text) = (Self::default(), format!("version = {VERSION}\n\n"));
        for spec in
            Spec::all().iter().filter(|spec| wanted(spec) || spec.get(self) != spec.get(&defaults))
        {
            let _ = writeln!(text, "{} = {}", spec.name, spec.get(self));
        }
        text
    }
}

/// A whole number, in quotes or not.
fn integer(value: &toml::Value) -> Option<i64> {
    value.as_integer().or_else(|| value.as_str()?.trim().parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_survives_a_file() {
        let mut changed = Params::default();
        for (index, spec) in Spec::all().iter().enumerate() {
            spec.set(&mut changed, index as i32 % 97);
        }
        assert_eq!(
            Params::default().with_toml(&changed.to_toml(|_| false), &drop).unwrap(),
            changed
        );
    }

    #[test]
    fn quotes_and_odd_blanks_make_no_difference() {
        let read = |text| Params::default().with_toml(text, &drop).unwrap();
        assert_eq!(
            read("version = '1'\nrazor_margin\u{a0}= \"111\""),
            read("version = 1\nrazor_margin = 111")
        );
    }

    #[test]
    fn an_old_name_sets_its_parameter_and_a_retired_one_gets_a_notice() {
        let (text, notices) = (
            "version = 1\nlate_move_count = 9\nretired_for_tests = 3",
            std::cell::RefCell::new(Vec::new()),
        );
        let params = Params::default().with_toml(text, &|notice| notices.borrow_mut().push(notice));
        assert_eq!(params.unwrap().search.lmp_base, 9);
        assert_eq!(
            notices.take(),
            ["the parameter retired_for_tests is retired, and has no effect"]
        );
    }

    #[test]
    fn faults_are_named_with_their_line() {
        for (text, message) in [
            ("version = 1\n\nrazor_margn = 100", "line 3: there is no parameter \"razor_margn\""),
            ("version = 1\nrazor_margin = 5", "line 2: razor_margin must be a whole number from"),
            ("version = 1\nrazor_margin = 100.5", "line 2: razor_margin must be a whole number"),
            ("version = 1\nrazor_margin 100", "line 2: "),
            (
                "version = 1\nsee_rook = 400\nexchange_rook = 500",
                "line 3: exchange_rook is see_rook",
            ),
            ("version = 2", "version 2"),
            ("razor_margin = 100", "no line `version = 1`"),
        ] {
            let error = Params::default().with_toml(text, &drop).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
