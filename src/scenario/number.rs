//! Numbers as people type and read them.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Error, Result, grouped, limits, printable};

const BILLION: u64 = 1_000_000_000;

/// A number from 0 to 1,000,000 with nine decimal places, so that 1.1 × 10 is exactly 11.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Decimal(u64);

impl Decimal {
    /// Exactly 0.
    pub const ZERO: Self = Self(0);
    /// Exactly 1.
    pub const ONE: Self = Self(BILLION);

    pub(crate) const fn from_hundredths(hundredths: u32) -> Self {
        Self(hundredths as u64 * (BILLION / 100))
    }

    pub(crate) fn billionths(self) -> u128 {
        self.0.into()
    }

    /// The nearest floating-point number.
    pub fn get(self) -> f64 {
        self.0 as f64 / BILLION as f64
    }

    /// Its whole part.
    pub fn floor(self) -> u64 {
        self.0 / BILLION
    }

    /// Whether it has no fraction.
    pub fn is_whole(self) -> bool {
        self.0.is_multiple_of(BILLION)
    }

    /// `self` × `count`, to the nearest whole number, halves up.
    pub(crate) fn times_rounded(self, count: u64) -> u64 {
        let product = (self.billionths() * u128::from(count) + u128::from(BILLION / 2)) / u128::from(BILLION);
        product.try_into().unwrap_or(u64::MAX)
    }
}

impl TryFrom<f64> for Decimal {
    type Error = Error;

    fn try_from(value: f64) -> Result<Self> {
        if !(0.0..=limits::DECIMAL as f64).contains(&value) {
            return Err(Error::Invalid(format!("{value:?} is outside the limit of 0 to {}", grouped(limits::DECIMAL))));
        }
        // A tiny weight must not turn into 0, which drains a node.
        Ok(Self(((value * BILLION as f64).round() as u64).max((value > 0.0).into())))
    }
}

impl From<Decimal> for f64 {
    fn from(decimal: Decimal) -> Self {
        decimal.get()
    }
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // "1,250" is a thousand and more in one country and one and a quarter in the next.
        let value: f64 = text.trim().replace('_', "").parse().map_err(|_| {
            Error::Invalid(format!("'{}' is not a number; write it like 2, 0.5 or 1250", printable(text)))
        })?;
        value.try_into()
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// Reads `10000`, `10_000`, `10,000`, `10k` or `1.5M`.
pub fn parse_count(text: &str) -> Result<u64> {
    let lower = text.trim().to_ascii_lowercase().replace('_', "");
    let (digits, zeros) = [('k', 3), ('m', 6), ('g', 9), ('b', 9)]
        .into_iter()
        .find_map(|(suffix, zeros)| Some((lower.strip_suffix(suffix)?, zeros)))
        .unwrap_or((&lower, 0));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let in_threes = whole.split(',').skip(1).all(|group| group.len() == 3);
    let plain = format!("{}{fraction:0<zeros$}", whole.replace(',', ""));
    let well_formed = whole.starts_with(|c: char| c.is_ascii_digit()) && in_threes && fraction.len() <= zeros;
    if !well_formed || !plain.bytes().all(|byte| byte.is_ascii_digit()) {
        let text = printable(text);
        return Err(Error::Invalid(format!("'{text}' is not a count; write it like 500, 10,000, 10k or 1M")));
    }
    plain.parse().map_err(|_| Error::Invalid(format!("{text} is past the limit of {}", grouped(u64::MAX))))
}

/// Reads a position: a count, perhaps with a sign, as some rings have negative positions.
pub fn parse_position(text: &str) -> Result<i128> {
    let typed = text.trim();
    let (sign, digits) =
        typed.strip_prefix('-').map_or((1, typed.strip_prefix('+').unwrap_or(typed)), |rest| (-1, rest));
    let count = parse_count(digits).map_err(|_| Error::Invalid(format!("'{}' is not a position", printable(text))))?;
    Ok(sign * i128::from(count))
}

/// An amount of data, such as `100 GB` or `1.5 TiB`. Parts of it show in the same family of units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct DataSize {
    text: String,
    bytes: f64,
    binary: bool,
}

const DECIMAL_UNITS: [&str; 7] = ["B", "KB", "MB", "GB", "TB", "PB", "EB"];
const BINARY_UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

impl DataSize {
    /// The amount in bytes.
    pub fn bytes(&self) -> f64 {
        self.bytes
    }

    /// `bytes` to three figures.
    pub fn show(&self, mut bytes: f64) -> String {
        let (step, units) = if self.binary { (1024.0, BINARY_UNITS) } else { (1000.0, DECIMAL_UNITS) };
        let mut unit = 0;
        while bytes >= 999.5 && unit + 1 < units.len() {
            bytes /= step;
            unit += 1;
        }
        let places = if unit == 0 { 0 } else { usize::from(bytes < 99.95) + usize::from(bytes < 9.995) };
        format!("{bytes:.places$} {}", units[unit])
    }
}

impl FromStr for DataSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let unit = match unit.to_ascii_uppercase().as_str() {
            "" | "BYTES" => "B".to_owned(),
            short @ ("K" | "M" | "G" | "T" | "P") => format!("{short}B"),
            other => other.to_owned(),
        };
        let power = |units: [&str; 7]| units.iter().position(|known| known.eq_ignore_ascii_case(&unit));
        let binary = power(DECIMAL_UNITS).is_none();
        let number = number.trim().parse::<f64>().ok().filter(|number| (0.0..1e19).contains(number));
        let (Some(number), Some(power)) = (number, power(DECIMAL_UNITS).or(power(BINARY_UNITS))) else {
            return Err(Error::Invalid(format!(
                "'{}' is not a size; write it like 100 GB or 1.5 TiB",
                printable(text)
            )));
        };
        let step: f64 = if binary { 1024.0 } else { 1000.0 };
        Ok(Self { text: text.to_owned(), bytes: number * step.powi(power as i32), binary })
    }
}

impl TryFrom<String> for DataSize {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<DataSize> for String {
    fn from(size: DataSize) -> Self {
        size.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_as_people_type_them() {
        for text in ["10000", "10_000", "10,000", "10k", "10K", "0.01M", " 10k "] {
            assert_eq!(parse_count(text), Ok(10_000), "{text}");
        }
        for text in ["", "k", "1,5", "1.5", "10.000", "-1", "1e3", "1.2345k", "99999999999999999999"] {
            assert!(parse_count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_keep_their_family_of_units() {
        let decimal: DataSize = "100 GB".parse().unwrap();
        assert_eq!(decimal.show(decimal.bytes() / 4.0), "25.0 GB");
        let binary: DataSize = "1.5tib".parse().unwrap();
        assert_eq!(binary.show(binary.bytes() / 3.0), "512 GiB");
        assert!("100 parsecs".parse::<DataSize>().is_err());
    }
}
