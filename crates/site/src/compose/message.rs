//! What passes between the composer's page and its worker: a line of JSON, and then the bytes of any files.
//! Both ends are always the same build, so nothing is versioned.

use super::{Composer, Homework, Report, Upload, archive};
use crate::{Faults, Files};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Message {
    request: Request,
    files: Vec<Attached>,
}

#[derive(Deserialize)]
struct Attached {
    name: String,
    size: usize,
    /// Why the page could not read it.
    trouble: Option<String>,
}

/// A zip's request comes with the files that the kit lists as shipped.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    /// The text of the one file.
    Text,
    PreviewLesson(String),
    ZipLesson(String),
    /// From its JSON, as the next two.
    PreviewHomework(String),
    ZipHomework(String),
    /// With the homeworks that the browser keeps.
    Mark(Vec<String>),
    LabBlock {
        fragment: String,
        markdown: String,
    },
}

pub fn answer(composer: &Composer, message: &[u8], report: Report) -> Option<Vec<u8>> {
    let (line, rest) = message.split_at(message.iter().position(|&byte| byte == b'\n')?);
    let Message { request, files } = serde_json::from_slice(line).ok()?;
    let mut rest = &rest[1..];
    let detach = |Attached { name, size, trouble }| {
        let bytes = rest.split_off(..size)?.to_vec();
        Some(Upload { name, bytes: trouble.map_or(Ok(bytes), Err) })
    };
    let mut uploads: Vec<Upload> = files.into_iter().map(detach).collect::<Option<_>>()?;
    let homework =
        |json: &str| Homework::read(json).unwrap_or(Err("it is not a homework")).map_err(String::from);

    let mut zip = Vec::new();
    let reply: Result<Value, String> = match request {
        Request::Text => uploads.pop()?.bytes.and_then(|bytes| {
            let text = sheet::decode(&bytes).map_err(|cause| cause.to_string())?;
            Ok(json!(sheet::with_plain_breaks(&text)))
        }),
        Request::PreviewLesson(markdown) => Ok(json!(composer.preview_lesson(&markdown, report))),
        Request::PreviewHomework(json) => {
            homework(&json).map(|own| json!(composer.preview_homework(&own, report)))
        }
        Request::ZipLesson(markdown) => pack(composer.lesson_files(&markdown, report), uploads, &mut zip),
        Request::ZipHomework(json) => {
            homework(&json).and_then(|own| pack(composer.homework_files(&own, report), uploads, &mut zip))
        }
        Request::Mark(known) => Ok(json!(composer.mark(&known, uploads, report))),
        Request::LabBlock { fragment, markdown } => composer.lab_block(&fragment, &markdown).map(Value::from),
    };
    Some([serde_json::to_vec(&reply).ok()?, vec![b'\n'], zip].concat())
}

fn pack(made: Result<Files, Faults>, shipped: Vec<Upload>, zip: &mut Vec<u8>) -> Result<Value, String> {
    let mut files = made.or(Err("it has mistakes, which are listed beside it"))?;
    for Upload { name, bytes } in shipped {
        files.insert(name, bytes?);
    }
    *zip = archive::write(&files).ok_or("the zip file could not be written")?;
    Ok(Value::Null)
}
