//! Builds the pages from Markdown.
