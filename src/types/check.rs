//! Checks of single values. Each error names the field and what it held.

use super::{MAX_SHAPE_SIZE, MIN_SHAPE_SIZE, Vec3};
use crate::error::{Error, Result};

/// Squares and products of anything smaller stay finite.
const LARGEST: f32 = 1e18;

#[cold]
fn refuse(name: &str, value: f32, rule: &str) -> Result {
    Err(Error::invalid(format!("{name} is {value:?}, but must be {rule}")))
}

#[inline]
pub fn finite(name: &str, value: f32) -> Result {
    if value.abs() <= LARGEST { Ok(()) } else { refuse(name, value, "finite and within 1e18") }
}

#[inline]
pub fn not_negative(name: &str, value: f32) -> Result {
    finite(name, value)?;
    if value >= 0.0 { Ok(()) } else { refuse(name, value, "0 or more") }
}

#[inline]
pub fn positive(name: &str, value: f32) -> Result {
    finite(name, value)?;
    if value > 0.0 { Ok(()) } else { refuse(name, value, "more than 0") }
}

#[inline]
pub fn between(name: &str, value: f32, low: f32, high: f32) -> Result {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    refuse_outside(name, value, low, high)
}

#[cold]
#[inline(never)]
fn refuse_outside(name: &str, value: f32, low: f32, high: f32) -> Result {
    refuse(name, value, &format!("from {low:?} to {high:?}"))
}

/// A radius or half extent.
pub fn length(name: &str, value: f32) -> Result {
    between(name, value, MIN_SHAPE_SIZE, MAX_SHAPE_SIZE)
}

/// A coordinate within a shape or a body.
pub fn offset(name: &str, value: f32) -> Result {
    between(name, value, -MAX_SHAPE_SIZE, MAX_SHAPE_SIZE)
}

pub fn scale(name: &str, value: f32) -> Result {
    if (1e-6..=1e6).contains(&value.abs()) {
        return Ok(());
    }
    refuse(name, value, "from 1e-6 to 1e6, of either sign")
}

/// Padding stays zero, so that a later version can give it a meaning.
pub fn reserved(value: u32) -> Result {
    range("reserved", value, 0, 0)
}

/// For counts, and for the constants of one enumeration.
#[inline]
pub fn range(name: &str, value: u32, low: u32, high: u32) -> Result {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    refuse_count(name, value, low, high)
}

#[cold]
#[inline(never)]
fn refuse_count(name: &str, value: u32, low: u32, high: u32) -> Result {
    Err(Error::invalid(format!("{name} is {value}, but must be from {low} to {high}")))
}

#[inline]
pub fn flag(name: &str, value: u32) -> Result {
    range(name, value, 0, 1)
}

/// Unknown bits are refused, so that a later version can give them a meaning.
pub fn bits(name: &str, value: u64, known: u64) -> Result {
    if value & !known == 0 {
        return Ok(());
    }
    Err(Error::invalid(format!("{name} is {value:#x}, but only the bits {known:#x} are known")))
}

/// Applies one check to the three parts of a vector.
#[inline]
pub fn each(name: &str, vector: Vec3, rule: impl Fn(&str, f32) -> Result) -> Result {
    let all = || {
        rule("x", vector.x)?;
        rule("y", vector.y)?;
        rule("z", vector.z)
    };
    all().map_err(|error| Error::invalid(format!("{name}.{error}")))
}
