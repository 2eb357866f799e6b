//! Players' names, which people spell in many ways.

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

/// The words of a name, alike for any case, spacing and Unicode form.
pub fn name_words(name: &str) -> Vec<String> {
    let folded: String = name.nfkd().default_case_fold().nfkc().collect();
    let words = folded.split(|letter: char| letter.is_whitespace() || letter == ',');
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The same for all spellings of one name.
pub fn name_key(name: &str) -> String {
    name_words(name).concat()
}
