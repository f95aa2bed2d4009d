//! Answers queries and lists changed bodies, without a step.

use crate::gpu::{
    frame::Frame,
    shaders::{self as wgsl, Kernel, Params},
};

/// The grid must be up to date.
pub fn answer(frame: &mut Frame, queries: &[wgsl::Query]) {
    frame.stage("query");
    frame.run(Kernel::ClearAnswers, 1);
    for (kernel, wants_rays) in [(Kernel::CastRays, true), (Kernel::CastShapes, false)] {
        if queries.iter().any(|query| (query.kind == wgsl::QUERY_RAY) == wants_rays) {
            frame.run(kernel, queries.len() as u32);
        }
    }
    frame.run(Kernel::HoldAnswersOnOverflow, 1);
}

pub fn list_changes(frame: &mut Frame, params: &Params) {
    frame.stage("query");
    frame.run(Kernel::ClearAnswers, 1);
    frame.run(Kernel::ListChanges, params.body_slots);
    frame.run(Kernel::HoldAnswersOnOverflow, 1);
    frame.run(Kernel::ForgetChanges, params.window);
}
