//! Each node's colour and tag, which it keeps while others come and go.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    scenario::{Name, Scenario},
    strategy,
};

/// How many colours nodes have between them.
pub const HUES: usize = 12;

/// How a node is told apart: by colour, and for those who cannot see it, by a short tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Badge {
    pub hue: usize,
    /// ASCII, and no other node's.
    pub tag: String,
}

static UNKNOWN: Badge = Badge { hue: 0, tag: String::new() };

#[derive(Clone, Debug, Default)]
pub struct Badges {
    by_name: FxHashMap<Name, Badge>,
    tags: FxHashSet<String>,
    longest_tag: usize,
    /// How many of the tags A, B, … AA, AB, … are known to be taken.
    spare_tags_used: usize,
    /// How every name ends, from some punctuation on: a port or a domain, which tells no two nodes apart.
    shared_end: Option<String>,
}

impl Badges {
    pub fn of(scenario: &Scenario) -> Self {
        let mut badges = Self::default();
        badges.admit(scenario.nodes.iter().map(|node| &node.name));
        badges.colour_by_zone(scenario);
        badges
    }

    /// Where copies go to different zones, a node's zone matters more than which node it is, and gives it its colour.
    pub fn colour_by_zone(&mut self, scenario: &Scenario) {
        let zones =
            Some(scenario.failure_domains()).filter(|zones| zones.len() > 1 && strategy::wanted_copies(scenario) > 1);
        for (number, zone) in zones.iter().flatten().enumerate() {
            for member in &zone.members {
                self.by_name
                    .entry(scenario.nodes[member.get()].name.clone())
                    .and_modify(|badge| badge.hue = number % HUES);
            }
        }
    }

    pub fn get(&self, name: &Name) -> &Badge {
        self.by_name.get(name).unwrap_or(&UNKNOWN)
    }

    /// Of all that have been given, so that columns stay put when a node goes.
    pub fn longest_tag(&self) -> usize {
        self.longest_tag
    }

    /// `name` without the ending that all names share, if they share one.
    pub fn stem<'a>(&self, name: &'a str) -> Option<&'a str> {
        name.strip_suffix(self.shared_end.as_deref().filter(|end| !end.is_empty())?).filter(|stem| !stem.is_empty())
    }

    /// Gives a badge to each of `names` that has none, in the colour that is rarest among them.
    pub fn admit<'a>(&mut self, names: impl Iterator<Item = &'a Name>) {
        let (mut uses, mut newcomers) = ([0usize; HUES], Vec::new());
        for name in names {
            match self.by_name.get(name) {
                Some(badge) => uses[badge.hue] += 1,
                None => newcomers.push(name),
            }
        }
        for name in newcomers {
            let hue = (0..HUES).min_by_key(|&hue| uses[hue]).unwrap_or(0);
            uses[hue] += 1;
            let tag = self.free_tag(name);
            self.longest_tag = self.longest_tag.max(tag.len());
            self.by_name.insert(name.clone(), Badge { hue, tag });
            let text = name.to_string();
            let mut endings = text.match_indices([':', '.', '-']).map(|(start, _)| &text[start..]);
            let shared = endings.find(|end| self.shared_end.as_ref().is_none_or(|shared| shared.ends_with(end)));
            self.shared_end = Some(shared.unwrap_or_default().into());
        }
    }

    /// The number that ends its host or port, or else its initial, or else the next letters.
    fn free_tag(&mut self, name: &Name) -> String {
        let (host, port) = name.host_and_port();
        let number = |text: &str| {
            let digits = text.rsplit(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?;
            digits.parse::<u16>().ok().map(|number| number.to_string())
        };
        let initial = host.chars().next().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_uppercase().into());
        let own = [number(host), number(&port[port.len().saturating_sub(2)..]), initial];
        let spare = std::iter::repeat_with(|| {
            self.spare_tags_used += 1;
            letters(self.spare_tags_used)
        });
        own.into_iter().flatten().chain(spare).find(|tag| self.tags.insert(tag.clone())).unwrap_or_default()
    }
}

/// 1 is A, 27 is AA.
fn letters(number: usize) -> String {
    match number.checked_sub(1) {
        None => String::new(),
        Some(index) => format!("{}{}", letters(index / 26), char::from(b'A' + (index % 26) as u8)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(list: &[&str]) -> Vec<Name> {
        list.iter().map(|name| Name::new(name).unwrap()).collect()
    }

    #[test]
    fn tags_come_from_names_and_never_repeat() {
        let names = names(&["alder", "ash", "web07", "10.0.1.5:11211", "10.0.1.5:11212", "東京"]);
        let mut badges = Badges::default();
        badges.admit(names.iter());
        assert_eq!(names.iter().map(|name| &badges.get(name).tag).collect::<Vec<_>>(), ["A", "B", "7", "5", "12", "C"]);
    }

    #[test]
    fn a_stem_is_what_tells_names_apart() {
        let mut badges = Badges::default();
        badges.admit(names(&["10.0.1.1:11211", "10.0.1.11:11211"]).iter());
        assert_eq!(badges.stem("10.0.1.11:11211"), Some("10.0.1.11"));
        badges.admit(names(&["10.0.1.1:11212"]).iter());
        assert_eq!(badges.stem("10.0.1.11:11211"), None);
    }

    #[test]
    fn a_node_keeps_its_colour_and_a_newcomer_takes_a_free_one() {
        let mut badges = Badges::default();
        badges.admit(names(&["a", "b", "c"]).iter());
        let later = names(&["c", "a", "d"]);
        badges.admit(later.iter());
        assert_eq!(later.iter().map(|name| badges.get(name).hue).collect::<Vec<_>>(), [2, 0, 1]);
    }
}
