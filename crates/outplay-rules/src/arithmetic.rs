//! The operations on ints. A fault is its message.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Complement,
    Not,
    Abs,
    Isqrt,
    Popcount,
    IsPrime,
    /// The number itself, which must not be negative.
    Natural,
    /// The number itself, which must be at least 2.
    Base,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    Gcd,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

pub type Outcome<T = i64> = Result<T, &'static str>;

pub const OVERFLOW: &str = "overflow: the result does not fit in 64 bits";
const NEGATIVE: &str = "the argument is negative";

impl Unary {
    #[inline]
    pub fn apply(self, a: i64) -> Outcome {
        match self {
            Self::Negate => a.checked_neg().ok_or(OVERFLOW),
            Self::Complement => Ok(!a),
            Self::Not => Ok(a ^ 1),
            Self::Abs => a.checked_abs().ok_or(OVERFLOW),
            Self::Isqrt => a.checked_isqrt().ok_or(NEGATIVE),
            Self::Popcount => u64::try_from(a).map(|a| a.count_ones().into()).map_err(|_| NEGATIVE),
            Self::IsPrime => Ok(u64::try_from(a).is_ok_and(is_prime).into()),
            Self::Natural => (a >= 0).then_some(a).ok_or(NEGATIVE),
            Self::Base => (a >= 2).then_some(a).ok_or("a base must be at least 2"),
        }
    }
}

impl Binary {
    pub fn is_comparison(self) -> bool {
        use Binary::*;
        matches!(self, Equal | Unequal | Less | AtMost | Greater | AtLeast)
    }

    pub fn apply(self, a: i64, b: i64) -> Outcome {
        self.apply_in_line(a, b)
    }

    #[inline(always)]
    pub(crate) fn apply_in_line(self, a: i64, b: i64) -> Outcome {
        // Rust rounds towards zero, and the language down.
        let is_rounded_up = || a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
        let result = match self {
            Self::Divide | Self::Remainder if b == 0 => return Err("division by zero"),
            Self::Power if b < 0 => return Err("the exponent is negative"),
            Self::ShiftLeft | Self::ShiftRight if !(0..64).contains(&b) => {
                return Err("a shift count must be in 0..63");
            }
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b).map(|near| near - i64::from(is_rounded_up())),
            Self::Remainder => Some(a.wrapping_rem(b) + if is_rounded_up() { b } else { 0 }),
            // Past 63 only the exponent's parity matters, or the result overflows.
            Self::Power => a.checked_pow(b.min(64 + b % 2) as u32),
            Self::And => Some(a & b),
            Self::Or => Some(a | b),
            Self::Xor => Some(a ^ b),
            Self::ShiftLeft => Some(a << b).filter(|shifted| shifted >> b == a),
            Self::ShiftRight => Some(a >> b),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Gcd => gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
            Self::Equal => Some((a == b).into()),
            Self::Unequal => Some((a != b).into()),
            Self::Less => Some((a < b).into()),
            Self::AtMost => Some((a <= b).into()),
            Self::Greater => Some((a > b).into()),
            Self::AtLeast => Some((a >= b).into()),
        };
        result.ok_or(OVERFLOW)
    }
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// As Miller-Rabin bases these settle every 64-bit number.
const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

fn times(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

fn is_prime(n: u64) -> bool {
    if let Some(&factor) = SMALL_PRIMES.iter().find(|&&prime| n.is_multiple_of(prime)) {
        return n == factor;
    } else if n < 41 * 41 {
        return n > 1;
    }
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> twos;
    let passes = |&base: &u64| {
        let power = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
            times(times(power, power, n), if odd >> bit & 1 == 1 { base } else { 1 }, n)
        });
        let squares = std::iter::successors(Some(power), |&power| Some(times(power, power, n)));
        power == 1 || squares.take(twos as usize).any(|power| power == n - 1)
    };
    let bases = match n {
        ..1_373_653 => 2,
        1_373_653..3_215_031_751 => 4,
        _ => SMALL_PRIMES.len(),
    };
    SMALL_PRIMES[..bases].iter().all(passes)
}

