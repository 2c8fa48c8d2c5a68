//! Numbers that behave as Rust's do, and alike on every platform.

use super::Outcome;
use crate::scripts::host::Answer;
use rhai::{Dynamic, Engine};

/// Rhai's own allow an error of one part in eight million, and are false for any infinity.
pub(super) fn comparisons(engine: &mut Engine) {
    type Test = fn(&f64, &f64) -> bool;
    let tests: [(&str, Test); 6] = [
        ("==", f64::eq),
        ("!=", f64::ne),
        ("<", f64::lt),
        ("<=", f64::le),
        (">", f64::gt),
        (">=", f64::ge),
    ];
    for (operator, test) in tests {
        engine.register_fn(operator, move |a: f32, b: f32| test(&a.into(), &b.into()));
        engine.register_fn(operator, move |a: f32, b: i64| test(&a.into(), &(b as f64)));
        engine.register_fn(operator, move |a: i64, b: f32| test(&(a as f64), &b.into()));
    }
}

/// Rhai's own versions call the platform's library, whose last bits differ between platforms.
pub(super) fn mathematics(engine: &mut Engine) {
    type Unary = fn(f32) -> f32;
    let unary: [(&str, Unary); 15] = [
        ("sin", libm::sinf),
        ("cos", libm::cosf),
        ("tan", libm::tanf),
        ("asin", libm::asinf),
        ("acos", libm::acosf),
        ("atan", libm::atanf),
        ("sinh", libm::sinhf),
        ("cosh", libm::coshf),
        ("tanh", libm::tanhf),
        ("asinh", libm::asinhf),
        ("acosh", libm::acoshf),
        ("atanh", libm::atanhf),
        ("exp", libm::expf),
        ("ln", libm::logf),
        ("log", libm::log10f),
    ];
    for (name, function) in unary {
        engine.register_fn(name, function);
    }
    engine.register_fn("atan", libm::atan2f);
    engine.register_fn("hypot", libm::hypotf);
    engine.register_fn("log", |x: f32, base: f32| libm::logf(x) / libm::logf(base));
    engine.register_fn("pow", |x: Dynamic, y: Dynamic| -> Outcome<f32> {
        Ok(libm::powf(number(&x)?, number(&y)?))
    });
}

pub(super) fn number(value: &Dynamic) -> Answer<f32> {
    let number = value.as_float().or_else(|_| value.as_int().map(|number| number as f32));
    number.map_err(|found| format!("expected a number, but found a value of the type `{found}`"))
}
