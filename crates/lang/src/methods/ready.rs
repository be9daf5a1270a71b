//! Textbook methods that are not built in, as texts to start from.

/// A method's block, without its first line and its `end`.
pub struct Ready {
    pub name: &'static str,
    pub title: &'static str,
    body: &'static [&'static str],
}

impl Ready {
    pub fn text(&self) -> String {
        super::written::block(self.name, self.body.iter().copied())
    }
}

const fn ready(name: &'static str, title: &'static str, body: &'static [&'static str]) -> Ready {
    Ready { name, title, body }
}

#[rustfmt::skip]
pub const READY: [Ready; 13] = [
    ready("ralston", "Ralston", &[
        "k1 = f(t, y)",
        "k2 = f(t + 2h/3, y + 2h k1/3)",
        "y[n+1] = y + h (k1 + 3k2)/4",
    ]),
    ready("kutta3", "Kutta’s third order", &[
        "k1 = f(t, y)",
        "k2 = f(t + h/2, y + h k1/2)",
        "k3 = f(t + h, y + h (2k2 - k1))",
        "y[n+1] = y + h (k1 + 4k2 + k3)/6",
    ]),
    ready("three-eighths", "The 3/8 rule", &[
        "0   |",
        "1/3 | 1/3",
        "2/3 | -1/3  1",
        "1   | 1     -1   1",
        "    | 1/8   3/8  3/8  1/8",
    ]),
    ready("bogacki-shampine", "Bogacki–Shampine 3(2)", &[
        "0   |",
        "1/2 | 1/2",
        "3/4 | 0     3/4",
        "1   | 2/9   1/3  4/9",
        "    | 2/9   1/3  4/9  0",
        "    | 7/24  1/4  1/3  1/8",
    ]),
    ready("ab2", "AB2, two-step Adams–Bashforth", &["y[n+1] = y[n] + h (3f[n] - f[n-1])/2"]),
    ready("ab3", "AB3, three-step Adams–Bashforth", &["y[n+1] = y[n] + h (23f[n] - 16f[n-1] + 5f[n-2])/12"]),
    ready("am3", "AM3, two-step Adams–Moulton", &["y[n+1] = y[n] + h (5f[n+1] + 8f[n] - f[n-1])/12"]),
    ready("am4", "AM4, three-step Adams–Moulton", &[
        "y[n+1] = y[n] + h (9f[n+1] + 19f[n] - 5f[n-1] + f[n-2])/24",
    ]),
    ready("bdf3", "BDF3", &["11y[n+1] - 18y[n] + 9y[n-1] - 2y[n-2] = 6h f[n+1]"]),
    ready("bdf4", "BDF4", &["25y[n+1] - 48y[n] + 36y[n-1] - 16y[n-2] + 3y[n-3] = 12h f[n+1]"]),
    ready("leapfrog", "Leapfrog, or two-step midpoint", &["y[n+1] = y[n-1] + 2h f[n]"]),
    ready("implicit-midpoint", "Implicit midpoint", &[
        "k = f(t + h/2, y + h k/2)",
        "y[n+1] = y + h k",
    ]),
    ready("gauss2", "Two-stage Gauss–Legendre", &[
        "r = sqrt(3)/6",
        "k1 = f(t + (1/2 - r) h, y + h (k1/4 + (1/4 - r) k2))",
        "k2 = f(t + (1/2 + r) h, y + h ((1/4 + r) k1 + k2/4))",
        "y[n+1] = y + h (k1 + k2)/2",
    ]),
];
