//! Openings for others to use: suites for matches, books, and positions for OpenBench.

pub mod genfens;
pub mod make_book;
pub mod suite;
