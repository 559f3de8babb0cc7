//! A name for a new node that fits in with the others.

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::{
    scenario::{Error, Name, Result, Scenario},
    strategy::hooks,
};

const TREES: [&str; 26] = [
    "alder", "birch", "cedar", "dogwood", "elm", "fir", "ginkgo", "hazel", "ironwood", "juniper", "kapok", "larch",
    "maple", "nutmeg", "oak", "pine", "quince", "rowan", "spruce", "teak", "upas", "viburnum", "willow", "xylosma",
    "yew", "zelkova",
];

/// The names that are taken.
pub(super) struct Names(FxHashSet<Name>);

impl Names {
    pub fn of(scenario: &Scenario) -> Self {
        let mut names = FxHashSet::with_capacity_and_hasher(scenario.nodes.len() + 1, FxBuildHasher);
        names.extend(scenario.nodes.iter().map(|node| node.name.clone()));
        Self(names)
    }

    /// The next tree after trees, the next letter after letters, or the last name with its number raised.
    /// Among datacenters, it follows the last name of its own, as those tend to have a subnet each.
    pub fn next(&mut self, scenario: &Scenario, zone: Option<&Name>, dc: Option<&Name>) -> Result<Name> {
        let nodes = || scenario.nodes.iter().rev().filter(|node| hooks::master_of(node).is_none());
        let in_dc = || nodes().filter(|node| node.dc.as_ref() == dc);
        let in_rack =
            dc.filter(|_| scenario.has_several_dcs()).and_then(|_| in_dc().find(|node| node.zone.as_ref() == zone));
        let last = in_rack.or_else(|| in_dc().next()).or_else(|| nodes().next());
        let followers = last.into_iter().flat_map(|node| followers(&node.name));
        let numbered = (scenario.nodes.len() + 1..usize::MAX).map(|number| format!("node-{number}"));
        let mut free = followers
            .chain(numbered)
            .filter_map(|name| Name::new(&name).ok())
            .filter(|name| self.0.insert(name.clone()));
        free.next().ok_or_else(|| Error::Invalid("there is no name left for a new node".into()))
    }
}

fn followers(last: &Name) -> Box<dyn Iterator<Item = String> + '_> {
    let name = last.as_str();
    if let Some(place) = TREES.iter().position(|tree| *tree == name) {
        return Box::new(TREES.iter().cycle().skip(place).take(TREES.len()).map(ToString::to_string));
    }
    if let &[letter] = name.as_bytes()
        && letter.is_ascii_alphabetic()
    {
        return Box::new((letter..).take_while(u8::is_ascii_alphabetic).map(|letter| char::from(letter).into()));
    }
    // The number in the host, and not the port.
    let is_digit = |c: char| c.is_ascii_digit();
    let end = last.host_and_port().0.rfind(is_digit).or(name.rfind(is_digit)).map_or(0, |digit| digit + 1);
    let start = name[..end].trim_end_matches(is_digit).len();
    let numbers = name[start..end].parse::<u32>().into_iter().flat_map(|number| number..u32::MAX);
    Box::new(
        numbers.map(move |number| format!("{}{number:0width$}{}", &name[..start], &name[end..], width = end - start)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Node;

    #[test]
    fn a_new_name_follows_the_last() {
        let pairs = [
            ("elm", "fir"),
            ("Node3", "Node4"),
            ("web09", "web10"),
            ("D", "E"),
            ("10.0.1.5:11211", "10.0.1.6:11211"),
            ("mc2.example.net:11211", "mc3.example.net:11211"),
            ("cache:7000", "cache:7001"),
            ("東京", "node-2"),
        ];
        for (last, next) in pairs {
            let scenario = Scenario::new(vec![Node::new(Name::new(last).unwrap())]);
            assert_eq!(Names::of(&scenario).next(&scenario, None, None).unwrap().as_str(), next);
        }
    }
}
