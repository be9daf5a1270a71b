//! Menus and tick boxes with which the student chooses what a plot shows.

use lab::{AXIS, Context, Entry, Shown, html, style};
use study::{Quantity, boundary};

const MOST_IN_A_MENU: usize = 200;
const MOST_TICK_BOXES: usize = 16;

/// One menu for each of `directions`. They start on the unknowns in order, and then on time.
pub fn chosen_axes(context: &mut Context, plot: &str, directions: &[&str]) -> Shown<Vec<Quantity>> {
    let mut names: Vec<String> = context.model.columns().iter().take(MOST_IN_A_MENU).cloned().collect();
    names.rotate_left(1);
    let axis = |(index, direction): (usize, &&str)| {
        let default = if index < context.model.unknowns().len() { index } else { names.len() - 1 };
        menu(context, plot, direction, &names, default)
    };
    directions.iter().enumerate().map(axis).collect()
}

/// A menu of the model's columns, if it has more than one.
pub fn chosen_quantity(context: &mut Context, plot: &str) -> Shown<Quantity> {
    let names: Vec<String> = context.model.columns().iter().skip(1).take(MOST_IN_A_MENU).cloned().collect();
    if let [only] = &names[..] { context.quantity(only) } else { menu(context, plot, "show", &names, 0) }
}

fn menu(context: &mut Context, plot: &str, role: &str, names: &[String], default: usize) -> Shown<Quantity> {
    let entries = names.iter().map(Entry::named).collect();
    let chosen = context.dials.menu(&format!("{AXIS}{plot}-{role}"), html!("{}", role), default, entries);
    context.quantity(&names[chosen])
}

/// A tick box for each of the model's columns. The unknowns start ticked, up to `most`, or with no start
/// the first alone, since it has several samples. A constant that is found has no curve.
pub fn ticked_quantities(context: &mut Context, most: usize) -> Shown<Vec<Quantity>> {
    let (columns, unknowns) = (context.model.columns()[1..].to_vec(), context.model.unknowns().len());
    let model = context.model.clone();
    // Of a large family, only the first few members are offered, to leave room for the named quantities.
    let offered = columns
        .iter()
        .enumerate()
        .filter(|&(index, _)| !(most..unknowns).contains(&index) && !boundary::is_found(&model, index));
    let at_first = if study::is_posed(&model) { unknowns } else { 1 };
    let mut ticked = Vec::new();
    for (index, name) in offered.take(MOST_TICK_BOXES) {
        if columns.len() == 1 + model.boundary().map_or(0, |own| own.found().len())
            || context.dials.toggle(
                &format!("plot-{name}"),
                style::symbol(name),
                index < at_first && boundary::is_shown_first(&model, index),
            )
        {
            ticked.push(context.quantity(name)?);
        }
    }
    Ok(ticked)
}
