//! The set. Its methods do what those of `BTreeSet` do.

use crate::Sort;

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "Vec<T>"))]
pub struct SortedSet<T: Ord>(Vec<T>);

impl<T: Ord> SortedSet<T> {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter()
    }

    pub fn contains(&self, member: &T) -> bool {
        self.0.binary_search(member).is_ok()
    }

    /// Says whether it is new.
    pub fn insert(&mut self, member: T) -> bool {
        self.0.binary_search(&member).map_err(|place| self.0.insert(place, member)).is_err()
    }

    /// Says whether it was there.
    pub fn remove(&mut self, member: &T) -> bool {
        self.0.binary_search(member).map(|place| self.0.remove(place)).is_ok()
    }
}

impl<T: Ord> Default for SortedSet<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Ord> From<Vec<T>> for SortedSet<T> {
    fn from(mut members: Vec<T>) -> Self {
        members.order();
        members.dedup();
        Self(members)
    }
}

impl<T: Ord> FromIterator<T> for SortedSet<T> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        Vec::from_iter(members).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn it_changes_as_a_b_tree_does() {
        let first = [7, 3, 7, 1];
        let (mut set, mut tree) = (SortedSet::from_iter(first), BTreeSet::from(first));
        for turn in 0..200 {
            let member = (turn * turn + turn / 3) % 13;
            assert_eq!(set.contains(&member), tree.contains(&member));
            match turn % 3 {
                0 => assert_eq!(set.remove(&member), tree.remove(&member)),
                _ => assert_eq!(set.insert(member), tree.insert(member)),
            }
            assert!(set.iter().eq(&tree));
        }
    }
}
