//! Corrections: the motion of free pieces, in messages that may be lost or come out of order.

use super::chronicle::lead;
use super::envelope::CORRECTION;
use super::format::Correction;
use super::motion::reach;
use crate::destruction::Instances;
use crate::error::Result;
use crate::id::DestructibleKey;
use crate::scene::Scene;
use crate::types::check;
use crate::types::destruction::{CorrectionDef, REPLICATION_CLIENT, REPLICATION_SERVER};

/// The most that a correction has besides its pieces.
const OVERHEAD: usize = 29;

/// Hands over the next correction, or no bytes. Nothing changes if `take` refuses it.
pub fn make_correction(
    instances: &mut Instances,
    scene: &Scene,
    key: DestructibleKey,
    def: &CorrectionDef,
    take: impl FnOnce(&[u8]) -> Result,
) -> Result {
    def.validate()?;
    let instance = &instances[key];
    let replica = instance.replica_as(REPLICATION_SERVER)?;
    let (server, home) = (instance.server().expect("its role was checked"), instance.site());
    let wanted = || {
        instance.pieces().filter(|(_, piece)| {
            scene.bodies[piece.body].is_dynamic() && !scene.bodies.is_asleep(piece.body)
        })
    };
    let in_turn = (wanted().filter(|&(number, _)| number >= server.turn))
        .chain(wanted().take_while(|&(number, _)| number < server.turn));
    let mut room = def.max_bytes as usize - OVERHEAD;
    let pieces: Vec<_> = in_turn
        .map(|(number, piece)| (number, home.motion(scene, piece, false)))
        .take_while(|entry| {
            let size = postcard::to_slice(entry, &mut [0; 128]).map_or(usize::MAX, |to| to.len());
            room.checked_sub(size).map(|left| room = left).is_some()
        })
        .collect();
    let Some(&(last, _)) = pieces.last() else { return take(&[]) };
    let (sequence, serial) = (server.link.sequence, server.corrections.wrapping_add(1));
    take(&replica.write(CORRECTION, &Correction { sequence, serial, pieces }))?;
    let server = instances[key].server_mut().expect("its role was checked");
    (server.corrections, server.turn) = (serial, last + 1);
    Ok(())
}

pub fn apply_correction(
    instances: &mut Instances,
    scene: &mut Scene,
    key: DestructibleKey,
    bytes: &[u8],
    share: f32,
) -> Result {
    check::between("share", share, 0.0, 1.0)?;
    let instance = &instances[key];
    let Correction { sequence, serial, pieces } =
        instance.replica_as(REPLICATION_CLIENT)?.read(CORRECTION, bytes)?;
    let (client, home) = (instance.client().expect("its role was checked"), instance.site());
    if client.link.is_none() || client.corrected.is_some_and(|last| lead(serial, last) <= 0) {
        return Ok(());
    }
    let (mut goals, mut woken) = (Vec::new(), Vec::new());
    for (number, motion) in &pieces {
        // Deltas travel apart from corrections, so the piece may be gone or still to come.
        let Some(Some(piece)) = instance.bodies.get(*number as usize) else { continue };
        let body = &scene.bodies[piece.body];
        let goal = home.goal(scene, motion, piece.origin);
        let mut goal = goal.map_err(|error| CORRECTION.blame(error))?;
        if share < 1.0 {
            goal.pose.translation = body.pose.translation.lerp(goal.pose.translation, share);
            goal.pose.rotation = body.pose.rotation.lerp(goal.pose.rotation, share);
        }
        if body.is_dynamic() && lead(sequence, client.placed_at(*number)) >= 0 {
            goals.push((piece.body, goal));
            woken.push(number);
        }
    }
    reach(scene, &goals);
    let client = instances[key].client_mut().expect("its role was checked");
    woken.into_iter().for_each(|number| _ = client.rest_poses.remove(number));
    client.corrected = Some(serial);
    Ok(())
}
