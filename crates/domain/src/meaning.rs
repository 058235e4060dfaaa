//! How far search by meaning has got.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum MeaningState {
    #[default]
    Off,
    Starting,
    /// With the percentage.
    Downloading(u8),
    /// With the model's name.
    Ready(String),
    /// With the reason, which only admins get.
    Failing(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MeaningStatus {
    pub state: MeaningState,
    /// Notes that a search by meaning does not find yet, or finds by an earlier text.
    pub unindexed: usize,
}
