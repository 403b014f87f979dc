//! Facts about a program that rewriting and emission rest on. Nothing here changes the IR.

pub mod aliasing;
pub mod buffers;
pub mod cloning;
pub mod effects;
pub mod flow;
pub mod formats;
pub mod ignored_errors;
pub mod liveness;
pub mod loans;
pub mod ownership;
pub mod places;
pub mod pointer_uses;
pub mod propagation;
pub mod references;
pub mod shadowing;
pub mod sides;
pub mod sizes;
pub mod uses;
pub mod volatile;
pub mod work_items;
