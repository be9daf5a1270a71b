mod diagrams;
mod equilibria;
mod maps;
mod phase;
mod transfer;
mod vibration;
