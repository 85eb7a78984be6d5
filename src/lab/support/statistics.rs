//! A mean, and how far it can be trusted.

/// The mean of independent samples, and half the width of its 95% interval.
pub fn mean_and_margin(samples: &[f64]) -> (f64, f64) {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
    (mean, 1.96 * (squares / (count - 1.0).max(1.0) / count).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_is_two_standard_errors() {
        let (mean, margin) = mean_and_margin(&[1.0, 3.0, 1.0, 3.0]);
        assert!(mean == 2.0 && (margin - 1.96 / 3f64.sqrt()).abs() < 1e-9);
    }
}
