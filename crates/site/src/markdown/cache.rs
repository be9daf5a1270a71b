//! Labs and questions that have been worked out, so that the composer redoes only the block that was changed.

use crate::author::Problem;
use course::question::Question;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use views::Block;

/// More than the longest lesson and a homework have together.
const MOST_KEPT: usize = 150;

#[derive(Default)]
pub struct Cache {
    /// Each with its HTML.
    pub labs: Memo<(Block, String)>,
    pub questions: Memo<Question>,
    pub question_html: Memo<String>,
}

pub struct Memo<T>(RefCell<Shelves<T>>);

/// What has been used since the newer shelf was last full, and what was used before that.
type Shelves<T> = [HashMap<String, Result<Rc<T>, Problem>>; 2];

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T> Memo<T> {
    pub fn get(&self, source: &str, make: impl FnOnce() -> Result<T, Problem>) -> Result<Rc<T>, Problem> {
        let kept = self.0.borrow().iter().find_map(|shelf| shelf.get(source).cloned());
        let made = kept.unwrap_or_else(|| make().map(Rc::new));
        let [newer, older] = &mut *self.0.borrow_mut();
        if newer.len() >= MOST_KEPT {
            *older = std::mem::take(newer);
        }
        newer.insert(source.into(), made.clone());
        made
    }
}
