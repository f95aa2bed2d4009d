// The per-body parts of a substep. One thread per awake body; each writes only that body.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::solver::hubs;
import package::state::{bodies, work};
import package::state::params::{dispatch, params};
import package::state::solver::solver_bodies;

// The argument is the substep. What the constraints added to a body over the last substep is the
// sum of their impulses, so adding it again warm-starts them all without a sweep.
@compute @workgroup_size(GROUP_SIZE)
fn integrate_velocities(thread: Thread) {
    let count = work::count(work::AWAKE_BODIES);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let slot = work::item(work::AWAKE_BODIES, i);
        hubs::merge(slot);
        let body = &solver_bodies[slot];
        let linear = body.linear;
        let angular = body.angular;
        let warm_linear = linear - body.free_linear;
        let warm_angular = angular - body.free_angular;
        // Before the first substep, the warm-start sweep has already added it once.
        let is_first = dispatch.argument == 0u;
        let kept = 1.0 / (1.0 + params.substep_time * unpack2x16float(body.damping));
        let free_linear = select(linear, body.free_linear, is_first) * kept.x + params.gravity * (body.gravity_scale * params.substep_time);
        let free_angular = select(angular, body.free_angular, is_first) * kept.y;
        body.free_linear = free_linear;
        body.free_angular = free_angular;
        body.linear = free_linear + warm_linear;
        body.angular = free_angular + warm_angular;
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn integrate_positions(thread: Thread) {
    let count = work::count(work::AWAKE_BODIES);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let slot = work::item(work::AWAKE_BODIES, i);
        hubs::merge(slot);
        let body = &solver_bodies[slot];
        body.shift += params.substep_time * math::limited(body.linear, bodies::MAX_SPEED);
        body.turn += params.substep_time * math::limited(body.angular, bodies::MAX_TURN / params.step_time);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn merge_hubs(thread: Thread) {
    let count = select(0u, work::count(work::AWAKE_BODIES), work::demand(work::HUBS) != 0u);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        hubs::merge(work::item(work::AWAKE_BODIES, i));
    }
}
