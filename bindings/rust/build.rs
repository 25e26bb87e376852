//! Links libuat, or libuat_runtime with the feature `runtime`: the one beside UAT_LIBRARY if that is
//! set, and else the system's.

use std::{env, path::Path};

fn main() {
    println!("cargo:rerun-if-env-changed=UAT_LIBRARY");
    let runtime = env::var_os("CARGO_FEATURE_RUNTIME").is_some();
    let name = if runtime { "uat_runtime" } else { "uat" };
    println!("cargo:rustc-link-lib=dylib={name}");
    let library = env::var("UAT_LIBRARY").unwrap_or_default();
    // A bare file name has an empty parent, and means the system's folders.
    let folder = Path::new(&library).parent();
    if let Some(folder) = folder.filter(|folder| !folder.as_os_str().is_empty()) {
        println!("cargo:rustc-link-search=native={}", folder.display());
        // Cargo passes this on to this crate's tests and examples only.
        if env::var_os("CARGO_CFG_UNIX").is_some() {
            println!("cargo:rustc-link-arg=-Wl,-rpath,{}", folder.display());
        }
    }
}
