//! The browser shell: DOM, canvas and worker.
