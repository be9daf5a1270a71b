//! The numbers of one curve, thinned to a table that can be read.

use crate::Html;
use crate::number::{self, Column};
use crate::style::axis_name;
use crate::table::shown_rows;
use numeric::Sort;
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
        kept.order();
        kept.dedup();
        Self { name, headings, rows: kept.iter().map(|&row| all[row].to_vec()).collect(), count: all.len() }
    }

    pub fn graph(name: Html, headings: Vec<String>, times: &[f64], values: &[f64]) -> Self {
        let pairs: Vec<f64> = times.iter().zip(values).flat_map(|(&t, &value)| [t, value]).collect();
        Self::new(name, headings, &pairs)
    }

    pub(crate) fn table(&self) -> Html {
        let columns: Vec<Column> = (0..self.headings.len())
            .map(|column| Column::brief(&self.rows.iter().map(|row| row[column]).collect::<Vec<_>>(), 5))
            .collect();
        let rows = self.rows.iter().map(|row| {
            let cells =
                row.iter().zip(&columns).map(|(&value, column)| html!("<td>{}</td>", column.write(value)));
            html!("<tr>{}</tr>", cells.collect::<Html>())
        });
        let headings = self.headings.iter().map(|label| html!("<th scope=\"col\">{}</th>", axis_name(label)));
        let points = number::counted(self.count as u64, "point");
        let thinned = (self.rows.len() < self.count)
            .then(|| html!(" <span class=\"words\">{} of {}</span>", self.rows.len(), points));
        html!(
            "<table><caption>{}{}</caption><thead><tr>{}</tr></thead><tbody>{}</tbody></table>",
            self.name,
            thinned,
            headings.collect::<Html>(),
            rows.collect::<Html>()
        )
    }
}
