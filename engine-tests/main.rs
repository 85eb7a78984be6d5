//! Drives the built programs from outside, as their users do.

mod commands;
mod files;
mod floors;
mod harness;
mod lab;
mod protocol;
mod slurm;
mod stored;
