//! The many ways to type one character or one name.

pub const BYTE_ORDER_MARK: char = '\u{feff}';

const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu",
    "nu", "xi", "omicron", "pi", "rho", "", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
];

pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Marks that editors leave in text and nobody can see.
pub fn is_invisible(c: char) -> bool {
    matches!(c, BYTE_ORDER_MARK | '\u{ad}' | '\u{1a}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe0f}')
}

fn shifted(c: char, from: char, to: char, period: u32) -> char {
    char::from_u32(to as u32 + (c as u32 - from as u32) % period).unwrap_or(c)
}

/// The character that a keyboard would have given.
pub fn plain(c: char) -> char {
    match c {
        '−' | '\u{2010}'..='\u{2015}' => '-',
        '×' | '·' | '⋅' | '∙' | '∗' | '•' => '*',
        '÷' | '∕' | '⁄' => '/',
        '′' | '’' | '‘' | '´' | '`' | 'ʹ' | 'ʼ' => '\'',
        '″' | '”' | '“' | 'ʺ' => '"',
        'ˆ' => '^',
        '∣' => '|',
        '⩽' | '≦' => '≤',
        '⩾' | '≧' => '≥',
        '\u{b5}' => 'μ',
        '\u{2126}' => 'Ω',
        '∆' => 'Δ',
        'ϕ' | '𝜙' => 'φ',
        'ϵ' | '𝜖' => 'ε',
        'ϑ' => 'θ',
        'ℎ' => 'h',
        'ℯ' | 'ⅇ' => 'e',
        'ⅆ' => 'd',
        '₀'..='₉' => shifted(c, '₀', '0', 10),
        '！'..='～' => shifted(c, '！', '!', 128),
        // Equation editors set variables in the mathematical alphabets: 26 capitals, then 26 small letters.
        '𝐀'..='𝚣' if (c as u32 - '𝐀' as u32) % 52 < 26 => shifted(c, '𝐀', 'A', 26),
        '𝐀'..='𝚣' => shifted(c, '𝐀', 'a', 26),
        '𝛢'..='𝛺' => shifted(c, '𝛢', 'Α', 25),
        '𝛼'..='𝜔' => shifted(c, '𝛼', 'α', 25),
        _ => c,
    }
}

/// The character that a superscript raises.
pub fn lowered(c: char) -> Option<char> {
    if c.is_ascii() {
        return None;
    }
    let mut pairs = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵗˣʸⁿᵏᵃᵇ".chars().zip("0123456789+-()txynkab".chars());
    pairs.find(|pair| pair.0 == c).map(|pair| pair.1)
}

pub fn starts_name(c: char) -> bool {
    c.is_alphabetic() && lowered(c).is_none()
}

pub fn continues_name(c: char) -> bool {
    // Accents, and the vowel and joining signs of the scripts of South and South-East Asia.
    let mark = matches!(c, '\u{300}'..='\u{36f}' | '\u{900}'..='\u{eff}' | '\u{20db}' | '\u{20dc}');
    starts_name(c) || c.is_ascii_digit() || c == '_' || mark
}

/// A word as plain characters, without what LaTeX puts in `\omega_{0}` and `\varphi`.
pub fn spelling(typed: &str) -> String {
    let is_shown = |&c: &char| !is_invisible(c) && !matches!(c, '\\' | '{' | '}');
    typed.strip_prefix("\\var").unwrap_or(typed).chars().filter(is_shown).map(plain).collect()
}

/// The Greek letter that is spelt out so, as in `theta` and `Omega`.
pub fn greek_letter(name: &str) -> Option<char> {
    let first = name.chars().next()?;
    let rest = &name[first.len_utf8()..];
    let spelt = |letter: &&str| letter.strip_prefix(first.to_ascii_lowercase()) == Some(rest);
    let position = GREEK.iter().position(spelt)? as u32;
    char::from_u32(if first.is_ascii_uppercase() { 'Α' } else { 'α' } as u32 + position)
}

/// The other way round.
pub fn greek_name(letter: char) -> Option<String> {
    let capital = |name: &str| name[..1].to_ascii_uppercase() + &name[1..];
    let names = GREEK.iter().filter(|name| name.starts_with(|first: char| first.is_ascii_lowercase()));
    names.flat_map(|name| [name.to_string(), capital(name)]).find(|name| greek_letter(name) == Some(letter))
}

/// The leading letters of a name, and what follows them.
pub fn stem(name: &str) -> (&str, &str) {
    name.split_at(name.find(|c: char| c.is_ascii() && !c.is_ascii_alphabetic()).unwrap_or(name.len()))
}

/// The one form of a name that has several spellings: `theta1` and `θ₁` are both `θ1`.
pub fn canonical(typed: &str) -> String {
    let spelt = spelling(typed).replace('"', "''");
    let (letters, rest) = stem(&spelt);
    match greek_letter(letters) {
        Some(letter) => format!("{letter}{rest}"),
        None => spelt,
    }
}
