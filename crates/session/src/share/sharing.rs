//! What a lab shows about keeping and sharing: its trays and its notice.

use super::{Flaw, Snapshot, link};
use lab::store::Trouble;
use lab::{Command, Html, Share, Spec, Tone, html};

#[derive(Default)]
pub struct Sharing {
    /// The page's whole address, without a fragment.
    pub page: String,
    /// The lab's height in CSS pixels, which a frame for it should have.
    pub height: usize,
    /// The lab no longer shows what was built into the page.
    pub is_restored: bool,
    /// In a frame, the state that Reset returns to.
    pub(crate) embedded: Option<Snapshot>,
    pub(crate) tray: Option<Tray>,
    /// Whether the clipboard took what the tray offers, once it has been asked to.
    pub copied: Option<bool>,
    pub(crate) notice: Option<Notice>,
    /// Why the draft is not being kept.
    pub(crate) trouble: Option<Trouble>,
    pub(crate) models: Vec<Listed>,
    pub(crate) drafts: Vec<Listed>,
    /// The name that the model was last opened or saved under.
    pub name: String,
    /// The model's index among the slides of a presentation, and their number.
    pub slide: [usize; 2],
}

/// What has been pulled out from under the lab's buttons.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tray {
    Link,
    Embed,
    Models,
}

pub(crate) struct Notice {
    pub tone: Tone,
    pub text: Html,
    /// A command, and the words on its button.
    pub offer: Option<(Command, &'static str)>,
}

/// A line in the list of named models or of drafts.
pub(crate) struct Listed {
    pub key: String,
    pub title: String,
    pub remark: String,
    pub is_readable: bool,
}

/// What the page must do after a command, besides showing the lab again.
#[derive(Debug, PartialEq)]
pub enum Effect {
    Nothing,
    Solve,
    Copy(String),
    Download { name: String, text: String },
}

impl Sharing {
    pub(super) fn say(&mut self, tone: Tone, text: Html) {
        self.offer(tone, text, None);
    }

    pub(super) fn offer(&mut self, tone: Tone, text: Html, offer: Option<(Command, &'static str)>) {
        self.notice = Some(Notice { tone, text, offer });
    }

    pub(crate) fn refuse_frame(&mut self, flaw: Flaw) {
        let text = html!(
            "This frame’s address cannot be opened, because {}. The lab is shown as it normally starts.",
            flaw.cause()
        );
        self.say(Tone::Failure, text);
    }

    fn toggle(&mut self, tray: Tray) {
        (self.tray, self.copied) = ((self.tray != Some(tray)).then_some(tray), None);
    }

    /// Those that need storage are the [`Desk`](super::Desk)'s, and do nothing here.
    pub(crate) fn command(&mut self, command: &Share, spec: &Spec, state: &Snapshot) -> Effect {
        match command {
            Share::Link => self.tray = Some(Tray::Link),
            Share::Embed => self.toggle(Tray::Embed),
            Share::Models => self.toggle(Tray::Models),
            Share::Close => self.tray = None,
            Share::Dismiss => self.notice = None,
            _ => {}
        }
        let copies = matches!(command, Share::Link | Share::Copy);
        copies.then(|| self.offered_text(spec, state)).flatten().map_or(Effect::Nothing, Effect::Copy)
    }

    /// The link or the snippet that the tray offers, unless the state is too large for one.
    pub(crate) fn offered_text(&self, spec: &Spec, state: &Snapshot) -> Option<String> {
        let (page, state) = (&self.page, link::field(state)?);
        if self.tray != Some(Tray::Embed) {
            return Some(format!("{page}#{state}"));
        }
        let address = format!("{page}#embed={}&{state}", spec.id);
        Some(crate::export::iframe(&address, &spec.title.plain(), self.height))
    }
}
