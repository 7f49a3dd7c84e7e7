//! A header on disk, and the flags that make the host include it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use tempfile::TempDir;
use usn_toolchain::store::HEADERS;

use super::driver::{Compilation, Host};

pub struct Stored {
    path: PathBuf,
    /// Removes a header that is not kept.
    _scratch: Option<TempDir>,
}

/// A directory that goes when it is dropped.
pub fn scratch() -> anyhow::Result<TempDir> {
    tempfile::Builder::new()
        .prefix("usn-")
        .tempdir()
        .context("cannot make a temporary directory")
}

impl Stored {
    /// In the cache, at a path that follows from the text, so that the same source gives the same command and the same
    /// object. One that is there is not written again, since `ccache` distrusts a new file. A cache that cannot be
    /// written costs only that.
    pub fn lasting(text: &str) -> anyhow::Result<Self> {
        let key = usn_toolchain::fingerprint(text);
        let cached = usn_toolchain::cache_directory().and_then(|cache| {
            let path = std::path::absolute(HEADERS.path(&cache, key))
                .ok()
                .filter(|path| can_be_included(path))?;
            let is_there = || fs::read(&path).is_ok_and(|own| own == text.as_bytes());
            let write = || HEADERS.write(&cache, key, |file| file.write_all(text.as_bytes()));
            (is_there() || (write().is_ok() && is_there())).then_some(path)
        });
        cached.map_or_else(|| Self::passing(text), |path| Ok(Self { path, _scratch: None }))
    }

    /// In a temporary directory.
    pub fn passing(text: &str) -> anyhow::Result<Self> {
        let scratch = scratch()?;
        let path = scratch.path().join("header.h");
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self {
            path,
            _scratch: Some(scratch),
        })
    }

    /// The host gets this header in place of the compiler's, and keeps the compiler's footer. No depfile lists it.
    pub fn flags(&self, compilation: &Compilation) -> anyhow::Result<Vec<String>> {
        let path = self
            .path
            .to_str()
            .with_context(|| format!("the path {} is not UTF-8", self.path.display()))?;
        match &compilation.host {
            Some(Host::Own { preprocesses_apart }) => {
                let carrier = if *preprocesses_apart {
                    "-Xpreprocessor"
                } else {
                    "-Xclang"
                };
                let words = ["-include-internal-header", path, "-dependency-filter", path];
                Ok(words
                    .iter()
                    .flat_map(|word| [carrier, word])
                    .map(String::from)
                    .collect())
            }
            Some(Host::Other(options)) => {
                let options =
                    shlex::try_join(["-include", path].into_iter().chain(options.iter().map(String::as_str)))?;
                let options = format!("-fsycl-host-compiler-options={options}");
                Ok(vec!["-Xclang".into(), "-fsycl-int-header=/dev/null".into(), options])
            }
            None => bail!("nothing includes the compiler's header"),
        }
    }
}

/// The compiler puts the path in an `#include` as it is.
fn can_be_included(path: &Path) -> bool {
    path.to_str().is_some_and(|text| !text.contains(['"', '\n']))
}
