//! `ringlab compare`: the scorecard.

use std::io::Write;

use super::{
    Result,
    args::{CompareArgs, Format},
    complain,
    output::{self, Align},
    progress,
    report::record::{FindingRecord, Record, TrialsRecord},
};
use crate::{
    analysis::{
        Lab, Measurement, Outcome,
        scorecard::{self, Column},
        trials::Trials,
    },
    scenario::{self, Strategy},
    wording::{
        self,
        scorecard::{criterion, findings_by_strategy, label, score},
    },
};

/// So many strategies stand side by side in one block of the table.
const COLUMNS: usize = 5;

const CSV_COLUMNS: &[(&str, &str)] = &[
    ("strategy", "strategy"),
    ("keys", "keys"),
    ("unplaced", "unplaced"),
    ("peak", "peak"),
    ("request_peak", "request_peak"),
    ("moved", "movement/moved"),
    ("ideal", "movement/ideal"),
    ("between_others", "movement/between_others"),
    ("doubled_share", "scorecard/double_weight/share"),
    ("doubled_fair_share", "scorecard/double_weight/fair_share"),
    ("worst_failure", "scorecard/worst_failure/name"),
    ("peak_after_failure", "scorecard/worst_failure/peak"),
    ("lost_in_failure", "scorecard/worst_failure/lost"),
    ("lookup_steps", "scorecard/lookup_steps"),
    ("table_size", "scorecard/table_size"),
    ("transferred", "movement/transferred"),
    ("dropped", "movement/dropped"),
    ("lost", "movement/lost"),
    ("unavailable", "unavailable"),
    ("endless_peak", "endless_peak"),
];

struct Scored {
    measurement: Measurement,
    findings: Vec<FindingRecord>,
    trials: Trials,
}

pub fn run(args: &CompareArgs, lab: &mut Lab, out: &mut dyn Write) -> Result {
    let sequence = args.scene.play(lab)?.1.sequence_to_compare();
    let strategies = if args.strategies.is_empty() { Strategy::ALL } else { &args.strategies };
    let results = progress::each(lab, "Comparing", strategies.len(), strategies, |lab, &strategy| {
        let sequence = sequence.under(strategy, lab)?;
        // The trials need the keys sorted or placed. Done first, that serves the edit too.
        if sequence.start.keys == sequence.end().keys {
            lab.prepare(&sequence.start)?;
        }
        let outcome = Outcome::of(&sequence.change(), lab)?;
        lab.keep(&outcome.measurement);
        let (findings, trials) = (FindingRecord::all(&outcome, lab)?, Trials::of(sequence.end(), lab)?);
        Ok::<_, scenario::Error>(Scored { measurement: outcome.measurement, findings, trials })
    });
    let mut scored = Vec::new();
    for (strategy, result) in strategies.iter().zip(results) {
        match result {
            Ok(found) => scored.push(found),
            Err(error) if args.strategies.is_empty() => complain(format_args!("{strategy} is left out: {error}")),
            Err(error) => return Err(format!("{strategy}: {error}").into()),
        }
    }
    let records = scored.iter().map(|Scored { measurement, findings, trials }| Record {
        scorecard: Some(TrialsRecord::of(trials)),
        ..Record::of(measurement, findings.clone())
    });
    match args.format {
        Format::Text => write_text(out, wording::edits::title(&sequence), &scored),
        Format::Json => output::json(out, &records.collect::<Vec<_>>()),
        Format::Csv => output::csv(out, CSV_COLUMNS, records.map(Record::without_lists)),
    }
}

fn write_text(out: &mut dyn Write, edits: Option<String>, scored: &[Scored]) -> Result {
    let Some(Scored { measurement: first, .. }) = scored.first() else { return Ok(()) };
    let edits = edits.map(|edits| format!("After {edits}"));
    writeln!(
        out,
        "{} (* is best)",
        edits.into_iter().chain(wording::census(first).into_iter().take(2)).collect::<Vec<_>>().join(" · ")
    )?;
    let entries: Vec<Column> = scored
        .iter()
        .map(|Scored { measurement, trials, .. }| Column { measurement: Some(measurement), trials: Some(trials) })
        .collect();
    let lines = scorecard::lines(&entries);
    for (block, columns) in scored.chunks(COLUMNS).enumerate() {
        let names = columns.iter().map(|Scored { measurement, .. }| format!("{} ", measurement.scenario().strategy));
        let mut rows = vec![[String::new(), String::new()].into_iter().chain(names).collect::<Vec<_>>()];
        for (place, line) in lines.iter().enumerate() {
            let own = line.indicator.criterion();
            let is_first = place == 0 || lines[place - 1].indicator.criterion() != own;
            let mut row = vec![if is_first { criterion(own) } else { "" }.into(), label(line.indicator)];
            for cell in line.cells.iter().skip(block * COLUMNS).take(COLUMNS) {
                row.push(format!("{}{}", score(&cell.score), if cell.is_best { '*' } else { ' ' }));
            }
            rows.push(row);
        }
        writeln!(out)?;
        output::table(out, &[Align::Left; 2], &rows)?;
    }
    let texts = |scored: &Scored| {
        (scored.measurement.scenario().strategy, scored.findings.iter().map(|it| it.text.clone()).collect())
    };
    let findings = findings_by_strategy(&scored.iter().map(texts).collect::<Vec<_>>());
    if !findings.is_empty() {
        writeln!(out)?;
    }
    findings.iter().try_for_each(|finding| output::paragraph(out, finding))
}
