//! Turns hits into cues for impact sounds.

use std::collections::BTreeMap;

use super::{Events, speed};
use crate::id::BodyId;
use crate::types::{EVENT_IMPACT_CUE, Event, ImpactCues};

/// When each body that is still cooling down last sounded.
pub type Sounded = BTreeMap<BodyId, f64>;

#[derive(Default)]
pub struct Cues {
    pub settings: ImpactCues,
    pub sounded: Sounded,
}

impl Events {
    /// Forgets cooldowns that are over, or that a restore has put in the future.
    pub fn cool_cues(&mut self) {
        let span = 0.0..f64::from(self.cues.settings.cooldown);
        self.cues.sounded.retain(|_, then| span.contains(&(self.time - *then)));
    }

    /// `sounder` is the body whose cooldown applies: a floor does not silence all that lands on it.
    pub fn raise_cue(&mut self, hit: &Event, sounder: BodyId) {
        let ImpactCues { min_speed, full_speed, .. } = self.cues.settings;
        let speed = speed(hit);
        if speed > min_speed && !self.cues.sounded.contains_key(&sounder) {
            self.cues.sounded.insert(sounder, self.time);
            let loudness = ((speed - min_speed) / (full_speed - min_speed)).min(1.0);
            self.raise(Event { kind: EVENT_IMPACT_CUE, loudness, ..*hit });
        }
    }
}
