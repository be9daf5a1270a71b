//! Sets a page in its template from `templates/`.

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, context};

use crate::assets::Names;
use crate::page::Page;
use crate::syllabus::Course;
use crate::{Fault, Files, Program, files_in, text};

pub struct Templates<'a>(Environment<'a>);

impl<'a> Templates<'a> {
    pub fn load(sources: &'a Files) -> Result<Self, Fault> {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        for (name, path) in files_in(sources, "templates") {
            environment.add_template(name, text(sources, path)?).map_err(|error| template_fault(&error))?;
        }
        Ok(Self(environment))
    }

    /// `more` holds what only this page's layout needs.
    pub fn render(
        &self,
        page: &Page,
        course: &Course,
        assets: &Names,
        program: &Program,
        more: Value,
    ) -> Result<String, Fault> {
        let template = self
            .0
            .get_template(&format!("{}.html", page.layout))
            .map_err(|_| Fault::new(&page.path, 1, format!("there is no layout `{}`", page.layout)))?;
        let values = context! {
            page => Serde(page),
            course => Serde(course),
            place => Serde(course.place(&page.name)),
            assets => Serde(assets),
            program => Serde(program),
            ..more
        };
        template.render(values).map_err(|error| template_fault(&error))
    }

    /// A file that is no page.
    pub fn fill(&self, name: &str, values: Value) -> Result<String, Fault> {
        self.0.get_template(name).and_then(|own| own.render(values)).map_err(|error| template_fault(&error))
    }
}

fn template_fault(error: &minijinja::Error) -> Fault {
    let path = format!("templates/{}", error.name().unwrap_or_default());
    Fault { path, line: error.line(), message: error.to_string() }
}
