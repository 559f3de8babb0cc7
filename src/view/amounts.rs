//! The panels that list amounts with bars: what moved, what spilled, and the hottest keys.

use std::collections::BTreeMap;

use ratatui::text::{Line, Span};

use super::{
    bar::{Bar, Ruler},
    painter::Palette,
    panels::Panel,
    text::{self, pad_left, pad_right},
    theme::{BOLD, Hue},
};
use crate::{
    analysis::{Flow, Outcome, RowIndex, part},
    explorer::moment::MOST_NAMED_KEYS,
    wording::{
        self,
        numbers::{counted, grouped, percent},
    },
};

/// More flows than this are for the Flows view.
const MOST_FLOWS: usize = 12;

pub struct Amounts<'a> {
    pub outcome: &'a Outcome,
    pub palette: Palette<'a>,
    pub width: u16,
    /// That of the loads, if it counts copies.
    pub ruler: Option<Ruler>,
}

/// What one node gave, and to whom.
struct Gift {
    giver: Option<RowIndex>,
    copies: u64,
    /// One node, or how many.
    takers: Span<'static>,
    hue: Hue,
}

impl Amounts<'_> {
    pub fn movement(&self) -> Option<Panel> {
        let measurement = &self.outcome.measurement;
        let movement = measurement.movement.as_ref().filter(|movement| movement.moved > 0)?;
        let notes = text::ever_shorter(&wording::movement::brief(measurement, movement));
        let title = wording::movement::flows_title(movement);
        let panel = match self.by_giver(&movement.flows) {
            Some(gifts) => Panel { least: gifts.len().min(5) as u16, ..self.list(title, notes, gifts) },
            None => self.by_flow(title, notes, &movement.flows),
        };
        Some(Panel { is_of_flows: true, ..panel })
    }

    /// Where a few nodes each give to several, a row for each giver says more than the largest of many like flows.
    fn by_giver(&self, flows: &[Flow]) -> Option<Vec<Gift>> {
        let mut givers: BTreeMap<Option<RowIndex>, (u64, u64)> = BTreeMap::new();
        for flow in flows.iter().filter(|_| flows.len() > MOST_FLOWS) {
            let (copies, takers) = givers.entry(flow.from()).or_default();
            (*copies, *takers) = (*copies + flow.copies(), *takers + 1);
        }
        let gift = |(giver, (copies, takers))| Gift {
            giver,
            copies,
            takers: counted(takers, "node").into(),
            hue: self.palette.row_hue(&self.outcome.measurement, giver),
        };
        (2..=MOST_FLOWS).contains(&givers.len()).then(|| givers.into_iter().map(gift).collect())
    }

    fn by_flow(&self, title: &str, notes: Vec<String>, flows: &[Flow]) -> Panel {
        let (measurement, palette) = (&self.outcome.measurement, self.palette);
        let gift = |flow: &Flow| Gift {
            giver: flow.from(),
            copies: flow.copies(),
            takers: self.name(flow.to(), usize::from(self.width) / 4),
            hue: palette.row_hue(measurement, flow.from().or(flow.to())),
        };
        let panel = self.list(title, notes, flows.iter().take(MOST_FLOWS).map(gift).collect());
        Panel { least: if flows.len() <= 5 { panel.least } else { 3 }, total: flows.len(), ..panel }
    }

    fn name(&self, row: Option<RowIndex>, cells: usize) -> Span<'static> {
        let (measurement, palette) = (&self.outcome.measurement, self.palette);
        Span::styled(palette.shorten(&wording::holder(measurement, row), cells), palette.row_hue(measurement, row).full)
    }

    /// The bars stand under those of the loads and on their scale, unless they would then be too short to compare.
    fn list(&self, title: &str, notes: Vec<String>, gifts: Vec<Gift>) -> Panel {
        let (measurement, palette, width) = (&self.outcome.measurement, self.palette, usize::from(self.width));
        let largest = gifts.iter().map(|gift| gift.copies).max().unwrap_or(1);
        let count_width = grouped(largest).len() + 1;
        let tail = count_width + 3 + gifts.iter().map(|gift| gift.takers.width()).max().unwrap_or(0);
        let names = text::widest(gifts.iter().map(|gift| wording::giver(measurement, gift.giver)));

        let cells_on = |ruler: &Ruler| largest as f64 / ruler.full * ruler.width as f64;
        let has_room_for_names = |ruler: &Ruler| names < ruler.start || gifts.iter().all(|gift| gift.giver.is_some());
        let shared = self
            .ruler
            .filter(has_room_for_names)
            .filter(|ruler| (1.0..=width.saturating_sub(ruler.start + tail) as f64).contains(&cells_on(ruler)));
        let ruler = shared.unwrap_or_else(|| {
            let start = names.min(width / 3) + 1;
            Ruler { start, width: width.saturating_sub(start + tail), full: largest as f64 }
        });
        let cells = cells_on(&ruler).ceil() as usize;
        let line = |gift: Gift| {
            let giver = vec![palette.giver_name(measurement, gift.giver, ruler.start - 1), " ".into()];
            let bar = Bar::of(gift.copies as f64 / ruler.full);
            let count = pad_left(&grouped(gift.copies), count_width);
            bar.within(giver, ruler.width, cells, gift.hue).followed_by([
                count.into(),
                palette.muted(" → "),
                gift.takers,
            ])
        };
        Panel { has_own_scale: shared.is_none(), ..Panel::new(title, notes, gifts.into_iter().map(line).collect()) }
    }

    pub fn spills(&self) -> Option<Panel> {
        let (outcome, palette) = (self.outcome, self.palette);
        let spilled = counted(Some(outcome.spilled()).filter(|&spilled| spilled > 0)?, "key");
        let notes = vec![format!("{spilled} passed a full node"), spilled];
        if outcome.sample.len() > MOST_NAMED_KEYS {
            return Some(self.by_flow("Spilled", notes, &outcome.spills));
        }
        let lines = outcome.sample.iter().filter(|dot| dot.spilled_from.is_some()).map(|dot| {
            let key = Span::styled(text::shorten(&dot.name, 10), BOLD);
            let [full, taker] = [dot.spilled_from, dot.owner].map(|row| self.name(row, 12));
            Line::from(vec![key, palette.muted(" passed "), full, palette.muted(" → "), taker]).into()
        });
        let panel = Panel::new("Spilled", notes, lines.collect());
        Some(Panel { least: panel.least.min(2), ..panel })
    }

    pub fn hot_keys(&self) -> Option<Panel> {
        let Self { outcome, palette, width, .. } = *self;
        let measurement = &outcome.measurement;
        let hottest = outcome.hot_keys.first()?.requests;
        let most = (usize::from(width) - 15) / 2;
        let key_width = text::widest(outcome.hot_keys.iter().map(|hot| &hot.key.name)).min(most);
        let owner_width =
            text::widest(outcome.hot_keys.iter().map(|hot| wording::holder(measurement, hot.key.owner))).min(most);
        let line = |hot: &crate::analysis::HotKey| {
            let hue = palette.row_hue(measurement, hot.key.owner);
            let key = format!("{} ", pad_right(&text::shorten(&hot.key.name, key_width), key_width));
            let names = vec![
                Span::styled("★ ", hue.full),
                key.into(),
                palette.row_name(measurement, hot.key.owner, owner_width),
                " ".into(),
            ];
            let share = pad_left(&percent(part(hot.requests, measurement.requests)), 7);
            Bar::of(part(hot.requests, hottest))
                .after(names, usize::from(width) - key_width - owner_width - 11, hue)
                .followed_by([share.into()])
        };
        let notes = vec![format!("of {}", counted(measurement.requests, "request"))];
        let panel = Panel::new("Hot keys", notes, outcome.hot_keys.iter().map(line).collect());
        Some(Panel { least: panel.least.min(3), total: 0, has_own_scale: true, ..panel })
    }
}
