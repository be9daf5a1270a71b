//! A family as colours: time runs across, and the index up.

use super::Subject;
use crate::common::time_plot;
use lab::{Context, Html, Panel, Plot, Series, Shown, Tone, View, horizon, html};
use plot::{Axis, Figure, Interval};
use serde::{Deserialize, Serialize};
use study::sample;

/// The cells across, and the most up: about two pixels each.
const COLUMNS: u32 = 300;
const MOST_ROWS: usize = 200;
/// The tables that stand for the picture cut it into so many equal parts.
const TABLES: u32 = 4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HeatMap {
    /// The family, such as `u` or `u'`. Default: the model's first. The student can choose another.
    pub of: String,
    /// The ends of the colour scale, for as long as they hold the initial values.
    pub scale: Option<Interval>,
}

impl View for HeatMap {
    fn show(&self, context: &mut Context) -> Shown {
        let window = context.window();
        let subject = Subject::of(context, &self.of, None, window.map(|[_, up]| up))?;
        let [from, to] = sample::reach(&subject.solved);
        let reached = Interval::new(from, to);
        let across = window.map_or(reached, |[times, _]| times.within(reached));
        let middle = |column: u32| across.at((f64::from(column) + 0.5) / f64::from(COLUMNS));
        // The first shape is the sharpest, and the scale must hold it.
        let times: Vec<f64> = (0..COLUMNS).map(middle).chain([across.low(), across.high()]).collect();
        let shapes = subject.over(context, &times)?;
        let scale = subject.range(context, self.scale, &times, &shapes)?;
        let (times, shapes) = (&times[..COLUMNS as usize], &shapes[..COLUMNS as usize]);
        let whole =
            Interval::holding(shapes.iter().flatten().copied()).map_or(scale, |whole| whole.union(scale));
        let shows_every_step = !subject.is_smooth && subject.solved.len() <= COLUMNS as usize;
        if !shows_every_step && subject.reader.outruns(&subject.solved, times, shapes, whole.width()) {
            let text = html!(
                "The family swings faster than the heat map can show, so its pattern may be false. Look at a shorter time."
            );
            context.say(Tone::Warning, text);
        }

        let up = subject.index_axis(&context.model, 0.5);
        let members = libm::round(up.shown.width());
        let height = (members as usize).clamp(1, MOST_ROWS);
        let rows =
            subject.reader.indices.iter().map(|index| (index - up.shown.low()) / members * height as f64);
        let rows: Vec<usize> = rows.map(|row| (row as usize).min(height - 1)).collect();
        let map = plot::HeatMap {
            covers: [across, up.shown],
            height,
            values: shapes.iter().flat_map(|shape| column(shape, &rows, height)).collect(),
            scale: Axis::linear(subject.label(&context.model), scale),
            firm: horizon::firm(&subject.solved, times.iter().copied()),
        };
        let headings = vec![up.label.clone(), map.scale.label.clone()];
        let mut plot =
            Plot::new(Figure { heat: Some(map), ..Figure::new(time_plot::time_axis(context), up) });
        // A run that ends early would otherwise be a sliver.
        plot.figure.x.shown = plot.figure.x.shown.within(reached);
        time_plot::add_cursor(context, &mut plot);
        let table = |t: f64| {
            let name = html!("{} = {}", context.time_symbol(), t);
            Series::graph(name, headings.clone(), &subject.reader.indices, &subject.at(t))
        };
        plot.own_series = Some(across.grid(TABLES).map(table).collect());
        plot.description = html!(
            "A heat map of the family {}, with time across and the index up. The colours run from {} to {}.{}",
            subject.lineup.title(),
            scale.low(),
            scale.high(),
            subject.description(&context.model)
        )
        .plain();
        context.show(Panel::plot(Html::default(), plot));
        Ok(())
    }
}

/// Members that share a row show the value that is furthest from the shape's mean, so that no spike is lost.
fn column(shape: &[f64], rows: &[usize], height: usize) -> Vec<f64> {
    let mean = shape.iter().sum::<f64>() / shape.len() as f64;
    let mut cells = vec![f64::NAN; height];
    for (&value, &row) in shape.iter().zip(rows) {
        if cells[row].is_nan() || (value - mean).abs() > (cells[row] - mean).abs() {
            cells[row] = value;
        }
    }
    cells
}
