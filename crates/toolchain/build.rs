//! Rebuilds the crate when an embedded header is added or changed.

fn main() {
    println!("cargo::rerun-if-changed=include");
}
