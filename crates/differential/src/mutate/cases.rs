//! The conformance cases that can be mutated: CUDA programs of one file that need no header but their suite's prelude.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

const INCLUDE: &str = "#include \"prelude.h\"";

pub struct Cases {
    pub(super) all: Vec<Case>,
}

pub(super) struct Case {
    pub name: String,
    pub flags: Vec<String>,
    pub prelude: String,
    pub source: String,
}

impl Cases {
    /// Reads the suites under `tests/cases`.
    pub fn read(folder: &Path) -> Result<Self> {
        let mut all = Vec::new();
        for suite in ["cuda", "faults"].map(|suite| folder.join(suite)) {
            let prelude = std::fs::read_to_string(suite.join("prelude.h"))?.replace("#pragma once", "");
            for line in std::fs::read_to_string(suite.join("expected.jsonl"))?.lines() {
                let case: Value = serde_json::from_str(line)?;
                let [command, flags] =
                    ["command", "flags"].map(|key| serde_json::from_value::<Vec<String>>(case[key].clone()));
                let (command, flags, name) = (command?, flags?, case["file"].as_str().unwrap_or_default().to_owned());
                let source =
                    super::text::without_comments(&std::fs::read_to_string(suite.join(&name))?).replace(INCLUDE, "");
                let is_plain = case["compiler"].is_null()
                    && !source.contains("#include")
                    && flags.iter().any(|flag| flag == "cuda");
                if is_plain && command[0] == "names" && command.iter().any(|word| word == "device") {
                    all.push(Case {
                        name,
                        flags,
                        prelude: prelude.clone(),
                        source,
                    });
                }
            }
        }
        ensure!(!all.is_empty(), "{} has no case to mutate", folder.display());
        Ok(Self { all })
    }
}
