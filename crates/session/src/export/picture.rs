//! One plot as a picture that stands alone, with its title and legend, and the equations beneath.

use super::caption;
use super::lettering::{Face, Line, Run};
use super::titles::{file_stem, pictures};
use crate::Lab;
use crate::markup::swatch_shapes;
use errand::File;
use lab::{Html, Plot, html, key};
use plot::{Colour, Layout, Moment, Point, Theme};

/// Of the plot itself, in CSS pixels, whatever the screen.
pub const PICTURE_SIZE: Point = [720.0, 440.0];
const MARGIN: usize = 12;
const LINE: usize = 22;
/// The room for a legend's swatch, and a generous width for each of its letters.
const SWATCH: usize = 30;
const LETTER: usize = 8;

/// A file's name has at most so many words of a title, and of a name.
const TITLE_WORDS: usize = 12;
const NAME_WORDS: usize = 4;
/// Of each, in letters. File systems allow 255 bytes.
const LONGEST_PART: usize = 32;
/// Lines of text start level with the plot's label.
const INDENT: usize = 2;

pub struct Picture<'a> {
    pub plot: &'a Plot,
    /// What the plot is.
    pub heading: Html,
    /// Of its file, without the extension.
    pub name: String,
    /// The student's title and name.
    pub above: Vec<Line>,
    /// The equations, and how they were solved.
    pub below: Vec<Line>,
}

pub fn picture(lab: &Lab, panel: usize) -> Option<Picture<'_>> {
    let (_, title) = pictures(lab).into_iter().find(|(index, _)| *index == panel)?;
    let panel = &lab.display.panels[panel];
    let parts = [(lab.state.typed(key::AUTHOR), NAME_WORDS), (lab.state.typed(key::TITLE), TITLE_WORDS)];
    let mut stems: Vec<String> = parts.iter().map(|&(words, most)| file_stem(words, most, "")).collect();
    stems.retain(|stem| !stem.is_empty());
    stems.iter_mut().for_each(|stem| {
        *stem = stem.chars().take(LONGEST_PART).collect::<String>().trim_end_matches('-').into()
    });
    stems.push(file_stem(&title, TITLE_WORDS, "plot"));
    // The panel's own title may add to the picture's: "Stable for" explains the legend after it.
    let own = panel.title.plain();
    let heading = if title.contains(&own) { html!("{}", title) } else { html!("{}: {}", title, own) };
    let (name, width) = (stems.join("-").to_lowercase(), PICTURE_SIZE[0]);
    let (above, below) = (caption::above(lab, width), caption::below(lab, panel, width));
    Some(Picture { plot: panel.as_plot()?, heading, name, above, below })
}

/// Some lines from `top` down, and the height that they take.
fn lines(lines: &[Line], top: usize, theme: &Theme) -> (Html, usize) {
    let (mut markup, mut height) = (Html::default(), 0.0);
    for line in lines {
        let mut raised = 0.0;
        let run = |run: &Run| {
            let rise = line.size * run.rise;
            html!(
                r#"<tspan dy="{}" font-size="{}"{}>{}</tspan>"#,
                format!("{:.1}", std::mem::replace(&mut raised, rise) - rise),
                format!("{:.1}", line.size * run.scale()),
                match run.face {
                    Face::Words => Html::default(),
                    Face::Bold => html!(r#" font-weight="600""#),
                    Face::Upright => html!(r#" font-family="{}""#, theme.symbol_font),
                    Face::Italic => html!(r#" font-family="{}" font-style="italic""#, theme.symbol_font),
                },
                run.text
            )
        };
        let runs: Html = line.runs.iter().map(run).collect();
        let baseline = top + (height + line.baseline()) as usize;
        markup.push(html!(r#"<text x="{}" y="{}" xml:space="preserve">{}</text>"#, INDENT, baseline, runs));
        height += line.height;
    }
    (markup, height as usize)
}

pub fn svg(lab: &Lab, panel: usize, theme: &Theme) -> Option<File> {
    let Picture { plot, heading: title, name, above, below } = picture(lab, panel)?;
    let hex = |colour: Colour| {
        let [red, green, blue] = theme.colours[colour as usize];
        format!("#{red:02x}{green:02x}{blue:02x}")
    };
    let [width, height] = PICTURE_SIZE.map(|side| side as usize);
    let (mut legend, mut left, mut top) = (Html::default(), width, LINE);
    for (style, label) in &plot.legend {
        let words = label.plain();
        let length = SWATCH + LETTER * words.chars().count();
        if left + length > width {
            (left, top) = (0, top + LINE);
        }
        legend.push(html!(
                r#"<g transform="translate({} {})"><g color="{}" fill="currentColor">{}</g><text x="17" y="4">{}</text></g>"#,
                left + 12,
                top - 5,
                hex(style.colour),
                swatch_shapes(*style),
                words,
            ));
        left += length + MARGIN;
    }
    let layout = Layout::new(&plot.figure, PICTURE_SIZE);
    let figure =
        plot::svg(&plot.figure, &layout, theme, Moment { time: lab.time(), row: None }, Html::escape);
    let (above, head) = lines(&above, 0, theme);
    let (below, foot) = lines(&below, head + top + height, theme);
    let (width, height) = (width + 2 * MARGIN, head + top + height + foot + 2 * MARGIN);
    let document = html!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {} {}" font-family="{}" font-size="13"><title>{}</title><desc>{}</desc><rect width="100%" height="100%" fill="{}"/><g transform="translate({} {})" fill="{}">{}<g transform="translate(0 {})"><text x="{}" y="14" font-size="{}" font-weight="600">{}</text>{}<g transform="translate(0 {})">{}</g></g>{}</g></svg>"#,
        width,
        height,
        width,
        height,
        theme.font,
        title,
        plot.description,
        hex(Colour::Raised),
        MARGIN,
        MARGIN,
        hex(Colour::Ink),
        above,
        head,
        INDENT,
        if head == 0 { "15" } else { "13" },
        title,
        legend,
        top,
        Html::trusted(figure),
        below,
    );
    // XML has no way to write a control character.
    let text = document.as_str().replace(
        |sign: char| sign.is_control() && sign != '\n' || matches!(sign, '\u{fffe}' | '\u{ffff}'),
        " ",
    );
    Some(File { name: format!("{name}.svg"), media_type: "image/svg+xml".into(), text, caveats: Vec::new() })
}
