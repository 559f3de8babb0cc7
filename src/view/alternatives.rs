//! The panel that shows what the present and the classic strategies make of the same cluster and the same edit.

use ratatui::{
    style::Style,
    text::{Line, Span},
};

use super::{
    bar::Bar,
    painter::Palette,
    panels::Panel,
    text::{self, pad_right},
    theme::{BOLD, Hue},
};
use crate::{
    analysis::{Measurement, Metric, Movement, chance::KeyLuck},
    edit::History,
    explorer::{answers::Freshness, figures::Figures},
    scenario::Strategy,
    wording::{
        self,
        numbers::{percent, times},
    },
};

const SHARE_WIDTH: usize = 7;
const PEAK_WIDTH: usize = 8;

/// Which share of an edit the panel gives. It is the same for every strategy.
#[derive(Clone, Copy, PartialEq)]
enum Share {
    Moved,
    Copied,
    Lost,
}

impl Share {
    fn for_all<'a>(mut movements: impl Iterator<Item = &'a Movement> + Clone) -> Self {
        if movements.clone().any(|movement| movement.lost > 0) {
            Self::Lost
        } else if movements.any(|movement| movement.involves_failure) {
            Self::Copied
        } else {
            Self::Moved
        }
    }

    fn of(self, measurement: &Measurement) -> Option<f64> {
        let movement = measurement.movement.as_ref()?;
        Some(match self {
            Self::Moved => movement.moved_share(),
            Self::Copied => movement.transferred_share(),
            Self::Lost => measurement.lost_share(),
        })
    }

    fn heading(self) -> &'static str {
        match self {
            Self::Moved => "moved",
            Self::Copied => "copied",
            Self::Lost => "lost",
        }
    }
}

pub fn panel(
    strategies: &[Strategy],
    history: &History,
    figures: &Figures,
    metric: Metric,
    palette: Palette,
    width: u16,
) -> Panel {
    let sequence = history.sequence_to_compare();
    let outcomes: Vec<Freshness> =
        strategies.iter().map(|&strategy| figures.outcome_under(&sequence, strategy)).collect();
    let name_width = text::widest(strategies.iter().map(|strategy| strategy.name())).min(11) + 1;
    let measurements = || outcomes.iter().filter_map(|known| known.outcome()).map(|outcome| &outcome.measurement);
    let has_edit = sequence.replayable().next().is_some();
    let share = has_edit.then(|| Share::for_all(measurements().filter_map(|it| it.movement.as_ref())));
    // Otherwise the luck of a few keys would rank the strategies. Where the loads do not say so, it repeats their figure.
    let is_endless = measurements().all(|it| it.counts_copies(metric) && it.endless_peak().is_some())
        && measurements().any(|it| {
            it.scenario().strategy == history.scenario().strategy
                && matches!(it.key_luck(), Some(KeyLuck::FewKeys { .. }))
        });
    let peak_of = |it: &Measurement| if is_endless { it.endless_peak() } else { it.peak(metric) };
    let highest_peak = measurements().filter_map(peak_of).fold(1.0, f64::max) * 1.001;
    let bar_width = usize::from(width) - name_width - PEAK_WIDTH - if has_edit { SHARE_WIDTH } else { 1 };

    let mut lines = Vec::new();
    for (&strategy, known) in strategies.iter().zip(&outcomes) {
        let is_present = strategy == history.scenario().strategy;
        let name = Span::styled(
            pad_right(&text::shorten(strategy.name(), name_width - 1), name_width),
            if is_present { BOLD } else { Style::new() },
        );
        let Some(measurement) = known.outcome().map(|outcome| &outcome.measurement) else {
            let why = if let Freshness::Refused(error) = known { error.to_string() } else { "…".into() };
            lines.push(Line::from(vec![name, palette.muted(text::clip(&why, usize::from(width) - name_width))]).into());
            continue;
        };
        let (peak, part) = (peak_of(measurement), share.map(|share| share.of(measurement)));
        let (bar, figure) = match part {
            Some(part) => (Bar::of(part.unwrap_or(0.0)), format!("{:>SHARE_WIDTH$}", part.map_or("…".into(), percent))),
            None => {
                (Bar { fair: Some(1.0 / highest_peak), ..Bar::of(peak.unwrap_or(0.0) / highest_peak) }, String::new())
            }
        };
        let (hue, style) = match known {
            Freshness::Stale(_) => {
                (Hue { full: palette.theme.faint(), ..palette.theme.neutral() }, palette.theme.faint())
            }
            _ if is_present => (Hue::default(), BOLD),
            _ => (palette.theme.neutral(), Style::new()),
        };
        let numbers = Span::styled(format!("{figure}{:>PEAK_WIDTH$}", times(peak)), style);
        lines.push(bar.after(vec![name], bar_width, hue).followed_by([numbers]));
    }
    if is_endless {
        lines.push(Line::from(palette.muted("fullest: with endless keys")).right_aligned().into());
    }
    // After a switch of strategy, the headline is of another edit than this panel.
    let earlier_edit = wording::edits::title(&sequence)
        .filter(|_| sequence != history.sequence() || !sequence.is_all_under(history.scenario().strategy))
        .map(|edit| format!("After {edit}"));
    let title = match has_edit {
        _ if let Some(title) = &earlier_edit => title,
        _ if width < 44 => "Other strategies",
        true => "Same edit, other strategies",
        false => "Same nodes, other strategies",
    };
    let headings: Vec<&str> = share.map(Share::heading).into_iter().chain([wording::superlative(metric)]).collect();
    Panel::new(title, vec![headings.join(" ")], lines)
}
