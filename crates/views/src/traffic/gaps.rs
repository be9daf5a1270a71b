//! The four questions about a road's vehicle records, each as a plot and a table.

use super::source;
use lab::{Context, Download, Html, Panel, Plot, Shown, Stop, Style, Table, Tone, Track, View, html, number};
use numeric::Sort;
use plot::{Axis, Colour, Dash, Figure, GAP, Interval, Mark, Marker, Point, Shape};
use serde::{Deserialize, Serialize};
use survey::{LONGEST_THRESHOLD, Period, Survey};

const USUAL_REACTION: f64 = 1.55;
const RULE: f64 = 3.0;
/// A group with fewer gaps than this is not named as the worst.
const ENOUGH_GAPS: usize = 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gaps {
    pub question: Question,
    /// Shows the table under the plots, as well as offering it as a file.
    #[serde(default)]
    pub table: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    /// Separation by time of day.
    Separation,
    /// Separation against speed.
    Speed,
    /// Flow against density.
    Flow,
    /// The shares of gaps under the reaction time and under three seconds.
    Close,
}

/// A plot with its table. Each row starts with its name.
struct Finding {
    title: &'static str,
    plot: Plot,
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
    sentence: Html,
}

impl View for Gaps {
    fn show(&self, context: &mut Context) -> Shown {
        let Some(survey) = source::survey(context) else { return Ok(()) };
        let Finding { title, mut plot, headings, rows, sentence } = match self.question {
            Question::Separation => separation(context, &survey),
            Question::Speed => speed(&survey),
            Question::Flow => flow(context, &survey),
            Question::Close => close(context, &survey)?,
        };
        let is_simulated = context.state.upload.is_none();
        let heading =
            html!("{}{}", title, is_simulated.then(|| html!(" <span class=\"words\">(simulated)</span>")));
        plot.description = format!("{title}. {}", sentence.plain());
        context.show(Panel::plot(heading.clone(), plot));
        if self.table {
            let mut table = Table::new(headings.iter().map(|heading| html!("{}", heading)).collect());
            for (index, row) in rows.iter().enumerate() {
                table.row(index, row.iter().map(|cell| html!("{}", cell)));
            }
            context.show(Panel::text(heading, table.html()));
        }
        context.say(Tone::Plain, sentence);
        let name = format!(
            "{}{}",
            if is_simulated { "simulated-" } else { "" },
            title.to_lowercase().replace(' ', "-")
        );
        let rows = [headings].into_iter().chain(rows).collect();
        context.display.downloads.push(Download { name, rows });
        Ok(())
    }
}

fn clock(hour: f64) -> String {
    format!("{:02}:{:02}", hour as u32, (hour.fract() * 60.0) as u32)
}

fn figure(across: (&str, Interval), up: &str, highest: f64) -> Figure {
    Figure::new(Axis::linear(across.0, across.1), Axis::linear(up, Interval::new(0.0, 1.08 * highest)))
}

fn by_hour(survey: &Survey, up: &str, highest: f64) -> Figure {
    let hours =
        survey.periods.iter().flat_map(|period| [libm::floor(period.hour), libm::ceil(period.hour + 0.5)]);
    figure(("hour of the day", Interval::holding(hours).unwrap_or_default()), up, highest)
}

/// The periods, in runs with no half hour missing.
fn runs(survey: &Survey) -> impl Iterator<Item = &[Period]> {
    survey.periods.chunk_by(|a, b| b.hour - a.hour < 0.75)
}

/// Adds a value for each period as a line with dots, linked to the rows of the table.
fn add_series(
    plot: &mut Plot,
    survey: &Survey,
    (style, name): (Style, Html),
    value: impl Fn(&Period) -> f64,
) {
    let point = |period: &Period| [period.hour + 0.25, value(period)];
    plot.figure.add(style.line(runs(survey).flat_map(|run| run.iter().map(point).chain([GAP])).collect()));
    plot.figure.add(
        style
            .dots(survey.periods.iter().map(point).collect())
            .size(2.2)
            .rows((0..survey.periods.len() as u32).collect()),
    );
    plot.name(style, name);
}

