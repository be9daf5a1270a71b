//! The equation language: text to a checked model.
