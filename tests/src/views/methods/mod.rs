mod adaptive;
mod cost;
mod implicit;
mod multistep;
mod own;
mod steps;
mod studies;