fn marked(colour: Colour, dash: Dash, marker: Marker) -> Style {
    Style { marker: Some(marker), ..Style::stroke(colour, dash) }
}

/// The worst of the groups that have enough gaps, and words to add if it is not alone in that.
fn worst<T>(groups: &[T], gaps: fn(&T) -> usize, badness: impl Fn(&T) -> f64) -> Option<(&T, Option<Html>)> {
    let judged = || groups.iter().filter(|group| gaps(group) >= ENOUGH_GAPS);
    let worst =
        judged().reduce(|worst, group| if badness(group) > badness(worst) { group } else { worst })?;
    let equals = judged().filter(|group| badness(group) == badness(worst)).count() - 1;
    Some((worst, (equals > 0).then(|| html!(" (tied with {})", number::counted(equals as u64, "other")))))
}

fn too_few(group: &str, title: &str) -> Html {
    html!("No {} has the {} gaps needed to name it the {}.", group, ENOUGH_GAPS, title)
}

fn separation(context: &mut Context, survey: &Survey) -> Finding {
    let in_seconds =
        context.dials.choice("measure", html!("separation in"), vec![html!("metres"), html!("seconds")]) == 1;
    let (unit, quartiles): (_, fn(&Period) -> [f64; 3]) =
        if in_seconds { ("s", |period| period.gap) } else { ("m", |period| period.separation) };
    let values = survey.periods.iter().flat_map(quartiles);
    let mut plot = Plot::new(by_hour(survey, "", 1.0));
    plot.figure.y = Axis::log(format!("separation ({unit})"), values);
    let edge = |run: &[Period], which: usize| -> Vec<Point> {
        run.iter().map(|period| [period.hour + 0.25, quartiles(period)[which]]).collect()
    };
    let band = runs(survey)
        .flat_map(|run| edge(run, 0).into_iter().chain(edge(run, 2).into_iter().rev()).chain([GAP]));
    plot.figure.add(Mark::new(Shape::Area, band.collect(), Colour::Blue));
    add_series(
        &mut plot,
        survey,
        (marked(Colour::Blue, Dash::Solid, Marker::Disc), html!("median")),
        |period| quartiles(period)[1],
    );
    plot.name(Style { colour: Colour::Blue, filled: true, ..Style::default() }, html!("middle half"));

    context.measure("vehicles", survey.vehicles as f64);
    context.measure("median_gap", survey.median_gap);
    let closest = match worst(&survey.periods, |period| period.gaps, |period| -quartiles(period)[1]) {
        Some((closest, tie)) => {
            context.measure("closest_hour", closest.hour);
            context.measure("closest", quartiles(closest)[1]);
            html!(
                "Vehicles are closest in the half hour from {}{}, at a median of {} {}.",
                clock(closest.hour),
                tie,
                number::rounded(quartiles(closest)[1], 3),
                unit,
            )
        }
        None => too_few("half hour", "closest"),
    };
    let unmeasured = (survey.unmeasured > 0).then(|| {
        html!(" Gaps not measured, because of a row left out: {}.", number::count(survey.unmeasured as u64))
    });
    let counted = |count: usize, noun| number::counted(count as u64, noun);
    let sentence = html!(
        "{} in {}{}. Gaps of zero or less, dropped: {}.{} The median gap is {} s. {}",
        counted(survey.vehicles, "vehicle"),
        counted(survey.lanes, "lane"),
        (survey.days > 1).then(|| html!(" over {}", counted(survey.days, "day"))),
        number::count(survey.dropped as u64),
        unmeasured,
        format!("{:.2}", survey.median_gap),
        closest,
    );
    let row = |period: &Period| {
        let quartiles = quartiles(period).map(|value| format!("{value:.*}", 1 + usize::from(in_seconds)));
        [clock(period.hour), period.gaps.to_string(), format!("{:.0}", period.speed)]
            .into_iter()
            .chain(quartiles)
            .collect()
    };
    let sizes = ["lower quartile", "median", "upper quartile"].map(|name| format!("{name} ({unit})"));
    let headings = ["from", "gaps", "speed (km/h)"].map(String::from).into_iter().chain(sizes).collect();
    Finding {
        title: "Separation by time of day",
        plot,
        headings,
        rows: survey.periods.iter().map(row).collect(),
        sentence,
    }
}

