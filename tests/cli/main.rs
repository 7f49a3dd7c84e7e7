//! Tests of the `usn` command as people use it. insta keeps their snapshots in `snapshots/`.

#[path = "../support/mod.rs"]
mod support;

mod architectures;
mod cmake;
mod crossing;
mod cuda;
mod database;
mod diagnostics;
mod dump;
mod editor;
mod explanations;
mod file_kinds;
mod fixes;
mod flags;
mod free_functions;
mod integration;
mod library;
mod likeness;
mod limits;
mod lsp;
mod manual;
mod nvcc;
mod odd_names;
mod origins;
mod output;
mod printed_names;
mod programs;
mod project;
mod refusals;
mod shell;
mod stability;
mod tables;
mod targets;
mod wrap;
mod wrap_guard;
mod writing;
