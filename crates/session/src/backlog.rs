//! What a lab leaves unwritten during a drag, so that the picture keeps up: its prose, and whatever cannot be seen.

use lab::Note;

/// What cannot be seen of a lab.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unseen {
    pub is_drawer_closed: bool,
    pub panels: Vec<usize>,
    /// A panel with a table, and the first of its rows that is scrolled out of sight below.
    pub rows: Vec<(usize, usize)>,
}

#[derive(Default)]
pub struct Backlog {
    /// None unless something may wait.
    pub unseen: Option<Unseen>,
    /// The notes that the page shows. None while it tells of a mistake instead.
    written: Option<Vec<Note>>,
    /// Whether they are no longer the display's.
    pub is_prose_behind: bool,
}

impl Backlog {
    /// Call before each writing, with the notes to be shown and, during a drag, what cannot be seen. Only the words of
    /// notes may wait: one that comes, goes or changes its tone has everything written.
    pub fn prepare(&mut self, notes: Option<&[Note]>, unseen: Option<Unseen>) {
        let is_alike = |(old, new): (&[Note], &[Note])| {
            old.len() == new.len()
                && old.iter().zip(new).all(|(old, new)| (old.tone, old.view) == (new.tone, new.view))
        };
        self.unseen = unseen.filter(|_| self.written.as_deref().zip(notes).is_some_and(is_alike));
        if self.unseen.is_none() {
            self.written = notes.map(<[Note]>::to_vec);
        }
        self.is_prose_behind = self.written.as_deref() != notes;
    }

    pub fn hides_panel(&self, panel: usize) -> bool {
        self.unseen.as_ref().is_some_and(|unseen| unseen.panels.contains(&panel))
    }

    pub(crate) fn hides_drawer(&self) -> bool {
        self.unseen.as_ref().is_some_and(|unseen| unseen.is_drawer_closed)
    }

    pub(crate) fn first_hidden_row(&self, panel: usize) -> Option<usize> {
        self.unseen.as_ref()?.rows.iter().find(|rows| rows.0 == panel).map(|rows| rows.1)
    }
}
