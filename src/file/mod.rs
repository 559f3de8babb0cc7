//! Scenario files, key files, the built-in presets and real systems' own text.

mod error;
pub(crate) mod key_checks;
mod key_collector;
mod key_file;
mod node_form;
#[expect(missing_docs, reason = "only the tests see it from outside")]
pub(crate) mod presets;
mod ron_form;
mod ron_path;
#[expect(missing_docs, reason = "only the tests see it from outside")]
pub(crate) mod save;
mod systems;
mod text;

pub use error::{Error, Result};
pub use key_file::read_keys;
pub(crate) use save::{Saved, save_picture, save_scenario};
pub use systems::{System, SystemOptions};
pub use text::Text;

use std::{
    fmt,
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    lesson::{
        Lesson,
        exercise::{Topic, practice},
    },
    scenario::{self, Scenario, printable},
};

/// A scenario, and the lesson that starts from it if it has steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// The scenario, or the one that the lesson starts from.
    pub scenario: Arc<Scenario>,
    #[doc(hidden)]
    pub lesson: Option<Arc<Lesson>>,
}

impl From<Scenario> for Document {
    fn from(scenario: Scenario) -> Self {
        Self { scenario: Arc::new(scenario), lesson: None }
    }
}

/// Where a document comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A built-in preset.
    Preset(&'static str),
    /// Questions on one topic or on all, from this seed or else a fresh one.
    #[doc(hidden)]
    Practice(Option<Topic>, Option<u64>),
    /// A scenario file; `-` is standard input.
    File(PathBuf),
    /// A real system's own text; `-` is standard input.
    System(PathBuf, SystemOptions),
}

impl Source {
    /// The file called `name` if there is one, and else the preset.
    pub fn named(name: &Path) -> Result<Self> {
        let typed = name.to_string_lossy();
        let is_file = is_standard_input(name) || name.metadata().is_ok_and(|found| !found.is_dir());
        let looks_like_a_path = name.extension().is_some() || name.components().count() > 1 || name.exists();
        match presets::names().find(|preset| preset.eq_ignore_ascii_case(&typed)) {
            Some(preset) if !is_file => Ok(Self::Preset(preset)),
            _ if is_file || looks_like_a_path => Ok(Self::File(name.into())),
            _ => Err(scenario::Error::unknown("preset or file", &typed, presets::names()).into()),
        }
    }

    /// Reads it, and any key file that it names.
    pub fn load(&self) -> Result<Document> {
        match self {
            Self::Preset(name) => presets::load(name),
            Self::Practice(topic, seed) => {
                let lesson = practice::lesson(*topic, seed.unwrap_or_else(|| RandomState::new().hash_one(())))?;
                Ok(Document { scenario: lesson.start.clone(), lesson: Some(Arc::new(lesson)) })
            }
            Self::File(path) => Document::parse(&Text::read(path)?, path.parent().unwrap_or(Path::new(""))),
            Self::System(path, options) => options.read(&Text::read(path)?).map(Document::from),
        }
    }

    /// Standard input can be read only once.
    pub fn can_reload(&self) -> bool {
        !matches!(self, Self::File(path) | Self::System(path, _) if is_standard_input(path))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Preset(name) => f.pad(name),
            Self::Practice(..) => f.pad("practice"),
            Self::File(path) | Self::System(path, _) => f.pad(&origin(path)),
        }
    }
}

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// A path as typed at a prompt, where no shell has expanded a leading `~`.
pub(crate) fn typed_path(typed: &str) -> PathBuf {
    match (Path::new(typed).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    }
}

/// What messages call `path`.
fn origin(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { printable(&path.to_string_lossy()).into_owned() }
}

/// The scenario files in the working folder, by name.
pub(crate) fn scenario_files() -> Vec<Source> {
    let entries = std::fs::read_dir(".").into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.file_name().into()).collect();
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) && path.is_file()
    });
    paths.sort();
    paths.into_iter().map(Source::File).collect()
}
