//! LaTeX to MathML.

use math_core::{LatexToMathML, MathDisplay};

/// An error comes with its offset in `latex`.
pub fn to_mathml(latex: &str, display: MathDisplay) -> Result<String, (usize, String)> {
    let converted = LatexToMathML::default()
        .convert_with_local_state(latex, display)
        .map_err(|error| (error.0.start, format!("bad maths: {}", error.error_message())))?;
    if converted.warnings.has_any() {
        return Err((0, "bad maths: it refers to something that is not defined".to_owned()));
    }
    Ok(converted.mathml)
}
