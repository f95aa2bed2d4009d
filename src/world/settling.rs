//! Runs a world until all is at rest.

use super::{World, save::Snapshot};
use crate::model::{blast::BlastDef, error::Result};

impl World {
    /// Whether the last step that has reported left nothing awake but characters that stand, and nothing is under way on the host:
    /// no blast, solve or quake, nothing about to break or to be piled, and no item or pile on the move.
    /// It is exact after [`finish_blocking`](Self::finish_blocking).
    pub fn is_at_rest(&self) -> bool {
        let ledger = &self.ledger;
        let is_due = !ledger.aftermaths.is_empty() || !ledger.crumbling.is_empty() || !ledger.slipping.is_empty();
        let is_commanded = self.is_disturbed || !self.commands.is_empty();
        self.stats.step != 0
            && self.stats.awake_bodies as usize <= self.standing_characters()
            && !is_due
            && !is_commanded
            && ledger.air.is_calm()
            && ledger.graph.is_calm()
            && self.is_debris_calm()
            && ledger.waters.drying_until <= ledger.step
    }

    /// Steps until the world is at rest, or for `most_steps`, and says whether it is. Events wait to be polled.
    pub fn settle_blocking(&mut self, most_steps: u64) -> Result<bool> {
        for _ in 0..most_steps {
            self.step_blocking()?;
            self.finish_blocking()?;
            if self.is_at_rest() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// For making worlds: sets a blast off, [settles](Self::settle_blocking), and gives the ruins, without the events on the way.
    pub fn ruin_blocking(&mut self, blast: BlastDef, most_steps: u64) -> Result<Snapshot> {
        self.detonate(blast)?;
        for _ in 0..most_steps {
            let is_at_rest = self.settle_blocking(1)?;
            self.poll()?;
            if is_at_rest {
                break;
            }
        }
        self.save_blocking()
    }
}
