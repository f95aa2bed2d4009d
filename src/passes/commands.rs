//! Applies a batch of commands. It needs no step.

use crate::gpu::{
    frame::Frame,
    shaders::{Kernel, Params},
};

pub fn apply(frame: &mut Frame, params: &Params) {
    frame.stage("commands");
    for (kernel, count) in
        [(Kernel::CommandBodies, params.body_commands), (Kernel::CommandColliders, params.collider_commands)]
    {
        if count > 0 {
            frame.run(kernel, count);
        }
    }
}
