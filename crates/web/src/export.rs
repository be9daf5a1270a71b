//! The buttons that save a lab's solution, its model and its plots.

use crate::mount::Mounted;
use crate::runner::{NO_TOOLS, News, NoWorker, Runner};
use crate::stage::Stage;
use crate::{download, theme};
use errand::Errand;
use lab::Save;
use session::Answer;
use session::export::{self, Export};

pub fn press(mounted: &mut Mounted, save: Save) -> Option<()> {
    let export = match save {
        Save::Table(index) => {
            let errand = export::table(&mut mounted.lab, index);
            write(mounted, errand);
            return Some(());
        }
        Save::Svg(panel) => return export::svg(&mounted.lab, panel, &theme::light()).map(download::file),
        Save::Png(panel) => return save_png(mounted, panel),
        Save::Csv => Export::Csv,
        Save::Scipy => Export::Scipy,
    };
    match mounted.exporter.run(&export::job(&mut mounted.lab, export)?) {
        Ok(None) => mounted.render(),
        Ok(answer) => take_export(mounted, answer),
        Err(NoWorker) => take_export(mounted, None),
    }
    Some(())
}

pub fn hear(mounted: &mut Mounted, news: News<Answer>) {
    match news {
        News::Progress(_) => {}
        News::Answer(answer, _) => take_export(mounted, Some(answer)),
        News::Lost => take_export(mounted, None),
    }
}

fn take_export(mounted: &mut Mounted, answer: Option<Answer>) {
    let errand = export::accept(&mut mounted.lab, answer);
    write(mounted, errand);
}

fn write(mounted: &mut Mounted, errand: Option<Errand>) {
    mounted.render();
    let (Some(errand), owner) = (errand, mounted.handle.clone()) else { return };
    Runner::once(&errand, move |reply| {
        owner.with(|mounted| {
            export::receive(&mut mounted.lab, reply.ok_or(NO_TOOLS)).into_iter().for_each(download::file);
            mounted.render();
        });
    });
}

fn save_png(mounted: &Mounted, panel: usize) -> Option<()> {
    let picture = export::picture(&mounted.lab, panel)?;
    let mut stage = Stage::of_one(&picture.heading, picture.plot, theme::light())?;
    stage.draw(mounted.lab.time(), "")?;
    download::png(format!("{}.png", picture.name), &stage.captioned(&picture.above, &picture.below)?)
}
