//! Reads a `question` block, and computes the answers of each of its variants.

use super::fill::{Medium, fill};
use super::given::{Dice, Given, fails};
use super::label::Wording;
use super::probe::Probe;
use super::task::{OneOrMore, task};
use super::{Inline, Problem, decode, is_name, line_of, parse, rewrite, take_text};
use course::question::{Question, Sitting, Variant};
use lab::number::{self, Known};
use lab::{Html, html};
use serde::Deserialize;
use toml::{Table, Value};

const USUAL_VARIANTS: usize = 24;
const MOST_VARIANTS: usize = 200;
/// Values under these keys are Markdown.
const PROSE: [&str; 7] = ["prompt", "hints", "solution", "says", "text", "label", "unit"];

/// What every kind of question has, once its numbers are filled in. `docs/questions.md` describes the keys.
#[derive(Deserialize)]
struct Common {
    prompt: Html,
    hints: Vec<Html>,
    solution: Html,
    #[serde(flatten)]
    rest: Table,
}

/// The whole element of a question as it opens.
pub fn question_html(question: Question) -> String {
    // Escaped so that nothing in it can end the script element.
    let json = question.to_json().replace('<', "\\u003c");
    let id = question.id.clone();
    let element = html!(
        r#"<section class="question" id="question-{}" data-question="{}" data-state="idle" aria-labelledby="{}-name"><form>{}</form><script type="application/json">{}</script></section>"#,
        id,
        id,
        id,
        course::question::form(&Sitting::new(question)),
        Html::trusted(json)
    );
    element.as_str().into()
}

/// What a question needs said before it where its lesson is not, as a paragraph.
pub(crate) fn context(source: &str, inline: Inline) -> Result<Option<Html>, Problem> {
    let text = take_text(&mut parse(source)?, "context");
    let html = inline(&text).map_err(|message| Problem::at(source, "context", message))?;
    Ok((!html.is_empty()).then(|| html!("<p>{}</p>", Html::trusted(html))))
}

/// `number` counts the lesson's questions from 1.
///
/// # Errors
/// If the block is not a question, or an answer cannot be computed.
pub fn read_question(source: &str, number: usize, inline: Inline) -> Result<Question, Problem> {
    let mut table = parse(source)?;
    let id = take_text(&mut table, "id");
    if !is_name(&id) {
        let message = "a question needs an `id` of letters, digits and hyphens".into();
        return Err(Problem { line: 1, message });
    }
    table.remove("context");
    context(source, inline)?;
    let typed = table.remove("given").map(|given| decode(given, source, line_of(source, "given")));
    let given = Given::new(&typed.transpose()?.unwrap_or_default())
        .map_err(|message| Problem::at(source, "given", message))?;
    let conditions =
        table.remove("such-that").map(|typed| decode(typed, source, line_of(source, "such-that")));
    let conditions = conditions.transpose()?.map(OneOrMore::all).unwrap_or_default();
    let most = table.remove("variants").map(|typed| decode(typed, source, line_of(source, "variants")));
    let most: usize = most.transpose()?.unwrap_or(USUAL_VARIANTS);
    let (mut dice, mut variants, mut tried) = (Dice::seeded(&id), Vec::<Variant>::new(), Vec::new());
    let listed = given.listed(&mut dice).into_iter().map(|known| (known, true));
    for (known, is_listed) in
        listed.chain(given.fresh(Dice::seeded(&format!("{id}/fresh"))).map(|known| (known, false)))
    {
        if variants.len() >= most.clamp(1, MOST_VARIANTS) || tried.contains(&known) {
            continue;
        }
        tried.push(known.clone());
        let numbers: Vec<String> = known.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let with_numbers = |problem: Problem| match variants.is_empty() {
            true => problem,
            false => {
                Problem { message: format!("{} (with {})", problem.message, numbers.join(", ")), ..problem }
            }
        };
        // The listed numbers are the author's own choice, and only ranges can be blamed for a draw that fails.
        let conditions = if is_listed { &[] } else { &conditions[..] };
        match variant(table.clone(), known, conditions, source, inline, &mut dice) {
            Ok(Some(new)) if is_listed || variants.iter().all(|old| old.prompt != new.prompt) => {
                variants.push(new)
            }
            Err(problem) if is_listed || given.has_ranges() => return Err(with_numbers(problem)),
            _ => {}
        }
    }
    match variants.is_empty() {
        true => Err(Problem::at(source, "such-that", "no numbers were found that meet `such-that`")),
        false => Ok(Question { number, variants, id }),
    }
}

/// `None` if the numbers fail one of the conditions.
fn variant(
    mut table: Table,
    given: Known,
    conditions: &[String],
    source: &str,
    inline: Inline,
    dice: &mut Dice,
) -> Result<Option<Variant>, Problem> {
    let mut known = given.clone();
    let at = |text| move |message: String| Problem::at(source, text, message);
    let model = fill(&take_text(&mut table, "model"), &known, Medium::Code).map_err(at("model"))?;
    let finds: Vec<Table> = table.remove("find").map_or(Ok(Vec::new()), |finds| decode(finds, source, 1))?;
    for mut find in finds {
        if fails(conditions, &known, false).map_err(at("such-that"))? {
            return Ok(None);
        }
        let name = take_text(&mut find, "name");
        render(&mut find, &known, source, inline)?;
        let mut probe: Probe = decode(find, source, 1)?;
        if probe.model.is_empty() && number::read_with(&probe.value, &known).is_err() {
            probe.model.clone_from(&model);
        }
        let value = probe.read(&known).map_err(|problem| {
            Problem::at(source, &format!("\"{name}\""), format!("cannot find `{name}`: {problem}"))
        })?;
        known.insert(name, value);
    }
    if fails(conditions, &known, true).map_err(at("such-that"))? {
        return Ok(None);
    }
    let wording = wording(&mut table, &known).map_err(at("label"))?;
    render(&mut table, &known, source, inline)?;
    let Common { prompt, hints, solution, rest } = decode(table, source, 1)?;
    let declared = decode(rest, source, 1)?;
    if hints.is_empty() {
        return Err(Problem::at(source, "hints", "a question needs a hint"));
    }
    let task = task(declared, &wording, &model, &known, dice).map_err(at("kind"))?;
    Ok(Some(Variant { prompt, hints, solution, task, given }))
}

/// Takes out the keys that only say how an answer may be typed.
fn wording(table: &mut Table, known: &Known) -> Result<Wording, String> {
    let texts = |key: &str, value: Option<Value>| -> Result<Vec<String>, String> {
        let texts = value.map_or(Ok(Vec::new()), |value| value.try_into().map(OneOrMore::<String>::all));
        let texts = texts.map_err(|_| format!("`{key}` must be text, or a list of texts"))?;
        texts.iter().map(|text| fill(text, known, Medium::Code)).collect()
    };
    Ok(Wording {
        labels: texts("label", table.get("label").cloned())?,
        unit: texts("unit", table.get("unit").cloned())?.concat(),
        called: texts("called", table.remove("called"))?,
        units: texts("units", table.remove("units"))?,
    })
}

/// Fills in the numbers everywhere, and turns prose into HTML.
fn render(table: &mut Table, known: &Known, source: &str, inline: Inline) -> Result<(), Problem> {
    rewrite(table, source, &|key, text| match PROSE.contains(&key) {
        true => inline(&fill(text, known, Medium::Markdown)?),
        false => fill(text, known, Medium::Code),
    })
}
