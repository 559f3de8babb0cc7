//! Finding a value in RON text by the fields and indices that lead to it, so that an error can point there.

use std::fmt;

use ron::{Options, value::RawValue};
use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeSeed, IgnoredAny},
};

/// One step into a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Segment {
    Field(&'static str),
    /// An item of a list, or of a variant such as `Listed(…)`.
    Item(usize),
}

/// The slice of `ron` that is the value at `path`; `None` if the text leaves it out.
pub(super) fn find<'a>(ron: &'a str, path: &[Segment]) -> Option<&'a str> {
    let value = Options::default().from_str_seed(ron, Follow(path)).ok()??;
    Some(value.trim().get_ron())
}

/// Reads a value, skipping all but the part at the end of this path.
#[derive(Clone, Copy)]
struct Follow<'p>(&'p [Segment]);

impl<'de> DeserializeSeed<'de> for Follow<'_> {
    type Value = Option<&'de RawValue>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        if self.0.is_empty() {
            <&RawValue>::deserialize(deserializer).map(Some)
        } else {
            deserializer.deserialize_any(self)
        }
    }
}

impl<'de> de::Visitor<'de> for Follow<'_> {
    type Value = Option<&'de RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("fields or a list")
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let mut found = None;
        while let Some(name) = fields.next_key::<String>()? {
            if matches!(self.0[0], Segment::Field(wanted) if wanted == name) {
                found = fields.next_value_seed(Follow(&self.0[1..]))?;
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(found)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut found = None;
        for index in 0.. {
            let has_item = if self.0[0] == Segment::Item(index) {
                items.next_element_seed(Follow(&self.0[1..]))?.map(|value| found = value).is_some()
            } else {
                items.next_element::<IgnoredAny>()?.is_some()
            };
            if !has_item {
                break;
            }
        }
        Ok(found)
    }
}
