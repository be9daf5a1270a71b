//! What a lab shows, as plain data that can cross from a worker.

use crate::{Clock, Control, Html, Series, Style, number, style};
use numeric::SortedMap;
use plot::{Colour, Figure, Layout, Mark, Marker, Point, Shape};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Display {
    /// Stands above the panels.
    pub preface: Html,
    /// How the student's own solution was read and judged. It stands under its field.
    pub verdict: Html,
    pub panels: Vec<Panel>,
    /// For each section of a workbench: whether it is open, or `None` if it is not offered.
    pub sections: Vec<Option<bool>>,
    pub notes: Vec<Note>,
    /// The controls that the views add.
    pub controls: Vec<Control>,
    pub clock: Option<Clock>,
    /// What the views found, by name: for goals and tests.
    pub measures: SortedMap<String, f64>,
    /// The index of the last view that could not show the model.
    pub unsuited: Option<usize>,
    pub downloads: Vec<Download>,
    pub check: Check,
    /// Whoever worked this out has kept findings that will spare the next job most of the work.
    pub is_recalled: bool,
}

/// How a display stands with the check of its runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Check {
    /// It is a lesson's, or that of a difference equation, and has no mark.
    #[default]
    Unneeded,
    /// It is from a quick pass, and a checked one is to follow.
    Due,
    /// The checked pass gave no answer.
    Lost,
    /// With the words of the mark.
    Done(Note),
}

