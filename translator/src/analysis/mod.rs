//! Facts about a program that rewriting and emission rest on. Nothing here changes the IR.

pub mod aliasing;
pub mod buffers;
pub mod cloning;
pub mod defaults;
pub mod dispatch;
pub mod effects;
pub mod flow;
pub mod formats;
pub mod ignored_errors;
pub mod isolation;
pub mod liveness;
pub mod loans;
pub mod null_tests;
pub mod ownership;
pub mod places;
pub mod propagation;
pub mod references;
pub mod self_pointers;
pub mod shadowing;
pub mod sides;
pub mod sizes;
pub mod statics;
pub mod uses;
pub mod volatile;
pub mod work_items;
