//! The line above the picture: the last edit, the one share that sums it up, and its yardstick.

use ratatui::{
    style::Style,
    text::{Line, Span},
};

use crate::{
    analysis::{Measurement, Movement, Presence, RowIndex},
    view::{painter::Palette, text, theme::BOLD},
    wording::{
        self,
        movement::{Gist, gist, yardstick},
        numbers::percent,
    },
};

/// The fullest wording that fits in `width`; `None` if there was no edit.
pub fn of(measurement: &Measurement, has_yardstick: bool, palette: Palette, width: u16) -> Option<Line<'static>> {
    let (movement, theme) = (measurement.movement.as_ref().filter(|_| !measurement.has_same_cluster())?, palette.theme);
    let difference = measurement.change.difference();
    let node = difference.names().next().and_then(|name| measurement.row_named(name.as_str()));
    let is_down = |row| measurement.rows[row].presence == Presence::Down;
    let style =
        node.map_or(Style::new(), |row| {
            if is_down(row) { theme.alarm() } else { palette.hue(&measurement.rows[row].name).full }
        })
        .bold();
    let edits = wording::difference::headlines(difference, |name| {
        let name = name.to_string();
        palette.badges.stem(&name).unwrap_or(&name).to_owned()
    });
    let Gist { share, verb, whole, .. } = gist(measurement, movement);
    let (share, ideal, yardstick) = (percent(share), percent(movement.ideal_share()), yardstick(movement));
    let outage = wording::movement::outage(measurement);
    let is_alarming = outage.is_some() || (movement.lost > 0 && !measurement.has_only_old_losses());
    let [long, short] = outage.unwrap_or([format!("{share} of {whole} {verb}"), format!("{share} {verb}")]);
    let mut endings = vec![(&long, String::new()), (&short, String::new())];
    if movement.has_ideal() && has_yardstick {
        let brief = format!("{yardstick} {ideal}");
        endings.splice(0..0, [(&long, format!("the {yardstick} is {ideal}")), (&long, brief.clone()), (&short, brief)]);
    }
    if let Some(taker) = sole_taker(movement).filter(|_| movement.lost > 0) {
        let taker = wording::holder(measurement, Some(taker));
        endings.splice(
            0..0,
            [(&long, format!("their requests go to {taker}")), (&short, format!("requests go to {taker}"))],
        );
    }
    let gist_style = if is_alarming { theme.alarm().bold() } else { BOLD };
    let lines = edits.iter().flat_map(|edit| {
        endings.iter().map(move |(gist, yardstick)| {
            let yardstick = if yardstick.is_empty() { String::new() } else { format!("   {yardstick}") };
            Line::from(vec![
                Span::styled(edit.clone(), style),
                Span::styled(format!("   {gist}"), gist_style),
                palette.muted(yardstick),
            ])
        })
    });
    let fitting = lines.into_iter().find(|line| line.width() <= width.into());
    Some(fitting.unwrap_or_else(|| {
        Line::styled(
            text::clip(if text::width(&long) <= width.into() { &long } else { &short }, width.into()),
            gist_style,
        )
    }))
}

fn sole_taker(movement: &Movement) -> Option<RowIndex> {
    let taker = movement.flows.first()?.to();
    taker.filter(|_| movement.flows.iter().all(|flow| flow.to() == taker))
}
