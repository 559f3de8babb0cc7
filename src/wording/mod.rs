//! Numbers, edits and findings as English. Every interface takes its words from here, and nothing reads them back.

pub mod lookup;
