//! What a cruise carries, laid end to end.
//!
//! Each part of a run has one function, `carry`, that names its numbers in the order of its instructions. It is called
//! once to load them before the cruise, and once more to take them back.

#[derive(Default)]
pub struct Memory {
    numbers: Vec<f64>,
    /// The place of the next number to be taken back. None while loading.
    next: Option<usize>,
}

impl Memory {
    pub fn begin_loading(&mut self) {
        const USUAL: usize = 64;
        self.numbers.clear();
        self.numbers.reserve(USUAL);
        self.next = None;
    }

    pub fn begin_unloading(&mut self) {
        self.next = Some(0);
    }

    pub fn is_unloading(&self) -> bool {
        self.next.is_some()
    }

    pub fn all(&mut self) -> &mut [f64] {
        &mut self.numbers
    }

    #[inline]
    pub fn number(&mut self, number: &mut f64) -> &mut Self {
        match &mut self.next {
            Some(next) => (*number, *next) = (self.numbers[*next], *next + 1),
            None => self.numbers.push(*number),
        }
        self
    }

    #[inline(never)]
    pub fn numbers(&mut self, numbers: &mut [f64]) -> &mut Self {
        numbers.iter_mut().for_each(|number| _ = self.number(number));
        self
    }

    /// Numbers that the cruise only reads.
    #[inline]
    pub fn given<const COUNT: usize>(&mut self, mut numbers: [f64; COUNT]) -> &mut Self {
        self.numbers(&mut numbers)
    }

    /// Counts that start from 0.
    #[inline]
    pub fn tallies<const COUNT: usize>(&mut self) -> [u64; COUNT] {
        let mut tallies = [0.0; COUNT];
        self.numbers(&mut tallies);
        tallies.map(|tally| tally as u64)
    }

    pub fn count(&mut self, count: &mut u32) -> &mut Self {
        let mut number = f64::from(*count);
        self.number(&mut number);
        *count = number as u32;
        self
    }

    /// As 0 or 1.
    pub fn flag(&mut self, flag: &mut bool) -> &mut Self {
        let mut number = f64::from(*flag);
        self.number(&mut number);
        *flag = number != 0.0;
        self
    }
}
