mod diagrams;
mod equilibria;
mod maps;
mod phase;
mod vibration;
