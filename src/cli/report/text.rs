//! A report for people to read.

use std::io::Write;

use super::record::{EditRecord, Record};
use crate::{
    analysis::{Measurement, Metric, Movement, Outcome, Presence, Row, RowIndex, part},
    cli::{
        Result,
        output::{
            Align::{Left, Right},
            paragraph, table,
        },
    },
    scenario::printable,
    view::plain_bar,
    wording::{
        self,
        numbers::{capitalised, change, counted, grouped, percent, times},
    },
};

const BAR_WIDTH: usize = 24;
const MOST_FLOWS: usize = 20;

pub fn write(out: &mut dyn Write, outcome: &Outcome, record: &Record) -> Result {
    let measurement = &outcome.measurement;
    for step in &record.lesson {
        let claims = if step.claims > 0 {
            format!(" ({} checked)", counted(step.claims as u64, "claim"))
        } else {
            String::new()
        };
        paragraph(out, &format!("Step {}{claims}: {}\n", step.step, step.text))?;
    }
    let scenario = measurement.scenario();
    let title = Some(printable(&scenario.title).into_owned()).filter(|title| !title.is_empty());
    let heading: Vec<String> =
        title.into_iter().chain([scenario.strategy.to_string()]).chain(wording::census(measurement)).collect();
    writeln!(out, "{}\n", heading.join(" · "))?;
    loads(out, measurement)?;
    let request_peak = format!(", request peak {}", times(record.request_peak));
    let request_peak = if measurement.has_even_requests { "" } else { &request_peak };
    let endless = wording::peak(measurement, Metric::Copies).and_then(|(_, endless)| endless);
    let endless = endless.map_or(String::new(), |endless| format!(", or {endless}"));
    let peak = match record.peak {
        Some(_) => format!("Peak {} the fair share (│){endless}{request_peak}", times(record.peak)),
        None => "No live node holds a key".into(),
    };
    writeln!(out, "\n{peak}; {} unplaced.", grouped(record.unplaced))?;
    for datacenter in record.datacenters.iter().filter(|_| record.datacenters.len() > 1) {
        writeln!(
            out,
            "  {} keeps {} of each key; its peak is {}",
            datacenter.name,
            counted(datacenter.copies, "copy"),
            times(datacenter.peak)
        )?;
    }
    for hot in &outcome.hot_keys {
        let share = percent(part(hot.requests, measurement.requests));
        writeln!(
            out,
            "  {} gets {share} of the requests; its owner is {}",
            hot.key.name,
            wording::holder(measurement, hot.key.owner)
        )?;
    }
    if let Some(movement) = measurement.movement.as_ref().filter(|_| !measurement.has_same_cluster()) {
        flows(out, measurement, movement)?;
    }
    for cascade in &record.cascades {
        writeln!(out, "\nCascade")?;
        for (round, names) in cascade.rounds.iter().enumerate() {
            paragraph(
                out,
                &format!(
                    "  round {}: {}",
                    round + 1,
                    names.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
                ),
            )?;
        }
        paragraph(out, wording::edits::describe_cascade(cascade).text())?;
    }
    if let Some(steps) = &record.steps {
        edits(out, steps)?;
    }
    if let Some(ranges) = &record.ranges {
        writeln!(out)?;
        for range in ranges.iter() {
            let nodes = if range.nodes.is_empty() { "-".into() } else { range.nodes.join(",") };
            let space = measurement.layout.space();
            let ends = if space.has_slots() {
                space.brief_range(space.offset(space.position(range.from)?, 1), space.position(range.to)?)
            } else {
                format!("({}, {}]", range.from, range.to)
            };
            writeln!(out, "{ends}\t{}", printable(&nodes))?;
        }
    }
    let suggestion = outcome
        .summary
        .suggested_strategy()
        .map_or(String::new(), |suggestion| format!(" Try --strategy {suggestion}."));
    paragraph(out, &format!("\n{}{suggestion}", wording::describe_change(outcome)))?;
    record.warnings.iter().try_for_each(|warning| paragraph(out, warning))
}

