//! Rational numbers with no error, and their rounding to a floating format.

use std::cmp::Ordering;

use usn_model::Dyadic;

use super::natural::Natural;
use crate::memory::Datum;

/// A binary floating format of IEEE 754.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Format {
    /// With the leading bit.
    pub precision: i32,
    pub max_exponent: i32,
}

impl Format {
    pub const DOUBLE: Self = Self {
        precision: 53,
        max_exponent: 1023,
    };

    /// The exponent of the least number above zero.
    fn least_exponent(self) -> i32 {
        2 - self.max_exponent - self.precision
    }
}

/// `numerator` over `denominator`, times 2 to the `exponent`.
pub(super) struct Exact {
    pub is_negative: bool,
    pub numerator: Natural,
    pub denominator: Natural,
    pub exponent: i32,
}

impl From<Dyadic> for Exact {
    fn from(
        Dyadic {
            is_negative,
            mantissa,
            exponent,
        }: Dyadic,
    ) -> Self {
        Self {
            is_negative,
            numerator: mantissa.into(),
            denominator: 1.into(),
            exponent,
        }
    }
}

impl Exact {
    pub fn sum(left: Dyadic, right: Dyadic) -> Self {
        let exponent = left.exponent.min(right.exponent);
        let [first, second] = [left, right].map(|it| Natural::from(it.mantissa).shifted(it.exponent - exponent));
        let (is_negative, numerator) = match first.cmp(&second) {
            _ if left.is_negative == right.is_negative => (left.is_negative, first.plus(&second)),
            Ordering::Less => (right.is_negative, second.minus(&first)),
            order => (left.is_negative && order.is_gt(), first.minus(&second)),
        };
        Self {
            is_negative,
            numerator,
            denominator: 1.into(),
            exponent,
        }
    }

    pub fn product(left: Dyadic, right: Dyadic) -> Self {
        Self {
            is_negative: left.is_negative != right.is_negative,
            numerator: Natural::from(left.mantissa).times(&right.mantissa.into()),
            denominator: 1.into(),
            exponent: left.exponent + right.exponent,
        }
    }

    pub fn quotient(left: Dyadic, right: Dyadic) -> Self {
        Self {
            is_negative: left.is_negative != right.is_negative,
            numerator: left.mantissa.into(),
            denominator: right.mantissa.into(),
            exponent: left.exponent - right.exponent,
        }
    }

    /// How it compares with zero.
    pub fn sign(&self) -> Ordering {
        match self.numerator.bits() {
            0 => Ordering::Equal,
            _ if self.is_negative => Ordering::Less,
            _ => Ordering::Greater,
        }
    }

    /// The nearest value of the format, or on a tie the even one.
    pub fn rounded<'a>(&self, format: Format) -> Datum<'a> {
        let signed = |magnitude: f64| Datum::Float(if self.is_negative { -magnitude } else { magnitude });
        // The quotient is scaled to lie from 1 up to 2, and then gives one bit at a time.
        let excess = self.numerator.bits() - self.denominator.bits();
        let (mut rest, unit) = (self.numerator.shifted(-excess), self.denominator.shifted(excess));
        let mut leading = self.exponent + excess;
        if rest < unit {
            (rest, leading) = (rest.shifted(1), leading - 1);
        }
        let last = (leading + 1 - format.precision).max(format.least_exponent());
        let mut bits = 0u128;
        for _ in last - 1..=leading {
            let is_set = rest >= unit;
            bits = bits << 1 | u128::from(is_set);
            rest = if is_set { rest.minus(&unit) } else { rest }.shifted(1);
        }
        let rounds_up = bits & 1 == 1 && (rest.bits() > 0 || bits & 2 != 0);
        let mantissa = (bits >> 1) + u128::from(rounds_up);
        if mantissa == 0 {
            return signed(0.0);
        }
        let (leading, zeros) = (last + mantissa.ilog2() as i32, mantissa.trailing_zeros());
        let (mantissa, exponent) = (mantissa >> zeros, last + zeros as i32);
        let double = Format::DOUBLE;
        if leading > format.max_exponent {
            signed(f64::INFINITY)
        } else if leading > double.max_exponent
            || exponent < (leading + 1 - double.precision).max(double.least_exponent())
        {
            Datum::Wide(Box::new(Dyadic {
                is_negative: self.is_negative,
                mantissa,
                exponent,
            }))
        } else {
            signed(mantissa as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
        }
    }
}
