//! The options that another engine offers, and the values that they take.

use crate::support::text::{printable, quoted};

#[derive(Clone)]
pub struct OptionSpec {
    pub name: String,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    Button,
    Check,
    Spin(i64, i64),
    Combo(Vec<String>),
    Text,
}

/// Reads an `option` line, whose words must be one space apart.
pub fn parse_option(line: &str) -> Option<OptionSpec> {
    let (name, rest) = line.strip_prefix("option name ")?.split_once(" type ")?;
    let after = |key| rest.split(' ').skip_while(|&word| word != key).nth(1)?.parse().ok();
    let kind = match (rest.split(' ').next()?, after("min").zip(after("max"))) {
        ("button", _) => Kind::Button,
        ("check", _) => Kind::Check,
        ("spin", Some((least, most))) => Kind::Spin(least, most),
        ("combo", _) if rest.contains(" var ") => {
            let choice = |text: &str| text.split(" default ").next().map(str::to_owned);
            Kind::Combo(rest.split(" var ").skip(1).filter_map(choice).collect())
        }
        _ => Kind::Text,
    };
    Some(OptionSpec { name: name.to_owned(), kind })
}

impl OptionSpec {
    /// The value as the engine spells it, or `None` for a button. Engines ignore other spellings
    /// in silence. The error is a sentence for the user.
    pub fn spelling_of(&self, value: &str) -> Result<Option<String>, String> {
        let is_meant = |choice: &&str| choice.eq_ignore_ascii_case(value);
        let (spelt, wanted) = match &self.kind {
            Kind::Button => return Ok(None),
            Kind::Text => return Ok(Some(printable(value))),
            Kind::Check => (
                ["true", "false"].into_iter().find(is_meant).map(str::to_owned),
                "true or false".to_owned(),
            ),
            Kind::Spin(least, most) => (
                value
                    .parse()
                    .ok()
                    .filter(|it| (least..=most).contains(&it))
                    .map(|it: i64| it.to_string()),
                format!("{least} to {most}"),
            ),
            Kind::Combo(choices) => (
                choices.iter().map(String::as_str).find(is_meant).map(str::to_owned),
                format!("one of {}", choices.join(", ")),
            ),
        };
        let refusal = || printable(&format!("{} takes {wanted}, not {}", self.name, quoted(value)));
        spelt.map(Some).ok_or_else(refusal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_spelt_as_they_are_offered_or_refused() {
        let combo = "combo default Solid var Solid var Very Wild";
        for (kind, value, expected) in [
            ("check default false", "True", Ok(Some("true"))),
            ("check default false", "1", Err("Style takes true or false, not '1'")),
            (combo, "very wild", Ok(Some("Very Wild"))),
            (combo, "Very", Err("Style takes one of Solid, Very Wild, not 'Very'")),
            ("spin default 1 min -5 max 5", "+5", Ok(Some("5"))),
            ("spin default 1 min -5 max 5", "6", Err("Style takes -5 to 5, not '6'")),
            ("string default min 1 max 2", "Any", Ok(Some("Any"))),
            ("button", "", Ok(None)),
        ] {
            let option = parse_option(&format!("option name Style type {kind}")).unwrap();
            let spelt = option.spelling_of(value);
            assert_eq!(spelt.as_ref().map(Option::as_deref).map_err(String::as_str), expected);
        }
    }
}
