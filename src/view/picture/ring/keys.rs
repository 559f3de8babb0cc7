//! Keys inside the band: a cloud of many, or a few with their names.

use ratatui::{layout::Rect, style::Style, text::Span};

use super::Ring;
use crate::{
    analysis::SampledKey,
    drawing::{Drawing, Ink, Mark, RingLabel, Spot},
    explorer::{moment::owner_at, screen_map::Target},
    scenario::Position,
    view::{painter::Targets, picture::subject::scatter, text, theme::BOLD},
};

const SAMPLE_NOTE: &str = "dots: a sample";

impl Ring<'_> {
    /// A key keeps its place on the ring, and takes its new owner's colour when it has landed there.
    fn key_look(&self, key: &SampledKey, flown: f64) -> (Ink, bool) {
        let subject = self.subject;
        let owner = owner_at(key, flown);
        let is_lit = match subject.selected {
            _ if subject.names_keys() || subject.moment.keys_placed.is_some() => true,
            _ if subject.shows_change() => key.first_move.is_some() || key.is_lost,
            _ if self.shown_key().is_some() => false,
            Some(selected) if !self.has_nodes_on_band => owner == Some(selected),
            _ => true,
        };
        let is_lost = self.shows_as_lost(key);
        (if is_lost { subject.palette.theme.alarm().into() } else { subject.ink(owner, is_lit) }, is_lit)
    }

    fn shows_as_lost(&self, key: &SampledKey) -> bool {
        key.is_lost && self.subject.moment.played > 0.0
    }

    fn has_dim_keys(&self) -> bool {
        self.subject.shows_change() || !self.has_nodes_on_band || self.shown_key().is_some()
    }

    /// In the middle of a small ring in cells, specks could not be told from the arrows.
    fn is_too_crowded_for_keys(&self) -> bool {
        self.is_small() && !self.has_nodes_on_band && !self.subject.is_fine() && self.subject.shows_change()
    }

    /// One in so many of the sample is drawn, which is no more than can be told apart.
    fn stride(&self) -> usize {
        // In a cell, a lit key hides the dim ones. With about one key a cell, the two stay in proportion.
        let density = if self.has_dim_keys() && !self.subject.is_fine() { 0.5 } else { 2.5 };
        let most = (self.key_circle().length() * self.key_depth() * density).max(1.0) as usize;
        if self.subject.moment.keys_placed.is_some() {
            1
        } else {
            self.subject.outcome.sample.len().div_ceil(most).max(1)
        }
    }

    /// Says so if the dots are not all the keys, lest they be counted.
    pub(super) fn draw_sample_note(&self, drawing: &mut Drawing) {
        let (subject, area) = (self.subject, drawing.area);
        let drawn = subject.outcome.sample.len().div_ceil(self.stride()) as u64;
        if drawn < subject.measurement().keys && !self.is_too_crowded_for_keys() {
            let width = SAMPLE_NOTE.len() as u16;
            let corners = [
                (area.x, area.bottom() - 1),
                (area.right().saturating_sub(width), area.bottom() - 1),
                (area.x, area.y),
            ];
            // Well clear of other words, of which it would seem a part.
            let is_clear = |&(x, y): &(u16, u16)| {
                drawing.has_room(Rect::new(x.saturating_sub(4), y, width + 8, 1).intersection(area))
            };
            if let Some(corner) = corners.into_iter().find(is_clear) {
                drawing.write(corner.into(), subject.palette.muted(SAMPLE_NOTE));
            }
        }
    }

    pub(super) fn draw_keys(&self, drawing: &mut Drawing) {
        let (subject, circle, depth) = (self.subject, self.key_circle(), self.key_depth());
        let (has_dim_keys, stride) = (self.has_dim_keys(), self.stride());
        let keys =
            subject.moment.keys(subject.outcome).step_by(stride).filter(|(key, _)| subject.moment.has_placed(key));
        let mut dots: Vec<_> = keys.map(|(key, flown)| (key, self.key_look(key, flown))).collect();
        dots.sort_by_key(|(_, (_, is_lit))| *is_lit);
        for (key, (ink, is_lit)) in dots {
            let at = circle.grown(-depth * scatter(key)).at(subject.turn(key.position));
            // In cells a cross hides eight specks, so as many fewer are drawn as keeps them in proportion.
            match self.shows_as_lost(key) {
                _ if self.is_too_crowded_for_keys() || !drawing.is_free(at.cell()) => {}
                true if subject.is_fine() || has_dim_keys || (key.index / stride).is_multiple_of(3) => {
                    drawing.dot(at, Mark::SmallCross, ink);
                }
                true => {}
                // In cells, specks would differ from the dust by their colour alone.
                false if is_lit && has_dim_keys && !subject.is_fine() => drawing.dot(at, Mark::Bead, ink),
                false if is_lit => drawing.dot(at, Mark::Speck, ink),
                false => {
                    drawing.dot(
                        at,
                        Mark::Dust,
                        if ink.is_light && !self.has_nodes_on_band {
                            subject.palette.theme.faint().into()
                        } else {
                            ink
                        },
                    );
                }
            }
        }
        let named = if self.circle.radius > 18.0 { 3 } else { 1 };
        for (rank, hot) in subject.outcome.hot_keys.iter().enumerate().filter(|_| subject.followed.is_none()) {
            let style = subject.ink(hot.key.owner, true).style;
            drawing.write_near(circle.at(subject.turn(hot.key.position)), 1.0, Span::styled("★", style));
            if rank < named {
                let forms = vec![vec![Span::styled(text::shorten(&hot.key.name, 14), style)]];
                drawing.label_ring(circle, &[RingLabel { turn: subject.turn(hot.key.position), height: -2.0, forms }]);
            }
        }
    }

    pub(super) fn draw_named_keys(&self, drawing: &mut Drawing, targets: &mut Targets) {
        let subject = self.subject;
        let (mut labels, mut handles) = (Vec::new(), Vec::new());
        for (key, flown) in subject.moment.keys(subject.outcome) {
            if subject.followed.as_ref().is_some_and(|(name, _)| *name == key.name) {
                continue;
            }
            let (mark, style) = match self.key_look(key, flown).0.style {
                _ if subject.hides_owners() && subject.moment.keys_placed == Some(key.index) => {
                    (Mark::Hollow, BOLD.reversed())
                }
                _ if !subject.moment.has_placed(key) => (Mark::Hollow, subject.palette.theme.muted()),
                style if self.shows_as_lost(key) => (Mark::Cross, style),
                style if key.owner.is_none() => (Mark::Hollow, style),
                style if key.first_move.is_some() => (Mark::Disc, style.bold().underlined()),
                style => (Mark::Disc, style),
            };
            let at = self.pin_key(key.position, drawing);
            drawing.dot(at, mark, Style { fg: style.fg, ..Style::new() });
            let handle =
                Target::Key { name: key.unescaped.as_ref().unwrap_or(&key.name).clone(), centre: self.centre() };
            targets.push((Rect::new(at.cell().x, at.cell().y, 1, 1), handle.clone()));
            handles.push(handle);
            labels.push(self.key_label(at, key.position, Span::styled(text::shorten(&key.name, 18), style)));
        }
        let names = drawing.label_ring(self.key_circle(), &labels);
        targets.extend(names.into_iter().zip(handles).filter_map(|(name, handle)| Some((name?, handle))));
    }

    /// Reserves the free cell nearest to the band at `position`.
    pub(super) fn pin_key(&self, position: Position, drawing: &mut Drawing) -> Spot {
        let spots =
            [0.0, 1.0, 2.0, 3.0, 4.0, 6.0].map(|depth| self.key_circle().grown(-depth).at(self.subject.turn(position)));
        let cell = spots.into_iter().map(Spot::cell).find(|&cell| drawing.is_free(cell)).unwrap_or(spots[0].cell());
        drawing.reserve(Rect::new(cell.x, cell.y, 1, 1));
        Spot::middle_of(cell)
    }

    /// A key's name, and its position too if there is room.
    pub(super) fn key_label(&self, at: Spot, position: Position, name: Span<'static>) -> RingLabel {
        let (circle, space) = (self.key_circle(), self.subject.measurement().layout.space());
        let place = self.subject.palette.muted(format!(" {}", space.brief(position)));
        // A position in percent would pass for a share.
        let forms = (space.is_small() && !self.is_small())
            .then(|| vec![name.clone(), place])
            .into_iter()
            .chain([vec![name]])
            .collect();
        RingLabel { turn: circle.turn_of(at), height: circle.height_of(at).min(0.0) - 1.4, forms }
    }

    /// The followed key, which stands out from all others.
    pub(super) fn draw_followed_key(&self, name: &str, position: Position, drawing: &mut Drawing) -> Spot {
        let at = self.pin_key(position, drawing);
        drawing.write(at.cell(), Span::styled("◉", BOLD));
        let label = self.key_label(at, position, Span::styled(text::shorten(name, 18), BOLD.reversed()));
        drawing.label_ring(self.key_circle(), &[label]);
        at
    }
}
