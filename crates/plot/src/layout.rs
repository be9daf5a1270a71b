//! Where a figure's data falls on a surface of a given size.

use crate::clip::Frame;
use crate::ticks::{Ticks, ticks};
use crate::{Figure, Interval, Point, Scale, text};

const LARGEST_SURFACE: f64 = 10_000.0;
/// In pixels. A frame does not shrink past this, which has room for a tick.
const NARROWEST_FRAME: f64 = 60.0;
/// Pixels for each tick, across and up.
const TICK_ROOM: [f64; 2] = [64.0, 40.0];
/// Points further off than this many widths are pulled in along their ray, so that clipping cannot overflow.
const FAR: f64 = 1e12;

#[derive(Clone, Debug)]
pub struct Layout {
    pub(crate) size: Point,
    /// The part of the surface that shows data.
    pub(crate) frame: Frame,
    pub(crate) shown: [Interval; 2],
    pub(crate) ticks: [Ticks; 2],
    scales: [Scale; 2],
}

/// A point that is far off one way only keeps its other coordinate: a spike stays at its time.
fn pulled_in(share: Point) -> Point {
    let share = share.map(|share| share.clamp(-f64::MAX, f64::MAX));
    let nearer = share[0].abs().min(share[1].abs());
    let pull = if nearer > FAR { FAR / share[0].abs().max(share[1].abs()) } else { 1.0 };
    share.map(|share| (share * pull).clamp(-FAR, FAR))
}

impl Layout {
    /// Lays `figure` out on a surface of `size` CSS pixels.
    pub fn new(figure: &Figure, size: Point) -> Self {
        let size = size.map(|side| if side > 100.0 { side.min(LARGEST_SURFACE) } else { 100.0 });
        let mut layout = Self::with_left_margin(figure, size, if figure.ruled[1] { 38.0 } else { 14.0 });
        let labels = layout.ticks[1].marks.iter().map(|(_, label)| text::width(label, text::TICK_SIZE));
        let needed = labels.fold(0.0, f64::max) + 10.0;
        if figure.ruled[1] && needed > layout.frame.left {
            layout = Self::with_left_margin(figure, size, needed.min(size[0] / 2.0));
        }
        layout
    }

    fn with_left_margin(figure: &Figure, size: Point, left: f64) -> Self {
        let top = if figure.ruled[1] { 24.0 } else { 6.0 };
        let bottom = size[1] - if figure.ruled[0] { 40.0 } else { 6.0 };
        let right = figure.heat.as_ref().map_or(14.0, |heat| heat.margin(bottom - top).min(size[0] / 3.0));
        let mut frame = Frame { left, top, right: size[0] - right, bottom };
        let mut sides = [frame.right - frame.left, frame.bottom - frame.top];
        let mut shown = [figure.x.shown, figure.y.shown];
        if figure.equal {
            let unit = (shown[0].width() / sides[0]).max(shown[1].width() / sides[1]);
            if let Some(widest) = figure.widest {
                let needed = |i: usize| (widest[i].max(shown[i].width()) / unit).max(NARROWEST_FRAME);
                let spare = [0, 1].map(|i| (sides[i] - needed(i)).max(0.0) / 2.0);
                (frame.left, frame.right) = (frame.left + spare[0], frame.right - spare[0]);
                (frame.top, frame.bottom) = (frame.top + spare[1], frame.bottom - spare[1]);
                sides = [0, 1].map(|i| sides[i] - 2.0 * spare[i]);
            }
            shown = [0, 1].map(|i| {
                let (middle, reach) = (shown[i].at(0.5), unit * sides[i] / 2.0);
                Interval::new(middle - reach, middle + reach)
            });
        }
        // Equal axes get the same spacing, so that the grid is square.
        let room = if figure.equal { [44.0; 2] } else { TICK_ROOM };
        let axes = [&figure.x, &figure.y];
        let mut chosen = [0, 1].map(|i| ticks(axes[i], shown[i], sides[i] / room[i]));
        let widest = chosen[0].marks.iter().map(|(_, label)| text::width(label, text::TICK_SIZE));
        let needed = widest.fold(0.0, f64::max) + 12.0;
        if needed > room[0] {
            chosen[0] = ticks(axes[0], shown[0], sides[0] / needed);
        }
        Self { size, frame, shown, ticks: chosen, scales: axes.map(|axis| axis.scale) }
    }

    /// The width and height of the surface, in CSS pixels.
    pub fn size(&self) -> Point {
        self.size
    }

    /// The pixel at which a data point falls. It is not finite when the point has no place.
    pub fn pixel(&self, point: Point) -> Point {
        self.pixel_of_place([self.scales[0].place(point[0]), self.scales[1].place(point[1])])
    }

    pub(crate) fn pixel_of_place(&self, place: Point) -> Point {
        if !crate::is_finite(place) {
            return crate::GAP;
        }
        let share = |i: usize| (place[i] - self.shown[i].low()) / self.shown[i].width();
        let [across, up] = match [share(0), share(1)] {
            [across, up] if across.abs() <= FAR && up.abs() <= FAR => [across, up],
            far => pulled_in(far),
        };
        let Frame { left, top, right, bottom } = self.frame;
        [left + across * (right - left), bottom - up * (bottom - top)]
    }

    /// The data point under a pixel, held within the frame.
    pub fn point(&self, pixel: Point) -> Point {
        let share = self.shares(pixel);
        [0, 1].map(|i| self.scales[i].value(self.shown[i].at(share[i].clamp(0.0, 1.0))))
    }

    fn shares(&self, pixel: Point) -> Point {
        let Frame { left, top, right, bottom } = self.frame;
        [(pixel[0] - left) / (right - left), (bottom - pixel[1]) / (bottom - top)]
    }

    /// What the axes show once the picture is dragged by so many pixels.
    pub fn dragged(&self, pixels: Point) -> [Interval; 2] {
        let (from, to) = (self.shares([0.0; 2]), self.shares(pixels));
        [0, 1].map(|i| self.shown[i].shifted(from[i] - to[i]))
    }

    /// What the axes show once they are widened by `factor` about a pixel.
    pub fn zoomed(&self, pixel: Point, factor: f64) -> [Interval; 2] {
        [0, 1].map(|i| self.shown[i].zoomed(self.shares(pixel)[i], factor))
    }

    pub fn shows(&self, pixel: Point) -> bool {
        self.frame.grown(0.5).contains(pixel)
    }

    /// The unit vector on screen along a data vector, on linear axes.
    pub(crate) fn heading(&self, vector: Point) -> Option<Point> {
        let Frame { left, top, right, bottom } = self.frame;
        let largest = vector[0].abs().max(vector[1].abs());
        let across = vector[0] / largest * (right - left) / self.shown[0].width();
        let down = -vector[1] / largest * (bottom - top) / self.shown[1].width();
        let length = libm::hypot(across, down);
        Some([across / length, down / length]).filter(|&unit| crate::is_finite(unit))
    }
}
