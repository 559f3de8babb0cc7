//! Where measuring happens, and what it keeps from one measurement to the next.

use std::sync::{Arc, Weak};

use super::{
    change::Change,
    count::PlacementPair,
    fates::Fates,
    layout_pair::{self, LayoutPair, MOST_REMEMBERED, Placed},
    measurement::Measurement,
    outage::Outage,
    row::Load,
    row_map::RowMap,
};
use crate::{
    scenario::{NodeIndex, Result, Scenario, Strategy},
    strategy::{self, Block, Layout, Placement},
    workload::{KeyIndex, Progress, SortedPositions, Workload, blocks},
};

/// Measures scenarios. However long it lives, it keeps one workload with its positions and one placement,
/// and two layouts with their loads.
/// A clone shares them.
#[derive(Clone, Debug, Default)]
pub struct Lab {
    /// Shows the progress of this lab's work, and cancels it.
    pub progress: Arc<Progress>,
    workload: Option<Arc<Workload>>,
    sorted: Option<Arc<SortedPositions>>,
    layouts: Vec<(Arc<Scenario>, Arc<Layout>)>,
    /// For each strategy, the last layout that was measured, for as long as someone else holds it.
    recent: Vec<(Strategy, Weak<Scenario>, Weak<Layout>)>,
    /// Each node's load under the kept layouts, with the present workload.
    loads: Vec<(Arc<Layout>, Vec<Load>)>,
    /// For a layout whose keys cannot be counted by arcs: where each of them is.
    placed: Option<Placed>,
}

impl Lab {
    /// Loads and movement. One pass over the keys, or none after [`Self::prepare`].
    pub fn measure(&mut self, change: &Change) -> Result<Measurement> {
        let layouts = self.layout_pair(change)?;
        layouts.with_placements(&self.progress.clone(), |placements| self.measure_placed(change, &layouts, placements))
    }

    /// Calls `visit` with each key and its nodes, owner first. An unplaced key has no nodes.
    ///
    /// Where a key file repeats a key, each line is visited. Under a cap on requests, its nodes may differ each time.
    pub fn locate(&mut self, scenario: &Arc<Scenario>, mut visit: impl FnMut(&str, &[NodeIndex])) -> Result<()> {
        let (layout, workload) = (self.layout(scenario)?, self.workload(scenario));
        let mut visit = |key: KeyIndex, holders: &[NodeIndex]| {
            visit(&workload.name(key), if holders[0] == NodeIndex::NONE { &[] } else { holders });
        };
        let has_repeats = scenario.keys.source.repeats().is_some();
        if has_repeats && layout.caps_requests() {
            return Placement::following_requests(&layout, &workload, scenario.seed, &self.progress, visit).map(drop);
        }
        let (placement, mut block) =
            (Placement::new(&layout, &workload, scenario.seed, &self.progress)?, Block::default());
        if has_repeats {
            return workload.requests.for_each_block(scenario.seed, &self.progress, |keys| {
                for key in keys.iter().map(|&key| key as KeyIndex) {
                    placement.place(key..key + 1, &mut block);
                    visit(key, &block.holders);
                }
            });
        }
        for keys in blocks(0..workload.count()) {
            placement.place(keys.clone(), &mut block);
            keys.zip(block.holders.chunks_exact(layout.copies())).for_each(|(key, holders)| visit(key, holders));
            self.progress.check()?;
        }
        Ok(())
    }

    /// Makes later measurements of edits to `scenario` quicker. Where there are arcs it sorts the keys, after which their
    /// number no longer matters. Elsewhere it remembers where each key is, which saves one of an edit's two passes.
    pub fn prepare(&mut self, scenario: &Arc<Scenario>) -> Result<()> {
        strategy::check(scenario)?;
        let (workload, layout) = (self.workload(scenario), self.layout(scenario)?);
        if self.kept_layout(scenario).is_none() {
            (self.layouts, self.loads) = (vec![(scenario.clone(), layout.clone())], Vec::new());
        }
        if layout.suits_sorted_keys() {
            if self.sorted.as_ref().is_none_or(|sorted| sorted.hash != layout.hash) {
                (self.sorted, self.placed) = (None, None);
                self.sorted = Some(Arc::new(SortedPositions::new(&workload, layout.hash, &self.progress)?));
            }
        } else if workload.count() <= MOST_REMEMBERED
            && self.placed.as_ref().is_none_or(|(known, _)| !Arc::ptr_eq(known, &layout))
        {
            if self.placed.as_ref().is_none_or(|(known, _)| known.hash != layout.hash) {
                self.placed = None;
                workload.remember(layout.hash, &self.progress)?;
            }
            self.placed = Some((
                layout.clone(),
                layout_pair::place(&layout, &workload, scenario.seed, self.placed.as_ref(), &self.progress)?
                    .entries(&self.progress)?,
            ));
        }
        Ok(())
    }

