//! Several frames as one SVG. What stays the same from one frame to the next is written once.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
    ops::Range,
};

use crate::drawing::svg::Piece;

/// What stands in one frame, and for how many seconds. A piece without attributes is a whole element.
pub type Still = (BTreeSet<Piece>, f64);

/// The pieces of one layer and rank that show for the same frames, by their attributes.
type Groups<'a> = BTreeMap<((u8, usize), usize, usize), BTreeMap<&'a str, String>>;

pub fn elements(stills: &[Still]) -> String {
    let mut groups = Groups::new();
    for (first, (pieces, _)) in stills.iter().enumerate() {
        for piece in pieces.iter().filter(|piece| first == 0 || !stills[first - 1].0.contains(piece)) {
            let end = first + stills[first..].iter().take_while(|(later, _)| later.contains(piece)).count();
            groups
                .entry(((piece.layer, piece.rank), first, end))
                .or_default()
                .entry(&piece.attributes)
                .or_default()
                .push_str(&piece.data);
        }
    }
    let spans: BTreeSet<_> =
        groups.keys().map(|&(_, first, end)| (first, end)).filter(|&span| span != (0, stills.len())).collect();
    let mut svg =
        if spans.is_empty() { String::new() } else { style(spans.iter().map(|&(first, end)| first..end), stills) };
    for ((_, first, end), paths) in groups {
        let class = if spans.contains(&(first, end)) { format!(" class=\"f{first}-{end}\"") } else { String::new() };
        // A viewer that does not animate shows the first frame.
        _ = writeln!(svg, "<g{class}{}>", if first > 0 { " visibility=\"hidden\"" } else { "" });
        for (attributes, data) in paths {
            _ = if attributes.is_empty() {
                write!(svg, "{data}")
            } else {
                writeln!(svg, "<path {attributes} d=\"{data}\"/>")
            };
        }
        svg.push_str("</g>\n");
    }
    svg
}

fn style(spans: impl Iterator<Item = Range<usize>>, stills: &[Still]) -> String {
    let seconds = |frames: usize| stills[..frames].iter().map(|(_, seconds)| seconds).sum::<f64>();
    let whole = seconds(stills.len());
    let mut style = format!("<style>g{{animation:{whole:.2}s step-end infinite}}\n");
    for Range { start, end } in spans {
        let [shows, hides] = [start, end].map(|frames| 100.0 * seconds(frames) / whole);
        _ = writeln!(
            style,
            ".f{start}-{end}{{animation-name:f{start}-{end}}}\
             @keyframes f{start}-{end}{{{shows:.2}%{{visibility:visible}}{hides:.2}%,to{{visibility:hidden}}}}"
        );
    }
    style + "</style>\n"
}
