//! The work on one question, and how two copies of it are joined.

use numeric::{SortedMap, SortedSet};
use serde::{Deserialize, Serialize};

/// Far longer than any answer, and short enough that a paste cannot fill the store.
pub const LONGEST_ENTRY: usize = 2000;

/// The best that has been done in any variant. It never falls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    #[default]
    Open,
    /// Answered rightly, but only with that variant's solution seen.
    AfterSolution,
    Solved,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Record", into = "Record")]
pub struct Answered {
    pub standing: Standing,
    /// The variant in view.
    pub variant: usize,
    /// By variant, for those in which something is typed.
    pub entries: SortedMap<usize, Vec<String>>,
    /// The variants whose solution has been opened.
    pub solutions_seen: SortedSet<usize>,
    /// It was missed or needed its solution, and has not since been answered at the first try.
    pub is_to_revise: bool,
}

impl Answered {
    pub fn set_entries(&mut self, variant: usize, entries: Vec<String>) {
        match entries.iter().all(String::is_empty) {
            true => self.entries.remove(&variant),
            false => self.entries.insert(variant, entries),
        };
    }

    pub fn solve(&mut self, variant: usize) {
        let has_seen = self.solutions_seen.contains(&variant);
        self.standing = self.standing.max(if has_seen { Standing::AfterSolution } else { Standing::Solved });
    }

    fn has_needed_a_solution(&self) -> bool {
        self.standing != Standing::Solved && !self.solutions_seen.is_empty()
    }

    /// What never goes back, and the variant in view if nothing is typed in this one.
    fn join(&mut self, theirs: &Self, may_turn: bool) {
        self.standing = self.standing.max(theirs.standing);
        self.solutions_seen =
            self.solutions_seen.iter().chain(theirs.solutions_seen.iter()).copied().collect();
        if may_turn && !self.entries.contains_key(&self.variant) {
            self.variant = theirs.variant;
        }
    }

    /// A three-way merge: a field that has been changed here since `base` stays, and the rest are theirs.
    pub fn rebase(&mut self, base: &Self, theirs: &Self) {
        self.join(theirs, self.variant == base.variant);
        if self.is_to_revise == base.is_to_revise {
            self.is_to_revise = theirs.is_to_revise;
        }
        let variants: SortedSet<usize> = self.entries.keys().chain(theirs.entries.keys()).copied().collect();
        for &variant in variants.iter() {
            let [ours, base, theirs] =
                [&*self, base, theirs].map(|work| work.entries.get(&variant).cloned().unwrap_or_default());
            let field = |entries: &[String], index: usize| entries.get(index).cloned().unwrap_or_default();
            let pick = |index| {
                field(if field(&ours, index) == field(&base, index) { &theirs } else { &ours }, index)
            };
            let fields = if ours == base || ours.is_empty() { theirs.len() } else { ours.len() };
            self.set_entries(variant, (0..fields).map(pick).collect());
        }
    }

    /// What is typed here stays, and `theirs` fills the blanks. Says whether it has other answers.
    pub(super) fn fill_from(&mut self, theirs: &Self) -> bool {
        self.is_to_revise |= theirs.is_to_revise && self.standing != Standing::Solved;
        self.join(theirs, true);
        let mut differs = false;
        for (variant, entries) in &theirs.entries {
            let ours = self.entries.get_or_insert_with(*variant, || entries.clone());
            let is_alike = ours.len() == entries.len();
            for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| !entry.is_empty()) {
                match ours.get_mut(index).filter(|_| is_alike) {
                    Some(own) if own.is_empty() || own == entry => own.clone_from(entry),
                    _ => differs = true,
                }
            }
        }
        differs
    }
}

/// As it is written. Version 1 had the first three fields only.
#[derive(Serialize, Deserialize)]
struct Record {
    solved: bool,
    variant: usize,
    entries: Vec<String>,
    #[serde(default)]
    solved_after_solution: bool,
    #[serde(default)]
    solutions_seen: SortedSet<usize>,
    #[serde(default)]
    other_entries: SortedMap<usize, Vec<String>>,
    /// Written only where it differs from what the other fields suggest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    revise: Option<bool>,
}

impl From<Record> for Answered {
    fn from(record: Record) -> Self {
        let standing = match (record.solved, record.solved_after_solution) {
            (true, _) => Standing::Solved,
            (_, true) => Standing::AfterSolution,
            _ => Standing::Open,
        };
        let Record { variant, solutions_seen, .. } = record;
        let mut work =
            Self { standing, variant, solutions_seen, entries: SortedMap::new(), is_to_revise: false };
        work.is_to_revise = record.revise.unwrap_or(work.has_needed_a_solution());
        for (variant, entries) in record.other_entries.into_iter().chain([(variant, record.entries)]) {
            work.set_entries(variant, entries);
        }
        work
    }
}

impl From<Answered> for Record {
    fn from(mut work: Answered) -> Self {
        for entry in work.entries.values_mut().flatten() {
            entry.truncate(entry.floor_char_boundary(LONGEST_ENTRY));
        }
        Self {
            revise: Some(work.is_to_revise).filter(|&own| own != work.has_needed_a_solution()),
            solved: work.standing == Standing::Solved,
            variant: work.variant,
            entries: work.entries.remove(&work.variant).unwrap_or_default(),
            solved_after_solution: work.standing == Standing::AfterSolution,
            solutions_seen: work.solutions_seen,
            other_entries: work.entries,
        }
    }
}
