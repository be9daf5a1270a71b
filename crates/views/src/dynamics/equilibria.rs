//! A table of the equilibria in the window of the lab's phase plane or, with more unknowns, around its run.

use super::{framing, kinds};
use lab::{Context, Html, Panel, Shown, Stop, Symbolic, Table, Tone, View, html, number, style};
use serde::{Deserialize, Serialize};
use study::dynamics::around::{EquilibriaAround, MOST_UNKNOWNS};
use study::dynamics::equilibria::{EquilibriaIn, Equilibrium};
use study::dynamics::field::is_a_field;
use study::dynamics::linearisation::{Kind, Linearisation};

/// Beyond the plane, rows are long.
const MOST_LISTED: usize = 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Equilibria {}

impl View for Equilibria {
    fn needs_start(&self) -> bool {
        false
    }

    fn show(&self, context: &mut Context) -> Shown {
        if context.model.unknowns().len() > 2 {
            return beyond_the_plane(context);
        }
        let (plane, axes) = framing::plane(context)?;
        let found = context.study.find(EquilibriaIn(plane))?;
        for caveat in found.points.iter().filter_map(|one| caveat(one.linearisation.kind)) {
            context.say(Tone::Plain, html!("{}", caveat));
        }
        kinds::report_gaps(context, &found);
        context.measure("equilibria_found", found.points.len() as f64);
        let words = |case: &Linearisation| [kinds::eigenvalues(case), html!("{}", kinds::name(case))];
        let content = table(axes.iter().map(|axis| axis.symbol()), &found.points, words, " in this window");
        let panel = Panel::text(html!("Equilibria in the window"), content).sized(12, 180);
        let table = Some(context.table_of::<Equilibrium>());
        context.show(Panel { table, ..panel });
        Ok(())
    }
}

fn beyond_the_plane(context: &mut Context) -> Shown {
    if !is_a_field(&context.model) || context.model.unknowns().len() > MOST_UNKNOWNS {
        return Err(Stop::Unsuited(html!(
            "Equilibria are sought for autonomous differential equations with no delay or mode, and at most {} unknowns.",
            MOST_UNKNOWNS
        )));
    }
    let has_start = context.model.has_start();
    if has_start {
        // The student hears how the run that seeds the search ended.
        context.run(context.methods[0])?;
    }
    let found = context.study.find(EquilibriaAround(context.settings(context.methods[0])))?;
    if found.has_continuum {
        let text =
            html!("Many equilibria have a zero eigenvalue, as on a curve of them. They are not listed.");
        context.say(Tone::Plain, text);
    }
    context.measure("equilibria_found", found.points.len() as f64);
    context.say(Tone::Plain, html!(
        "The search is by Newton’s method, from points on and around {}. It can miss equilibria, and misses most that are not isolated, as when some total is conserved.",
 if has_start { "this run" } else { "a sample solution" }
    ));
    let names = context.model.unknowns().iter().map(|name| style::symbol(name));
    let content = table(names, &found.points[..found.points.len().min(MOST_LISTED)], stability, "");
    let title = if has_start { "Equilibria near the run" } else { "Equilibria" };
    context.show(Panel::text(html!("{}", title), content).sized(12, 180));
    Ok(())
}

/// `words` gives the eigenvalues and the kind.
fn table(
    names: impl Iterator<Item = Html>,
    points: &[Equilibrium],
    words: fn(&Linearisation) -> [Html; 2],
    place: &str,
) -> Html {
    if points.is_empty() {
        return html!("<p class=\"unsuited\">No isolated equilibrium was found{}.</p>", place);
    }
    let mut table = Table::new(names.chain([html!("eigenvalues"), html!("kind")]).collect());
    for (index, one) in points.iter().enumerate() {
        let cells = one.at.iter().map(|value| html!("{}", value)).chain(words(&one.linearisation));
        table.row(index, cells);
    }
    table.html()
}

/// Beyond the plane, only stability is named, and one growing direction decides that.
fn stability(case: &Linearisation) -> [Html; 2] {
    let kind = match case.decaying_and_growing() {
        (1.., 1..) => "unstable: saddle",
        (0, 1..) => "unstable",
        _ => kinds::family(case).1,
    };
    let each = case.eigenvalues.iter().filter(|one| one.im >= 0.0).map(|&one| number::conjugates(one));
    [if case.kind == Kind::NotSmooth { html!("none") } else { Html::join(each, ", ") }, html!("{}", kind)]
}

/// Why it is undecided, if it is.
fn caveat(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::ImaginaryPair => Some(
            "Imaginary eigenvalues leave an equilibrium undecided: the nonlinear terms may keep it a centre, or make it a slow spiral.",
        ),
        Kind::ZeroEigenvalue => Some(
            "A zero eigenvalue leaves the kind of an equilibrium undecided: along its eigenvector, the nonlinear terms rule.",
        ),
        Kind::NotSmooth => Some(
            "Where the field has no derivative there is no linearisation, so the equilibrium is undecided.",
        ),
        _ => None,
    }
}
