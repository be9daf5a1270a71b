//! Turns a lab's DOM events into actions. Listeners sit on the lab's element, so they outlive its contents.

use crate::mount::{Mounted, Shared};
use crate::{dom, editing, export, field, framing, pace, playback, pointer, share, upload};
use lab::{Change, Command, Field, Share};
use session::Action;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    Event, EventTarget, IntersectionObserver, IntersectionObserverEntry, MouseEvent, ResizeObserver,
};

type Handler = dom::Handler<Mounted>;

pub fn listen(shared: &Shared) {
    let element = shared.borrow().element.clone();
    let on = |target: &EventTarget, name: &str, handler: Handler| {
        dom::handle(shared.clone(), target, name, handler)
    };
    let restyle: Handler = |mounted, _| {
        mounted.painter.restyle(&mounted.lab);
        None
    };
    on(&element, "input", input);
    on(&element, "click", click);
    on(&element, "keydown", editing::undo_by_key);
    on(&element, "beforeinput", editing::undo_by_menu);
    on(&element, "keydown", share::save_on_enter);
    on(&element, "keydown", |mounted, event| {
        // A menu that opens can swallow the pointer's release.
        mounted.announcer.release();
        pointer::nudge(mounted, event).or_else(|| pointer::submit(mounted, event))
    });
    on(&element, "pointerdown", |mounted, event| {
        mounted.announcer.is_held = true;
        mounted.lab.history.end_stroke();
        pointer::press_down(mounted, event).or_else(|| {
            framing::begin_pull(mounted, event);
            framing::read_out(mounted, event);
            pointer::point_at(mounted, event)
        })
    });
    on(&element, "pointermove", |mounted, event| {
        framing::keep_pulling(mounted, event).or_else(|| pointer::point_at(mounted, event));
        framing::read_out(mounted, event)
    });
    for name in ["pointerup", "pointercancel"] {
        on(&element, name, |mounted, event| {
            mounted.pull.iter_mut().for_each(|pull| pull.is_held = false);
            pointer::let_go(mounted, event)
        });
        on(&dom::window(), name, |mounted, _| {
            pace::rest(mounted);
            mounted.announcer.release()
        });
    }
    if shared.borrow().lab.spec.is_workbench() {
        on(&element, "wheel", framing::zoom);
        on(&dom::window(), "hashchange", share::follow_link);
        on(&dom::window(), "storage", share::list_models);
    }
    on(&element, "mouseleave", |mounted, event| {
        mounted.painter.light(&mounted.lab, None, false);
        framing::read_out(mounted, event)
    });
    // Zooming, or moving to another screen, changes the pixel ratio and fires `resize`.
    on(&dom::window(), "resize", |mounted, _| {
        mounted.painter.refit(&mounted.lab);
        None
    });
    for name in ["themechange", "afterprint"] {
        on(&dom::window(), name, restyle);
    }
    on(&dom::window(), "beforeprint", |mounted, _| {
        mounted.painter.restyle_for_print(&mounted.lab);
        None
    });
    on(&dom::document().fonts(), "loadingdone", restyle);
    for query in ["(prefers-color-scheme: dark)", "print"] {
        if let Ok(Some(media)) = dom::window().match_media(query) {
            on(&media, "change", restyle);
        }
    }
    observe(shared);
}

fn observe(shared: &Shared) {
    let element = shared.borrow().element.clone();
    let (resized, seen) = (shared.borrow().handle.clone(), shared.clone());
    let on_resize =
        dom::forever(move |_: JsValue| resized.with(|mounted| mounted.painter.refit(&mounted.lab)));
    if let Ok(observer) = ResizeObserver::new(&on_resize) {
        observer.observe(&element);
    }
    let on_scroll = dom::forever(move |entries: js_sys::Array| {
        let mut mounted = seen.borrow_mut();
        mounted.playback.is_on_screen =
            entries.at(-1).unchecked_into::<IntersectionObserverEntry>().is_intersecting();
        playback::keep_playing(&mut mounted);
    });
    if let Ok(observer) = IntersectionObserver::new(&on_scroll) {
        observer.observe(&element);
    }
}

/// That of the button or field where the event began.
fn command(event: &Event) -> Option<Command> {
    Command::ATTRIBUTES.iter().find_map(|name| Command::read(name, &dom::target_with(event, name)?.1))
}

fn input(mounted: &mut Mounted, event: &Event) -> Option<()> {
    let field = dom::target(event)?;
    if field.has_attribute("data-file") {
        return upload::take(field.unchecked_ref(), mounted.handle.clone());
    }
    if field.has_attribute("data-import") {
        return share::import(mounted, field.unchecked_ref());
    }
    let text = field::value(&field)?;
    if let Some(Command::Clock(transport)) = command(event) {
        playback::command(mounted, transport, Some(text.parse().ok()?));
    } else if let Some(name) = field.get_attribute("data-slide") {
        mounted.act(Action::Slide { name, position: text.parse().ok()? });
    } else {
        mounted.act(Action::Enter { field: Field::named(&field.get_attribute("name")?), text });
    }
    Some(())
}

fn click(mounted: &mut Mounted, event: &Event) -> Option<()> {
    if mounted.is_click_spent && event.dyn_ref::<MouseEvent>().is_some_and(|click| click.detail() > 1) {
        event.prevent_default();
        return None;
    }
    let (target, command) = (dom::target(event)?, command(event));
    // These buttons go away or move the page when they are pressed.
    mounted.is_click_spent = match command {
        Some(Command::Share(Share::Previous | Share::Next)) => false,
        Some(Command::Share(_) | Command::Change(Change::RemoveMethod(_) | Change::Fix(_))) => true,
        _ => matches!(target.closest(".share-notice button"), Ok(Some(_))),
    };
    match command {
        Some(Command::Change(fix @ Change::Fix(_))) => editing::fix(mounted, event, fix)?,
        Some(Command::Change(change)) => mounted.act(Action::Press(change)),
        Some(Command::Cancel) => mounted.cancel(),
        Some(Command::Data(panel)) => {
            mounted.lab.toggle_data(panel);
            mounted.render();
        }
        Some(Command::Clock(transport)) => playback::command(mounted, transport, None),
        Some(Command::Save(save)) => export::press(mounted, save)?,
        Some(Command::Share(command)) => share::press(mounted, &command),
        None if mounted.pull.take().is_some_and(|pull| pull.has_moved) => {}
        None => pointer::click_plot(mounted, event)?,
    }
    Some(())
}
