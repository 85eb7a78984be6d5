//! Drives the built programs from outside, as their users do.

mod commands;
mod floors;
mod harness;
mod lab;
mod protocol;
mod slurm;
mod stored;
