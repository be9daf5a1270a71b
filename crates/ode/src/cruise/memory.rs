//! What a cruise carries, laid end to end. It is read back, and by the instructions, in the order in which it was put.

/// More than any cruise carries.
const ROOM: usize = 64;

pub struct Memory {
    numbers: [f64; ROOM],
    length: usize,
    read: usize,
}

impl Memory {
    pub fn new() -> Self {
        Self { numbers: [0.0; ROOM], length: 0, read: 0 }
    }

    #[inline]
    pub fn put(&mut self, numbers: &[f64]) -> &mut Self {
        for &number in numbers {
            self.numbers[self.length] = number;
            self.length += 1;
        }
        self
    }

    pub fn all(&mut self) -> &mut [f64] {
        &mut self.numbers[..self.length]
    }

    #[inline]
    pub fn take<const COUNT: usize>(&mut self) -> [f64; COUNT] {
        let mut numbers = [0.0; COUNT];
        self.take_into(&mut numbers);
        numbers
    }

    #[inline]
    pub fn take_into(&mut self, numbers: &mut [f64]) {
        for number in numbers {
            *number = self.numbers[self.read];
            self.read += 1;
        }
    }
}
