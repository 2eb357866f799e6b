//! The options to tune, as OpenBench's lines: `NAME, int, START, MIN, MAX, C_END, R_END`.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

use crate::formats;
use crate::support::files::FileError;
use crate::support::text::{printable, quoted};

const MAX_BYTES: u64 = 256 << 10;
/// Beyond this, a float is no longer exact to a millionth.
const LARGEST: f64 = 1e9;

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub is_integer: bool,
    pub value: f64,
    pub min: f64,
    pub max: f64,
    /// `C_END`: how far each side of the run's last pair is from the value.
    pub nudge: f64,
    /// `R_END`: how many nudges a win moves the value in that pair.
    pub rate: f64,
}

/// At least one, and no name twice.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameters(pub(super) Vec<Parameter>);

impl Parameters {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let read = || {
            let mut bytes = Vec::new();
            if File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
                return Err(io::Error::other(format!("it is larger than {} KB", MAX_BYTES >> 10)));
            }
            formats::decode_file(bytes)?.parse().map_err(io::Error::other)
        };
        read().map_err(FileError::at(path))
    }

    /// The lines without any rounding.
    pub(super) fn exact_text(&self) -> String {
        self.0.iter().map(|it| it.line(it.value) + "\n").collect()
    }
}

impl FromStr for Parameters {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parameters: Vec<Parameter> = Vec::new();
        let text = text.replace("\r\n", "\n");
        for (line, number) in text.split(['\r', '\n']).zip(1..) {
            // Editors leave a byte order mark at the start, and spreadsheets commas at the end.
            let line =
                line.trim_matches(|it: char| it.is_whitespace() || "\u{feff}\x1a,".contains(it));
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let parameter: Parameter = line.parse().map_err(|it| format!("line {number}: {it}"))?;
            if parameters.iter().any(|earlier| earlier.is_named(&parameter.name)) {
                return Err(format!("line {number}: {} is there twice", quoted(&parameter.name)));
            }
            parameters.push(parameter);
        }
        if parameters.is_empty() {
            return Err("the file holds no parameter".to_owned());
        }
        Ok(Self(parameters))
    }
}

/// With no last newline, which OpenBench would take for a malformed line.
impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(|it| it.line(it.spelt(it.value)))).join("\n"))
    }
}

impl Parameter {
    /// UCI ignores case in names.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// A value as the engine gets it. A float always has a point, so an integer option refuses it.
    pub fn spelt(&self, value: f64) -> String {
        if self.is_integer {
            return (value.round() as i64).to_string();
        }
        // A ten-thousandth of a nudge makes no difference to any game.
        let decimals = (4.0 - self.nudge.log10().floor()).clamp(1.0, 17.0) as usize;
        let rounded = format!("{value:.decimals$}").parse().unwrap_or(value);
        let text = rounded.clamp(self.min, self.max).to_string();
        if text.contains('.') { text } else { text + ".0" }
    }

    fn line(&self, value: impl fmt::Display) -> String {
        let Self { name, min, max, nudge, rate, .. } = self;
        let kind = if self.is_integer { "int" } else { "float" };
        format!("{name}, {kind}, {value}, {min}, {max}, {nudge}, {rate}")
    }
}

impl FromStr for Parameter {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let fields = Vec::from_iter(line.split(',').map(|it| it.trim().trim_matches('"').trim()));
        let &[name, kind, ref numbers @ ..] = <&[_; 7]>::try_from(&fields[..]).map_err(|_| {
            format!("expected NAME, int, START, MIN, MAX, C_END, R_END, not {}", quoted(line))
        })?;
        let is_integer = match kind.to_lowercase().as_str() {
            "int" => true,
            "float" => false,
            _ => return Err(format!("the type is int or float, not {}", quoted(kind))),
        };
        let [value, min, max, nudge, rate] = numbers.map(|text| {
            let number = text.parse().ok().filter(|number: &f64| number.abs() <= LARGEST);
            number.ok_or_else(|| format!("{} is not a number within a billion of 0", quoted(text)))
        });
        let (value, min, max, nudge, rate) = (value?, min?, max?, nudge?, rate?);
        if !name.starts_with(|it: char| it.is_alphanumeric() || it == '_') {
            Err(format!("{} is not an option's name", quoted(name)))
        } else if !(min..=max).contains(&value) {
            Err(format!("the start, {value}, is not between {min} and {max}"))
        } else if is_integer && (min.fract() != 0.0 || max.fract() != 0.0) {
            Err(format!("an int cannot range from {min} to {max}"))
        } else if nudge < 1.0 / LARGEST || rate <= 0.0 {
            Err("C_END and R_END must be above 0".to_owned())
        } else {
            Ok(Self { name: printable(name), is_integer, value, min, max, nudge, rate })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str =
        "Late Moves, int, 7, -5, 20, 1.5, 0.002\nslope, float, 2.0, 0, 3.5, 0.1, 0.01";

    #[test]
    fn lines_as_people_save_them_are_written_back_clean() {
        let typed = "\u{feff}# Mine\r\n\r\n\"Late Moves\",INT,7.0,-5,+20,1.5,2e-3,,\r,,,\r\n\
                     \tslope , float, 2, 0, 3.5, .1, 0.01\n";
        for text in [CLEAN, typed] {
            assert_eq!(text.parse::<Parameters>().unwrap().to_string(), CLEAN);
        }
    }

    #[test]
    fn a_bad_line_is_named() {
        for (line, cause) in [
            ("x, float, 0,5, 0, 1, 0.1, 0.002", "expected NAME, int"),
            ("x, spin, 1, 0, 2, 1, 0.002", "the type is int or float, not 'spin'"),
            ("x, int, NaN, 0, 2, 1, 0.002", "'NaN' is not a number"),
            ("x, int, 1, 2, 0, 1, 0.002", "the start, 1, is not between 2 and 0"),
            ("x, int, 1, 0.5, 2, 1, 0.002", "an int cannot range"),
            ("x, int, 1, 0, 2, 0, 0.002", "C_END and R_END"),
            ("SLOPE, int, 1, 0, 2, 1, 0.002", "'SLOPE' is there twice"),
        ] {
            let error = format!("{CLEAN}\r\n{line}").parse::<Parameters>().unwrap_err();
            assert!(error.starts_with(&format!("line 3: {cause}")), "{error}");
        }
        assert_eq!("# none".parse::<Parameters>().unwrap_err(), "the file holds no parameter");
    }
}
