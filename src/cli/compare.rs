//! `ringlab compare`: the scorecard.

use std::io::Write;

use super::{
    Result,
    args::{CompareArgs, Format},
    complain,
    output::{self, Align, CsvText},
    progress,
    report::record::{Record, TrialsRecord},
};
use crate::{
    analysis::{
        Lab, Measurement, Metric,
        scorecard::{self, Entry},
        trials::Trials,
    },
    scenario::{self, Strategy},
    wording,
    wording::scorecard::{criterion, failure_domain, label, score},
};

/// So many strategies stand side by side in one block of the table.
const COLUMNS: usize = 5;

pub fn run(args: &CompareArgs, lab: &mut Lab, out: &mut dyn Write) -> Result {
    let sequence = args.scene.play(lab)?.1.sequence_to_compare();
    let strategies = if args.strategies.is_empty() { Strategy::ALL } else { &args.strategies };
    let results = progress::each(lab, "Comparing", strategies.len(), strategies, |lab, &strategy| {
        let sequence = sequence.under(strategy, lab)?;
        Ok::<_, scenario::Error>((lab.measure(&sequence.change())?, Trials::of(sequence.end(), lab)?))
    });
    let mut scored = Vec::new();
    for (strategy, result) in strategies.iter().zip(results) {
        match result {
            Ok(found) => scored.push(found),
            Err(error) if args.strategies.is_empty() => complain(format_args!("{strategy} is left out: {error}")),
            Err(error) => return Err(format!("{strategy}: {error}").into()),
        }
    }
    match args.format {
        Format::Text => write_text(out, wording::edits::title(&sequence), &scored),
        Format::Json => {
            let records = scored.iter().map(|(measurement, trials)| Record {
                scorecard: Some(TrialsRecord::of(trials)),
                ..Record::of(measurement)
            });
            output::json(out, &records.collect::<Vec<_>>())
        }
        Format::Csv => write_csv(out, &scored),
    }
}

fn write_text(out: &mut dyn Write, edits: Option<String>, scored: &[(Measurement, Trials)]) -> Result {
    let Some((first, _)) = scored.first() else { return Ok(()) };
    let edits = edits.map(|edits| format!("After {edits}"));
    writeln!(
        out,
        "{} (* is best)",
        edits.into_iter().chain(wording::census(first).into_iter().take(2)).collect::<Vec<_>>().join(" · ")
    )?;
    let entries: Vec<Entry> = scored
        .iter()
        .map(|(measurement, trials)| Entry { measurement: Some(measurement), trials: Some(trials) })
        .collect();
    let lines = scorecard::lines(&entries);
    for (block, columns) in scored.chunks(COLUMNS).enumerate() {
        let names = columns.iter().map(|(measurement, _)| format!("{} ", measurement.scenario().strategy));
        let mut rows = vec![[String::new(), String::new()].into_iter().chain(names).collect::<Vec<_>>()];
        for (place, line) in lines.iter().enumerate() {
            let own = line.measure.criterion();
            let is_first = place == 0 || lines[place - 1].measure.criterion() != own;
            let mut row = vec![if is_first { criterion(own) } else { "" }.into(), label(line.measure)];
            for cell in line.cells.iter().skip(block * COLUMNS).take(COLUMNS) {
                row.push(format!("{}{}", score(&cell.score), if cell.is_best { '*' } else { ' ' }));
            }
            rows.push(row);
        }
        writeln!(out)?;
        output::table(out, &[Align::Left; 2], &rows)?;
    }
    Ok(())
}

fn write_csv(out: &mut dyn Write, scored: &[(Measurement, Trials)]) -> Result {
    let header = [
        "strategy",
        "keys",
        "unplaced",
        "peak",
        "request_peak",
        "moved",
        "ideal",
        "between_others",
        "doubled_share",
        "doubled_fair_share",
        "worst_failure",
        "peak_after_failure",
        "lost_in_failure",
        "lookup_steps",
        "table_size",
    ];
    let rows = scored.iter().map(|(it, trials)| {
        let (movement, doubled, failure) =
            (it.movement.as_ref(), trials.double_weight.as_ref(), trials.worst_failure.as_ref());
        (
            (it.scenario().strategy.name(), it.keys, it.unplaced(), it.peak(Metric::Copies), it.peak(Metric::Requests)),
            (movement.map(|it| it.moved), movement.map(|it| it.ideal), movement.and_then(|it| it.between_others)),
            (doubled.map(|it| it.share), doubled.map(|it| it.fair_share)),
            (
                failure.map(|it| CsvText(failure_domain(&it.domain))),
                failure.and_then(|it| it.peak),
                failure.map(|it| it.lost),
            ),
            (trials.lookup_steps, trials.table_size),
        )
    });
    output::csv(out, &header, rows)
}
