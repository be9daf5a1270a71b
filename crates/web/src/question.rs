//! One question on the page.

use crate::storage::Area::Local;
use crate::{dom, field, morph, mount};
use course::question::{Button, Question, Sitting};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Element, EventTarget, KeyboardEvent};

struct Mounted {
    element: Element,
    form: Element,
    lesson: String,
    sitting: Sitting,
}

pub fn mount(element: Element, lesson: String) -> Option<()> {
    let question = Question::from_json(&dom::find(&element, "script")?.text_content()?)?;
    let form = dom::find(&element, "form")?;
    let mut mounted = Mounted { element, form: form.clone(), lesson, sitting: Sitting::new(question) };
    mounted.wake();
    let shared = Rc::new(RefCell::new(mounted));
    let on = |target: &EventTarget, name: &str, handler: dom::Handler<Mounted>| {
        dom::handle(shared.clone(), target, name, handler)
    };
    on(&form, "input", |question, event| {
        question.take_entry(&dom::target(event)?)?;
        question.save(false);
        Some(())
    });
    on(&form, "click", |question, event| {
        question.press(Button::named(&dom::target_with(event, "data-press")?.1)?);
        Some(())
    });
    on(&form, "keydown", |question, event| {
        let (field, _) = dom::target_with(event, "data-field").filter(|_| dom::is_enter(event))?;
        // In a field of several lines, Enter alone starts the next.
        event
            .dyn_ref::<KeyboardEvent>()
            .filter(|key| key.ctrl_key() || key.meta_key() || field.tag_name() != "TEXTAREA")?;
        event.prevent_default();
        question.press(Button::Check);
        Some(())
    });
    // Another tab may have worked on it or imported it, even while this page was away in the history.
    for name in ["storage", "pageshow"] {
        on(&dom::window(), name, |question, _| {
            if question.sitting.load(&Local, &question.lesson) {
                question.render();
            }
            Some(())
        });
    }
    Some(())
}

impl Mounted {
    /// What was done before the wasm arrived comes before what was saved.
    fn wake(&mut self) {
        for field in dom::all(&self.form, "[type=text], textarea, :checked") {
            self.take_entry(&field);
        }
        if dom::find(&self.form, ".solution[open]").is_some() {
            self.sitting.press(Button::Solution, None);
        }
        self.save(false);
    }

    fn take_entry(&mut self, field: &Element) -> Option<()> {
        self.sitting.enter(field.get_attribute("data-field")?.parse().ok()?, field::value(field)?);
        Some(())
    }

    fn press(&mut self, button: Button) {
        let lab = self.sitting.lab().and_then(mount::find);
        mount::as_bench(lab, |lab| self.sitting.press(button, lab));
        self.save(button == Button::Replace);
    }

    fn save(&mut self, replace: bool) {
        self.sitting.save(&Local, &self.lesson, replace);
        self.render();
    }

    fn render(&self) {
        dom::set(&self.element, "data-state", self.sitting.filled().state());
        morph::morph(&self.form, course::question::form(&self.sitting).as_str());
    }
}