fn loads(out: &mut dyn Write, measurement: &Measurement) -> Result {
    let metric = Metric::Copies;
    let fair = |row: &Row| row.fair_share * measurement.placed.copies as f64;
    let scale = measurement.rows.iter().map(|row| fair(row).max(row.now.copies as f64)).fold(1.0, f64::max) * 1.001;
    let header = [
        "node", "zone", "weight", "", "slots", "keys", "copies", "data", "share", "fair", "÷ fair", "requests",
        "÷ fair", "cap", "change",
    ];
    let mut zones = vec![String::new(); measurement.rows.len()];
    for zone in measurement.scenario().zones() {
        zone.members.iter().for_each(|member| zones[member.get()].clone_from(&zone.label));
    }
    let row = |((index, row), zone): ((usize, &Row), String)| {
        let standing_by = measurement.scenario().nodes.get(index).and_then(|node| wording::standing_by(node, row));
        let only_if = |is_shown: bool, text: String| if is_shown { text } else { String::new() };
        vec![
            row.name.to_string(),
            zone,
            match row.presence {
                Presence::Removed => "gone".into(),
                Presence::Down => "down".into(),
                _ => measurement.scenario().nodes[index].weight.to_string(),
            },
            standing_by.map_or_else(
                || {
                    plain_bar(
                        row.now.copies as f64 / scale,
                        Some(fair(row) / scale).filter(|&fair| fair > 0.0),
                        BAR_WIDTH,
                    )
                },
                |[in_full, _]| in_full,
            ),
            measurement.slots(RowIndex::new(index)).map(grouped).unwrap_or_default(),
            grouped(row.now.keys),
            only_if(measurement.has_copies(), grouped(row.now.copies)),
            wording::size(measurement, row.now.copies).unwrap_or_default(),
            percent(part(row.now.copies, measurement.placed.copies)),
            percent(row.fair_share),
            times(measurement.fullness(row, metric)),
            only_if(!measurement.has_even_requests, grouped(row.now.requests)),
            only_if(!measurement.has_even_requests, times(measurement.fullness(row, Metric::Requests))),
            row.cap.map(grouped).unwrap_or_default(),
            only_if(measurement.movement.is_some(), change(row.before.copies, row.now.copies)),
        ]
    };
    let rows = measurement.rows.iter().enumerate().zip(zones).map(row);
    table(
        out,
        &[Left, Left, Right, Left],
        &std::iter::once(header.map(String::from).into()).chain(rows).collect::<Vec<_>>(),
    )
}

fn flows(out: &mut dyn Write, measurement: &Measurement, movement: &Movement) -> Result {
    let headline = capitalised(&wording::difference::headline(measurement.change.difference()));
    paragraph(out, &format!("\n{headline}: {}.", wording::movement::in_full(measurement, movement)))?;
    if movement.involves_failure && !movement.flows.is_empty() {
        writeln!(out, "Who took over from whom:")?;
    }
    let rows = movement.flows.iter().take(MOST_FLOWS).map(|flow| {
        vec![
            format!("  {}", wording::giver(measurement, flow.from())),
            "→".into(),
            wording::holder(measurement, flow.to()),
            grouped(flow.copies()),
        ]
    });
    table(out, &[Left; 3], &rows.collect::<Vec<_>>())?;
    if movement.flows.len() > MOST_FLOWS {
        writeln!(
            out,
            "  and {} more; --format json lists them all",
            grouped((movement.flows.len() - MOST_FLOWS) as u64)
        )?;
    }
    Ok(())
}

/// A failure has no figure for moved, as lost keys and promotions would pass for data that travels.
fn edits(out: &mut dyn Write, steps: &[EditRecord]) -> Result {
    let header =
        ["edit", "moved", "", "fair move", "between others", "transferred", "dropped", "lost", "unplaced", "peak"];
    let row = |step: &EditRecord| {
        let unless_failure = |figure: String| if step.involves_failure { "–".into() } else { figure };
        vec![
            printable(&step.edit).into_owned(),
            unless_failure(grouped(step.moved)),
            unless_failure(percent(part(step.moved, step.out_of))),
            unless_failure(grouped(step.ideal.round() as u64)),
            step.between_others.map_or("–".into(), grouped),
            grouped(step.transferred),
            grouped(step.dropped),
            grouped(step.lost),
            grouped(step.unplaced),
            times(step.peak),
        ]
    };
    writeln!(out)?;
    table(
        out,
        &[Left],
        &std::iter::once(header.map(String::from).into()).chain(steps.iter().map(row)).collect::<Vec<_>>(),
    )
}