fn speed(survey: &Survey) -> Finding {
    let fastest = survey.separations.iter().map(|point| point[0]).fold(0.0, f64::max);
    let rule = |speed: f64| [speed, RULE * speed / 3.6];
    let highest = 1.6 * rule(fastest)[1];
    let mut plot =
        Plot::new(figure(("speed (km/h)", Interval::new(0.0, 1.05 * fastest)), "separation (m)", highest));
    plot.figure
        .add(Mark::dots(survey.separations.clone(), Marker::Disc, Colour::Muted).size(1.3).opacity(0.35));
    let (median, ruled) =
        (marked(Colour::Blue, Dash::Solid, Marker::Disc), Style::stroke(Colour::Vermilion, Dash::Dashed));
    let medians: Vec<Point> = survey.bands.iter().map(|band| [band.speed, band.separation[1]]).collect();
    plot.figure.add(ruled.line(vec![rule(0.0), rule(2.0 * fastest)]));
    plot.figure.add(median.line(medians.clone()));
    plot.figure.add(median.dots(medians).rows((0..survey.bands.len() as u32).collect()));
    plot.name(median, html!("median"));
    plot.name(ruled, html!("three seconds"));

    let tightest = match worst(&survey.bands, |band| band.gaps, |band| -band.median_gap) {
        Some((tightest, tie)) => html!(
            "In time, drivers follow most closely between {} and {} km/h{}: a median of {} m, or {} s.",
            tightest.range[0],
            tightest.range[1],
            tie,
            number::rounded(tightest.separation[1], 3),
            number::rounded(tightest.median_gap, 3),
        ),
        None => too_few("band of speeds", "closest"),
    };
    let sentence =
        html!("{} The dots are a sample, and the longest separations lie above the plot.", tightest);
    let row = |band: &survey::Band| {
        let [low, high] = band.range;
        vec![
            format!("{low} to {high}"),
            band.gaps.to_string(),
            format!("{:.1}", band.separation[1]),
            format!("{:.2}", band.median_gap),
        ]
    };
    let headings = ["speed (km/h)", "gaps", "median (m)", "median (s)"].map(String::from).to_vec();
    Finding {
        title: "Separation against speed",
        plot,
        headings,
        rows: survey.bands.iter().map(row).collect(),
        sentence,
    }
}

fn flow(context: &mut Context, survey: &Survey) -> Finding {
    let most = |axis: usize| survey.flows.iter().map(|point| point[axis]).fold(1.0, f64::max);
    let mut plot = Plot::new(figure(
        ("density (vehicles per km)", Interval::new(0.0, 1.12 * most(0))),
        "flow (vehicles per hour)",
        most(1),
    ));
    let dots = Style::dot(Colour::Blue, Marker::Disc);
    plot.figure.add(dots.dots(survey.flows.clone()).size(2.0).opacity(0.45));
    plot.name(dots, html!("five minutes in one lane"));
    let sentence = match survey.fit {
        Some(fit) => {
            let (style, peak) = (Style::stroke(Colour::Vermilion, Dash::Solid), fit.jam_density / 2.0);
            let densities = (0..=80).map(|index| fit.densest * f64::from(index) / 80.0);
            plot.figure.add(style.line(densities.map(|density| [density, fit.flow(density)]).collect()));
            plot.figure.y.shown =
                plot.figure.y.shown.union(Interval::new(0.0, 1.05 * fit.flow(peak.min(fit.densest))));
            plot.name(style, html!("fitted parabola"));
            for (name, value) in [
                ("free_speed", fit.free_speed),
                ("jam_density", fit.jam_density),
                ("capacity", fit.flow(peak)),
            ] {
                context.measure(name, value);
            }
            html!(
                "The parabola has a free speed of {} km/h and a jam density of {} vehicles per km. It peaks at {} vehicles per hour in each lane.{}",
                number::rounded(fit.free_speed, 3),
                number::rounded(fit.jam_density, 3),
                number::count(number::round_to(fit.flow(peak), 3) as u64),
                (fit.densest < peak).then_some(
                    " The road never grew that dense, so the peak and the jam are extrapolations."
                ),
            )
        }
        None if survey.flows.len() < 3 => {
            html!("The records cover too few whole intervals of five minutes to fit flow to density.")
        }
        None => html!("Flow does not level off as density grows in these records, so no parabola is fitted."),
    };
    let mut points = survey.flows.clone();
    points.order_by(|a, b| a[0].total_cmp(&b[0]));
    let row = |[density, flow]: Point| {
        let fitted = survey.fit.map_or(String::new(), |fit| format!("{:.0}", fit.flow(density)));
        vec![format!("{density:.2}"), format!("{flow:.0}"), format!("{:.1}", flow / density), fitted]
    };
    let headings =
        ["density (per km)", "flow (per hour)", "speed (km/h)", "fitted flow"].map(String::from).to_vec();
    Finding {
        title: "Flow against density",
        plot,
        headings,
        rows: points.into_iter().map(row).collect(),
        sentence,
    }
}

