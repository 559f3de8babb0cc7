//! Where measuring happens, and what it keeps from one measurement to the next.

use std::sync::Arc;

use super::{Change, Measurement, count::Sides, tally::Roster};
use crate::{
    scenario::{Result, Scenario},
    strategy::{self, Layout, Placement},
    workload::{Column, Watch, Workload},
};

/// Measures scenarios. It keeps one workload, one column and two layouts, however long it lives.
/// A clone shares them.
#[derive(Clone, Debug, Default)]
pub struct Lab {
    /// Shows the progress of this lab's work, and cancels it.
    pub watch: Arc<Watch>,
    workload: Option<Arc<Workload>>,
    column: Option<Arc<Column>>,
    layouts: Vec<(Arc<Scenario>, Arc<Layout>)>,
}

/// Everything needed to place the keys on both sides of a change.
pub(super) struct Bench {
    pub workload: Arc<Workload>,
    pub before: Arc<Layout>,
    pub after: Arc<Layout>,
    pub roster: Arc<Roster>,
    seeds: [u64; 2],
}

impl Bench {
    /// Places the keys, and lends both sides to `work`.
    pub fn with_sides<T>(&self, watch: &Watch, work: impl FnOnce(Sides) -> Result<T>) -> Result<T> {
        let after = || Placement::new(&self.after, &self.workload, self.seeds[1], watch);
        if Arc::ptr_eq(&self.before, &self.after) {
            let only = after()?;
            return work(Sides { roster: &self.roster, before: &only, after: &only });
        }
        let before = || Placement::new(&self.before, &self.workload, self.seeds[0], watch);
        // Under caps each side is a serial pass, so two can run at once.
        let are_slow = self.before.is_bounded() && self.after.is_bounded();
        let (before, after) = if are_slow { rayon::join(before, after) } else { (before(), after()) };
        work(Sides { roster: &self.roster, before: &before?, after: &after? })
    }
}

impl Lab {
    /// Loads and movement. One pass over the keys, or none after [`Self::prepare`].
    pub fn measure(&mut self, change: &Change) -> Result<Measurement> {
        let bench = self.bench(&change.before, &change.after)?;
        bench.with_sides(&self.watch.clone(), |sides| self.measure_sides(change, &bench, sides))
    }

    /// Sorts the keys, where that makes later measurements of this strategy independent of their number.
    pub fn prepare(&mut self, scenario: &Arc<Scenario>) -> Result<()> {
        let hash = strategy::hash_of(scenario);
        let workload = self.workload(scenario);
        if self.column.as_ref().is_some_and(|column| column.hash == hash) {
            return Ok(());
        }
        let layout = self.layout(scenario)?;
        if !layout.is_bounded() && layout.ring_shares().is_some() {
            self.column = None;
            self.column = Some(Arc::new(Column::new(&workload, hash, &self.watch)?));
        }
        Ok(())
    }

    /// Prepares for a series of measurements, unless that would put a second column beside a clone's.
    pub(super) fn prepare_unless_shared(&mut self, scenario: &Arc<Scenario>) -> Result<()> {
        if self.column.is_none() { self.prepare(scenario) } else { Ok(()) }
    }

    pub fn workload(&mut self, scenario: &Scenario) -> Arc<Workload> {
        if !self.workload.as_ref().is_some_and(|workload| workload.serves(scenario)) {
            (self.workload, self.column) = (None, None);
        }
        self.workload.get_or_insert_with(|| Arc::new(Workload::new(scenario))).clone()
    }

    pub fn layout(&self, scenario: &Arc<Scenario>) -> Result<Arc<Layout>> {
        self.watch.check()?;
        match self.layouts.iter().find(|(known, _)| Arc::ptr_eq(known, scenario)) {
            Some((_, layout)) => Ok(layout.clone()),
            None => Layout::new(scenario).map(Arc::new),
        }
    }

    /// Keeps a measurement's layouts: the next edit, undo or lookup will need one of them.
    pub fn keep(&mut self, measurement: &Measurement) {
        let Measurement { change, layout_before, layout, .. } = measurement;
        self.layouts = vec![(change.before.clone(), layout_before.clone()), (change.after.clone(), layout.clone())];
    }

    /// When the keys differ, both sides use the new ones.
    pub(super) fn bench(&mut self, before: &Arc<Scenario>, after: &Arc<Scenario>) -> Result<Bench> {
        let (layout_before, layout) = if Arc::ptr_eq(before, after) {
            self.layout(after).map(|layout| (layout.clone(), layout))?
        } else {
            let (layout_before, layout) = rayon::join(|| self.layout(before), || self.layout(after));
            (layout_before?, layout?)
        };
        Ok(Bench {
            workload: self.workload(after),
            before: layout_before,
            after: layout,
            roster: Arc::new(Roster::new(before, after)),
            seeds: [before.seed, after.seed],
        })
    }

    pub(super) fn measure_sides(&mut self, change: &Change, bench: &Bench, sides: Sides) -> Result<Measurement> {
        let mut tally = sides.tally(self.column.as_deref(), &self.watch)?;
        if sides.roster.has_dead() && !Arc::ptr_eq(&change.last, &change.before) {
            let (roster, layout) = (Roster::new(&change.last, &change.after), self.layout(&change.last)?);
            let before = Placement::new(&layout, &bench.workload, change.last.seed, &self.watch)?;
            let last_edit = Sides { roster: &roster, before: &before, after: sides.after };
            tally.damage = last_edit.tally(self.column.as_deref(), &self.watch)?.damage;
        }
        Ok(Measurement::new(change, bench, sides.after, tally))
    }
}
