//! What these tests often ask of their generator.

pub trait Draw {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T;
    fn bytes(&mut self, count: usize) -> Vec<u8>;
}

impl Draw for fastrand::Rng {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *self.choice(choices).unwrap()
    }

    fn bytes(&mut self, count: usize) -> Vec<u8> {
        (0..count).map(|_| self.u8(..)).collect()
    }
}
