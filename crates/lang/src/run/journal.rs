//! What events have done to the mode and the parameters, so that any row can be read in its own setting.

use crate::model::Model;

/// Changes are listed with the number of events that had fired once they were made.
pub struct Journal {
    pub events: usize,
    modes: Vec<(usize, usize)>,
    /// One list for each parameter that actions set.
    changes: Vec<Vec<(usize, f64)>>,
    entries: usize,
    /// What each firing will take in the finished result.
    pub event_bytes: usize,
}

impl Journal {
    pub fn new(model: &Model) -> Journal {
        let changes =
            model.shape.assigned.iter().map(|&index| vec![(0, model.start.values[index])]).collect();
        let event_bytes = size_of::<super::Event>() + 2 * size_of_val(model.initial_state());
        Journal { event_bytes, events: 0, modes: vec![(0, model.start.mode)], changes, entries: 0 }
    }

    pub fn record_mode(&mut self, mode: usize) {
        self.entries += 1;
        self.modes.push((self.events, mode));
    }

    pub fn record_parameter(&mut self, model: &Model, index: usize, value: f64) {
        self.entries += 1;
        self.changes[model.shape.assigned.partition_point(|&other| other < index)].push((self.events, value));
    }

    pub fn bytes(&self) -> usize {
        self.entries * size_of::<(usize, f64)>() + self.events * self.event_bytes
    }

    pub fn mode_after(&self, events: usize) -> usize {
        self.modes[self.modes.partition_point(|change| change.0 <= events) - 1].1
    }

    pub fn restore(&self, model: &Model, events: usize, parameters: &mut [f64]) {
        for (&index, changes) in model.shape.assigned.iter().zip(&self.changes) {
            parameters[index] = changes[changes.partition_point(|change| change.0 <= events) - 1].1;
        }
    }
}
