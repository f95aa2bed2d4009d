//! Joints, characters' legs and wheels. They join the contacts in the colouring and the solver's sweeps.

use crate::{
    gpu::{
        frame::Frame,
        shaders::{Kernel, Params},
    },
    state::registry::Features,
};

pub fn are_present(params: &Params) -> bool {
    params.joint_slots > 1
}

/// Before the sleepers wake.
pub fn review(frame: &mut Frame, params: &Params, features: Features) {
    if are_present(params) {
        frame.stage("joints");
        if features.characters {
            frame.run(Kernel::FindFooting, params.joint_slots);
        }
        if features.wheels {
            frame.run(Kernel::FindTreads, params.joint_slots);
        }
        frame.run(Kernel::ReviewJoints, params.joint_slots);
    }
}

/// After they have.
pub fn list_awake(frame: &mut Frame, params: &Params) {
    if are_present(params) {
        frame.stage("joints");
        frame.run(Kernel::ListJoints, params.joint_slots);
    }
}