fn close(context: &mut Context, survey: &Survey) -> Shown<Finding> {
    let typed = context.dials.slider(
        "reaction",
        html!("<span class=\"words\">reaction time (s)</span>"),
        USUAL_REACTION,
        Track::Linear([0.5, 2.5]),
    );
    let reaction = libm::round(typed * 100.0) / 100.0;
    if !(0.01..=LONGEST_THRESHOLD).contains(&reaction) {
        return Err(Stop::Unsuited(html!(
            "Choose a reaction time between 0.01 and {} seconds.",
            LONGEST_THRESHOLD
        )));
    }
    let percent = |period: &Period, seconds: f64| 100.0 * period.under(seconds) as f64 / period.gaps as f64;
    let mut plot = Plot::new(by_hour(survey, "share of gaps (%)", 95.0));
    for (seconds, style) in [
        (RULE, marked(Colour::Blue, Dash::Dashed, Marker::Disc)),
        (reaction, marked(Colour::Vermilion, Dash::Solid, Marker::Square)),
    ] {
        add_series(&mut plot, survey, (style, html!("under {} s", seconds)), |period| {
            percent(period, seconds)
        });
    }
    let [under_rule, under_reaction] = [RULE, reaction].map(|seconds| 100.0 * survey.share_under(seconds));
    context.measure("under_rule", under_rule);
    context.measure("under_reaction", under_reaction);
    let whole = |percent: f64| format!("{percent:.0}");
    let peak = match worst(&survey.periods, |period| period.gaps, |period| percent(period, reaction)) {
        Some((peak, _)) if whole(percent(peak, reaction)) == "0" => html!(
            "The second share rounds to 0% in every half hour with {} gaps or more, so none is the worst.",
            ENOUGH_GAPS
        ),
        Some((peak, tie)) => {
            context.measure("worst_hour", peak.hour);
            context.measure("worst", percent(peak, reaction));
            html!(
                "The second share is greatest in the half hour from {}{}, at {}%.",
                clock(peak.hour),
                tie,
                whole(percent(peak, reaction)),
            )
        }
        None => too_few("half hour", "worst"),
    };
    let sentence = html!(
        "Of all gaps, {}% are under 3 s and {}% under {} s. {}",
        whole(under_rule),
        whole(under_reaction),
        reaction,
        peak,
    );
    let row = |period: &Period| {
        let shares = [reaction, RULE].map(|seconds| format!("{:.1}", percent(period, seconds)));
        [clock(period.hour), period.gaps.to_string()].into_iter().chain(shares).collect()
    };
    let headings =
        vec!["from".into(), "gaps".into(), format!("under {reaction} s (%)"), "under 3 s (%)".into()];
    Ok(Finding {
        title: "Close gaps by time of day",
        plot,
        headings,
        rows: survey.periods.iter().map(row).collect(),
        sentence,
    })
}
