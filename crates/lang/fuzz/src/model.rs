//! Feeds arbitrary text to the language. From `crates/lang`:
//!
//! `cargo fuzz run model --sanitizer none -- -max_total_time=600 -timeout=5`
#![no_main]

#[path = "../../tests/all/any_text.rs"]
mod any_text;

libfuzzer_sys::fuzz_target!(|text: &str| any_text::exercise(text));
