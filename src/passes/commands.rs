//! Applies commands. None of them needs a step.

use crate::gpu::{
    frame::Frame,
    shaders::{Kernel, Params},
};

pub fn apply(frame: &mut Frame, params: &Params, rounds: impl Iterator<Item = u32>) {
    frame.stage("commands");
    rounds.for_each(|round| frame.run_with(Kernel::CommandBodies, params.body_commands, round));
    let kinds = [
        (Kernel::CommandColliders, params.collider_commands),
        (Kernel::CommandJoints, params.joint_commands),
        (Kernel::CommandItems, params.item_commands),
        (Kernel::CommandBouncers, params.bouncer_commands),
        (Kernel::CommandCompartments, params.compartment_commands),
        (Kernel::EditGeometry, params.edit_count),
    ];
    kinds.into_iter().filter(|&(_, count)| count > 0).for_each(|(kernel, count)| frame.run(kernel, count));
}

/// The grid must be up to date.
pub fn stir_edited_area(frame: &mut Frame, params: &Params) {
    frame.stage("commands");
    frame.run(Kernel::StirEditedArea, params.collider_slots);
}

pub fn shift_origin(frame: &mut Frame, params: &Params) {
    frame.stage("commands");
    frame.run(Kernel::ShiftBodies, params.body_slots.max(params.collider_slots));
    frame.run(Kernel::ShiftColliders, params.collider_slots);
    frame.run(Kernel::ShiftDebris, params.collider_slots.max(params.chores.item_slots).max(params.chores.dust_slots));
}
