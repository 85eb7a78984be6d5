//! Drives the built programs from outside, as their users do.

mod coach;
mod commands;
mod files;
mod floors;
mod harness;
mod lab;
mod play;
mod protocol;
mod slurm;
mod stored;
