//! The names of a lab's fields, which are written and read back here alone.

use crate::html::Part;

/// Something that is typed in, or a menu. In HTML it stands as the value of `name`.
#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Equations,
    /// Of observations.
    Table,
    /// One of the [texts](crate::State::texts), by its key.
    Words(String),
    Method(usize),
    /// One coordinate of a point that is typed for a view.
    Point {
        view: usize,
        axis: usize,
    },
    /// By its [`key`](crate::key).
    Number(String),
}

impl Field {
    pub fn named(name: &str) -> Self {
        let indices: Vec<usize> = name.split(':').filter_map(|part| part.parse().ok()).collect();
        match (name.split(':').next(), &indices[..]) {
            (Some("text"), []) => Self::Equations,
            (Some("table"), []) => Self::Table,
            _ if crate::key::TEXTS.contains(&name) => Self::Words(name.into()),
            (Some("method"), &[index]) => Self::Method(index),
            (Some("point"), &[view, axis]) => Self::Point { view, axis },
            _ => Self::Number(name.into()),
        }
    }
}

impl Part for Field {
    fn write(&self, markup: &mut String) {
        match self {
            Self::Equations => "text".write(markup),
            Self::Table => "table".write(markup),
            Self::Method(index) => format!("method:{index}").write(markup),
            Self::Point { view, axis } => format!("point:{view}:{axis}").write(markup),
            Self::Number(key) | Self::Words(key) => key.write(markup),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_is_known_by_its_name() {
        let numbers = ["step", "set:text", "set:method:1"].map(|key| Field::Number(key.into()));
        let others = [Field::Equations, Field::Table, Field::Method(2), Field::Point { view: 3, axis: 1 }];
        for field in numbers.into_iter().chain(others) {
            assert_eq!(Field::named(html!("{}", field).as_str()), field);
        }
    }
}
