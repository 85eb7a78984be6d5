//! How every kind of history takes a step.

/// History gravity: the nearer a record is to `±limit`, the less a step adds, so it stays within.
#[inline(always)]
pub fn with_gravity(record: i16, step: i32, limit: i32) -> i16 {
    let (record, step) = (i32::from(record), step.clamp(-limit, limit));
    (record + step - record * step.abs() / limit) as i16
}
