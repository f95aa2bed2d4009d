// Reports the loads on elements. Each thread writes only what its own contact or joint has told,
// and flags that every writer sets alike.
import package::colouring::sort;
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::joints::prepare;
import package::narrow_phase::release;
import package::reports::contacts::{pressure_arm, total_impulse};
import package::solver::hubs;
import package::state::{bodies, colliders, notices, work};
import package::state::colliders::placements;
import package::state::contacts::{Borne, approach_of, borne, edges, has_points, pairs};
import package::state::joints::joints;
import package::state::params::{dispatch, params};
import package::state::solver::{TILE_SIZE, constraints, solver_bodies};
import package::structure::{bearing, yielding};

// A contact that closes faster than this, in m/s, is a blow.
const BLOW_SPEED = 1.0;

@compute @workgroup_size(GROUP_SIZE)
fn report_contact_loads(thread: Thread) {
    let count = work::count(work::CONTACTS);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        if sort::is_solved_contact(i) {
            report_contact(work::item(work::CONTACTS, i), sort::place_of(i));
        }
    }
}

fn report_contact(slot: u32, place: u32) {
    let pair = pairs[edges[slot].pair];
    if !colliders::is_bonded(pair.a) && !colliders::is_bonded(pair.b) {
        lift_both(slot);
        return;
    }
    let tile = &constraints[place / TILE_SIZE];
    let lane = place % TILE_SIZE;
    let axes = math::axes(tile.frame[lane]);
    let impulse = total_impulse(place);
    let hold = -tile.response[lane].yield_impulse;
    var torn = 0u;
    if hold > 0.0 && impulse > hold {
        torn = yielding::weakness_of(pair, axes[2]).collider;
        let carried = yielding::carried_off(torn, axes[2] * select(1.0, -1.0, torn == pair.a)) * (impulse - hold);
        colliders::colliders[torn].flags |= colliders::COLLIDER_GAVE_WAY;
        notices::post_vectors(notices::NOTICE_TORN, torn, pair.a + pair.b - torn, vec2i(), carried, vec3f(impulse));
    }

    let is_blow = approach_of(slot) > BLOW_SPEED && impulse > 0.0 && torn == 0u;
    if is_blow {
        work::include(work::STRUCK_BODIES, tile.a[lane].body);
        work::include(work::STRUCK_BODIES, tile.b[lane].body);
    }
    let force = axes * vec3f(tile.friction[lane].xy / params.substep_time, impulse / params.step_time);
    let arm = pressure_arm(slot, pair, tile.pushes[lane]);
    let time = bearing::blow_time(pair.a, pair.b);
    if torn != pair.a {
        let load = bearing::load_on(pair.a, -force, arm, vec3f(), is_immovable(pair.b));
        borne[2u * slot] = bearing::tell(borne[2u * slot], load, select(0u, pair.b, is_blow), time);
    }
    if torn != pair.b {
        let load = bearing::load_on(pair.b, force, arm + (placements[pair.a].position - placements[pair.b].position), vec3f(), is_immovable(pair.a));
        borne[2u * slot + 1u] = bearing::tell(borne[2u * slot + 1u], load, select(0u, pair.a, is_blow), time);
    }
}

fn is_immovable(collider: u32) -> bool {
    return (placements[collider].flags & colliders::COLLIDER_DYNAMIC) == 0u;
}

fn lift_both(manifold: u32) {
    for (var side = 2u * manifold; side < 2u * manifold + 2u; side++) {
        if borne[side].collider != 0u {
            bearing::lift(borne[side]);
            borne[side] = Borne();
        }
    }
}

// The argument names the list: of pairs that have parted, or of those with a surface, whose manifolds may have emptied.
@compute @workgroup_size(GROUP_SIZE)
fn lift_loads(thread: Thread) {
    let list = dispatch.argument;
    for (var i = thread.id.x; i < work::count(list); i += stride(thread)) {
        for (var slot = pairs[work::item(list, i) & ~release::ENDED].manifold; slot != 0u; slot = edges[slot].next) {
            if list == work::PARTED_PAIRS || !has_points(slot) {
                lift_both(slot);
            }
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn report_joint_loads(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(params.joint_slots); slot += stride(thread)) {
        let joint = &joints[slot];
        if (joint.a.collider | joint.b.collider | joint.a.borne.collider) != 0u {
            let share = select(0.0, 1.0, prepare::holds(slot));
            let point = math::apply(prepare::pose_of(joint.edge.body_b), joint.b.anchor);
            joint.a.borne = tell_end(joint.a.borne, joint.a.collider, point, -share * joint.force, -share * joint.torque);
            joint.b.borne = tell_end(joint.b.borne, joint.b.collider, point, share * joint.force, share * joint.torque);
        }
    }
}

fn tell_end(told: Borne, collider: u32, point: vec3f, force: vec3f, torque: vec3f) -> Borne {
    return bearing::tell(told, bearing::load_on(collider, force, point - placements[collider].position, torque, false), 0u, bearing::blow_time(collider, collider));
}

// Runs before the step's outcome is written, while the bodies still have the velocities that they began with.
@compute @workgroup_size(GROUP_SIZE)
fn report_struck_bodies(thread: Thread) {
    for (var i = thread.id.x; i < work::count(work::AWAKE_BODIES); i += stride(thread)) {
        let body = work::item(work::AWAKE_BODIES, i);
        if work::includes(work::STRUCK_BODIES, body) {
            work::exclude(work::STRUCK_BODIES, body);
            let solved = &solver_bodies[body];
            hubs::merge(body);
            let linear = bodies::motions[body].linear + params.gravity * (solved.gravity_scale * params.step_time) - solved.linear;
            let angular = bodies::motions[body].angular - solved.angular;
            let arm = solved.centre - bodies::poses[body].position;
            notices::post_vectors(notices::NOTICE_STRUCK, body, 0u, vec2i(), linear - cross(angular, arm), angular);
        }
    }
}
