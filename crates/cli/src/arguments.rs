//! Flags and help.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use lang::{Request, Settings};

/// Solves differential equations typed as they stand in a textbook.
#[derive(Parser)]
#[command(name = "slopewise", version, after_help = closing_help())]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Solve the model in a file
    #[command(after_help = closing_help())]
    Solve(Solve),
    /// Fit parameters of the model in a file to a table of observations
    Fit(Fit),
    /// Judge the exact lines of the model in a file, as an answer to it
    Check(Examine),
    /// Give the order and stability of a method that a file defines, or of a built-in one
    Method(Describe),
    /// Follow the equilibria of the model in a file as a parameter changes, and find their bifurcations
    Branches(Follow),
    /// Find the closed orbit near the initial values of the model in a file
    Cycle(Examine),
    /// List the equilibria of the model in a file, or the fixed points of a map, with their kinds
    Equilibria(Examine),
    /// Print the model in a file as a Python script for SciPy
    ExportScipy(Export),
}

#[derive(Args)]
pub struct Describe {
    /// A text with a method block, or - for standard input. A built-in method needs none
    #[arg(required_unless_present = "method")]
    pub file: Option<PathBuf>,
    /// The method's name [default: the file's first]
    #[arg(long, value_name = "M")]
    pub method: Option<String>,
    /// Give a parameter (a=0.5) another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, f64)>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Table)]
    pub format: Format,
}

#[derive(Args)]
pub struct Follow {
    /// The model, or - for standard input
    pub file: PathBuf,
    /// The parameter to vary
    #[arg(long, value_name = "NAME")]
    pub over: String,
    /// Its least and greatest values [default: its range in the file]
    #[arg(long, value_name = "A..B", value_parser = range, allow_hyphen_values = true)]
    pub range: Option<(f64, f64)>,
    /// Give another parameter (k=2) another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, f64)>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Table)]
    pub format: Format,
}

// For a subcommand that has no flags of its own.
#[derive(Args)]
pub struct Examine {
    /// The model, or - for standard input
    pub file: PathBuf,
    /// Give a parameter (k=2) or an initial value ('y(0)=2') another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, f64)>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Table)]
    pub format: Format,
}

#[derive(Args)]
pub struct Export {
    /// The model, or - for standard input
    pub file: PathBuf,
    /// Give a parameter (k=2) or an initial value ('y(0)=2') another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, f64)>,
}

#[derive(Args)]
#[command(args_override_self = true)]
pub struct Solve {
    /// The model, or - for standard input
    pub file: PathBuf,
    /// One of the methods below, or one that the file defines [default: auto]
    #[arg(long, value_name = "M")]
    method: Option<String>,
    /// A fixed step [default for fixed-step methods: 1/100 of the span]
    #[arg(long, value_name = "H", value_parser = number, allow_hyphen_values = true)]
    step: Option<f64>,
    /// Relative tolerance [default: 1e-8]
    #[arg(long, value_name = "R", value_parser = number, allow_hyphen_values = true)]
    rtol: Option<f64>,
    /// Absolute tolerance [default: follows each unknown's size]
    #[arg(long, value_name = "A", value_parser = number, allow_hyphen_values = true)]
    atol: Option<f64>,
    /// The most steps to take [default: 10 million]
    #[arg(long, value_name = "N", value_parser = count, allow_hyphen_values = true)]
    max_steps: Option<u64>,
    /// Report these times, in place of every step
    #[arg(long, value_name = "T1,T2,…", value_parser = number, value_delimiter = ',', allow_hyphen_values = true)]
    at: Option<Vec<f64>>,
    /// Give a parameter (k=2) or an initial value ('y(0)=2') another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, f64)>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Table)]
    pub format: Format,
    /// The seed of random() in a difference equation [default: 0]
    #[arg(long, value_name = "N", value_parser = count, allow_hyphen_values = true)]
    seed: Option<u64>,
    /// Round to 32 bits, with a fixed-step explicit method
    #[arg(long)]
    single_precision: bool,
    /// How closely in time events are located [default: to the last bits]
    #[arg(long, value_name = "DT", value_parser = number, allow_hyphen_values = true)]
    event_tolerance: Option<f64>,
    /// Keep going when events accumulate
    #[arg(long)]
    ignore_zeno: bool,
    /// Solve again to judge the run [default: for auto with no tolerance given]
    #[arg(long, overrides_with = "no_check")]
    check: bool,
    /// Solve once only
    #[arg(long)]
    no_check: bool,
}

