//! Letting go of rows that will not be read, so that a long run's memory is flat.

use super::Run;
use crate::Options;
use crate::rhs::Context;

/// The diagnosis of a pole looks back over the latest rows. So many are kept, if they fit in an eighth of the memory.
const RECENT: usize = 1 << 14;
/// That of a fixed step makes a run of its own.
const RECENT_IF_FIXED: usize = 1 << 9;
/// It also asks roughly where the solution was long before, so one row is kept from each of so many parts of the span.
const PARTS: f64 = 1024.0;

pub struct Thinning {
    /// The number of rows at which they are next thinned.
    pub due: usize,
    recent: usize,
}

impl Thinning {
    pub fn new(options: &Options, context: &Context, adapts: bool) -> Self {
        let recent = if adapts { RECENT } else { RECENT_IF_FIXED };
        let recent = recent.min(options.max_memory / 8 / context.path.row_bytes()).max(2);
        // A delay reads old rows.
        let thins = options.only_read && options.read_at.is_some() && context.past.values.is_empty();
        Self { due: if thins { 2 * recent } else { usize::MAX }, recent }
    }
}

impl Run {
    #[cold]
    pub(super) fn thin(&mut self, context: &mut Context) {
        let (path, recent) = (&context.path, self.thinning.recent);
        let parts = PARTS.min(recent as f64) / context.span;
        let part = |row: usize| ((path.time(row) - context.start).abs() * parts) as usize;
        let is_wanted = |row: usize| row == 0 || row + recent >= path.len() || part(row) != part(row - 1);
        let mut kept: Vec<bool> = (0..path.len()).map(is_wanted).collect();
        for row in self.options.read_at.iter().flatten().filter_map(|&t| path.row_at(t)) {
            kept.iter_mut().skip(row).take(2).for_each(|end| *end = true);
        }
        let events = self.events.iter_mut().flat_map(|event| [&mut event.before, &mut event.after]);
        let marked: Vec<&mut usize> = events.chain([&mut self.reset_row]).collect();
        marked.iter().for_each(|row| kept[**row] = true);
        let rows: Vec<usize> = (0..path.len()).filter(|&row| kept[row]).collect();
        marked.into_iter().for_each(|row| *row = rows.partition_point(|other| other < row));
        context.path.keep_only(&rows);
        self.thinning.due = rows.len() + recent.max(rows.len() / 2);
    }
}
