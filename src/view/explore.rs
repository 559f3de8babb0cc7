//! The main view: the picture on the left, and a stack of panes on the right.

use ratatui::{
    layout::{Constraint, Layout, Rect},
    text::Line,
};

use super::{
    alternatives,
    amounts::Amounts,
    loads::{Columns, Loads},
    painter::Painter,
    panels::{self, Panel},
    picture::{self, Subject, headline, ribbons, strip::Strip},
    text,
};
use crate::{
    analysis::Measurement,
    edit::History,
    explorer::{
        figures::{Figures, Measured},
        focus::Focus,
        lesson_progress::LessonProgress,
        playback::Playback,
    },
    lesson::Pane,
    scenario::printable,
    wording,
};

/// What the panels under the loads usually come to.
const ROWS_FOR_PANELS: u16 = 24;

pub struct Explore<'a> {
    pub measured: &'a Measured,
    pub figures: &'a Figures,
    pub focus: &'a Focus,
    pub playback: &'a Playback,
    pub history: &'a History,
    pub lesson: Option<&'a LessonProgress>,
}

impl Explore<'_> {
    pub fn draw(&self, painter: &mut Painter, mut area: Rect) {
        let (outcome, focus) = (&*self.measured.outcome, self.focus);
        let measurement = &outcome.measurement;
        let last_cascade = if let [only] = &self.measured.sequence.edits[..] { only.cascade.as_deref() } else { None };
        let cascade = self.playback.cascade().or(last_cascade);
        let subject = Subject {
            // A lesson that chooses what to show also chooses whether to follow a key.
            has_example: focus.panels.is_none() || measurement.movement.is_some(),
            cascade,
            outcome,
            palette: painter.palette,
            order: focus.row_order(measurement),
            selected: focus.selected_row(measurement),
            marks_selection: focus.shows(Pane::Load) || !focus.highlights_moves,
            highlights_moves: focus.highlights_moves,
            followed: focus
                .query
                .as_ref()
                .and_then(|query| Some((query.to_string(), self.figures.lookup(query)?.ok()?))),
            zoom: focus.zoom,
            moment: self.playback.moment(),
        };
        if let Some(zoom) = focus.zoom {
            let (above, below) = text::split_bottom(area, Strip::HEIGHT.min(area.height * 2 / 3));
            Strip { subject: &subject, zoom, window: self.figures.keys_under(zoom) }.draw(painter, below);
            area = above;
        }

        // A ring can use only so much width for its height.
        let side = (area.width * 9 / 20)
            .min(area.width.saturating_sub(2 * area.height + 14))
            .max(area.width * 9 / 25)
            .clamp(32, 110);
        let is_alone = focus.is_presenting || focus.panels.as_ref().is_some_and(Vec::is_empty);
        let side = if is_alone { 0 } else { side.max(36.min(area.width * 10 / 21)) };
        let [left, right] = Layout::horizontal([Constraint::Fill(1), Constraint::Length(side)])
            .spacing(if is_alone { 0 } else { 3 })
            .areas(area);
        let [top, gap, below] = Layout::vertical([
            Constraint::Length(1),
            Constraint::Length(u16::from(left.height >= 26)),
            Constraint::Fill(1),
        ])
        .areas(left);
        // A lesson's step that turns to one node or key is no longer about how much its edit moved.
        let is_about_edit = focus.panels.is_none() || subject.shows_change() || subject.cascade.is_some();
        let has_yardstick = focus.panels.is_none() || focus.shows(Pane::Moved);
        if let Some(line) =
            headline::of(measurement, has_yardstick, painter.palette, top.width).filter(|_| is_about_edit)
        {
            // What the scene has goes under the headline or, in a low window, in what room is left beside it.
            let (row, room) = if gap.is_empty() {
                (top, usize::from(top.width).saturating_sub(line.width() + 3))
            } else {
                (gap, gap.width.into())
            };
            let census = census(measurement).into_iter().find(|words| text::width(words) <= room).unwrap_or_default();
            let census = Line::from(painter.palette.muted(census));
            painter.line(row, 0, if gap.is_empty() { census.right_aligned() } else { census });
            painter.line(top, 0, line);
        } else {
            let title = printable(&measurement.scenario().title);
            let title =
                if title.is_empty() || self.lesson.is_some() { measurement.scenario().strategy.name() } else { &title };
            painter.heading(top, title, &census(measurement));
        }
        picture::draw(&subject, painter, below);
        if !is_alone {
            self.draw_panels(&subject, painter, right);
        }
    }

    fn draw_panels(&self, subject: &Subject, painter: &mut Painter, right: Rect) {
        let (outcome, measurement, focus) = (subject.outcome, subject.measurement(), self.focus);

        let loads = Loads {
            outcome,
            focus,
            playback: self.playback,
            order: &subject.order,
            selected: subject.selected,
            cascade: subject.cascade,
        };
        let (palette, width) = (painter.palette, right.width);
        let is_asking = self.lesson.is_some_and(|lesson| lesson.position.is_asking);
        let strategies = focus.strategies_to_compare(self.history.scenario());
        let columns = loads.columns(palette, width.into());
        let amounts = Amounts { outcome, palette, width, ruler: loads.ruler(&columns) };
        let panels = [
            focus
                .query
                .as_ref()
                .filter(|_| focus.shows(Pane::Lookup))
                .map(|query| panels::lookup(query, self.figures.lookup(query), measurement, palette, width)),
            // After a switch to a cap, what moved is what spilled, and one list will do.
            amounts.movement().filter(|_| {
                focus.shows(Pane::Moved) && (subject.flows() != outcome.spills || !focus.shows(Pane::Spilled))
            }),
            amounts.spills().filter(|_| focus.shows(Pane::Spilled)),
            amounts.hot_keys().filter(|_| focus.shows(Pane::HotKeys)),
            (!is_asking && self.playback.round().is_none() && !strategies.is_empty()).then(|| {
                alternatives::panel(
                    &strategies,
                    self.history,
                    self.figures,
                    measurement.natural_metric(),
                    palette,
                    width,
                )
            }),
        ];
        stack(painter, right, (&loads, &columns), panels.into_iter().flatten().collect());
    }
}