#[derive(Args)]
pub struct Fit {
    /// The model, or - for standard input
    pub file: PathBuf,
    /// The observations, as CSV, .xlsx or .ods, or - for standard input
    pub table: PathBuf,
    /// The parameters to fit [default: those with a range, or else all]
    #[arg(long, value_name = "A,B,…", value_delimiter = ',')]
    pub vary: Vec<String>,
    /// What each column is, with _ for one that is not used [default: by the headings, or else by order]
    #[arg(long, value_name = "t,y,…", value_delimiter = ',')]
    pub columns: Vec<String>,
    /// Divide each column's residuals by its size, so that all count alike
    #[arg(long)]
    pub weigh: bool,
    /// The decimal mark, where a number such as 1,234 could have either
    #[arg(long, value_enum)]
    pub decimal: Option<Decimal>,
    /// The order, where a date such as 01/02/2024 could have either
    #[arg(long, value_enum)]
    pub dates: Option<DateOrder>,
    /// Give a parameter (k=2) or an initial value ('y(0)=2') another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, f64)>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Table)]
    pub format: Format,
}

/// In the order of an ambiguous cell's values.
#[derive(Clone, Copy, ValueEnum)]
pub enum Decimal {
    Point,
    Comma,
}

/// In the order of an ambiguous cell's values.
#[derive(Clone, Copy, ValueEnum)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}

pub enum Refusal {
    /// Also `--help` and `--version`.
    Usage(clap::Error),
    /// A caller who asked for JSON gets bad flags reported in JSON too.
    Json(String),
}

pub fn parse() -> Result<Command, Refusal> {
    let words: Vec<_> = std::env::args_os().collect();
    let wants_json = words.iter().any(|word| word == "--format=json")
        || words.windows(2).any(|pair| pair == ["--format", "json"]);
    match Arguments::try_parse_from(words) {
        Ok(Arguments { command }) => Ok(command),
        Err(error) if wants_json && error.use_stderr() => {
            let text = error.to_string();
            let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            Err(Refusal::Json(cause.split_whitespace().collect::<Vec<_>>().join(" ")))
        }
        Err(error) => Err(Refusal::Usage(error)),
    }
}

impl Solve {
    pub fn request(&self) -> Request {
        let Solve {
            step, rtol, atol, max_steps, seed, single_precision, event_tolerance, ignore_zeno, ..
        } = *self;
        let method = self.method.clone();
        let settings = Settings {
            method,
            step,
            rtol,
            atol,
            max_steps,
            seed,
            single_precision,
            event_tolerance,
            ignore_zeno,
            check: (self.check || self.no_check).then_some(self.check),
            ..Settings::default()
        };
        Request {
            settings,
            at: self.at.clone(),
            set: self.set.iter().cloned().collect(),
            ..Request::default()
        }
    }
}

/// A decimal or a fraction such as 1/480.
fn number(text: &str) -> Result<f64, String> {
    let decimal = |text: &str| text.trim().replace('−', "-").parse::<f64>().ok();
    let value = match text.split_once('/') {
        Some((above, below)) => decimal(above).zip(decimal(below)).map(|(above, below)| above / below),
        None => decimal(text),
    };
    value
        .filter(|value| value.is_finite())
        .ok_or_else(|| "a finite number is needed, such as 0.5, 1e-3 or 1/3".into())
}

fn range(text: &str) -> Result<(f64, f64), String> {
    let (from, to) = text.split_once("..").ok_or("two ends are needed, as in 0..2")?;
    Ok((number(from)?, number(to)?))
}

fn count(text: &str) -> Result<u64, String> {
    let whole =
        || number(text).ok().filter(|value| *value >= 0.0 && value.fract() == 0.0).map(|value| value as u64);
    text.parse().ok().or_else(whole).ok_or_else(|| "a whole number that is not negative is needed".into())
}

fn assignment(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("a name and a value are needed, as in k=2")?;
    Ok((name.trim().into(), number(value)?))
}

fn closing_help() -> String {
    let describe = |method: ode::Method| {
        if method == ode::Method::default() {
            return format!(
                "  {:<16}Adaptive; explicit until it detects stiffness, then implicit\n",
                method.name()
            );
        }
        let stepping = if method.is_adaptive() { "adaptive" } else { "fixed step" };
        let kind = if method.is_implicit() { ", implicit" } else { "" };
        format!("  {:<16}{}: order {}, {stepping}{kind}\n", method.name(), method.title(), method.order())
    };
    format!(
        "Methods:\n{}\nExample:\n  echo \"y' = t - y; y(0) = 1; t in 0..2\" | slopewise solve - --method rk4 --step 0.2\n\n\
         Exit status: 0 finished or stopped, 1 any other outcome, 2 bad input.",
        ode::Method::all().map(describe).collect::<String>()
    )
}
