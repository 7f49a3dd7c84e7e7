//! The conformance cases that can be mutated: CUDA programs of one file that need no header but the prelude.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

/// How a case includes the prelude, from the prelude's own folder or from another.
const INCLUDES: [&str; 2] = ["#include \"prelude.h\"", "#include \"../cuda/prelude.h\""];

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
        let prelude = std::fs::read_to_string(folder.join("cuda/prelude.h"))?.replace("#pragma once", "");
        for suite in ["cuda", "faults"].map(|suite| folder.join(suite)) {
            for line in std::fs::read_to_string(suite.join("expected.jsonl"))?.lines() {
                let case: Value = serde_json::from_str(line)?;
                let [command, flags] =
                    ["command", "flags"].map(|key| serde_json::from_value::<Vec<String>>(case[key].clone()));
                let (command, flags, name) = (command?, flags?, case["file"].as_str().unwrap_or_default().to_owned());
                let source = super::text::without_comments(&std::fs::read_to_string(suite.join(&name))?);
                let source = INCLUDES
                    .iter()
                    .fold(source, |source, include| source.replace(include, ""));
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
