//! Stands in for `lab::author`, with the same signatures, until that exists.

pub struct Problem {
    pub line: usize,
    pub message: String,
}

pub fn lab_html(source: &str, inline: &dyn Fn(&str) -> Result<String, String>) -> Result<String, Problem> {
    #[derive(serde::Deserialize)]
    struct Lab {
        id: String,
        title: String,
    }
    let Lab { id, title } = crate::fault::parse_toml("", 1, source)
        .map_err(|fault| Problem { line: fault.line.unwrap_or(1), message: fault.message })?;
    let title = inline(&title).map_err(|message| Problem { line: 1, message })?;
    Ok(format!(
        r#"<figure class="lab" data-lab="{id}" data-state="idle"><figcaption>{title}</figcaption></figure>"#
    ))
}

pub fn figure(source: &str) -> Result<String, String> {
    Err(format!("`{source}` cannot be computed yet"))
}
