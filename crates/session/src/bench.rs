//! A lab as a goal sees it.

use crate::Lab;
use crate::editor::skeleton;
use lab::Bench;
use lab::number::Known;

impl Bench for Lab {
    fn is_ready(&self) -> bool {
        self.status() == "ready"
    }

    fn has_own_equations(&self) -> bool {
        skeleton(&self.state.text) == skeleton(&self.spec.model)
    }

    fn methods(&self) -> &[String] {
        &self.state.methods
    }

    fn known(&self) -> Known {
        let controls = self.controls().into_iter();
        let controls = controls
            .map(|control| (control.key.rsplit(':').next().unwrap_or_default().into(), control.value));
        controls.chain(self.display.measures.clone()).collect()
    }

    /// The lab's own equations go without saying, since a platform keeps little.
    fn setup(&self) -> String {
        let mut snapshot = self.snapshot();
        if snapshot.text == self.spec.model {
            snapshot.text.clear();
        }
        snapshot.write("", 0.0)
    }
}
