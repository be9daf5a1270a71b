//! The address bar, the clipboard and files, for a lab that is kept or shared.

use crate::mount::Mounted;
use crate::storage::Area::{Local, Session};
use crate::{dom, download, field, upload};
use js_sys::Promise;
use lab::Share;
use session::share::{Desk, Effect, Keeper, MOST_BYTES, Storage, link};
use wasm_bindgen::prelude::*;
use web_sys::{Event, HtmlElement, HtmlInputElement};

#[wasm_bindgen]
extern "C" {
    /// Throws where the page is not secure, since there is then no clipboard.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    fn write_to_clipboard(text: &str) -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_namespace = history, js_name = replaceState)]
    fn replace_address(state: JsValue, title: &str, address: &str) -> Result<(), JsValue>;
}

/// The page's address, and its fragment.
fn address() -> (String, String) {
    let whole = dom::document().url().unwrap_or_default();
    let (page, fragment) = whole.split_once('#').unwrap_or((&whole, ""));
    (page.into(), fragment.into())
}

/// Otherwise a reload would bring back the link in place of what was made of it.
pub fn drop_link() {
    let (page, fragment) = address();
    if link::value(&fragment, "state").is_some() {
        let _ = replace_address(JsValue::NULL, "", &page);
    }
}

/// Takes on the state that the address or the storage holds for this lab.
pub fn arrive(mounted: &mut Mounted) {
    let (page, fragment) = address();
    mounted.lab.sharing.page = page.split('?').next().unwrap_or(&page).into();
    if mounted.lab.embed(&fragment) {
        return;
    }
    let storage = Storage { shelf: Box::new(Local), tab: Box::new(Session), now: js_sys::Date::now };
    if mounted.lab.spec.is_workbench() {
        mounted.desk = Some(Desk::open(storage, &mut mounted.lab, &fragment));
    } else if mounted.lab.spec.has_equations() {
        mounted.keeper = Some(Keeper::open(storage, &mut mounted.lab));
        // The student must see which equations the picture is of.
        if let (true, Some(drawer)) =
            (mounted.lab.sharing.is_restored, dom::find(&mounted.element, ".lab-drawer"))
        {
            let _ = drawer.toggle_attribute_with_force("open", !mounted.lab.spec.editor_first);
        }
    }
}

pub fn follow_link(mounted: &mut Mounted, _: &Event) -> Option<()> {
    let is_opened = mounted.desk.as_mut()?.follow(&mut mounted.lab, &address().1);
    if is_opened {
        mounted.start_over()
    } else {
        mounted.render()
    }
    Some(())
}

/// Another tab has changed the storage.
pub fn list_models(mounted: &mut Mounted, _: &Event) -> Option<()> {
    dom::find(&mounted.element, ".share-lists")?;
    mounted.desk.as_ref()?.list(&mut mounted.lab);
    mounted.render();
    Some(())
}

pub fn save_on_enter(mounted: &mut Mounted, event: &Event) -> Option<()> {
    let is_name = event.target()? == dom::find(&mounted.element, ".share-name")?.into();
    (is_name && dom::is_enter(event)).then(|| press(mounted, &Share::Save))
}

pub fn press(mounted: &mut Mounted, command: &Share) {
    let name = dom::find(&mounted.element, ".share-name").and_then(|field| field::value(&field));
    if dom::find(&mounted.element, ".share-tray").is_none() {
        mounted.lab.sharing.height = mounted.element.client_height() as usize + 24;
    }
    let effect = match &mut mounted.desk {
        Some(desk) => desk.command(&mut mounted.lab, command, &name.unwrap_or_default()),
        None => mounted.lab.share(command),
    };
    carry_out(mounted, effect);
    if let (true, Some(field)) = (*command == Share::Save, dom::find(&mounted.element, ".share-name")) {
        drop_link();
        field.unchecked_ref::<HtmlInputElement>().set_value(&mounted.lab.sharing.name);
    }
    // A button that has gone would leave the keyboard at the top of the page.
    let is_adrift = dom::find(&mounted.element, ":focus").is_none();
    let havens: &[&str] = match command {
        Share::New => &["textarea"],
        _ if is_adrift => &[".share-notice button", "[data-share]"],
        _ => &[],
    };
    if let Some(haven) = havens.iter().find_map(|selector| dom::find(&mounted.element, selector)) {
        let _ = haven.unchecked_ref::<HtmlElement>().focus();
    }
}

pub fn import(mounted: &mut Mounted, input: &HtmlInputElement) -> Option<()> {
    let owner = mounted.handle.clone();
    upload::read_text(
        input,
        MOST_BYTES,
        "it is larger than the limit of 10 MB",
        Box::new(move |name, text| {
            owner.with(|mounted| {
                if let Some(desk) = &mut mounted.desk {
                    let effect = desk.import(&mut mounted.lab, &name, text);
                    carry_out(mounted, effect);
                }
            })
        }),
    )
}

fn carry_out(mounted: &mut Mounted, effect: Effect) {
    match effect {
        Effect::Nothing => {}
        Effect::Solve => {
            drop_link();
            return mounted.start_over();
        }
        Effect::Copy(text) => copy(mounted, &text),
        Effect::Download { name, text } => download::save(&name, "text/plain", text.as_bytes()),
    }
    mounted.render();
}

fn copy(mounted: &Mounted, text: &str) {
    let owner = mounted.handle.clone();
    let promise = write_to_clipboard(text).unwrap_or_else(|error| Promise::reject(&error));
    dom::when_settled(&promise, move |error| {
        owner.with(|mounted| {
            mounted.lab.sharing.copied = Some(error.is_undefined());
            mounted.render();
            if let (false, Some(field)) = (error.is_undefined(), dom::find(&mounted.element, ".share-text")) {
                field.unchecked_ref::<HtmlInputElement>().select();
            }
        })
    });
}
