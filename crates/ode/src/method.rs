//! The catalogue of methods.

/// A handle into the catalogue of methods. The default is `auto`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Method(u8);

const NAMES: [&str; 15] = [
    "auto",
    "euler",
    "heun",
    "midpoint",
    "rk4",
    "ab4",
    "abm4",
    "backward-euler",
    "trapezoid",
    "bdf2",
    "verlet",
    "rkf45",
    "dopri5",
    "dop853",
    "radau5",
];

impl Method {
    /// Every method.
    pub fn all() -> impl Iterator<Item = Method> {
        (0..NAMES.len() as u8).map(Method)
    }
    /// The method of this name.
    pub fn from_name(name: &str) -> Option<Method> {
        Method::all().find(|method| method.name() == name)
    }
    /// The name that selects it, such as `backward-euler`.
    pub fn name(self) -> &'static str {
        NAMES[self.0 as usize]
    }
}
