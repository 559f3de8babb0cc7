//! The scorecard's headings and cells.

use super::numbers::{grouped, percent, times};
use crate::analysis::{
    rounding,
    scorecard::{Criterion, Measure, Score},
    trials::{FailureDomain, MOST_FAILURES},
};

pub fn criterion(criterion: Criterion) -> &'static str {
    match criterion {
        Criterion::Evenness => "Evenness",
        Criterion::Stability => "Stability",
        Criterion::Weights => "Weights",
        Criterion::Isolation => "Isolation",
        Criterion::Speed => "Speed",
    }
}

pub fn label(measure: Measure) -> String {
    match measure {
        Measure::Peak => "fullest ÷ fair share".into(),
        Measure::RequestPeak => "busiest ÷ fair share".into(),
        Measure::Moved { ideal: Some(ideal) } => format!("moved (ideal {})", percent(ideal)),
        Measure::Moved { ideal: None } => "moved".into(),
        Measure::MovedBetweenOthers => "moved between others".into(),
        Measure::DoubledShare { fair_share: Some(fair) } => format!("doubled (fair {})", percent(fair)),
        Measure::DoubledShare { fair_share: None } => "doubled".into(),
        Measure::NodesLeftUp => "nodes left up".into(),
        Measure::WorstFailure { among_fullest: true } => format!("worst of {MOST_FAILURES} fullest"),
        Measure::WorstFailure { among_fullest: false } => "worst one to fail".into(),
        Measure::PeakAfterFailure => "peak after a failure".into(),
        Measure::KeysLost => "keys lost in it".into(),
        Measure::LookupSteps => "steps a lookup".into(),
        Measure::TableSize => "table size".into(),
    }
}

pub fn score(score: &Score) -> String {
    match score {
        Score::UnchangedShare(share) => format!("still {}", percent(*share)),
        Score::Failed(domain) => failure_domain(domain),
        _ => short_score(score),
    }
}

/// For a narrow column.
pub fn short_score(score: &Score) -> String {
    match score {
        Score::Pending => "…".into(),
        Score::Absent => "–".into(),
        Score::Ratio(ratio) => times(Some(*ratio)),
        Score::Share(share) | Score::UnchangedShare(share) => percent(*share),
        Score::Count(count) => grouped(*count),
        Score::Mean(mean) => format!("{mean:.*}", rounding::mean(*mean).places),
        Score::Failed(FailureDomain::Node(name)) => name.to_string(),
        Score::Failed(FailureDomain::Zone(label)) => label.clone(),
    }
}

pub fn failure_domain(domain: &FailureDomain) -> String {
    match domain {
        FailureDomain::Node(name) => name.to_string(),
        FailureDomain::Zone(label) => format!("zone {label}"),
    }
}
