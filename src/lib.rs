pub mod analysis;
pub mod edit;
pub mod file;
pub mod lesson;
pub mod scenario;
pub mod strategy;
pub mod workload;
