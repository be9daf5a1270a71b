//! The numbers behind a plot, taken from its marks and named from its legend.

use crate::series::{MOST_SERIES, Series};
use crate::{Html, Plot};
use numeric::Sort;
use plot::{Mark, Motion, Shape};

fn series_of(plot: &Plot, mark: &Mark) -> Option<Series> {
    // The kind of mark, how many points make one, and what the second point means if it is wanted.
    let (kind, stride, second) = match mark.shape {
        Shape::Line => ("line", 1, None),
        Shape::Dots(_) => ("points", 1, None),
        Shape::Area => ("outline", 1, None),
        Shape::Bodies(_) | Shape::Cars => ("position", 2, None),
        Shape::Segments | Shape::Arrows => ("strokes", 2, Some("to")),
        Shape::Directions { .. } => ("directions", 2, Some("change in")),
        _ => return None,
    };
    let times = match &mark.motion {
        Motion::Frames(times) | Motion::Jumps(times) => &times[..],
        _ => &[],
    };
    // A dot that rides along a graph with the clock repeats the graph.
    if times.len() > 1 && mark.points.iter().map(|point| &point[0]).eq(times) {
        return None;
    }
    let axes = plot.axis_words();
    let mut headings: Vec<String> = times.first().map(|_| "clock".into()).into_iter().collect();
    headings.extend(axes.map(String::from));
    headings.extend(second.iter().flat_map(|words| axes.map(|axis| format!("{words} {axis}"))));
    let (mut values, count) = (Vec::new(), mark.points.len() / stride);
    for (index, points) in mark.points.chunks_exact(stride).enumerate() {
        values.extend(times.get(index / (count / times.len().max(1)).max(1)).or(times.last()));
        values.extend(points[0]);
        values.extend(second.iter().flat_map(|_| points[1]));
    }
    let name = match plot.name_of(mark) {
        Some(name) if mark.shape == Shape::Line => name.clone(),
        Some(name) => html!("{}: {}", name, kind),
        None => html!("{}", kind),
    };
    Some(Series::new(name, headings, &values)).filter(|series| series.count > 0)
}

/// Named marks come first, and scenery last. Points that are drawn twice are listed once.
pub fn series(plot: &Plot) -> Vec<Series> {
    if let Some(own) = &plot.own_series {
        return own.clone();
    }
    let mut marks: Vec<&Mark> = plot.figure.marks.iter().collect();
    marks.order_by_key(|mark| match mark.shape {
        _ if plot.name_of(mark).is_some() => 0,
        Shape::Line | Shape::Dots(_) | Shape::Bodies(_) => 1,
        _ => 2,
    });
    let mut all: Vec<Series> = Vec::new();
    for series in marks.into_iter().filter_map(|mark| series_of(plot, mark)) {
        if all.iter().all(|other| other.rows != series.rows) {
            all.push(series);
        }
    }
    all
}

/// The description, and a table for each series.
pub fn in_words_and_numbers(plot: &Plot) -> Html {
    let series = series(plot);
    let more = (series.len() > MOST_SERIES)
        .then(|| html!(" The tables give the first {} of {} series.", MOST_SERIES, series.len()));
    let tables: Html = series.iter().take(MOST_SERIES).map(Series::table).collect();
    html!("<p>{}{}</p>{}", plot.description, more, tables)
}
