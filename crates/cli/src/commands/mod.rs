//! The subcommands. Each has a file with its `Args` and a `run` method.

mod cache;
mod completions;
mod diff;
mod eval;
mod explain;
mod filter;
mod graph;
mod man;
mod names;
mod snapshot;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    Names(names::Args),

    Eval(eval::Args),

    Snapshot(snapshot::Args),

    Diff(diff::Args),

    Explain(explain::Args),

    Graph(graph::Args),

    Filter(filter::Args),

    Cache(cache::Args),

    Completions(completions::Args),

    Man(man::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Names(args) => args.run(),

            Self::Eval(args) => args.run(),

            Self::Snapshot(args) => args.run(),

            Self::Diff(args) => args.run(),

            Self::Explain(args) => args.run(),

            Self::Graph(args) => args.run(),

            Self::Filter(args) => args.run(),

            Self::Cache(args) => args.run(),

            Self::Completions(args) => args.run(),

            Self::Man(args) => args.run(),
        }
    }
}
