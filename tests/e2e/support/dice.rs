//! Random numbers that are the same on every run. `FAULT_SEED` chooses others.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

pub struct Dice(TestRng);

impl Dice {
    pub fn new(stream: u8) -> Self {
        let mut seed = [stream; 32];
        seed[..8].copy_from_slice(&setting("FAULT_SEED", 1).to_le_bytes());
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &seed))
    }

    pub fn below(&mut self, limit: u64) -> u64 {
        self.0.next_u64() % limit
    }
}
