//! The link steps in the code model of CMake's file API. A build directory has one if an editor or its user asked for it.

use std::fs;
use std::path::{Path, PathBuf};

use path_clean::PathClean;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Link;

#[derive(Deserialize)]
struct Index {
    objects: Vec<Reference>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reference {
    #[serde(default)]
    kind: String,
    json_file: PathBuf,
}

#[derive(Deserialize)]
struct CodeModel {
    paths: Paths,
    configurations: Vec<Configuration>,
}

#[derive(Deserialize)]
struct Configuration {
    targets: Vec<Reference>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    paths: Paths,
    #[serde(default)]
    artifacts: Vec<File>,
    #[serde(default)]
    sources: Vec<File>,
    #[serde(default)]
    link: LinkLine,
}

#[derive(Deserialize)]
struct Paths {
    source: PathBuf,
    build: PathBuf,
}

#[derive(Deserialize)]
struct File {
    path: PathBuf,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
struct LinkLine {
    #[serde(default)]
    command_fragments: Vec<Fragment>,
}

#[derive(Deserialize)]
struct Fragment {
    fragment: String,
}

/// None if there is no reply that can be read.
pub(super) fn links(build: &Path) -> Option<Vec<Link>> {
    let reply = build.join(".cmake/api/v1/reply");
    let files = fs::read_dir(&reply).ok()?.flatten().map(|entry| entry.file_name());
    let newest = files
        .filter(|name| name.as_encoded_bytes().starts_with(b"index-"))
        .max()?;
    let index: Index = read(&reply.join(newest))?;
    let model = index.objects.iter().find(|object| object.kind == "codemodel")?;
    let model: CodeModel = read(&reply.join(&model.json_file))?;
    let references = model
        .configurations
        .iter()
        .flat_map(|configuration| &configuration.targets);
    let targets: Vec<Target> = references
        .map(|it| read(&reply.join(&it.json_file)))
        .collect::<Option<_>>()?;
    let linked = targets
        .iter()
        .filter(|it| !matches!(&*it.kind, "OBJECT_LIBRARY" | "INTERFACE_LIBRARY" | "UTILITY"));
    Some(linked.map(|target| link(target, &model.paths.source, build)).collect())
}

fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn link(target: &Target, source: &Path, build: &Path) -> Link {
    let own = build.join(&target.paths.build);
    let mut inputs = vec![own.join("CMakeFiles").join(format!("{}.dir", target.name)).clean()];
    // Among the sources are the objects of object libraries.
    let is_object = |path: &&PathBuf| {
        path.extension()
            .is_some_and(|extension| extension == "o" || extension == "obj")
    };
    inputs.extend(
        target
            .sources
            .iter()
            .map(|file| &file.path)
            .filter(is_object)
            .map(|path| source.join(path).clean()),
    );
    // Ninja links in the top directory, and Make in the target's own.
    let start = if build.join("build.ninja").is_file() {
        build
    } else {
        &own
    };
    let words = target
        .link
        .command_fragments
        .iter()
        .filter_map(|it| shlex::split(&it.fragment));
    inputs.extend(words.flatten().map(|word| start.join(without_version(&word)).clean()));
    Link {
        outputs: target.artifacts.iter().map(|it| build.join(&it.path).clean()).collect(),
        inputs,
    }
}

/// A link line has `liba.so.1.2` where the library's artifact is `liba.so`.
fn without_version(word: &str) -> &str {
    let stem = word.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit());
    if stem.ends_with(".so") { stem } else { word }
}