    /// Prepares for a series of measurements, unless that would sort the keys again while a clone still holds them sorted.
    pub(super) fn prepare_unless_shared(&mut self, scenario: &Arc<Scenario>) -> Result<()> {
        if self.sorted.is_none() || !self.layout(scenario)?.suits_sorted_keys() {
            self.prepare(scenario)
        } else {
            Ok(())
        }
    }

    pub(crate) fn workload(&mut self, scenario: &Scenario) -> Arc<Workload> {
        if !self.workload.as_ref().is_some_and(|workload| workload.serves(scenario)) {
            (self.workload, self.sorted, self.placed, self.loads) = (None, None, None, Vec::new());
        }
        self.workload.get_or_insert_with(|| Arc::new(Workload::new(scenario))).clone()
    }

    pub(crate) fn layout(&self, scenario: &Arc<Scenario>) -> Result<Arc<Layout>> {
        self.progress.check()?;
        if let Some(layout) = self.kept_layout(scenario) {
            return Ok(layout);
        }
        let recent = self.recent.iter().find(|(strategy, ..)| *strategy == scenario.strategy);
        match recent.and_then(|(_, known, layout)| known.upgrade().zip(layout.upgrade())) {
            // Replaying edits under another strategy makes equal scenarios anew.
            Some((known, layout)) if known == *scenario => Ok(layout),
            recent => {
                let kept = self
                    .layouts
                    .last()
                    .filter(|(known, _)| known.strategy == scenario.strategy)
                    .map(|(_, layout)| layout);
                Layout::following(kept.or(recent.as_ref().map(|(_, layout)| layout)).map(|layout| &**layout), scenario)
                    .map(Arc::new)
            }
        }
    }

    fn kept_layout(&self, scenario: &Arc<Scenario>) -> Option<Arc<Layout>> {
        self.layouts.iter().find(|(known, _)| Arc::ptr_eq(known, scenario)).map(|(_, layout)| layout.clone())
    }

    /// Keeps a measurement's layouts and loads, so that the next edit, undo or lookup costs only by what it changes.
    pub fn keep(&mut self, measurement: &Measurement) {
        let Measurement { change, layout_before, layout, .. } = measurement;
        self.layouts = vec![(change.before.clone(), layout_before.clone()), (change.after.clone(), layout.clone())];
        let mut before = vec![Load::default(); change.before.nodes.len()];
        measurement
            .rows
            .iter()
            .filter_map(|row| Some((row.was?, row.before)))
            .for_each(|(was, load)| before[was.get()] = load);
        self.loads = vec![
            (layout_before.clone(), before),
            (layout.clone(), measurement.nodes().map(|(_, row)| row.now).collect()),
        ];
        self.loads.retain(|_| self.workload.as_ref().is_some_and(|workload| workload.serves(&change.after)));
    }

    /// When the keys differ, both sides use the new ones.
    pub(super) fn layout_pair(&mut self, change: &Change) -> Result<LayoutPair> {
        let Change { before, after, .. } = change;
        let (layout_before, layout) = if Arc::ptr_eq(before, after) {
            self.layout(after).map(|layout| (layout.clone(), layout))?
        } else if before.strategy == after.strategy && !strategy::of(after.strategy).heeds_table {
            // The second is quick to make from the first, unless it is a table that must be filled anew.
            let layout_before = self.layout(before)?;
            // Trials make like changes to one scenario, so the last one's layout may have more in common with this.
            let nearest =
                self.kept_layout(before).and(self.layouts.last()).map_or(&layout_before, |(_, layout)| layout);
            let layout =
                self.kept_layout(after).map_or_else(|| Layout::following(Some(nearest), after).map(Arc::new), Ok)?;
            (layout_before, layout)
        } else {
            let (layout_before, layout) = rayon::join(|| self.layout(before), || self.layout(after));
            (layout_before?, layout?)
        };
        self.recent.retain(|(strategy, ..)| *strategy != after.strategy);
        self.recent.push((after.strategy, Arc::downgrade(after), Arc::downgrade(&layout)));
        let workload = self.workload(after);
        // With no edit, nothing is reported as lost.
        let outages = if change.is_none() { Vec::new() } else { Outage::all_in(change) };
        Ok(LayoutPair {
            fates: Fates::after(outages, &workload, &self.progress)?,
            row_map: Arc::new(RowMap::new(change, if layout.has_nodes() { layout.copies() } else { 0 })),
            workload,
            before: layout_before,
            after: layout,

            seeds: [before.seed, after.seed],
            placed: self.placed.clone(),
        })
    }

    pub(super) fn measure_placed(
        &self,
        change: &Change,
        layouts: &LayoutPair,
        placements: PlacementPair,
    ) -> Result<Measurement> {
        let known =
            self.loads.iter().find(|(layout, _)| Arc::ptr_eq(layout, &layouts.before)).map(|(_, loads)| &loads[..]);
        let tally = placements.tally(self.sorted.as_deref(), known, &self.progress)?;
        Ok(Measurement::new(change, layouts, placements.after, tally))
    }
}
