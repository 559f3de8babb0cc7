//! Names.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Error, Result, limits, printable};

/// The name of a node, zone or datacenter. It displays with an escape in place of any control character.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Name(Arc<str>);

impl Name {
    /// Refuses a name that is blank or too long.
    pub fn new(text: &str) -> Result<Self> {
        if text.trim().is_empty() {
            return Err(Error::Invalid("a name cannot be empty".into()));
        }
        limits::NAME_BYTES.check(text.len() as u64)?;
        Ok(Self(text.into()))
    }

    /// The name exactly as given, which is what gets hashed.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Host and port, if the name ends in a colon and digits; otherwise the whole name and "".
    pub(crate) fn host_and_port(&self) -> (&str, &str) {
        let is_port = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        self.0.rsplit_once(':').filter(|(_, port)| is_port(port)).unwrap_or((&self.0, ""))
    }
}

impl TryFrom<String> for Name {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Self::new(&text)
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.as_str().into()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&printable(&self.0))
    }
}
