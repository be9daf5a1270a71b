//! Reads the `lab`, `question` and `prediction` blocks of a lesson, at build time.

mod design;
mod fill;
mod form;
mod gallery;
mod given;
mod label;
mod pictures;
pub(crate) mod prediction;
pub mod probe;
mod question;
mod steps;
mod task;

pub use gallery::{Classic, Exhibit};
pub use question::read_question;
pub(crate) use question::{context, question_html};

use crate::fault::lines_before;
use lab::{Html, Spec, html};
use ode::Method;
use serde::de::DeserializeOwned;
use session::{Action, Lab, wire};
use toml::{Table, Value};
use views::Block;

/// The keys of a view that place it; the rest belong to its kind.
const PLACING: [&str; 6] = ["title", "width", "height", "paired", "optional", "section"];
/// Values under these keys are Markdown.
const PROSE: [&str; 2] = ["title", "caption"];
/// The tables in these lists hold prose.
const LISTS_OF_TABLES: [&str; 6] = ["conditions", "options", "presets", "readouts", "section", "slips"];

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// From 1, within the block.
    pub line: usize,
    pub message: String,
}

impl Problem {
    /// On the first line of `source` that has `text`.
    fn at(source: &str, text: &str, message: impl Into<String>) -> Self {
        Self { line: line_of(source, text), message: message.into() }
    }
}

/// Renders a fragment of Markdown as inline HTML.
pub type Inline<'a> = &'a dyn Fn(&str) -> Result<String, String>;

/// The whole element of a lab as it opens, unless its model or any preset is refused or does not suit its views.
pub(crate) fn lab_html(block: &Block, source: &str) -> Result<String, Problem> {
    for index in 0..block.spec.presets.len() {
        let mut lab = Lab::new(block.clone());
        lab.act(Action::Press(lab::Change::Preset(index)));
        check(&mut lab, source)?;
    }
    let mut lab = Lab::new(block.clone());
    check(&mut lab, source)?;
    let element = html!(
        r#"<figure class="lab" id="lab-{}" data-lab="{}" data-state="idle" data-spec="{}">{}</figure>"#,
        lab.spec.id,
        lab.spec.id,
        wire::to_text(&lab.block()),
        session::html_with_pictures(&lab, &pictures::of(&lab))
    );
    Ok(element.as_str().into())
}

pub(crate) fn method(name: &str) -> Result<Method, String> {
    Method::from_name(name).ok_or_else(|| format!("there is no method `{name}`"))
}

/// # Errors
/// If the block is not TOML, or has a key or a value that a lab does not have.
pub fn read_spec(source: &str, inline: Inline) -> Result<Block, Problem> {
    let mut table = parse(source)?;
    rewrite(&mut table, source, &|key, text| {
        if PROSE.contains(&key) { inline(text) } else { Ok(text.into()) }
    })?;
    let views =
        table.remove("view").and_then(|views| views.try_into::<Vec<Table>>().ok()).unwrap_or_default();
    let mut spec: Spec = decode(table, source, 1)?;
    let mut placed = Vec::<lab::Placed<_>>::new();
    for (index, view) in views.into_iter().enumerate() {
        placed.push(decode(nest(view), source, view_line(source, index))?);
    }
    spec.model = spec.model.trim_end().into();
    spec.presets.iter_mut().for_each(|preset| preset.model = preset.model.trim_end().into());
    if !is_name(&spec.id) || spec.title.is_empty() || placed.is_empty() {
        let message = "a lab needs an `id` of letters, digits and hyphens, a `title` and a `[[view]]`".into();
        return Err(Problem { line: 1, message });
    }
    if let Err(flaw) = session::share::declared(&spec) {
        return Err(Problem::at(source, "settings", format!("`settings` cannot be read: {}", flaw.cause())));
    }
    let is_placed =
        |section: &str| spec.sections.iter().any(|known| known.name == section) == spec.is_workbench();
    if let Some(index) = placed.iter().position(|view| !is_placed(&view.section)) {
        let message = "this view needs the name of a `[[section]]`".into();
        return Err(Problem { line: view_line(source, index), message });
    }
    if let Some(name) = spec.sections.iter().flat_map(|section| &section.beside).find(|name| !is_placed(name))
    {
        return Err(Problem {
            line: 1,
            message: format!("`beside` names `{name}`, which is no `[[section]]`"),
        });
    }
    let own = lang::methods(&spec.model, &[]);
    // A fault in the model is reported when the lab is solved.
    for name in spec
        .methods
        .iter()
        .filter(|name| own.as_ref().is_ok_and(|own| own.iter().all(|own| own.name() != *name)))
    {
        method(name).map_err(|message| Problem::at(source, name, message))?;
    }
    Ok(Block { spec, views: placed })
}

