//! SplitMix64 (Steele, Lea and Flood, 2014): random bits that are the same on every machine.

/// What the state gains at each draw.
pub const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// The draw that follows `state`.
pub fn draw(state: u64) -> u64 {
    let z = state.wrapping_add(GAMMA);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_draws_from_zero_are_the_published_ones() {
        assert_eq!([0, GAMMA].map(draw), [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }
}
