//! Writes what the playground shows as a `lab` block.

use crate::author;
use crate::html::slug;
use lab::{Kind, key, settings};
use session::Lab;
use session::share::{Snapshot, link};
use toml::{Table, Value};

/// `playground` is its page's Markdown, and `lesson` the text that the block will join.
pub fn write(playground: &str, fragment: &str, lesson: &str) -> Result<String, String> {
    let snapshot = link::read(fragment).ok_or("it holds no model")?.map_err(|flaw| flaw.cause())?;
    let source = playground.split("```").find_map(|block| block.strip_prefix("lab\n")).unwrap_or_default();
    let mut lab =
        Lab::new(author::read_spec(source, &|text| Ok(text.into())).map_err(|problem| problem.message)?);
    lab.restore(&snapshot);
    lab.refresh();
    if lab.is_blank() || lab.is_stale() {
        return Err("its model has a mistake, which the playground shows".into());
    }

    // A first line that is a comment names the model.
    let title = if snapshot.text.trim_start().starts_with('#') { snapshot.title() } else { "A model".into() };
    let mut lines = vec![
        format!("id = \"{}\"", free_id(&title, lesson)),
        format!("title = {}", Value::from(as_markdown(&title))),
        format!("model = {}", long_text(&lab.text())),
    ];
    if lab.state.methods != lab.spec.opening().methods {
        lines.push(format!("methods = {}", Value::from(lab.state.methods.clone())));
    }
    lines.extend(step(&lab));
    lines.extend(lab.display.clock.is_some().then(|| "clock = {}".into()));
    lines.extend(chosen(&lab).map(|chosen| format!("settings = {}", long_text(&chosen))));
    lines.extend(open_views(&lab, source).ok_or("the playground’s views cannot be read")?);
    let text = lines.join("\n");
    // The model's comments may hold a fence of their own.
    let fence =
        (3..).map(|length| "`".repeat(length)).find(|fence| !text.contains(fence)).unwrap_or_default();
    Ok(format!("{fence}lab\n{text}\n{fence}\n"))
}

fn free_id(title: &str, lesson: &str) -> String {
    let stem = slug(&title.replace(|sign: char| !sign.is_ascii(), " "));
    let stem = if stem.is_empty() { "model" } else { &stem };
    let mut ids = [stem.to_owned()].into_iter().chain((2..).map(|count| format!("{stem}-{count}")));
    ids.find(|id| !["\"", "'"].iter().any(|quote| lesson.contains(&format!("{quote}{id}{quote}"))))
        .unwrap_or_default()
}

fn as_markdown(text: &str) -> String {
    text.chars()
        .flat_map(|sign| "\\`*_$<[#&".contains(sign).then_some('\\').into_iter().chain([sign]))
        .collect()
}

/// A TOML string that keeps its lines.
fn long_text(text: &str) -> String {
    format!("\"\"\"\n{}\n\"\"\"", text.trim_end().replace('\\', "\\\\").replace("\"\"\"", "\"\"\\\""))
}

/// Fixed steps put their slider in front.
fn step(lab: &Lab) -> Option<String> {
    let model = lab.editor.model.as_ref()?;
    lab.state.methods(Some(model)).into_iter().find(|&method| !settings::adapts(&lab.state, method))?;
    let control =
        settings::sliders(&lab.spec, &lab.state, model).into_iter().find(|own| own.key == key::STEP)?;
    let Kind::Slider(track) = control.kind else { return None };
    Some(format!(
        "step = {{ value = {}, slider = {} }}",
        Value::from(control.value),
        Value::try_from(track).ok()?
    ))
}

/// Whatever else has been chosen, as lines of a saved state.
fn chosen(lab: &Lab) -> Option<String> {
    let mut state = Snapshot { text: String::new(), methods: Vec::new(), ..lab.snapshot() };
    let is_said = |name: &String| {
        name.starts_with(key::SET)
            || name == key::STEP
            || lab.spec.sections.iter().any(|own| own.key() == *name)
    };
    state.numbers.retain(|(name, _)| !is_said(name));
    state.texts.retain(|name, _| name == key::SOLUTION);
    // A lesson's views are in no section.
    let names = state
        .points
        .iter_mut()
        .map(|entry| &mut entry.0)
        .chain(state.windows.iter_mut().map(|entry| &mut entry.0));
    names.for_each(|name| *name = name.split_once('/').map_or(name.as_str(), |(_, kind)| kind).to_owned());
    let text = state.write("", 0.0);
    let mut lines: Vec<&str> = text.lines().skip(1).filter(|line| *line != "end").collect();
    // A declared step already makes the steps fixed.
    lines.retain(|line| !line.starts_with("steps ") || state.adapt == step(lab).is_some());
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn open_views(lab: &Lab, source: &str) -> Option<Vec<String>> {
    let declared: Vec<Table> = source.parse::<Table>().ok()?.remove("view")?.try_into().ok()?;
    let shown = declared.into_iter().enumerate().filter(|(index, _)| {
        lab.display.unsuited != Some(*index) && lab.display.panels.iter().any(|panel| panel.view == *index)
    });
    let block = |(_, mut view): (usize, Table)| {
        view.remove("section");
        let keys = view.remove_entry("kind").into_iter().chain(view);
        keys.fold("\n[[view]]".to_owned(), |block, (key, value)| format!("{block}\n{key} = {value}"))
    };
    Some(shown.map(block).collect())
}
