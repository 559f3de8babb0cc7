//! Strategies side by side on the five criteria, and which is best on each measure.

use super::{
    measurement::{Measurement, Metric},
    movement::Movement,
    rounding,
    trials::{FailureDomain, Trials},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    Evenness,
    Stability,
    Weights,
    Isolation,
    Speed,
}

/// What one line of the scorecard measures. A yardstick is `None` unless it is the same for every strategy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Peak,
    RequestPeak,
    Moved { ideal: Option<f64> },
    MovedBetweenOthers,
    DoubledShare { fair_share: Option<f64> },
    NodesLeftUp,
    WorstFailure { among_fullest: bool },
    PeakAfterFailure,
    KeysLost,
    LookupSteps,
    TableSize,
}

impl Measure {
    pub fn criterion(self) -> Criterion {
        match self {
            Self::Peak | Self::RequestPeak => Criterion::Evenness,
            Self::Moved { .. } | Self::MovedBetweenOthers => Criterion::Stability,
            Self::DoubledShare { .. } => Criterion::Weights,
            Self::NodesLeftUp | Self::WorstFailure { .. } | Self::PeakAfterFailure | Self::KeysLost => {
                Criterion::Isolation
            }
            Self::LookupSteps | Self::TableSize => Criterion::Speed,
        }
    }

    /// Whether it is shown even where there is room for only a line or so on each criterion.
    pub fn is_essential(self) -> bool {
        !matches!(
            self,
            Self::RequestPeak | Self::MovedBetweenOthers | Self::WorstFailure { .. } | Self::KeysLost | Self::TableSize
        )
    }
}

/// One strategy's result on one measure.
#[derive(Clone, Debug, PartialEq)]
pub enum Score {
    /// It is still being worked out.
    Pending,
    /// The measure does not apply.
    Absent,
    Ratio(f64),
    Share(f64),
    /// A share that should have grown, and did not.
    UnchangedShare(f64),
    Count(u64),
    Mean(f64),
    Failed(FailureDomain),
}

impl Score {
    /// Whether the reader would see no difference between the two.
    fn shows_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Ratio(a), Self::Ratio(b)) => rounding::ratio(*a) == rounding::ratio(*b),
            (Self::Mean(a), Self::Mean(b)) => rounding::mean(*a) == rounding::mean(*b),
            (Self::Share(a), Self::Share(b)) => {
                rounding::percentage(*a) == rounding::percentage(*b) && (*a > 0.0) == (*b > 0.0)
            }
            _ => self == other,
        }
    }
}

/// One strategy's column, as far as it is known.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub measurement: Option<&'a Measurement>,
    pub trials: Option<&'a Trials>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub measure: Measure,
    /// One for each entry.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub score: Score,
    /// Whether no other is better, and some other is worse.
    pub is_best: bool,
}

/// The scorecard, for the explorer and the command line alike.
pub fn lines(entries: &[Entry]) -> Vec<Line> {
    let movements = entries.iter().filter_map(|entry| entry.measurement?.movement.as_ref());
    let trials = || entries.iter().filter_map(|entry| entry.trials);
    let measures = [
        Measure::Peak,
        Measure::RequestPeak,
        Measure::Moved { ideal: common_share(movements.map(Movement::ideal_share)) },
        Measure::MovedBetweenOthers,
        Measure::DoubledShare {
            fair_share: common_share(trials().filter_map(|it| Some(it.double_weight.as_ref()?.fair_share))),
        },
        Measure::NodesLeftUp,
        Measure::WorstFailure {
            among_fullest: trials().filter_map(|it| it.worst_failure.as_ref()).any(|it| it.among_fullest),
        },
        Measure::PeakAfterFailure,
        Measure::KeysLost,
        Measure::LookupSteps,
        Measure::TableSize,
    ];
    let mut lines: Vec<Line> = measures.into_iter().map(|measure| line(measure, entries)).collect();
    // Only a cascade leaves different strategies with different nodes.
    lines.retain(|line| line.measure != Measure::NodesLeftUp || line.cells.iter().any(|cell| cell.is_best));
    lines
}

