//! What labs do: state in, figures, tables and sentences out.
