//! Numbers as files spell them.

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Int(i128),
    /// A whole number past `i128::MAX`.
    Huge(u128),
    /// At both widths, since rounding twice can give another `f32` than Rust's literal.
    Float(f64, f32),
}

impl Number {
    /// A whole number from its digits, which may have a sign.
    pub(crate) fn int(digits: &str, radix: u32) -> Result<Self, String> {
        let huge = |_| u128::from_str_radix(digits, radix).map(Self::Huge);
        i128::from_str_radix(digits, radix).map(Self::Int).or_else(huge).map_err(|error| {
            match digits.trim_start_matches(['+', '-']).chars().all(|digit| digit.is_digit(radix)) {
                true if digits.len() > 20 => "this number is too large".to_owned(),
                _ => format!("this is not a number: {error}"),
            }
        })
    }

    pub(crate) fn float(text: &str) -> Result<Self, String> {
        match (text.parse::<f64>(), text.parse()) {
            (Ok(wide), _) if wide.is_infinite() && !text.ends_with("inf") => {
                Err("this number is too large".to_owned())
            }
            (Ok(wide), Ok(narrow)) => Ok(Self::Float(wide, narrow)),
            _ => Err("this is not a number".to_owned()),
        }
    }
}