/// Moves a view's own keys under its kind, which is how [`views::AnyView`] is read.
fn nest(view: Table) -> Table {
    let (mut placing, mut own): (Table, Table) =
        view.into_iter().partition(|(key, _)| PLACING.contains(&key.as_str()));
    let kind = take_text(&mut own, "kind");
    placing.insert("view".into(), Table::from_iter([(kind, own.into())]).into());
    placing
}

/// Empty unless `key` holds text.
fn take_text(table: &mut Table, key: &str) -> String {
    table.remove(key).and_then(|text| text.as_str().map(String::from)).unwrap_or_default()
}

/// Given the key that a text stands under, and the text.
type Rewriter<'a> = &'a dyn Fn(&str, &str) -> Result<String, String>;

/// Replaces every text in `table`, however deep.
fn rewrite(table: &mut Table, source: &str, rewriter: Rewriter) -> Result<(), Problem> {
    table.iter_mut().try_for_each(|(key, value)| rewrite_value(key, value, source, rewriter))
}

fn rewrite_value(key: &str, value: &mut Value, source: &str, rewriter: Rewriter) -> Result<(), Problem> {
    match value {
        Value::String(text) => {
            *text = rewriter(key, text).map_err(|message| Problem::at(source, text, message))?
        }
        Value::Array(_) if key == "clock" => return Err(Problem::at(source, key, "`clock` is a table")),
        // A list would be read as a table's values, whose prose would then be taken for HTML.
        Value::Array(items) if LISTS_OF_TABLES.contains(&key) && items.iter().any(Value::is_array) => {
            return Err(Problem::at(source, key, format!("write each of `{key}` as {{ key = value, … }}")));
        }
        Value::Array(items) => {
            items.iter_mut().try_for_each(|item| rewrite_value(key, item, source, rewriter))?
        }
        // A goal's witness names the lab's controls, one of which is called `text`.
        Value::Table(table) if key == "witness" => {
            table.iter_mut().try_for_each(|(_, value)| rewrite_value(key, value, source, rewriter))?
        }
        Value::Table(table) => rewrite(table, source, rewriter)?,
        _ => {}
    }
    Ok(())
}

fn check(lab: &mut Lab, source: &str) -> Result<(), Problem> {
    lab.refresh();
    let model_line = line_of(source, &lab.state.text);
    if let Some(error) = lab.editor.errors.first() {
        return Err(Problem { line: model_line + error.line - 1, message: error.message.clone() });
    }
    if let Some(message) = lab.refusal.first() {
        return Err(Problem { line: model_line, message: message.clone() });
    }
    let Some(view) = lab.display.unsuited else { return Ok(()) };
    let reasons =
        lab.display.panels.iter().filter(|panel| panel.view == view).map(|panel| match &panel.content {
            lab::Content::Text(reason) => reason.clone(),
            lab::Content::Plot(_) => Html::default(),
        });
    Err(Problem { line: view_line(source, view), message: reasons.collect::<Html>().plain() })
}

fn parse(source: &str) -> Result<Table, Problem> {
    source.parse().map_err(|error: toml::de::Error| Problem {
        line: 1 + lines_before(source, error.span().map_or(0, |span| span.start)),
        message: error.message().into(),
    })
}

fn is_name(id: &str) -> bool {
    !id.is_empty() && id.chars().all(|sign| sign.is_ascii_alphanumeric() || sign == '-')
}

/// Reads a part of `source` that begins on `from_line`, or later.
fn decode<T: DeserializeOwned>(
    value: impl Into<Value>,
    source: &str,
    from_line: usize,
) -> Result<T, Problem> {
    value.into().try_into().map_err(|error| {
        let message = error.message().trim().to_owned();
        let culprit = message.split('`').nth(1).filter(|_| message.starts_with("unknown"));
        let mut lines = source.lines().skip(from_line - 1);
        let offset = culprit.and_then(|culprit| lines.position(|line| line.contains(culprit)));
        Problem { line: from_line + offset.unwrap_or(0), message }
    })
}

fn line_of(source: &str, text: &str) -> usize {
    1 + lines_before(source, source.find(text).unwrap_or(0))
}

fn view_line(source: &str, index: usize) -> usize {
    1 + lines_before(source, source.match_indices("[[view]]").nth(index).map_or(0, |(at, _)| at))
}