/// A table that the student can save.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Download {
    /// Without its extension.
    pub name: String,
    /// The first holds the headings.
    pub rows: Vec<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Panel {
    pub title: Html,
    pub content: Content,
    /// In twelfths of the lab.
    pub width: u8,
    /// In CSS pixels. Fixed, so that the controls below stay under the hand.
    pub height: u16,
    /// Stands beside two panels, one above the other.
    pub tall: bool,
    /// On a phone, shares a row with its neighbour.
    pub paired: bool,
    /// The index of the view that made it.
    pub view: usize,
    /// The table that its rows belong to. Default: its view's own.
    pub table: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Content {
    Plot(Box<Plot>),
    /// A table or some working, which scrolls if it must.
    Text(Html),
}

impl Panel {
    fn new(title: Html, content: Content) -> Self {
        Self { title, content, width: 12, height: 300, tall: false, paired: false, view: 0, table: None }
    }

    /// In pixels, to one of the heights that the style sheet has a class for.
    pub fn rounded_height(&self) -> u16 {
        (self.height.clamp(120, 520) + 10) / 20 * 20
    }

    pub fn plot(title: Html, plot: Plot) -> Self {
        Self::new(title, Content::Plot(Box::new(plot)))
    }

    pub fn text(title: Html, text: Html) -> Self {
        Self::new(title, Content::Text(text))
    }

    pub fn sized(self, width: u8, height: u16) -> Self {
        Self { width, height, ..self }
    }

    pub fn as_plot(&self) -> Option<&Plot> {
        match &self.content {
            Content::Plot(plot) => Some(plot),
            Content::Text(_) => None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plot {
    pub figure: Figure,
    pub legend: Vec<(Style, Html)>,
    /// What the picture shows, for those who cannot see it.
    pub description: String,
    /// The numbers to offer in place of the marks', which in a diagram or a projection are only places.
    pub own_series: Option<Vec<Series>>,
    pub handles: Vec<Handle>,
    pub gesture: Option<Gesture>,
    /// Whether a stroke joins those before it. The last point of each of those is then repeated.
    pub keeps_strokes: bool,
    /// The keys and values of two sliders in degrees, which dragging across and down moves.
    pub turning: Option<[(String, f64); 2]>,
    pub flow: Option<Flow>,
    /// How many of the last marks [trace](Self::trace) a stroke.
    pub traced: usize,
}

fn opening(figure: &Figure) -> String {
    let up = if figure.y.label.is_empty() { "values" } else { &figure.y.label };
    format!("A plot of {up} against {}.", figure.x.label)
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
    pub fn new(figure: Figure) -> Self {
        let (description, own_series) = (opening(&figure), (figure.ruled != [true; 2]).then(Vec::new));
        let (legend, handles, gesture, turning, flow) = Default::default();
        Self {
            figure,
            legend,
            description,
            own_series,
            handles,
            gesture,
            turning,
            flow,
            keeps_strokes: false,
            traced: 0,
        }
    }

    /// Whether the description says no more than what the axes are.
    pub fn is_undescribed(&self) -> bool {
        self.description.is_empty() || self.description == opening(&self.figure)
    }

    /// The pixel of the curve's point nearest to `pixel`, or else `pixel`; its values; and which of the two it is.
    pub fn reading(&self, layout: &Layout, pixel: Point) -> Option<(Point, Html, bool)> {
        let snapped = self.figure.point_near(layout, pixel);
        let point = snapped.unwrap_or(layout.point(pixel));
        // As many figures as tell one pixel from the next.
        let beside = layout.point(layout.pixel(point).map(|place| place + 1.0));
        let [x, y] = [(0, &self.figure.x), (1, &self.figure.y)].map(|(index, axis)| {
            let pixels = (point[index] / (beside[index] - point[index])).abs();
            let digits =
                (libm::log10(pixels).min(14.0) as usize + 1).max(if snapped.is_some() { 5 } else { 2 });
            let name = (!axis.label.is_empty()).then(|| html!("{} = ", style::axis_name(&axis.label)));
            html!("{}{}", name, number::rounded(point[index], digits))
        });
        let heat = self.figure.heat.as_ref().and_then(|heat| {
            Some(html!(
                ", {} ≈ {}",
                style::axis_name(&heat.scale.label),
                number::rounded(heat.value_at(point)?, 2)
            ))
        });
        layout.shows(pixel).then(|| (layout.pixel(point), html!("{}, {}{}", x, y, heat), snapped.is_some()))
    }

    /// Shows a stroke that is being drawn, in place of what was shown of it before.
    pub fn trace(&mut self, stroke: &[Point]) {
        let marks = &mut self.figure.marks;
        marks.truncate(marks.len() - self.traced);
        let before = marks.len();
        if let Some(&tip) = stroke.last() {
            marks.push(Mark::line(stroke.to_vec(), Colour::Ink).width(1.5));
            marks.push(Mark::dots(vec![tip], Marker::Disc, Colour::Ink));
        }
        self.traced = marks.len() - before;
    }

    /// What the legend calls a mark, unless it has no entry for it or two.
    pub fn name_of(&self, mark: &Mark) -> Option<&Html> {
        let mut entries = self.legend.iter().filter(|(style, _)| stands_for(style, mark));
        entries.next().filter(|_| entries.next().is_none()).map(|(_, name)| name)
    }

    /// The labels of the axes, with words for those that have none.
    pub fn axis_words(&self) -> [&str; 2] {
        [(&self.figure.x, "across"), (&self.figure.y, "value")]
            .map(|(axis, words)| if axis.label.is_empty() { words } else { &axis.label })
    }

    pub fn name(&mut self, style: Style, label: Html) {
        self.legend.push((style, label));
    }

    /// As [`name`](Self::name), unless the legend has this style already.
    pub fn name_once(&mut self, style: Style, label: Html) {
        if self.legend.iter().all(|(known, _)| *known != style) {
            self.name(style, label);
        }
    }
}

/// How the student puts points on a plot. The view finds them in [`crate::Context::points`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Gesture {
    /// Each click adds a point.
    Click,
    /// A stroke replaces the points with its own.
    Stroke,
}

/// A point that can be dragged, or moved with the arrow keys.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Handle {
    pub at: Point,
    pub label: String,
    pub bindings: Vec<Binding>,
}

/// Sets a slider's number from a handle's position, to the nearest value on its track.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Binding {
    pub key: String,
    pub origin: Point,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Rule {
    /// The dot product of this vector with the position, measured from the origin.
    Along(Point),
    /// The angle round the origin, anticlockwise from this direction.
    AngleFrom(Point),
    /// The same in degrees.
    DegreesFrom(Point),
}

impl Binding {
    /// Sets the number to the handle's coordinate on one axis.
    pub fn to_axis(key: String, axis: usize) -> Self {
        Self { key, origin: [0.0; 2], rule: Rule::Along([[1.0, 0.0], [0.0, 1.0]][axis]) }
    }

    pub fn value(&self, at: Point) -> f64 {
        let [x, y] = [at[0] - self.origin[0], at[1] - self.origin[1]];
        match self.rule {
            Rule::Along([a, b]) => a * x + b * y,
            Rule::AngleFrom([a, b]) => libm::atan2(a * y - b * x, a * x + b * y),
            Rule::DegreesFrom([a, b]) => libm::atan2(a * y - b * x, a * x + b * y).to_degrees(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub tone: Tone,
    pub text: Html,
    /// The index of the view that said it. `None` is the lab itself.
    pub view: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tone {
    Plain,
    Good,
    /// There is a picture, but it should be doubted.
    Warning,
    /// The run or the input failed.
    Failure,
}

/// Says that a plot has particles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flow {
    /// The unknown that runs across.
    pub across: usize,
    /// The model's time in one frame.
    pub step: f64,
}

impl Flow {
    pub const COLOUR: Colour = Colour::Sky;
    pub const FRAMES_A_SECOND: f64 = 60.0;
}
