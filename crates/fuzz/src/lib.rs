//! What the fuzz targets do with an input, and the inputs that they start from. See `docs/testing.md`.
//!
//! Each module's `run` takes any bytes, and panics only if `usn` is at fault.

pub mod cache;
mod cases;
pub mod preprocessor;
pub mod semantics;
pub mod table;

pub struct Target {
    pub name: &'static str,
    pub run: fn(&[u8]),
    pub seeds: fn() -> std::io::Result<Vec<Vec<u8>>>,
}

pub const TARGETS: [Target; 4] = [
    Target {
        name: "preprocessor",
        run: preprocessor::run,
        seeds: preprocessor::seeds,
    },
    Target {
        name: "semantics",
        run: semantics::run,
        seeds: semantics::seeds,
    },
    Target {
        name: "table",
        run: table::run,
        seeds: table::seeds,
    },
    Target {
        name: "cache",
        run: cache::run,
        seeds: cache::seeds,
    },
];

#[cfg(test)]
mod tests {
    #[test]
    fn every_target_survives_its_seeds_whole_and_cut_short() {
        for target in super::TARGETS {
            let seeds = (target.seeds)().unwrap();
            assert!(seeds.len() > 20, "{} has only {} seeds", target.name, seeds.len());
            for seed in seeds {
                (target.run)(&seed);
                (target.run)(&seed[..seed.len() / 2]);
            }
        }
    }
}
