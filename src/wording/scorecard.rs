//! The scorecard's headings and cells.

use super::numbers::{grouped, percent, times};
use crate::{
    analysis::{
        rounding,
        scorecard::{Criterion, Indicator, Score},
        trials::{FailureDomain, MOST_FAILURES},
    },
    scenario::Strategy,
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

pub fn label(indicator: Indicator) -> String {
    match indicator {
        Indicator::Peak => "fullest ÷ fair share".into(),
        Indicator::EndlessPeak | Indicator::EndlessPeakAfterFailure => "  with endless keys".into(),
        Indicator::RequestPeak => "busiest ÷ fair share".into(),
        Indicator::Moved { ideal: Some(ideal) } => format!("moved (fair {})", percent(ideal)),
        Indicator::Moved { ideal: None } => "moved".into(),
        Indicator::Transferred => "transferred".into(),
        Indicator::Lost => "keys lost".into(),
        Indicator::Unavailable => "keys with no node up".into(),
        Indicator::MovedBetweenOthers => "between other nodes".into(),
        Indicator::HeedsWeight { fair_share: Some(fair) } => format!("doubled (fair {})", percent(fair)),
        Indicator::HeedsWeight { fair_share: None } => "one node doubled".into(),
        Indicator::NodesLeftUp => "nodes left up".into(),
        Indicator::WorstFailure { among_fullest: true } => format!("worst of {MOST_FAILURES} fullest"),
        Indicator::WorstFailure { among_fullest: false } => "worst one to fail".into(),
        Indicator::PeakAfterFailure => "peak after a failure".into(),
        Indicator::LostInWorstFailure => "keys lost in it".into(),
        Indicator::MovedInFailure => "reshuffled in it".into(),
        Indicator::LookupSteps => "steps a lookup".into(),
        Indicator::TableSize => "table size".into(),
    }
}

/// For a narrow window, where it stands beside its criterion.
pub fn short_label(indicator: Indicator) -> String {
    match indicator {
        Indicator::Peak => "fullest÷fair".into(),
        Indicator::EndlessPeak | Indicator::EndlessPeakAfterFailure => " endless".into(),
        Indicator::RequestPeak => "busiest".into(),
        Indicator::Moved { .. } => "moved".into(),
        Indicator::Unavailable => "no node up".into(),
        Indicator::MovedBetweenOthers => "among others".into(),
        Indicator::HeedsWeight { .. } => "doubled gets".into(),
        Indicator::WorstFailure { .. } => "worst to fail".into(),
        Indicator::PeakAfterFailure => "if one fails".into(),
        Indicator::LostInWorstFailure => "lost in it".into(),
        Indicator::MovedInFailure => "reshuffled".into(),
        Indicator::LookupSteps => "lookup steps".into(),
        _ => label(indicator),
    }
}

pub fn score(score: &Score) -> String {
    match score {
        Score::Heeded(_, share) => format!("{}, {}", short_score(score), percent(*share)),
        Score::Unserved(share) => format!("{} down", percent(*share)),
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
        Score::Share(share) => percent(*share),
        Score::Heeded(true, _) => "yes".into(),
        Score::Heeded(false, _) => "no".into(),
        Score::Unserved(_) => "outage".into(),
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

/// Each strategy's findings, with one that several share given once: `ring, jump: …`, or with no names if all share it.
pub fn findings_by_strategy(texts: &[(Strategy, Vec<String>)]) -> Vec<String> {
    let mut grouped: Vec<(&String, Vec<&str>)> = Vec::new();
    for (strategy, text) in texts.iter().flat_map(|(strategy, texts)| texts.iter().map(move |text| (strategy, text))) {
        match grouped.iter_mut().find(|(known, _)| *known == text) {
            Some((_, strategies)) => strategies.push(strategy.name()),
            None => grouped.push((text, vec![strategy.name()])),
        }
    }
    let line = |(text, strategies): (&String, Vec<&str>)| {
        if strategies.len() == texts.len() { text.clone() } else { format!("{}: {text}", strategies.join(", ")) }
    };
    grouped.into_iter().map(line).collect()
}

/// The widest gap in what the strategies moved, if it is wide enough to be no matter of chance.
pub fn widest_gap(moved: &[(Strategy, u64)]) -> Option<String> {
    let ((most, high), (least, low)) = (moved.iter().max_by_key(|it| it.1)?, moved.iter().min_by_key(|it| it.1)?);
    (*low > 0 && *high >= 2 * low)
        .then(|| format!("{most} moves {:.1} times as much as {least}.", *high as f64 / *low as f64))
}
