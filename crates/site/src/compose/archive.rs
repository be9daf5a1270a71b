//! Zip files, written and read.

use crate::Files;
use std::io::{Cursor, Read, Write};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const SIGNATURE: &[u8] = b"PK";

pub fn write(files: &Files) -> Option<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, SimpleFileOptions::DEFAULT.unix_permissions(0o644)).ok()?;
        archive.write_all(bytes).ok()?;
    }
    Some(archive.finish().ok()?.into_inner())
}

pub struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    /// `None` if the bytes are no zip file, and an error if they are a damaged one.
    pub fn open(bytes: &'a [u8]) -> Option<Result<Self, &'static str>> {
        let open = || ZipArchive::new(Cursor::new(bytes)).map(Self).or(Err("it is a damaged zip file"));
        bytes.starts_with(SIGNATURE).then(open)
    }

    /// Without folders, and the hidden files that macOS adds.
    pub fn names(&self) -> Vec<String> {
        let is_a_file =
            |name: &&str| name.rsplit('/').next().is_some_and(|own| !own.is_empty() && !own.starts_with('.'));
        self.0.file_names().filter(is_a_file).map(String::from).collect()
    }

    /// At most `most` bytes of one file.
    pub fn read(&mut self, name: &str, most: usize) -> Result<Vec<u8>, &'static str> {
        let mut bytes = Vec::new();
        let file = self.0.by_name(name).or(Err("it cannot be unpacked, and may have a password"))?;
        file.take(most as u64).read_to_end(&mut bytes).or(Err("it is damaged"))?;
        Ok(bytes)
    }
}
