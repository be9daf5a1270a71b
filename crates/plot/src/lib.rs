//! Plain-data figures, drawn on any plotters backend.
