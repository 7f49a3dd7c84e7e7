//! The subcommands. Each has a file with its `Args` and a `run` method.

mod cache;
mod check;
mod cmake;
mod completions;
mod diff;
mod dump;
mod eval;
mod explain;
mod filter;
mod graph;
mod header;
mod lsp;
mod man;
mod names;
mod snapshot;
mod wrap;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    Names(names::Args),
    Eval(eval::Args),
    Check(check::Args),
    Header(header::Args),
    Wrap(wrap::Args),
    Snapshot(snapshot::Args),
    Diff(diff::Args),
    Explain(explain::Args),
    Graph(graph::Args),
    Filter(filter::Args),
    Lsp(lsp::Args),
    Dump(dump::Args),
    Cache(cache::Args),
    Cmake(cmake::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Names(args) => args.run(),
            Self::Eval(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Header(args) => args.run(),
            Self::Wrap(args) => args.run(),
            Self::Snapshot(args) => args.run(),
            Self::Diff(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Graph(args) => args.run(),
            Self::Filter(args) => args.run(),
            Self::Lsp(args) => args.run(),
            Self::Dump(args) => args.run(),
            Self::Cache(args) => args.run(),
            Self::Cmake(args) => args.run(),
            Self::Completions(args) => args.run(),
            Self::Man(args) => args.run(),
        }
    }
}
