mod diagrams;
mod maps;
mod phase;
mod vibration;
