//! A table of a model's equilibria, or of a map's fixed points, at every scale.

use super::kinds;
use super::listing::{Entry, Listing};
use lab::{Context, Html, Panel, Shown, Symbolic, Table, Tone, View, html, number};
use numeric::Complex;
use serde::{Deserialize, Serialize};
use study::dynamics::equilibria::Equilibrium;
use study::dynamics::field::{Field, is_linear};
use study::dynamics::linearisation::{Kind, Linearisation};
use study::dynamics::nature::Nature;
use study::dynamics::spectrum::eigenspaces;

/// A larger Jacobian would fill the panel.
const MOST_DETAILED: usize = 6;
/// In pixels: the headings, a line of a matrix, and the room round a row.
const HEIGHTS: [usize; 3] = [34, 19, 14];
const TALLEST: usize = 340;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Equilibria {
    /// Each row also has the Jacobian and the eigenvectors.
    pub details: bool,
}

impl View for Equilibria {
    fn needs_start(&self) -> bool {
        false
    }

    fn show(&self, context: &mut Context) -> Shown {
        let (n, is_map) = (context.model.unknowns().len(), context.model.is_discrete());
        let listing =
            if n == 2 && !is_map { Listing::of_plane(context)? } else { Listing::of_model(context)? };
        for entry in listing.entries.iter().filter(|_| !is_map) {
            if let Some(grounds) = kinds::grounds(&entry.nature, entry.equilibrium.linearisation.kind) {
                context.say(Tone::Plain, grounds);
            }
        }
        if listing.has_continuum && !is_map && is_linear(&context.model) {
            judge_continuum(context)?;
        }
        context.measure("equilibria_found", listing.entries.len() as f64);
        let (title, one) =
            if is_map { ("Fixed points", "fixed point") } else { ("Equilibria", "equilibrium") };
        // A workbench's section has this heading already.
        let title = if context.spec.is_workbench() && !is_map { "" } else { title };
        let details = self.details && n <= MOST_DETAILED;
        if self.details && !details && !listing.entries.is_empty() {
            let text = html!(
                "Jacobians and eigenvectors are shown for up to {} unknowns. On the command line, <code>slopewise equilibria</code> gives them for this model.",
                MOST_DETAILED
            );
            context.say(Tone::Plain, text);
        }
        let content = match listing.entries.is_empty() {
            true => html!("<p class=\"unsuited\" data-no-rows>No isolated {} was found.</p>", one),
            false => table(&listing, f64::from(is_map), details),
        };
        let rows = if details { listing.entries.len() * (n.max(2) * HEIGHTS[1] + HEIGHTS[2]) } else { 0 };
        let height = (HEIGHTS[0] + rows).clamp(180, TALLEST) as u16;
        let table = Some(context.table_of::<Equilibrium>());
        context.show(Panel { table, ..Panel::text(html!("{}", title), content).sized(12, height) });
        Ok(())
    }
}

/// All the equilibria of a linear system are of one kind.
fn judge_continuum(context: &mut Context) -> Shown {
    let (model, n) = (context.model.clone(), context.model.unknowns().len());
    let origin = vec![0.0; n];
    let case = Linearisation::at(&Field::whole(&model, vec![1.0; n]), &origin, true);
    let name = Nature::of(&mut context.study, &origin, &case)?.name;
    let values = eigenvalues(&case, 0.0);
    context.say(
        Tone::Plain,
        html!("The system is linear, with eigenvalues {}. Each equilibrium is <b>{}</b>.", values, name),
    );
    Ok(())
}

/// A map's linearisation is that of f(x) − x, so its `shift` is 1.
fn table(listing: &Listing, shift: f64, details: bool) -> Html {
    let words =
        [if shift == 0.0 { "eigenvalues" } else { "multipliers" }, "kind", "Jacobian", "eigenvectors"];
    let words = words[..if details { 4 } else { 2 }].iter().map(|word| html!("{}", *word));
    let mut table = Table::new(listing.axes.iter().map(Symbolic::symbol).chain(words).collect());
    for (index, Entry { equilibrium, nature, is_outside }) in listing.entries.iter().enumerate() {
        let case = &equilibrium.linearisation;
        let place = is_outside.then(|| html!("<small class=\"aside\"> outside the window</small>"));
        let mut cells: Vec<Html> = equilibrium.at.iter().map(|value| html!("{}", value)).collect();
        cells.extend([eigenvalues(case, shift), html!("{}{}", nature.name, place)]);
        cells.extend(
            details.then(|| [jacobian(case, shift), eigenvectors(case, shift)]).into_iter().flatten(),
        );
        table.row(index, cells);
    }
    table.html()
}

fn eigenvalues(case: &Linearisation, shift: f64) -> Html {
    if case.kind == Kind::NotSmooth || case.eigenvalues.len() == 2 && shift == 0.0 {
        return kinds::eigenvalues(case);
    }
    Html::join(
        case.eigenvalues.iter().filter(|one| one.im >= 0.0).map(|one| number::conjugates(one + shift)),
        ", ",
    )
}

fn jacobian(case: &Linearisation, shift: f64) -> Html {
    if case.kind == Kind::NotSmooth {
        return html!("<span class=\"jacobian\">none</span>");
    }
    let (n, entries) = (case.eigenvalues.len(), case.tidy_jacobian());
    let row = |i: usize| {
        let entry =
            |j: usize| html!("<span>{}</span>", entries[i * n + j] + if i == j { shift } else { 0.0 });
        html!("<span>{}</span>", Html::join((0..n).map(entry), " "))
    };
    html!("<span class=\"jacobian bracketed\">{}</span>", Html::join((0..n).map(row), " "))
}

fn eigenvectors(case: &Linearisation, shift: f64) -> Html {
    let number = |z: Complex| if z.im == 0.0 { html!("{}", z.re) } else { kinds::conjugates(z.re, z.im) };
    let lines = eigenspaces(case).into_iter().flat_map(|space| {
        space.vectors.into_iter().map(move |vector| {
            let entries = Html::join(vector.into_iter().map(number), ", ");
            html!("<span>({}) <small>for {}</small></span>", entries, number(space.value + shift))
        })
    });
    html!("<span class=\"eigenvectors\">{}</span>", Html::join(lines, " "))
}
