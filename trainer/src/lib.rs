//! The `claimsift` command: data, recipes, training, evaluation and reports.

pub mod augment;
pub mod commands;
pub mod data;
pub mod device;
pub mod energy;
pub mod export;
pub mod files;
pub mod history;
pub mod hub;
pub mod metrics;
pub mod models;
pub mod pretrained;
pub mod recipe;
pub mod report;
pub mod terminal;
pub mod train;
pub mod tuning;
