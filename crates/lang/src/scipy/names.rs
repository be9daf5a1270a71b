//! The three ways in which typed text may stand in a script: as a name, a string or a comment.

use std::collections::HashSet;

use crate::syntax::characters::{greek_name, is_invisible, is_line_break};

const WIDTH: usize = 88;

/// Python's keywords, and every global name that a script defines or uses.
const RESERVED: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield \
    ValueError abs any bool dict enumerate float hasattr int len list map max min next print range repr reversed round str zip \
    np sys special solve_ivp CubicSpline cache namedtuple state held mode rates step row history past draw generator \
    solve main times_asked sample pieces Piece Event watch nudged has_crossed run_to held_at_start \
    solve_bvp conditions POINTS STOPS KICKS GUESS START SPAN INITIAL COLUMNS SOLVER MAX_STEP EVENTS LAG INSTANT";

pub struct Names(HashSet<String>);

impl Names {
    pub fn new() -> Names {
        Names(RESERVED.split(' ').map(String::from).collect())
    }

    /// An ASCII identifier like `typed` that nothing else has.
    pub fn fresh(&mut self, typed: &str) -> String {
        let mut name = String::new();
        for sign in typed.chars() {
            match sign {
                _ if sign.is_ascii_alphanumeric() => name.push(sign),
                '_' | '[' | '+' => name.push('_'),
                ']' => {}
                '-' => name += "minus",
                '\'' => name += "_prime",
                _ => name += &greek_name(sign).unwrap_or_else(|| format!("u{:x}", sign as u32)),
            }
        }
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            name.insert(0, 'v');
        }
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

pub fn string(typed: &str) -> String {
    let escaped = typed.chars().map(|sign| match sign.is_ascii_alphanumeric() || "_'[]+-".contains(sign) {
        true => sign.to_string(),
        false => format!("\\U{:08x}", sign as u32),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// Text that stays on one line, and hides nothing from the reader.
pub fn comment(typed: &str) -> String {
    typed.replace(|sign: char| sign.is_control() || is_line_break(sign) || is_invisible(sign), " ")
}

/// Joins words with `gap`, or with `line_break` where a line is full.
pub fn wrapped<'a>(words: impl Iterator<Item = &'a str>, gap: &str, line_break: &str) -> String {
    let (mut text, mut line_start) = (String::new(), 0);
    for word in words {
        if !text.is_empty() && text.len() - line_start + word.len() > WIDTH {
            text += line_break;
            line_start = text.len();
        } else if !text.is_empty() {
            text += gap;
        }
        text += word;
    }
    text
}

/// A Python list, on one line if it is short.
pub fn list(items: &[String], indent: &str) -> String {
    let line = items.join(", ");
    if line.len() + indent.len() + 12 <= WIDTH {
        return format!("[{line}]");
    }
    let line_break = format!(",\n{indent}    ");
    let gap = if items.iter().any(|item| item.contains(' ')) { &line_break } else { ", " };
    format!("[\n{indent}    {},\n{indent}]", wrapped(items.iter().map(String::as_str), gap, &line_break))
}
