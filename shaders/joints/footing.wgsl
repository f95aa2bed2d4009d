// Finds what each character stands on, with five rays from its knees. One thread per joint; it
// writes only that leg, and a second try would write the same.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::joints::prepare;
import package::query::{ray, search};
import package::state::bodies::masses;
import package::state::colliders::placements;
import package::state::joints::{JOINT_LEG, joints};
import package::state::params::params;
import package::state::work;

// The outer rays stand at this share of the radius.
const FOOT_SHARE = 0.7;
// Nothing is stood on that weighs less than this share of what stands. It would be spun up and shot away.
const LIGHTEST_SHARE = 0.002;

// What a leg or a wheel can stand on.
fn grounds_for(slot: u32) -> search::Filter {
    var wanted = search::filter_like(joints[slot].tuning.collider);
    let inverse_mass = masses[joints[slot].edge.body_b].inverse_mass;
    wanted.least_mass = select(0.0, LIGHTEST_SHARE / inverse_mass, inverse_mass > 0.0);
    return wanted;
}

@compute @workgroup_size(GROUP_SIZE)
fn find_footing(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(params.joint_slots); slot += stride(thread)) {
        if joints[slot].kind == JOINT_LEG && joints[slot].edge.pair != 0u {
            find(slot);
        }
    }
}

fn find(slot: u32) {
    let joint = &joints[slot];
    let pose = prepare::pose_of(joint.edge.body_b);
    let axes = math::axes(pose.rotation);
    let up = axes[1];
    let own_collider = joint.tuning.collider;
    let above = joint.tuning.step_height + 0.25 * joint.tuning.radius;
    let reach = above + 2.0 * prepare::STANDING_GAP + max(-dot(placements[own_collider].travel, up), 0.0);
    let wanted = grounds_for(slot);

    var best = ray::Hit(0u, math::HUGE, up);
    var best_point = pose.position;
    var best_rank = math::HUGE;
    for (var i = 0; i < 5; i++) {
        let spread = FOOT_SHARE * joint.tuning.radius * vec2f(f32(i == 1) - f32(i == 2), f32(i == 3) - f32(i == 4));
        let origin = pose.position + axes * vec3f(spread.x, above, spread.y);
        let hit = ray::nearest(origin, -up, reach, wanted);
        // The ground is the plane that the ray hit, and the highest one under the feet wins.
        // A walkable one beats any other, and one above the knees is a wall.
        let upness = dot(hit.normal, up);
        let point = origin - up * hit.distance;
        let gap = dot(pose.position - point, hit.normal);
        let rank = gap + select(0.0, 2.0 * reach, upness < joint.tuning.least_upness);
        if hit.collider != 0u && hit.distance >= above - joint.tuning.step_height - 0.01 && rank < best_rank - 1e-3 {
            best = hit;
            best_point = point;
            best_rank = rank;
        }
    }

    let ground = stand_on(slot, best, best_point);
    joint.position = select(math::HUGE, dot(pose.position - best_point, best.normal), ground != 0u);
}

// Fixes the first end of a leg or a wheel to what a ray has hit at `point`. Returns that body, or 0.
fn stand_on(slot: u32, hit: ray::Hit, point: vec3f) -> u32 {
    let joint = &joints[slot];
    let ground = select(0u, placements[hit.collider].body, hit.collider != 0u);
    if ground != joint.edge.body_a {
        joint.edge.body_a = ground;
        joint.edge.colouring = 0u;
    }
    let local = math::relative(prepare::pose_of(ground), math::Transform(point, math::frame_about(hit.normal)));
    joint.a.collider = hit.collider;
    joint.a.anchor = local.position;
    joint.a.frame = local.rotation;
    return ground;
}
