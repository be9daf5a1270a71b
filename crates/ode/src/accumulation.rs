//! Whether a sequence of times converges, and to what. Both Zeno behaviour and blow-up come down to this.

/// Aitken's estimate of the limit of three times whose gaps shrink.
pub fn aitken([a, b, c]: [f64; 3]) -> Option<f64> {
    let ratio = (c - b) / (b - a);
    (0.0..0.995).contains(&ratio).then(|| c + (c - b) * ratio / (1.0 - ratio))
}

/// The limit of a sequence, from five equally spaced terms, if they show that it has one.
///
/// Shrinking gaps are not enough: those of ln n shrink too. What counts is how Aitken's estimate drifts as
/// the sequence advances. For geometric gaps it stands still. For gaps like n⁻ᵖ it moves 1/p as fast as
/// the sequence, which therefore catches it just when p > 1, and the drift says where.
pub fn limit([a, b, c, d, e]: [f64; 5]) -> Option<f64> {
    let estimates = [aitken([a, b, c])?, aitken([b, c, d])?, aitken([c, d, e])?];
    let earlier = (estimates[1] - estimates[0]) / (d - c);
    let drift = (estimates[2] - estimates[1]) / (e - d);
    let steady = (drift - earlier).abs() < 0.1 * (1.0 - drift);
    (drift < 0.9 && steady).then(|| e + (estimates[2] - e) / (1.0 - drift))
}
