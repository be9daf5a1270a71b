//! Menus and tick boxes with which the student chooses what a plot shows.

use crate::context::{Context, Quantity, Shown};
use crate::control::Kind;
use crate::framing::AXIS;
use crate::state::key;
use crate::{Html, style};

const MOST_IN_A_MENU: usize = 200;
const MOST_TICK_BOXES: usize = 16;

impl Context<'_> {
    pub fn menu(&mut self, name: &str, label: Html, default: usize, options: Vec<String>) -> usize {
        let chosen = match self.state.choices.get(&key::dial(name)) {
            Some(words) => options.iter().position(|option| option == words),
            None => Some(self.dial(name, default as f64) as usize).filter(|&index| index < options.len()),
        };
        let index = chosen.unwrap_or(default);
        self.offer(name, label, index as f64, Kind::Menu(options));
        index
    }

    /// Whether the student has chosen from this menu.
    pub fn is_chosen(&self, name: &str) -> bool {
        self.state.choices.contains_key(&key::dial(name)) || self.dial(name, -1.0) >= 0.0
    }

    /// One menu for each of `directions`. They start on the unknowns in order, and then on time.
    pub fn chosen_axes(&mut self, plot: &str, directions: &[&str]) -> Shown<Vec<Quantity>> {
        let mut names: Vec<String> = self.model.columns().iter().take(MOST_IN_A_MENU).cloned().collect();
        names.rotate_left(1);
        let axis = |(index, direction): (usize, &&str)| {
            let default = if index < self.model.unknowns().len() { index } else { names.len() - 1 };
            let chosen = self.menu(
                &format!("{AXIS}{plot}-{direction}"),
                html!("{}", direction),
                default,
                names.clone(),
            );
            self.quantity(&names[chosen])
        };
        directions.iter().enumerate().map(axis).collect()
    }

    /// A menu of the model's columns, if it has more than one.
    pub fn chosen_quantity(&mut self, plot: &str) -> Shown<Quantity> {
        let names: Vec<String> = self.model.columns().iter().skip(1).take(MOST_IN_A_MENU).cloned().collect();
        let chosen = match names.len() {
            1 => 0,
            _ => self.menu(&format!("{AXIS}{plot}-show"), html!("show"), 0, names.clone()),
        };
        self.quantity(&names[chosen])
    }

    /// A tick box for each of the model's columns. The unknowns start ticked, up to `most`.
    pub fn ticked_quantities(&mut self, most: usize) -> Shown<Vec<Quantity>> {
        let (columns, unknowns) = (self.model.columns()[1..].to_vec(), self.model.unknowns().len());
        // Of a large family, only the first few members are offered, to leave room for the named quantities.
        let offered = columns.iter().enumerate().filter(|(index, _)| !(most..unknowns).contains(index));
        let mut ticked = Vec::new();
        for (index, name) in offered.take(MOST_TICK_BOXES) {
            if columns.len() == 1
                || self.toggle(&format!("plot-{name}"), style::symbol(name), index < unknowns)
            {
                ticked.push(self.quantity(name)?);
            }
        }
        Ok(ticked)
    }
}
