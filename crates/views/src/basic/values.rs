//! The rows of a run, as the command line would print them.

use lab::number::{self, Column};
use lab::{Context, Panel, Shown, Symbolic, Table, View, horizon, html, style, table};
use serde::{Deserialize, Serialize};
use study::sample;

const MOST_COLUMNS: usize = 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Values {
    /// Default: the model's columns.
    pub show: Vec<String>,
}

impl View for Values {
    fn takes_boundary(&self) -> bool {
        true
    }

    fn show(&self, context: &mut Context) -> Shown {
        let moving = context.model.columns()[1..]
            .iter()
            .enumerate()
            .filter(|&(entry, _)| !study::boundary::is_found(&context.model, entry));
        let columns: Vec<String> = moving.take(MOST_COLUMNS).map(|(_, name)| name.clone()).collect();
        let quantities =
            context.quantities(if self.show.is_empty() { &columns } else { &self.show }, MOST_COLUMNS)?;
        let method = context.methods[0];
        let solved = context.run(method)?;
        let (rows, thinned) = table::shown_rows(solved.len());
        let times: Vec<f64> = rows.iter().map(|&row| solved.time(row)).collect();
        let mut columns = vec![(Column::brief(&times, 7), times)];
        for quantity in &quantities {
            let values: Vec<f64> = rows.iter().map(|&row| sample::value(&solved, quantity, row)).collect();
            columns.push((Column::fitting(values.iter().copied(), 7), values));
        }
        let symbols = quantities.iter().map(|quantity| quantity.symbol());
        let mut table = Table::new([context.time_symbol()].into_iter().chain(symbols).collect());
        for row in 0..rows.len() {
            let is_doubted = horizon::is_past(&solved, solved.time(rows[row]));
            table.row_in_doubt(
                row,
                is_doubted,
                columns.iter().map(|(column, values)| column.write(values[row])),
            );
        }
        let cost = (!context.model.is_discrete()).then(|| {
            if context.model.boundary().is_some() {
                return html!(" <span class=\"words\">by collocation</span>");
            }
            let steps = number::counted(solved.stats.steps, "step");
            let evaluations = number::counted(solved.stats.evaluations, "evaluation");
            html!(" <span class=\"words\">{}, {}, {}</span>", style::method(method), steps, evaluations)
        });
        context.show(Panel::text(html!("Values{}{}", thinned, cost), table.html()).sized(12, 220));
        Ok(())
    }
}
