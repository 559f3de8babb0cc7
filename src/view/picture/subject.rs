//! What a picture is of, and the inks that every picture gives it.

use ratatui::{style::Style, text::Span};

use crate::{
    analysis::{Flow, Lookup, Measurement, Outcome, Presence, RowIndex, SampledKey},
    drawing::{Ink, Path, Pen},
    edit::Cascade,
    explorer::{
        focus::Zoom,
        moment::{MOST_NAMED_KEYS, Moment},
    },
    scenario::Position,
    strategy::Layout,
    view::painter::Palette,
    workload::hash::scramble,
};

pub struct Subject<'a> {
    pub outcome: &'a Outcome,
    pub palette: Palette<'a>,
    /// The rows, as the bars list them.
    pub order: Vec<RowIndex>,
    pub selected: Option<RowIndex>,
    /// Whether the selected node's name stands out. In a presentation, nobody has selected it.
    pub marks_selection: bool,
    pub highlights_moves: bool,
    /// The key that the user follows, by its printable name.
    pub followed: Option<(String, &'a Lookup)>,
    pub zoom: Option<Zoom>,
    pub moment: Moment,
    /// Whether some key is worked through when none is followed.
    pub has_example: bool,
    /// The cascade that is playing, or that the last edit was.
    pub cascade: Option<&'a Cascade>,
}

/// A flow with a node at either end.
#[derive(Clone, Copy, PartialEq)]
pub struct Handover {
    pub giver: RowIndex,
    pub taker: RowIndex,
    pub copies: u64,
}

impl Handover {
    pub fn all_in(flows: &[Flow]) -> impl Iterator<Item = Self> {
        flows.iter().filter_map(|flow| Some(Self { giver: flow.from()?, taker: flow.to()?, copies: flow.copies() }))
    }

    pub fn is_spill_of(self, key: &SampledKey) -> bool {
        (key.spilled_from, key.owner) == (Some(self.giver), Some(self.taker))
    }

    pub fn is_taken_by(self, key: &SampledKey) -> bool {
        key.first_move == Some((Some(self.giver), Some(self.taker)))
    }
}

/// A number from 0 to 1 that is always the same for one key, so that its dot never jumps.
pub fn scatter(key: &SampledKey) -> f64 {
    scramble(key.index as u64 + 1) as f64 / u64::MAX as f64
}

impl<'a> Subject<'a> {
    pub fn measurement(&self) -> &'a Measurement {
        &self.outcome.measurement
    }

    /// The layout that decides the kind of picture. When the last node has gone, that is the one that there was.
    pub fn shape(&self) -> &'a Layout {
        let Measurement { layout, layout_before, .. } = self.measurement();
        if layout.has_nodes() { layout } else { layout_before }
    }

    /// Whether the surface shows more than cells do.
    pub fn is_fine(&self) -> bool {
        self.palette.is_fine
    }

    pub fn names_keys(&self) -> bool {
        self.measurement().keys <= MOST_NAMED_KEYS as u64
    }

    pub fn flows(&self) -> &'a [Flow] {
        self.measurement().movement.as_ref().map_or(&[], |movement| &movement.flows)
    }

    /// Whether what the last edit moved is what stands out.
    pub fn shows_change(&self) -> bool {
        self.highlights_moves && self.followed.is_none() && !self.flows().is_empty()
    }

    /// The key whose lookup is drawn: the followed one, or else an example.
    pub fn worked_key(&self) -> Option<(&str, &'a Lookup)> {
        let example = self.outcome.example.as_ref().map(|example| (example.name.as_str(), &example.lookup));
        self.followed.as_ref().map(|(name, lookup)| (name.as_str(), *lookup)).or(example.filter(|_| self.has_example))
    }

    /// While a question is open, nothing may say whose a position is.
    pub fn hides_owners(&self) -> bool {
        self.moment.walked.is_none()
    }

    /// As much of a lookup's `path` as its key has gone.
    pub fn so_far(&self, path: Path) -> Path {
        path.up_to(self.moment.walked.unwrap_or(0.0))
    }

    pub fn turn(&self, position: Position) -> f64 {
        self.measurement().layout.space().turn(position)
    }

    pub fn is_down(&self, row: RowIndex) -> bool {
        self.measurement().rows[row].presence == Presence::Down
    }

    /// In which round of a cascade a node has failed, from 0.
    pub fn round_of(&self, row: RowIndex) -> Option<usize> {
        let name = &self.measurement().rows[row].name;
        self.cascade.filter(|_| self.is_down(row))?.rounds.iter().position(|round| round.contains(name))
    }

    pub fn ink(&self, row: Option<RowIndex>, is_lit: bool) -> Ink {
        self.palette.ink(self.measurement(), row, is_lit)
    }

    pub fn tag(&self, row: RowIndex) -> &'a str {
        self.palette.tag(&self.measurement().rows[row].name)
    }

    /// A node's tag and ink, marked if it has failed and dim if it holds nothing by design.
    pub fn badge(&self, row: RowIndex) -> (String, Ink) {
        match self.measurement().rows[row].presence {
            Presence::Down => (format!("✗{}", self.tag(row)), self.palette.theme.alarm().into()),
            presence => (self.tag(row).into(), self.ink(Some(row), presence == Presence::Live)),
        }
    }

    /// A node's name within `cells`, in a style that tells its state.
    pub fn name(&self, row: RowIndex, cells: usize) -> Span<'static> {
        let (node, theme) = (&self.measurement().rows[row], self.palette.theme);
        let style = match node.presence {
            Presence::Down => theme.alarm(),
            Presence::Removed => theme.muted().crossed_out(),
            Presence::Live | Presence::Drained => self.palette.hue(&node.name).full,
        };
        let emphasis = if Some(row) == self.selected && self.marks_selection {
            Style::new().bold().underlined()
        } else {
            Style::new()
        };
        Span::styled(self.palette.shorten(&node.name.to_string(), cells), style.patch(emphasis))
    }

    /// A failed node sends no data. Its arrow is dashed, and says only who takes its place.
    pub fn arrow(&self, handover: Handover, largest: u64) -> (Pen, Ink) {
        if self.is_down(handover.giver) {
            return (Pen::ARROW.dashed(), self.palette.theme.alarm().into());
        }
        let width = 0.1 + 0.4 * handover.copies as f64 / largest.max(1) as f64;
        (Pen { width, ..Pen::ARROW }, self.ink(Some(handover.giver), true))
    }
}
