//! The `claimsift` command: data, recipes, training, evaluation and reports.

pub mod augment;

pub mod commands;

pub mod energy;

pub mod files;

pub mod history;

pub mod hub;

pub mod metrics;

pub mod models;

pub mod pretrained;

pub mod report;

pub mod terminal;
