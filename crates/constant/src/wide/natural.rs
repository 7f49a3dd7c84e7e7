//! Natural numbers of any size, with as much arithmetic as rounding needs.

use std::cmp::Ordering;

/// Digits of 32 bits, the lowest first, and none that is zero at the end.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub(super) struct Natural(Vec<u32>);

impl From<u128> for Natural {
    fn from(value: u128) -> Self {
        Self((0..4).map(|index| (value >> (32 * index)) as u32).collect()).trimmed()
    }
}

impl Ord for Natural {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0
            .len()
            .cmp(&other.0.len())
            .then_with(|| self.0.iter().rev().cmp(other.0.iter().rev()))
    }
}

impl PartialOrd for Natural {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Natural {
    pub fn bits(&self) -> i32 {
        self.0
            .last()
            .map_or(0, |top| 32 * self.0.len() as i32 - top.leading_zeros() as i32)
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.combined(other, 1)
    }

    /// The other must not be greater.
    pub fn minus(&self, other: &Self) -> Self {
        self.combined(other, -1)
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut digits = vec![0; self.0.len() + other.0.len()];
        for (row, &factor) in other.0.iter().enumerate() {
            let mut carry = 0;
            for (digit, &own) in digits[row..].iter_mut().zip(&self.0) {
                let sum = u64::from(own) * u64::from(factor) + u64::from(*digit) + carry;
                (*digit, carry) = (sum as u32, sum >> 32);
            }
            digits[row + self.0.len()] = carry as u32;
        }
        Self(digits).trimmed()
    }

    /// Times 2 to the `count`, if that is positive.
    pub fn shifted(&self, count: i32) -> Self {
        let count = count.max(0) as usize;
        Self([vec![0; count / 32], self.times(&Self(vec![1 << (count % 32)])).0].concat()).trimmed()
    }

    pub fn power(&self, exponent: u32) -> Self {
        (0..u32::BITS).rev().fold(Self::from(1), |result, bit| {
            let square = result.times(&result);
            if exponent >> bit & 1 == 1 {
                square.times(self)
            } else {
                square
            }
        })
    }

    fn combined(&self, other: &Self, sign: i64) -> Self {
        let digit = |number: &Self, index: usize| i64::from(number.0.get(index).copied().unwrap_or(0));
        let mut carry = 0;
        let digits = (0..=self.0.len().max(other.0.len())).map(|index| {
            let sum = digit(self, index) + sign * digit(other, index) + carry;
            carry = sum >> 32;
            sum as u32
        });
        Self(digits.collect()).trimmed()
    }

    fn trimmed(mut self) -> Self {
        while self.0.pop_if(|top| *top == 0).is_some() {}
        self
    }
}
