// Finds what each wheel stands on, with three rays down from its hub, and puts its tyre there. One thread per joint;
// it writes only that wheel and that tyre's place, which no ray meets, and a second try would write the same.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::joints::{footing, prepare, wheel};
import package::query::ray;
import package::state::colliders::{colliders, placements};
import package::state::joints::{JOINT_WHEEL, joints};
import package::state::params::params;
import package::state::work;

// The outer rays stand this share of the radius ahead and behind.
const TREAD_SHARE = 0.7;
// They start this share of it over the hub: just inside the wheel's own part, so that what lies on that hides nothing.
const HEADROOM = 0.28;
// A tyre finds no hold on what is steeper than this cosine.
const LEAST_UPNESS = 0.3;
// A sleeper's wheels are looked at once in this many steps, and it wakes if the ground has moved by this much, in m.
const SLEEPER_STEPS = 8u;
const WAKING_SHIFT = 0.01;

@compute @workgroup_size(GROUP_SIZE)
fn find_treads(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(params.joint_slots); slot += stride(thread)) {
        if joints[slot].kind == JOINT_WHEEL && joints[slot].edge.pair != 0u {
            let is_awake = work::includes(work::AWAKE_BODIES, joints[slot].edge.body_b);
            joints[slot].footing = 0u;
            if is_awake || params.step % SLEEPER_STEPS == 0u {
                find(slot, is_awake);
            }
        }
    }
}

fn find(slot: u32, is_awake: bool) {
    let joint = &joints[slot];
    let own = wheel::of_joint(slot);
    let pose = prepare::pose_of(joint.edge.body_b);
    let up = math::axes(pose.rotation)[1];
    let hub = math::apply(pose, joint.b.anchor);
    let ahead = math::rotate(pose.rotation, wheel::heading_of(own)) * (TREAD_SHARE * own.radius);
    let reach = 1.2 * own.travel + own.radius + max(-dot(placements[joint.tuning.collider].travel, up), 0.0);
    let wanted = footing::grounds_for(slot);

    var best = ray::Hit(0u, math::HUGE, up);
    var point = hub;
    for (var i = 0; i < 3; i++) {
        let side = f32(i == 1) - f32(i == 2);
        let origin = hub + ahead * side + up * (HEADROOM * own.radius);
        let hit = ray::nearest(origin, -up, reach + HEADROOM * own.radius, wanted);
        let stretch = hit.distance - own.radius * (HEADROOM + sqrt(1.0 - TREAD_SHARE * TREAD_SHARE * abs(side)));
        if hit.collider != 0u && hit.distance > 0.0 && dot(hit.normal, up) > LEAST_UPNESS && stretch < best.distance {
            best = ray::Hit(hit.collider, stretch, hit.normal);
            point = origin - up * hit.distance;
        }
    }
    let shown = clamp(best.distance, 0.0, own.travel);
    if !is_awake {
        joint.footing = u32(abs(shown - clamp(joint.position, 0.0, own.travel)) > WAKING_SHIFT);
        return;
    }

    let ground = footing::stand_on(slot, best, point);
    joint.position = best.distance;
    joint.angular.x = sqrt(own.grip * colliders[best.collider].friction);
    joint.axial = select(joint.axial, vec4f(), ground == 0u);

    let halves = 0.5 * vec2f(own.angle, -joint.angular.y);
    let rolled = math::compose(vec4f(0.70710678, 0.0, 0.0, 0.70710678), vec4f(0.0, sin(halves.y), 0.0, cos(halves.y)));
    colliders[joint.tuning.tyre].position = joint.b.anchor - vec3f(0.0, shown, 0.0);
    colliders[joint.tuning.tyre].rotation = math::compose(vec4f(0.0, sin(halves.x), 0.0, cos(halves.x)), rolled);
}
