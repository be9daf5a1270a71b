//! The spellings of LaTeX, Mathematica, MATLAB and NumPy, as the characters of clean text.
//!
//! Each new character has the span of what it stands for. A command that is not known stays a backslash.

use std::ops::Range;

use crate::diagnostic::Span;
use crate::limits;
use crate::syntax::builtin::Builtin;
use crate::syntax::characters::{continues_name, greek_letter, is_line_break, starts_name};
use crate::syntax::lexer::{Character, WORD_BREAK};

/// Commands that stand for fixed text: the text, then their names.
const SYMBOLS: [(&str, &str); 19] = [
    ("*", "cdot times ast"),
    ("/", "div"),
    ("≤", "le leq leqslant"),
    ("≥", "ge geq geqslant"),
    ("≠", "ne neq"),
    ("<", "lt"),
    (">", "gt"),
    ("∈", "in"),
    ("∞", "infty"),
    ("…", "dots ldots"),
    ("'", "prime"),
    ("|", "vert lvert rvert"),
    ("{", "{ lbrace"),
    ("}", "} rbrace"),
    ("floor(", "lfloor"),
    (")", "rfloor"),
    (" ", ", ; : ( ) enspace thinspace"),
    ("\n", "[ ]"),
    ("", "! displaystyle textstyle nonumber notag limits rm"),
];
/// Commands that only choose a typeface.
const TYPEFACES: &str =
    "mathrm mathit mathbf mathcal mathscr boldsymbol bm vec text textrm mbox operatorname";
/// Commands that only size the bracket after them.
const SIZES: &str = "left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr";

const MODULES: [&str; 7] = ["np.", "numpy.", "math.", "Math.", "sp.", "scipy.special.", "special."];
/// What a module calls a function, where that is not its name here or where a model's own name would hide it.
const MEMBERS: [(&str, &str); 7] = [
    ("e", "exp(1)"),
    ("PI", "pi"),
    ("gamma", "GAMMA"),
    ("maximum", "max"),
    ("minimum", "min"),
    ("absolute", "abs"),
    ("fabs", "abs"),
];

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

pub fn clean(typed: &[Character]) -> Vec<Character> {
    let (mut partners, mut open) = (vec![None; typed.len()], Vec::new());
    for (at, character) in typed.iter().enumerate() {
        match character.plain {
            _ if at > 0 && typed[at - 1].plain == '\\' => {}
            '{' => open.push(at),
            '}' => open.pop().into_iter().for_each(|start| partners[start] = Some(at)),
            _ => {}
        }
    }
    let count = |sign: char| typed.iter().filter(|character| character.plain == sign).count();
    let is_latex = count('\\') > 0 || count('$') > 1;
    let mut cleaner = Cleaner { typed, partners, is_latex, at: 0, depth: 0, table: None, out: Vec::new() };
    cleaner.copy(0..typed.len());
    cleaner.out
}

struct Cleaner<'a> {
    typed: &'a [Character],
    /// For each opening brace, the one that closes it.
    partners: Vec<Option<usize>>,
    is_latex: bool,
    at: usize,
    depth: usize,
    /// The bracket that will close the matrix or the cases now being copied.
    table: Option<&'static str>,
    out: Vec<Character>,
}

