// A body that slides over flush blocks is sunk a little into them, and would catch on the next one's
// edge. Boxes see that for themselves; this does it for the other convex shapes.
import package::common::math;
import package::narrow_phase::{boxes, general};
import package::shapes::convex;
import package::shapes::convex::Convex;
import package::state::colliders;
import package::state::params::params;

// Slower than this, in m/s, a catch does no harm, and a contact may be what holds the body up.
const SLIDING_SPEED = 0.2;

// Whether `other`, at `pose` in the block's frame, only skims a side of the block's bounding box as
// it comes up against the block along `normal`.
fn skims(block: Convex, other: Convex, pose: math::Transform, travel: vec3f, normal: vec3f) -> bool {
    let is_sliding = dot(travel, normal) < 0.0 && length(travel) > SLIDING_SPEED * params.step_time;
    if !is_sliding || block.kind == colliders::SHAPE_ROUND {
        return false;
    }
    var skimming = false;
    var axis = vec3f(1.0, 0.0, 0.0);
    for (var i = 0; i < 3; i++) {
        let outward = axis * math::sides(pose.position);
        let is_flat = block.kind != colliders::SHAPE_CYLINDER || i == 1;
        if is_flat && dot(outward, pose.position) > dot(axis, block.half) && dot(outward, normal) < general::SAME_DIRECTION {
            let inward = math::unrotate(pose.rotation, -outward);
            let lowest = dot(outward, pose.position) - dot(inward, convex::farthest(other, inward)) - convex::radius_of(other);
            skimming |= lowest + min(dot(travel, outward), 0.0) - dot(axis, block.half) > -boxes::graze_of(block.half, other.half);
        }
        axis = axis.zxy;
    }
    return skimming;
}

fn only_skim(a: Convex, b: Convex, pose: math::Transform, travel: vec3f, normal: vec3f) -> bool {
    let back = math::inverse(pose);
    return skims(a, b, pose, travel, normal) || skims(b, a, back, -math::rotate(back.rotation, travel), -math::rotate(back.rotation, normal));
}
