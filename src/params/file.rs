//! Parameter files: TOML with a `version` and one `name = integer` line for each value to change.

use std::collections::HashMap;
use std::fmt::Write;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use toml::Spanned;

use super::{Params, Spec};
use crate::files::{self, TextReader};

const VERSION: i64 = 1;
/// Many times the size of a file that sets everything.
const MAX_BYTES: u64 = 1 << 20;

impl Params {
    /// The defaults, changed as a file says.
    pub fn load(path: &Path) -> Result<Self> {
        let read = || {
            // UCI names these files too, where a pipe or standard input must not be waited for.
            let bytes = Cursor::new(files::read(path, MAX_BYTES)?);
            Self::default().with_toml(&TextReader::new(bytes, None)?.read_all(MAX_BYTES)?)
        };
        read().with_context(|| format!("cannot use the parameter file {}", path.display()))
    }

    pub fn load_or_default(path: Option<&Path>) -> Result<Self> {
        path.map_or_else(|| Ok(Self::default()), Self::load)
    }

    pub(super) fn with_toml(mut self, text: &str) -> Result<Self> {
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
        for spec in Spec::all() {
            let Some(entry) = values.remove(&spec.name) else { continue };
            let number = integer(entry.get_ref()).and_then(|number| i32::try_from(number).ok());
            let Some(number) = number.filter(|number| spec.range.contains(number)) else {
                let (line, low, high) =
                    (line_at(entry.span().start), spec.range.start(), spec.range.end());
                bail!("line {line}: {} must be a whole number from {low} to {high}", spec.name);
            };
            spec.set(&mut self, number);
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
        assert_eq!(Params::default().with_toml(&changed.to_toml(|_| false)).unwrap(), changed);
    }

    #[test]
    fn quotes_and_odd_blanks_make_no_difference() {
        let read = |text| Params::default().with_toml(text).unwrap();
        assert_eq!(
            read("version = '1'\nrazor_margin\u{a0}= \"111\""),
            read("version = 1\nrazor_margin = 111")
        );
    }

    #[test]
    fn faults_are_named_with_their_line() {
        for (text, message) in [
            ("version = 1\n\nrazor_margn = 100", "line 3: there is no parameter \"razor_margn\""),
            ("version = 1\nrazor_margin = 5", "line 2: razor_margin must be a whole number from"),
            ("version = 1\nrazor_margin = 100.5", "line 2: razor_margin must be a whole number"),
            ("version = 1\nrazor_margin 100", "line 2: "),
            ("version = 2", "version 2"),
            ("razor_margin = 100", "no line `version = 1`"),
        ] {
            let error = Params::default().with_toml(text).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
