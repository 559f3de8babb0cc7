//! The layouts before and after a change, ready to place the same keys.

use std::sync::Arc;

use super::{count::PlacementPair, fates::Fates, row_map::RowMap};
use crate::{
    scenario::Result,
    strategy::{Layout, Placement},
    workload::{Progress, Workload},
};

/// Everything needed to place the keys on both sides of a change.
pub(super) struct LayoutPair {
    pub workload: Arc<Workload>,
    pub before: Arc<Layout>,
    pub after: Arc<Layout>,
    pub row_map: Arc<RowMap>,
    pub fates: Fates,
    /// Before and after. They order skewed requests.
    pub seeds: [u64; 2],
}

impl LayoutPair {
    /// Places the keys, and lends both sides to `work`.
    pub fn with_placements<T>(&self, progress: &Progress, work: impl FnOnce(PlacementPair) -> Result<T>) -> Result<T> {
        let after = || Placement::new(&self.after, &self.workload, self.seeds[1], progress);
        if Arc::ptr_eq(&self.before, &self.after) {
            let only = after()?;
            return work(PlacementPair { row_map: &self.row_map, fates: &self.fates, before: &only, after: &only });
        }
        let before = || Placement::new(&self.before, &self.workload, self.seeds[0], progress);
        // Under caps each side is a serial pass, so two can run at once.
        let are_slow = self.before.has_caps() && self.after.has_caps();
        let (before, after) = if are_slow { rayon::join(before, after) } else { (before(), after()) };
        work(PlacementPair { row_map: &self.row_map, fates: &self.fates, before: &before?, after: &after? })
    }
}
