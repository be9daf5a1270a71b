//! HTML that can only be built with text escaped.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Html(String);

/// Like `format!` with `{}` only. Text is escaped, numbers get four digits, and [`Html`] goes in as it is.
#[macro_export]
macro_rules! html {
    ($template:literal $(, $part:expr)* $(,)?) => {
        $crate::Html::fill($template, &[$(&$part),*])
    };
}

impl Html {
    /// Markup that our own code made, with any user's text in it already escaped.
    pub fn trusted(markup: impl Into<String>) -> Self {
        Self(markup.into())
    }

    /// Text as it must be written in markup that is made elsewhere.
    pub fn escape(text: &str) -> String {
        html!("{}", text).0
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, part: impl Part) {
        part.write(&mut self.0);
    }

    pub fn join(parts: impl IntoIterator<Item = Self>, separator: &'static str) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect::<Vec<_>>().join(separator))
    }

    /// The words without the tags, for labels that are only heard. Exponents read as `^`.
    pub fn plain(&self) -> String {
        let marked = self.0.replace("<sup>", "^");
        let words = marked.split('<').map(|run| run.split_once('>').map_or(run, |(_, words)| words));
        let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")];
        entities.iter().fold(words.collect(), |text: String, (entity, sign)| text.replace(entity, sign))
    }

    /// As [`Html::plain`], but fractions, powers and roots are written out in a line.
    pub fn spoken(&self) -> String {
        let words = Self(crate::spoken::in_a_line(&self.0)).plain();
        words.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// For a button, whose `aria-label` would have to repeat its visible signs. A title names it if it has no words.
    pub fn as_title(&self) -> Option<Self> {
        self.as_str().contains("<math").then(|| html!(" title=\"{}\"", self.spoken()))
    }

    /// The attribute that names a control with this label, if it holds a formula.
    pub fn as_name(&self) -> Option<Self> {
        self.as_str().contains("<math").then(|| html!(" aria-label=\"{}\"", self.spoken()))
    }

    #[doc(hidden)]
    pub fn fill(template: &str, parts: &[&dyn Part]) -> Self {
        debug_assert_eq!(template.matches("{}").count(), parts.len(), "{template}");
        let mut markup = String::new();
        for (index, run) in template.split("{}").enumerate() {
            markup.push_str(run);
            if let Some(part) = parts.get(index) {
                part.write(&mut markup);
            }
        }
        Self(markup)
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(parts: I) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

/// Something that can stand in HTML, as content or as a double-quoted attribute.
pub trait Part {
    fn write(&self, markup: &mut String);
}

impl Part for Html {
    fn write(&self, markup: &mut String) {
        markup.push_str(&self.0);
    }
}

impl Part for str {
    fn write(&self, markup: &mut String) {
        for sign in self.chars() {
            match sign {
                '<' => markup.push_str("&lt;"),
                '>' => markup.push_str("&gt;"),
                '"' => markup.push_str("&quot;"),
                '&' => markup.push_str("&amp;"),
                _ => markup.push(sign),
            }
        }
    }
}

impl Part for String {
    fn write(&self, markup: &mut String) {
        self.as_str().write(markup);
    }
}

impl Part for usize {
    fn write(&self, markup: &mut String) {
        markup.push_str(&self.to_string());
    }
}

impl<T: Part + ?Sized> Part for &T {
    fn write(&self, markup: &mut String) {
        (**self).write(markup);
    }
}

impl<T: Part> Part for Option<T> {
    fn write(&self, markup: &mut String) {
        if let Some(part) = self {
            part.write(markup);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_stays_text() {
        let inner = html!("<b>{}</b>", "<img src=\"x\"> & {}");
        assert_eq!(
            html!("<p>{} {}</p>", inner, 0.5).as_str(),
            "<p><b>&lt;img src=&quot;x&quot;&gt; &amp; {}</b> 0.5</p>"
        );
        assert_eq!(inner.plain(), "<img src=\"x\"> & {}");
        assert_eq!(html!("<mtext>y&#39; &amp;#39;</mtext>").plain(), "y' &#39;");
    }
}