/// A prime factor of `n`, which is above 1. Pollard's rho takes milliseconds at most.
fn prime_factor(n: u64) -> u64 {
    if let Some(prime) = SMALL_PRIMES.into_iter().find(|&prime| n.is_multiple_of(prime)) {
        return prime;
    } else if is_prime(n) {
        return n;
    }
    let attempt = |shift: u64| {
        let step = |x: u64| (times(x, x, n) + shift) % n;
        let (mut slow, mut fast) = (2u64, step(2));
        while gcd(slow.abs_diff(fast), n) == 1 {
            (slow, fast) = (step(slow), step(step(fast)));
        }
        Some(gcd(slow.abs_diff(fast), n)).filter(|&factor| factor < n)
    };
    (1..).find_map(attempt).map_or(n, prime_factor)
}

pub fn divisors(n: i64) -> Outcome<Vec<i64>> {
    let mut rest = u64::try_from(n).map_err(|_| NEGATIVE)?;
    let mut found = Vec::from_iter((n > 0).then_some(1));
    while rest > 1 {
        let (prime, count) = (prime_factor(rest), found.len());
        while rest.is_multiple_of(prime) {
            rest /= prime;
            found.extend_from_within(found.len() - count..);
            found.iter_mut().rev().take(count).for_each(|divisor| *divisor *= prime as i64);
        }
    }
    found.sort_unstable();
    Ok(found)
}

/// The index of an entry in an ascending list, or else the list's length.
pub fn find(list: &[i64], entry: i64) -> i64 {
    // The vertices of a graph are often the numbers from 0.
    let is_own_index = usize::try_from(entry).is_ok_and(|index| list.get(index) == Some(&entry));
    if is_own_index { entry } else { list.binary_search(&entry).unwrap_or(list.len()) as i64 }
}

/// Lowest first.
pub fn digits(number: i64, base: i64) -> Outcome<impl Iterator<Item = i64>> {
    let (number, base) = (Unary::Natural.apply(number)?, Unary::Base.apply(base)?);
    let quotients = std::iter::successors(Some(number), move |rest| Some(rest / base));
    Ok(quotients.take_while(|&rest| rest > 0).map(move |rest| rest % base))
}

/// Whether `count` positive ints can add up to `total`.
pub fn has_partition(total: i64, count: i64) -> bool {
    (1..=total).contains(&count) || (total, count) == (0, 0)
}

/// Steps to the next ascending list of the same length and sum, if there is one (Hindenburg).
pub fn next_partition(parts: &mut [i64]) -> bool {
    let Some((last, others)) = parts.split_last_mut() else { return false };
    let Some(rising) = others.iter().rposition(|&part| *last - part >= 2) else { return false };
    let raised = others[rising] + 1;
    others[rising..].iter_mut().for_each(|part| *last += std::mem::replace(part, raised) - raised);
    true
}

/// The rough cost, in simple steps, of `divisors(n)` with this many found.
pub fn cost_of_divisors(n: i64, count: usize) -> u64 {
    32 * count as u64 + 64 * n.unsigned_abs().isqrt().isqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primes_and_divisors_equal_trial_division() {
        for n in (0..4000).chain(1_373_600..1_373_700) {
            let expected: Vec<i64> = (1..=n).filter(|divisor| n % divisor == 0).collect();
            assert_eq!(is_prime(n as u64), expected.len() == 2, "{n}");
            assert_eq!(divisors(n).unwrap(), expected);
        }
        assert!(!is_prime(3_215_031_751) && is_prime((1 << 61) - 1));
        let (p, q) = (2_147_483_647, 3_037_000_493);
        assert_eq!(divisors(p * q).unwrap(), [1, p, q, p * q]);
        assert_eq!(divisors(q * q).unwrap(), [1, q, q * q]);
    }

    #[test]
    fn results_equal_wide_arithmetic_or_overflow() {
        let edges = [i64::MIN, i64::MIN + 1, -64, -7, -2, -1, 0, 1, 2, 7, 62, 63, i64::MAX];
        for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
            let (wide_a, wide_b) = (i128::from(a), i128::from(b));
            let same = |op: Binary, wide: Option<i128>| {
                assert_eq!(
                    op.apply(a, b).ok(),
                    wide.and_then(|it| it.try_into().ok()),
                    "{a} {op:?} {b}"
                );
            };
            let floor = (wide_a * wide_b.signum()).checked_div_euclid(wide_b.abs());
            same(Binary::Divide, floor);
            same(Binary::Remainder, floor.map(|floor| wide_a - floor * wide_b));
            same(Binary::ShiftLeft, (0..64).contains(&b).then(|| wide_a << b));
            let exponent = u32::try_from(b.min(1001)).ok();
            same(Binary::Power, exponent.and_then(|exponent| wide_a.checked_pow(exponent)));
        }
    }
}