/// The first of `shares`, if they all show alike.
fn common_share(mut shares: impl Iterator<Item = f64>) -> Option<f64> {
    let first = shares.next()?;
    shares.all(|share| Score::Share(share).shows_like(&Score::Share(first))).then_some(first)
}

/// A score, and its cost if it can be ranked: the lower, the better.
struct Rating {
    score: Score,
    cost: Option<f64>,
}

impl Rating {
    fn unranked(score: Score) -> Self {
        Self { score, cost: None }
    }

    fn costing(score: Score, cost: f64) -> Self {
        Self { score, cost: Some(cost) }
    }

    fn ratio(ratio: f64) -> Self {
        Self::costing(Score::Ratio(ratio), ratio)
    }

    fn share(share: f64) -> Self {
        Self::costing(Score::Share(share), share)
    }

    fn count(count: u64) -> Self {
        Self::costing(Score::Count(count), count as f64)
    }

    fn ties_with(&self, other: &Self) -> bool {
        self.cost == other.cost || self.score.shows_like(&other.score)
    }
}

fn line(measure: Measure, entries: &[Entry]) -> Line {
    let ratings: Vec<Rating> = entries.iter().map(|&entry| rate(measure, entry)).collect();
    let ranked = || ratings.iter().filter_map(|rating| Some((rating, rating.cost?)));
    let best = ranked().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(rating, _)| rating);
    let winner = best.filter(|best| ranked().any(|(rating, _)| !rating.ties_with(best)));
    let cell = |rating: &Rating| Cell {
        score: rating.score.clone(),
        is_best: rating.cost.is_some() && winner.is_some_and(|winner| rating.ties_with(winner)),
    };
    Line { measure, cells: ratings.iter().map(cell).collect() }
}

fn rate(measure: Measure, entry: Entry) -> Rating {
    let needs_trials = !matches!(
        measure,
        Measure::Peak
            | Measure::RequestPeak
            | Measure::Moved { .. }
            | Measure::MovedBetweenOthers
            | Measure::NodesLeftUp
    );
    let is_known = if needs_trials { entry.trials.is_some() } else { entry.measurement.is_some() };
    figure(measure, entry).unwrap_or(Rating::unranked(if is_known { Score::Absent } else { Score::Pending }))
}

fn figure(measure: Measure, Entry { measurement, trials }: Entry) -> Option<Rating> {
    let movement = || measurement?.movement.as_ref();
    let failure = || trials?.worst_failure.as_ref();
    let with_table = || trials.filter(|trials| trials.table_size > 0);
    Some(match measure {
        Measure::Peak => Rating::ratio(measurement?.peak(Metric::Copies)?),
        Measure::RequestPeak => Rating::ratio(measurement?.peak(Metric::Requests)?),
        Measure::Moved { .. } => Rating::share(movement()?.moved_share()),
        Measure::MovedBetweenOthers => Rating::share(movement()?.part(movement()?.between_others? as f64)),
        Measure::DoubledShare { .. } => {
            let doubled = trials?.double_weight.as_ref()?;
            if doubled.share > doubled.share_before {
                Rating::costing(Score::Share(doubled.share), (doubled.share - doubled.fair_share).abs())
            } else {
                // A strategy that ignores weights can be near the mark only by chance.
                Rating::costing(Score::UnchangedShare(doubled.share), 1.0)
            }
        }
        Measure::NodesLeftUp => {
            let up = measurement?.scenario().nodes.iter().filter(|node| !node.down).count();
            Rating::costing(Score::Count(up as u64), -(up as f64))
        }
        Measure::WorstFailure { .. } => Rating::unranked(Score::Failed(failure()?.domain.clone())),
        Measure::PeakAfterFailure => Rating::ratio(failure()?.peak?),
        Measure::KeysLost => Rating::count(failure()?.lost),
        Measure::LookupSteps => Rating::costing(Score::Mean(with_table()?.lookup_steps), with_table()?.lookup_steps),
        Measure::TableSize => Rating::count(with_table()?.table_size as u64),
    })
}
