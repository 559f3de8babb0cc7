//! The layouts before and after a change, ready to place the same keys.

use std::sync::Arc;

use super::{count::PlacementPair, fates::Fates, row_map::RowMap};
use crate::{
    scenario::Result,
    strategy::{Entries, Layout, Placement},
    workload::{Progress, Workload},
};

/// Remembering a key takes twelve bytes.
pub(super) const MOST_REMEMBERED: usize = 4_000_000;

/// A layout, and where the keys are under it.
pub(super) type Placed = (Arc<Layout>, Arc<Entries>);

/// Everything needed to place the keys on both sides of a change.
pub(super) struct LayoutPair {
    pub workload: Arc<Workload>,
    pub before: Arc<Layout>,
    pub after: Arc<Layout>,
    pub row_map: Arc<RowMap>,
    pub fates: Fates,
    /// Before and after. They order skewed requests.
    pub seeds: [u64; 2],
    /// A layout under which the keys have been placed already.
    pub placed: Option<Placed>,
}

impl LayoutPair {
    fn place<'a>(&'a self, layout: &'a Arc<Layout>, seed: u64, progress: &Progress) -> Result<Placement<'a>> {
        place(layout, &self.workload, seed, self.placed.as_ref(), progress)
    }

    /// Both sides, where the keys can be placed once and then only followed through the change.
    fn place_after_from_before(&self, progress: &Progress) -> Result<Option<[Placement<'_>; 2]>> {
        let is_known = self.placed.as_ref().is_some_and(|(known, _)| Arc::ptr_eq(known, &self.after));
        if is_known || self.workload.count() > MOST_REMEMBERED {
            return Ok(None);
        }
        let mut before = None;
        let entries = || {
            let entries = self.place(&self.before, self.seeds[0], progress)?.entries(progress)?;
            before = Some(Placement::known(&self.before, &self.workload, entries.clone()));
            Ok(entries)
        };
        let after = Placement::from_earlier(&self.after, &self.workload, &self.before, entries, progress)?;
        Ok(before.zip(after).map(Into::into))
    }

    /// Places the keys, and lends both sides to `work`.
    pub fn with_placements<T>(&self, progress: &Progress, work: impl FnOnce(PlacementPair) -> Result<T>) -> Result<T> {
        let after = || self.place(&self.after, self.seeds[1], progress);
        if Arc::ptr_eq(&self.before, &self.after) {
            let only = after()?;
            return work(PlacementPair { row_map: &self.row_map, fates: &self.fates, before: &only, after: &only });
        }
        if let Some([before, after]) = &self.place_after_from_before(progress)? {
            return work(PlacementPair { row_map: &self.row_map, fates: &self.fates, before, after });
        }
        let before = || self.place(&self.before, self.seeds[0], progress);
        // Under caps each side is a serial pass, so two can run at once.
        let are_slow = self.before.has_caps() && self.after.has_caps();
        let (before, after) = if are_slow { rayon::join(before, after) } else { (before(), after()) };
        work(PlacementPair { row_map: &self.row_map, fates: &self.fates, before: &before?, after: &after? })
    }
}

/// With as little work as what is `placed` already allows.
pub(super) fn place<'a>(
    layout: &'a Arc<Layout>,
    workload: &'a Workload,
    seed: u64,
    placed: Option<&Placed>,
    progress: &Progress,
) -> Result<Placement<'a>> {
    let known = match placed {
        Some((known, entries)) if Arc::ptr_eq(known, layout) => {
            Some(Placement::known(layout, workload, entries.clone()))
        }
        Some((earlier, entries)) => {
            Placement::from_earlier(layout, workload, earlier, || Ok(entries.clone()), progress)?
        }
        None => None,
    };
    known.map_or_else(|| Placement::new(layout, workload, seed, progress), Ok)
}
