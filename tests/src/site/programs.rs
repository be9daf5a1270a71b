//! Holds the programs in the lessons to the output printed under them. `./dev test` provides SciPy.

use crate::{blocks, pages};
use std::process::Command;

fn printed_by(script: &str, page: &str) -> String {
    let output = Command::new(std::env::var("SCIPY_PYTHON").unwrap_or("python3".into()))
        .args(["-c", script])
        .output()
        .expect("this needs Python with SciPy, which ./dev test provides");
    assert!(output.status.success(), "{page}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).replace("\r\n", "\n")
}

#[test]
fn every_program_prints_what_its_lesson_shows() {
    let mut found = 0;
    for (page, markdown) in pages() {
        // A program may use what the earlier ones of its lesson define, so they run again before it.
        let (mut script, mut shown) = (String::new(), String::new());
        for program in blocks(&markdown, "python") {
            let fenced = format!("```python\n{program}\n```\n");
            let (_, after) = markdown.split_once(&fenced).expect(&page);
            assert!(after.starts_with("\n```text\n"), "{page}: a `text` block must follow\n{program}");
            script.extend([program, "\n"]);
            shown.extend([blocks(after, "text")[0], "\n"]);
            assert_eq!(printed_by(&script, &page), shown, "{page}");
            found += 1;
        }
    }
    assert!(found > 0 || std::env::var("ONLY_PAGES").is_ok(), "no lesson has a program");
}
