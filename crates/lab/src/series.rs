//! The numbers behind a plot, taken from its marks and named from its legend.

use crate::number::{self, Column};
use crate::style::{Style, axis_name};
use crate::table::shown_rows;
use crate::{Html, Plot};
use plot::{Mark, Motion, Shape};
use serde::{Deserialize, Serialize};

pub const MOST_SERIES: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub name: Html,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<f64>>,
    /// How many rows there were before thinning.
    pub count: usize,
}

impl Series {
    /// Keeps evenly spread rows, and those where a column is least or greatest. `values` runs row by row.
    pub fn new(name: Html, headings: Vec<String>, values: &[f64]) -> Self {
        let all = values.chunks_exact(headings.len());
        let all: Vec<&[f64]> = all.filter(|row| row.iter().all(|value| value.is_finite())).collect();
        let mut kept = shown_rows(all.len()).0;
        for column in 0..headings.len() {
            let order = |a: &usize, b: &usize| all[*a][column].total_cmp(&all[*b][column]);
            kept.extend((0..all.len()).min_by(order).into_iter().chain((0..all.len()).max_by(order)));
        }
        kept.sort_unstable();
        kept.dedup();
        Self { name, headings, rows: kept.iter().map(|&row| all[row].to_vec()).collect(), count: all.len() }
    }

    pub fn graph(name: Html, headings: Vec<String>, times: &[f64], values: &[f64]) -> Self {
        let pairs: Vec<f64> = times.iter().zip(values).flat_map(|(&t, &value)| [t, value]).collect();
        Self::new(name, headings, &pairs)
    }

    fn table(&self) -> Html {
        let columns: Vec<Column> = (0..self.headings.len())
            .map(|column| Column::brief(&self.rows.iter().map(|row| row[column]).collect::<Vec<_>>(), 5))
            .collect();
        let rows = self.rows.iter().map(|row| {
            let cells =
                row.iter().zip(&columns).map(|(&value, column)| html!("<td>{}</td>", column.write(value)));
            html!("<tr>{}</tr>", cells.collect::<Html>())
        });
        let headings = self.headings.iter().map(|label| html!("<th scope=\"col\">{}</th>", axis_name(label)));
        let thinned = (self.rows.len() < self.count).then(|| {
            html!(
                " <span class=\"words\">{} of {}</span>",
                self.rows.len(),
                number::counted(self.count as u64, "point")
            )
        });
        html!(
            "<table><caption>{}{}</caption><thead><tr>{}</tr></thead><tbody>{}</tbody></table>",
            self.name,
            thinned,
            headings.collect::<Html>(),
            rows.collect::<Html>()
        )
    }
}

/// Whether a legend's entry stands for a mark.
fn stands_for(style: &Style, mark: &Mark) -> bool {
    style.colour == mark.colour
        && match mark.shape {
            Shape::Dots(marker) => style.marker == Some(marker),
            Shape::Area => style.filled,
            Shape::Directions { .. } => false,
            Shape::Bodies(_) | Shape::Cars => style.marker.is_some(),
            _ => style.dash == Some(mark.dash),
        }
}

impl Plot {
    /// What the legend calls a mark, unless it has no entry for it or two.
    pub(crate) fn name_of(&self, mark: &Mark) -> Option<&Html> {
        let mut entries = self.legend.iter().filter(|(style, _)| stands_for(style, mark));
        entries.next().filter(|_| entries.next().is_none()).map(|(_, name)| name)
    }

    /// The labels of the axes, with words for those that have none.
    pub(crate) fn axis_words(&self) -> [&str; 2] {
        [(&self.figure.x, "across"), (&self.figure.y, "value")]
            .map(|(axis, words)| if axis.label.is_empty() { words } else { &axis.label })
    }

    fn series_of(&self, mark: &Mark) -> Option<Series> {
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
        let axes = self.axis_words();
        let mut headings: Vec<String> = times.first().map(|_| "clock".into()).into_iter().collect();
        headings.extend(axes.map(String::from));
        headings.extend(second.iter().flat_map(|words| axes.map(|axis| format!("{words} {axis}"))));
        let (mut values, count) = (Vec::new(), mark.points.len() / stride);
        for (index, points) in mark.points.chunks_exact(stride).enumerate() {
            values.extend(times.get(index / (count / times.len().max(1)).max(1)).or(times.last()));
            values.extend(points[0]);
            values.extend(second.iter().flat_map(|_| points[1]));
        }
        let name = match self.name_of(mark) {
            Some(name) if mark.shape == Shape::Line => name.clone(),
            Some(name) => html!("{}: {}", name, kind),
            None => html!("{}", kind),
        };
        Some(Series::new(name, headings, &values)).filter(|series| series.count > 0)
    }

    /// Named marks come first, and scenery last. Points that are drawn twice are listed once.
    pub fn series(&self) -> Vec<Series> {
        self.own_series.clone().unwrap_or_else(|| {
            let mut all: Vec<Series> = Vec::new();
            let rank = |mark: &Mark| match mark.shape {
                _ if self.name_of(mark).is_some() => 0,
                Shape::Line | Shape::Dots(_) | Shape::Bodies(_) => 1,
                _ => 2,
            };
            for turn in 0..3 {
                let marks = self.figure.marks.iter().filter(|mark| rank(mark) == turn);
                for series in marks.filter_map(|mark| self.series_of(mark)) {
                    if all.iter().all(|other| other.rows != series.rows) {
                        all.push(series);
                    }
                }
            }
            all
        })
    }

    /// The description, and a table for each series.
    pub(crate) fn in_words_and_numbers(&self) -> Html {
        let series = self.series();
        let more = (series.len() > MOST_SERIES)
            .then(|| html!(" The tables give the first {} of {} series.", MOST_SERIES, series.len()));
        let tables: Html = series.iter().take(MOST_SERIES).map(Series::table).collect();
        html!("<p>{}{}</p>{}", self.description, more, tables)
    }
}
