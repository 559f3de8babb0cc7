//! Writing files so that a failure leaves the old one whole.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use super::{Document, Error, Result, Source};

/// How an attempt to save ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saved {
    Done,
    /// There is such a file already, and replacing it was not allowed.
    WouldReplace,
}

/// Saves `document`. Even with `may_replace`, it replaces only a plain scenario that loads: anything else
/// is someone's configuration, lesson or unfinished work.
pub fn save_scenario(document: &Document, path: &Path, may_replace: bool) -> Result<Saved> {
    let target = resolve(path)?;
    if target.exists() {
        let obstacle = match Source::File(target.clone()).load() {
            Ok(Document { lesson: None, .. }) => None,
            Ok(_) => Some("it holds a lesson"),
            Err(_) => Some("it is not a scenario that loads"),
        };
        if let Some(obstacle) = obstacle {
            return Err(Error::in_file(path, format_args!("{obstacle}, so it stays as it is; choose another name")));
        }
    }
    // Through a link, "beside this file" would depend on which name the file is opened by.
    let folder = target.parent().filter(|_| !path.is_symlink());
    write(path, &target, &document.to_ron(folder)?, may_replace)
}

/// Saves an SVG picture. Even with `may_replace`, it replaces only another picture.
pub fn save_picture(svg: &str, path: &Path, may_replace: bool) -> Result<Saved> {
    let target = resolve(path)?;
    let is_picture =
        |old: String| old.starts_with("<svg") || (old.starts_with("<?xml") && old.trim_end().ends_with("</svg>"));
    if target.exists() && !fs::read_to_string(&target).is_ok_and(is_picture) {
        return Err(Error::in_file(path, "it is not a picture, so it stays as it is; choose another name"));
    }
    write(path, &target, svg, may_replace)
}

/// The absolute path of the file itself, so that saving through a link keeps the link.
fn resolve(path: &Path) -> Result<PathBuf> {
    if path.exists() {
        return if path.is_file() {
            path.canonicalize().map_err(Error::io(path))
        } else {
            Err(Error::in_file(path, "it is not a file"))
        };
    }
    let absolute = std::path::absolute(path).map_err(Error::io(path))?;
    let (folder, name) =
        absolute.parent().zip(absolute.file_name()).ok_or_else(|| Error::in_file(path, "it names no file"))?;
    Ok(folder.canonicalize().map_err(Error::io(path))?.join(name))
}

/// Writes beside `target` and renames into place.
fn write(path: &Path, target: &Path, content: &str, may_replace: bool) -> Result<Saved> {
    let old_permissions = fs::metadata(target).ok().map(|old| old.permissions());
    match &old_permissions {
        Some(permissions) if permissions.readonly() => return Err(Error::in_file(path, "it is read-only")),
        Some(_) if !may_replace => return Ok(Saved::WouldReplace),
        _ => {}
    }
    let attempt = || {
        // `File::create_new` gives the permissions that any new file gets; a temporary file's own are private.
        let folder = target.parent().unwrap_or(target);
        let mut draft =
            tempfile::Builder::new().prefix(".ringlab").make_in(folder, |name| fs::File::create_new(name))?;
        old_permissions.map_or(Ok(()), |permissions| draft.as_file().set_permissions(permissions))?;
        draft.as_file_mut().write_all(content.as_bytes())?;
        draft.as_file().sync_all()?;
        let moved = if may_replace { draft.persist(target) } else { draft.persist_noclobber(target) };
        moved.map_err(|failure| failure.error)
    };
    attempt().map(|_| Saved::Done).map_err(Error::io(path))
}
