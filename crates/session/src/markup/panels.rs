//! Panels: a title, a legend, and a canvas or a table.

use crate::{Lab, frames};
use lab::{Change, Command, Content, Framing, Gesture, Html, Panel, Plot, Style, html};
use plot::Marker;

/// Those of the views that are wanted.
pub(super) fn panels(lab: &Lab, pictures: &[Html], is_wanted: &dyn Fn(usize) -> bool) -> Html {
    let wanted = lab.display.panels.iter().enumerate().filter(|(_, panel)| is_wanted(panel.view));
    wanted.map(|(index, each)| panel(lab, index, each, pictures.get(index))).collect()
}

/// Buttons that pan and zoom a plot, for those who do not drag it.
fn framing_buttons(lab: &Lab, panel: usize) -> Html {
    let is_framed = frames::key(&lab.display, panel).is_some_and(|key| lab.state.windows.contains_key(&key));
    let buttons = [
        (Framing::Left, "Pan left", "←"),
        (Framing::Right, "Pan right", "→"),
        (Framing::Up, "Pan up", "↑"),
        (Framing::Down, "Pan down", "↓"),
        (Framing::Fit, "Fit the window to the solution", "Fit"),
        (Framing::Out, "Zoom out", "−"),
        (Framing::In, "Zoom in", "+"),
    ];
    let offered = buttons[if is_framed { 0 } else { 5 }..].iter().map(|&(framing, name, sign)| {
        let command = Command::Change(Change::Frame(panel, framing));
        html!(
            r#"<button type="button" class="quiet" data-key="{}" {} aria-label="{}" title="{}">{}</button>"#,
            framing.word(),
            command,
            name,
            name,
            sign
        )
    });
    html!(r#"<div class="framing" role="group" aria-label="Window">{}</div>"#, offered.collect::<Html>())
}

/// A plot with no legend shares that of its view's first plot.
fn data(lab: &Lab, view: usize, plot: &Plot) -> Html {
    let mut plot = plot.clone();
    let first = lab.display.panels.iter().filter(|other| other.view == view).find_map(Panel::as_plot);
    if let Some(first) = first.filter(|_| plot.legend.is_empty()) {
        plot.legend.clone_from(&first.legend);
    }
    html!(
        r#"<div class="plot-data" role="group" aria-label="The plot as words and numbers" tabindex="0" data-plain>{}</div>"#,
        lab::plot_data::in_words_and_numbers(&plot)
    )
}

fn panel(lab: &Lab, index: usize, panel: &Panel, picture: Option<&Html>) -> Html {
    if lab.backlog.hides_panel(index) {
        return html!(r#"<div data-key="panel {}" data-own></div>"#, index);
    }
    let (kind, legend, content) = match &panel.content {
        Content::Plot(plot) => {
            let framing = lab.can_frame(index).then(|| framing_buttons(lab, index));
            let data = lab.as_data.contains(&index).then(|| data(lab, panel.view, plot));
            let switch = data_switch(index, data.is_some());
            ("plot", legend(plot), html!("{}{}", switch, canvas(plot, picture, framing, data)))
        }
        Content::Text(text) => {
            let name = if panel.title.is_empty() { "Result".into() } else { panel.title.plain() };
            let content = html!(
                r#"<div class="panel-text scrolls" role="group" aria-label="{}" tabindex="0" data-plain>{}</div>"#,
                name,
                lab.backlog
                    .first_hidden_row(index)
                    .map_or_else(|| text.clone(), |first| with_rows_until(text, first))
            );
            (if text.as_str().starts_with("<table") { "tabular" } else { "text" }, Html::default(), content)
        }
    };
    // Heights are classes rather than inline styles, which a strict content security policy forbids.
    html!(
        r#"<div class="panel {} width-{} height-{}{}{}" data-panel="{}" data-key="panel {}"><div class="panel-head" data-plain><span class="panel-title">{}</span>{}</div>{}</div>"#,
        kind,
        usize::from(panel.width),
        usize::from(panel.rounded_height()),
        panel.tall.then_some(" tall"),
        panel.paired.then_some(" paired"),
        index,
        index,
        panel.title,
        legend,
        content,
    )
}

/// A table whose later rows are left alone.
fn with_rows_until(table: &Html, first_hidden: usize) -> Html {
    const ROW: &str = "<tr data-row";
    let table = table.as_str();
    let Some((start, _)) = table.match_indices(ROW).nth(first_hidden) else { return Html::trusted(table) };
    let end = table[start..].find("</tbody>").map_or(start, |length| start + length);
    let rows = "<tr data-own></tr>".repeat(table[start..end].matches("</tr>").count());
    Html::trusted([&table[..start], &rows, &table[end..]].concat())
}

fn data_switch(panel: usize, is_on: bool) -> Html {
    html!(
        r#"<button type="button" class="data-switch quiet" {} aria-expanded="{}" title="Words and numbers" aria-label="This plot as words and numbers"><svg viewBox="0 0 14 14" aria-hidden="true"><path d="M1 2h12v10H1zM1 5.3h12M1 8.7h12M5.5 2v10"/></svg></button>"#,
        Command::Data(panel),
        is_on.to_string()
    )
}

fn canvas(plot: &Plot, picture: Option<&Html>, framing: Option<Html>, data: Option<Html>) -> Html {
    let handles = plot.handles.iter().enumerate().map(|(index, handle)| {
        html!(r#"<button type="button" class="handle" data-handle="{}" aria-label="{}: drag, or use the arrow keys"></button>"#, index, handle.label)
    });
    let gesture =
        plot.gesture.map(|gesture| if gesture == Gesture::Click { " clickable" } else { " drawable" });
    html!(
        r#"<div class="panel-plot{}{}{}"><canvas role="img" aria-label="{}"></canvas>{}{}{}{}</div>"#,
        gesture,
        framing.is_some().then_some(" framed"),
        plot.turning.is_some().then_some(" turnable"),
        plot.description,
        picture,
        handles.collect::<Html>(),
        framing.map(|buttons| html!(r#"{}<div class="probe" aria-hidden="true" data-live></div>"#, buttons)),
        data,
    )
}

fn legend(plot: &Plot) -> Html {
    let entries = plot.legend.iter().map(|(style, label)| {
        html!(
            r#"<span class="legend"><svg class="swatch ink-{}" viewBox="-12 -6 24 12" aria-hidden="true">{}</svg><span>{}</span></span>"#,
            style.colour.name(),
            swatch_shapes(*style),
            label
        )
    });
    entries.collect()
}

/// About the origin, in the current colour. They need no style sheet, so that a saved picture can use them.
pub(crate) fn swatch_shapes(style: Style) -> Html {
    let numbers = |numbers: &mut dyn Iterator<Item = f64>| {
        numbers.map(|number| format!("{number:.1} ")).collect::<String>()
    };
    let fill =
        style.filled.then(|| html!(r#"<rect class="tint" x="-9" y="-5" width="18" height="10" rx="2" stroke="currentColor" fill-opacity="0.2"/>"#));
    let line = style.dash.map(|dash| {
        let pattern = numbers(&mut dash.pattern().iter().map(|length| length * 0.8));
        html!(
            r#"<path d="M-11 0H11" stroke="currentColor" stroke-width="1.6" stroke-dasharray="{}"/>"#,
            if pattern.is_empty() { "none" } else { pattern.trim() }
        )
    });
    let marker = style.marker.map(|marker| match marker {
        Marker::Disc => html!(r#"<circle r="3.5"/>"#),
        Marker::Ring => {
            html!(r#"<circle class="hollow" r="3.2" fill="white" stroke="currentColor" stroke-width="1.6"/>"#)
        }
        Marker::Cross => html!(r#"<path d="M-3-3L3 3M-3 3L3-3" stroke="currentColor" stroke-width="1.6"/>"#),
        _ => html!(
            r#"<polygon points="{}"/>"#,
            numbers(&mut marker.corners().as_flattened().iter().map(|unit| unit * 3.5)).trim()
        ),
    });
    html!("{}{}{}", fill, line, marker)
}