/// What the scene has, at several lengths.
pub fn census(measurement: &Measurement) -> Vec<String> {
    text::ever_shorter(&wording::census(measurement))
}

/// Gives each panel its least height in order of importance, then lets the loads grow, and then the panels.
fn stack(painter: &mut Painter, area: Rect, (loads, columns): (&Loads, &Columns), panels: Vec<Panel>) {
    // A lookup is what the user asked for, so it comes first and takes its room even from the loads.
    let for_lookup = panels
        .first()
        .filter(|_| loads.focus.query.is_some() && loads.focus.shows(Pane::Lookup))
        .map_or(0, |panel| panel.least + 2);
    // Whether rows are set apart goes by the window alone, so that they stay put as panels come and go.
    let (close, apart) = loads.heights();
    let breathes = apart + ROWS_FOR_PANELS <= area.height;
    let all_loads = if breathes { apart } else { close };
    let all_loads = if loads.focus.shows(Pane::Load) { all_loads } else { 0 };
    // A short list of loads is worth more whole than a second panel is.
    let has_news = loads.outcome.measurement.movement.is_some() || panels.len() > 1;
    let is_short =
        if has_news { all_loads <= 15 && all_loads + 4 <= area.height } else { all_loads <= area.height.min(22) };
    let wanted = if is_short { all_loads } else { all_loads.min(area.height * 11 / 20) };
    let least_for_loads = wanted.min(area.height.saturating_sub(for_lookup).max(4));
    let mut spare = area.height.saturating_sub(least_for_loads);
    let mut take = |wanted: u16, is_all_or_none: bool| {
        let taken = if is_all_or_none && wanted > spare { 0 } else { wanted.min(spare) };
        spare -= taken;
        taken
    };
    // A panel also needs a heading, and a blank row above that.
    let mut heights: Vec<u16> =
        panels.iter().enumerate().map(|(place, panel)| take(panel.least + 2, place > 0 || for_lookup == 0)).collect();
    // Loads that must scroll anyway can spare the panels a few more rows.
    let (growth, most) =
        if all_loads > area.height { (0, area.height / 5) } else { (all_loads - least_for_loads, area.height) };
    let mut for_loads = least_for_loads + take(growth, false);
    for (height, panel) in heights.iter_mut().zip(&panels).filter(|(height, _)| **height > 0) {
        *height += take(((panel.lines.len() as u16).min(most) + 2).saturating_sub(*height), false);
    }
    for_loads += take(all_loads - for_loads, false);
    let measurement = &loads.outcome.measurement;
    // Ribbons would show lost keys as data on its way.
    let flows = measurement.movement.as_ref().filter(|it| it.lost == 0).map_or(&[][..], |movement| &movement.flows);
    let mut areas = Vec::new();
    for (panel, height) in panels.into_iter().zip(heights).filter(|(_, height)| *height > 2) {
        // Cells are too coarse for small ribbons.
        let least = if painter.palette.is_fine {
            measurement.rows.len() as u16 + 5
        } else {
            ribbons::full_height(measurement, flows, false) + 4
        };
        let has_ribbons = panel.is_of_flows
            && !flows.is_empty()
            && ribbons::are_untangled(flows, painter.palette.is_fine)
            && height + spare >= least + 2;
        let grown = if has_ribbons { (height + spare).min(area.height / 2).max(least + 2) } else { height };
        areas.push((panel, has_ribbons, Constraint::Length(grown - 1)));
    }
    let heights = areas.iter().map(|(.., height)| *height);
    let parts = Layout::vertical(std::iter::once(Constraint::Length(for_loads)).chain(heights)).spacing(1).split(area);
    if for_loads > 0 {
        loads.draw(columns, painter, parts[0]);
    }
    for ((panel, has_ribbons, _), &own) in areas.into_iter().zip(&parts[1..]) {
        if has_ribbons {
            panel.draw_as_ribbons(measurement, flows, painter, own);
        } else {
            panel.draw(painter, own);
        }
    }
}
