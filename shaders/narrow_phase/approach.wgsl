// How two placed colliders lie and move relative to each other.
import package::common::math;
import package::state::colliders;
import package::state::colliders::Placement;

// All in the frame of collider a.
struct Approach {
    pose: math::Transform,
    travel: vec3f,
    // Surfaces nearer than this get a contact even at rest.
    margin: f32,
    // The same, widened by what rotation can add in this step.
    reach: f32,
}

fn between(a: Placement, b: Placement) -> Approach {
    let margin = 2.0 * min(colliders::skin(a.half), colliders::skin(b.half));
    let pose = math::relative(colliders::pose_of(a), colliders::pose_of(b));
    return Approach(pose, math::unrotate(a.rotation, b.travel - a.travel), margin, margin + a.spin_reach + b.spin_reach);
}