impl Cleaner<'_> {
    fn plain(&self, at: usize) -> char {
        self.typed.get(at).map_or('\n', |character| if character.raised { '^' } else { character.plain })
    }

    fn says(&self, at: usize, text: &str) -> bool {
        text.chars().zip(at..).all(|(sign, at)| self.plain(at) == sign)
    }

    fn letters(&self, from: usize) -> String {
        (from..).map(|at| self.plain(at)).take_while(char::is_ascii_alphabetic).collect()
    }

    fn after_spaces(&self, from: usize) -> usize {
        (from..).find(|&at| !matches!(self.plain(at), ' ' | '\t' | '\u{a0}')).unwrap_or(from)
    }

    /// The last thing written that can be seen, or a line break.
    fn last_sign(&self) -> char {
        let mut signs = self.out.iter().rev().map(|character| character.plain);
        signs.find(|&sign| !matches!(sign, ' ' | '\t' | WORD_BREAK)).unwrap_or('\n')
    }

    fn last_taken(&self) -> Span {
        self.typed[self.at.clamp(1, self.typed.len()) - 1].span
    }

    fn since(&self, start: usize) -> Span {
        self.typed[start].span.to(self.last_taken())
    }

    fn write(&mut self, text: &str, span: Span) {
        self.out.extend(text.chars().map(|plain| Character { plain, raised: false, span }));
    }

    /// Takes some characters, and writes others in their place.
    fn replace(&mut self, length: usize, text: &str) {
        self.at += length;
        self.write(text, self.since(self.at - length));
    }

    fn end_word(&mut self) {
        if let Some(&last) = self.out.last().filter(|last| last.plain != '_') {
            self.out.push(Character { plain: WORD_BREAK, ..last });
        }
    }

    /// Makes what was written from here on start where a command does, so that no edit cuts the command in two.
    fn claim(&mut self, written: usize, start: usize) {
        if let Some(first) = self.out[written..].iter_mut().find(|character| character.plain != WORD_BREAK) {
            first.span.start = self.typed[start].span.start;
        }
    }

    fn copy(&mut self, range: Range<usize>) {
        self.at = range.start;
        while self.at < range.end {
            self.item();
        }
    }

    fn item(&mut self) {
        let (at, before) = (self.at, self.plain(self.at.wrapping_sub(1)));
        let next = self.plain(at + 1);
        match self.plain(at) {
            '#' => self.comment(),
            // Elsewhere it may be a remainder or a percentage.
            '%' if is_line_break(self.last_sign()) || self.last_sign() == ';' => self.comment(),
            '\\' if self.depth < limits::NESTING => {
                self.depth += 1;
                self.command();
                self.depth -= 1;
            }
            '_' if next == '{' && self.is_subscript(at + 1) => self.subscript(),
            '^' if self.says(at + 1, "\\prime") => self.replace(1, ""),
            '^' if next == '{' && self.prime_at(self.after_spaces(at + 2)).is_some() => self.raised_primes(),
            '.' if before != '.' && matches!(next, '*' | '/' | '^') && !before.is_ascii_digit() => {
                self.replace(1, "")
            }
            '.' if before != '.' && self.is_past_number(at) && self.ends_sentence(at + 1) => {
                self.replace(1, "")
            }
            '*' if next == '^' && (before.is_ascii_digit() || before == '.') => self.replace(2, "e"),
            // There is no superscript for the stroke of `y²/³`.
            '/' if at > 0
                && self.typed[at - 1].raised
                && self.typed.get(at + 1).is_some_and(|next| next.raised) =>
            {
                self.out.push(Character { raised: true, ..self.typed[at] });
                self.at += 1;
            }
            // After a digit they would be mixed numbers.
            '⅓' if !self.last_sign().is_ascii_digit() => self.replace(1, "{1/3}"),
            '⅔' if !self.last_sign().is_ascii_digit() => self.replace(1, "{2/3}"),
            '~' if next == '=' && !self.is_latex => self.replace(2, "≠"),
            '{' if before.is_ascii_digit() && self.says(at, "{,}") => self.replace(3, "."),
            '&' if self.table.is_some() => self.replace(1, ", "),
            '&' | '~' | '$' if self.is_latex => self.replace(1, " "),
            _ => match MODULES.iter().find(|module| self.says(at, module)) {
                Some(module) if !starts_name(before) && starts_name(self.plain(at + module.len())) => {
                    self.member(module.len())
                }
                _ => self.keep(),
            },
        }
    }

    fn keep(&mut self) {
        self.out.extend(self.typed.get(self.at));
        self.at += 1;
    }

    fn comment(&mut self) {
        self.replace(1, "#");
        while !is_line_break(self.plain(self.at)) {
            self.keep();
        }
    }

    /// Whether a point here cannot belong to a number, as the last of `0.5.` cannot.
    fn is_past_number(&self, at: usize) -> bool {
        let digits = (0..at).rev().take_while(|&at| self.plain(at).is_ascii_digit()).count();
        let before = |back: usize| self.plain((at - digits).wrapping_sub(back));
        digits == 0 || before(1) == '.' && before(2) != '.' || starts_name(before(1))
    }

    fn ends_sentence(&self, from: usize) -> bool {
        let at = self.after_spaces(from + usize::from(self.is_latex && self.plain(from) == '}'));
        is_line_break(self.plain(at))
            || ["$", "\\]", "\\)", "\\\\", "\\end"].iter().any(|end| self.says(at, end))
    }

    /// `np.exp`
    fn member(&mut self, module: usize) {
        let name = self.letters(self.at + module);
        let renamed = MEMBERS.iter().find(|entry| entry.0 == name).map_or(&name[..], |entry| entry.1);
        self.end_word();
        self.replace(module + name.len(), renamed);
    }

    /// The length of a prime that starts here.
    fn prime_at(&self, at: usize) -> Option<usize> {
        ["\\prime", "'"].into_iter().find(|prime| self.says(at, prime)).map(str::len)
    }

    /// `^{\prime\prime}`, or `^{\prime 2}`.
    fn raised_primes(&mut self) {
        let start = self.at;
        self.at = self.after_spaces(start + 2);
        while let Some(length) = self.prime_at(self.at) {
            self.at = self.after_spaces(self.at + length);
            self.write("'", self.since(start));
        }
        let is_closed = self.plain(self.at) == '}';
        self.at += usize::from(is_closed);
        self.write(if is_closed { "" } else { "^{" }, self.since(start));
        self.cover_brace(start);
    }

    fn cover_brace(&mut self, start: usize) {
        let end = self.since(start).end;
        if let Some(last) = self.out.last_mut() {
            last.span.end = end;
        }
    }

    /// Whether a brace holds only what can be part of a name.
    fn is_subscript(&self, open: usize) -> bool {
        let fits = |at: usize| self.plain(at).is_alphanumeric() || "\\{} ".contains(self.plain(at));
        self.partners[open]
            .is_some_and(|close| (open + 1..close).all(|at| fits(at) && !self.says(at, "\\frac")))
    }

    fn subscript(&mut self) {
        let (start, written) = (self.at, self.out.len());
        self.keep();
        self.argument();
        let letters = self.out.split_off(written);
        self.out.extend(letters.into_iter().filter(|character| continues_name(character.plain)));
        self.cover_brace(start);
        self.end_word();
    }

    /// What a command acts on: what a brace holds, or one character or command.
    fn argument(&mut self) {
        self.at = self.after_spaces(self.at);
        match self.partners.get(self.at) {
            Some(&Some(close)) => {
                self.copy(self.at + 1..close);
                self.at = self.at.max(close + 1);
            }
            Some(None) => self.item(),
            None => {}
        }
    }

    fn enclosed_argument(&mut self, before: &str, after: &str, start: Span) {
        self.write(before, start);
        self.argument();
        self.write(after, self.last_taken());
    }

    fn command(&mut self) {
        let start = self.at;
        let mut name = self.letters(start + 1);
        if name.is_empty() {
            name.push(self.plain(start + 1));
        }
        self.at += 1 + name.chars().count();
        let (span, written) = (self.since(start), self.out.len());
        let letter = name.strip_prefix("var").unwrap_or(&name);
        match &name[..] {
            "frac" | "dfrac" | "tfrac" | "cfrac" => {
                self.enclosed_argument("{{", "}", span);
                self.enclosed_argument("/{", "}}", self.last_taken());
            }
            "sqrt" => self.root(span),
            "dot" | "ddot" | "dddot" | "ddddot" => self.dotted(name.len() - 2, start),
            "begin" | "end" => self.environment(name == "begin", start),
            "\\" => self.write(if self.table.is_some() { ";" } else { "\n" }, span),
            "quad" | "qquad" => {
                let goes_on = |sign: char| "+-*/=".contains(sign);
                let is_inside = self.table.is_some()
                    || goes_on(self.last_sign())
                    || goes_on(self.plain(self.after_spaces(self.at)));
                self.write(if is_inside { " " } else { "\n" }, span);
            }
            "tag" | "label" => {
                self.argument();
                self.out.truncate(written);
            }
            " " => self.write(" ", span),
            "[" if self.named_character(start) => {}
            _ if lists(SIZES, &name) => {
                // The brace before a system of equations, and the full stop that is its partner.
                let next = self.after_spaces(self.at);
                if self.plain(next) == '.' {
                    self.at = next + 1;
                } else if self.says(next, "\\{") && self.says(self.after_spaces(next + 2), "\\begin") {
                    self.at = next + 2;
                } else if self.plain(next) != '{' {
                    self.argument();
                    self.claim(written, start);
                }
            }
            _ if lists(TYPEFACES, &name) => {
                self.end_word();
                self.argument();
                self.end_name();
            }
            _ if greek_letter(letter).is_some() => {
                self.word(letter, span);
                if self.plain(self.at) == '_'
                    && self.plain(self.at + 1).is_ascii_digit()
                    && starts_name(self.plain(self.at + 2))
                {
                    self.subscript();
                }
                // The space only ends the command, so \sin\omega t is sin ωt.
                self.at += usize::from(self.plain(self.at) == ' ' && starts_name(self.plain(self.at + 1)));
            }
            _ if Builtin::named(&name).or(Builtin::added(&name)).is_some() => self.word(&name, span),
            _ => self.write(
                SYMBOLS.iter().find(|entry| lists(entry.1, &name)).map_or("\\", |entry| entry.0),
                span,
            ),
        }
    }

    fn word(&mut self, name: &str, span: Span) {
        self.end_word();
        self.write(name, span);
        self.end_name();
    }

    /// Ends a word, unless its subscript is still to come.
    fn end_name(&mut self) {
        self.out.pop_if(|last| last.plain == WORD_BREAK);
        if self.plain(self.at) != '_' {
            self.end_word();
        }
    }

    /// Mathematica's `\[Theta]`.
    fn named_character(&mut self, start: usize) -> bool {
        let typed = self.letters(self.at);
        let name = typed.strip_prefix("Capital").map_or(typed.to_ascii_lowercase(), String::from);
        let is_letter = self.plain(self.at + typed.len()) == ']' && greek_letter(&name).is_some();
        if is_letter {
            self.at += typed.len() + 1;
            self.write(&name, self.since(start));
        }
        is_letter
    }

    /// `\sqrt{y}`, or `\sqrt[3]{y}`.
    fn root(&mut self, span: Span) {
        let index =
            (self.plain(self.at) == '[' && self.plain(self.at + 2) == ']').then(|| self.plain(self.at + 1));
        self.at += if index.is_some() { 3 } else { 0 };
        match index {
            Some(index) => self.enclosed_argument("{{", &format!("}}^{{1/{index}}}}}"), span),
            None if self.plain(self.at) == '[' => self.write("\\", span),
            None => self.enclosed_argument("√{", "}", span),
        }
    }

    /// `\dot{x}_1`, whose primes go after its subscript.
    fn dotted(&mut self, order: usize, start: usize) {
        self.end_word();
        let written = self.out.len();
        self.argument();
        self.end_name();
        if self.plain(self.at) == '_' {
            self.subscript();
            self.out.pop_if(|last| last.plain == WORD_BREAK);
        }
        self.claim(written, start);
        self.write(&"'".repeat(order), self.since(start));
    }

    /// A list of equations, a matrix, or the cases of a formula.
    fn environment(&mut self, begins: bool, start: usize) {
        let name = self.letters(self.at + 1);
        let skipped = if begins && name == "array" { 2 } else { 1 };
        for _ in 0..skipped {
            self.at = self.partners.get(self.at).copied().flatten().map_or(self.at, |close| close + 1);
        }
        let is_matrix = name.ends_with("matrix") && name != "vmatrix"
            || name == "array" && matches!(self.last_sign(), '(' | '[');
        let is_inside = !is_line_break(self.last_sign()) && self.last_sign() != ',';
        let (text, table) = match self.table {
            close if !begins => (close.unwrap_or("\n"), None),
            _ if is_matrix => ("[", Some("]")),
            _ if is_inside && (name.ends_with("cases") || name == "array") => ("{", Some("}")),
            _ => (if is_inside { "\\" } else { "\n" }, None),
        };
        self.table = table;
        self.write(text, self.since(start));
    }
}
