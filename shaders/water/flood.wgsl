// Floats hulls on the air in them, and lets water in and out through their holes.
// One thread per compartment; it writes only that, and adds to its body's sums.
import package::common::math;
import package::common::math::Transform;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::shapes::convex::{Convex, Triangle};
import package::state::{bodies, notices, work};
import package::state::params::params;
import package::state::solver::solver_bodies;
import package::state::water::{Compartment, NO_WATER, compartments, waters};
import package::water::{float, immersion, lift, surface};
import package::water::lift::Lift;

// The share of a hole that the jet through it fills.
const DISCHARGE = 0.6;
const LEVEL_HALVINGS = 14;
// A smaller difference in level, in m, moves no water. The host is told of a change by this share.
const LEAST_HEAD = 0.002;
const TOLD_SHARE = 0.01;

struct CompartmentCommand {
    compartment: Compartment,
    slot: u32,
    // Zero if it keeps the water that it has.
    sets_flood: u32,
}

var<storage, read> compartment_commands: array<CompartmentCommand>;

// A batch has at most one command for each.
@compute @workgroup_size(GROUP_SIZE)
fn command_compartments(thread: Thread) {
    for (var i = thread.id.x; i < work::unless_halted(params.compartment_commands); i += stride(thread)) {
        let command = &compartment_commands[i];
        let kept = vec2f(compartments[command.slot].flooded, compartments[command.slot].density);
        compartments[command.slot] = command.compartment;
        if command.sets_flood == 0u {
            compartments[command.slot].flooded = kept.x;
            compartments[command.slot].density = kept.y;
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn flood_compartments(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(waters.compartment_slots); slot += stride(thread)) {
        let body = compartments[slot].body;
        if body != 0u && bodies::is_movable(bodies::motions[body].flags) {
            flood(slot, body);
        }
    }
}

fn flood(slot: u32, body: u32) {
    let own = &compartments[slot];
    let frame = Transform(bodies::poses[body].position, bodies::poses[body].rotation);
    let pose = math::within(frame, Transform(own.position, own.rotation));
    let shape = Convex(own.shape, own.half, 0u, Triangle());
    let volume = immersion::volume_of(shape);
    let water = surface::water_at(pose.position, length(own.half));
    var all = Lift();
    if water != NO_WATER && own.displaces != 0.0 {
        let is_swamped = (bodies::motions[body].flags & bodies::BODY_SWAMPED) != 0u;
        all = lift::of_shape(water, shape, pose, body, select(1.0, own.flooded, is_swamped), 1.0);
    }

    // The water inside lies level, wherever that puts its weight.
    let up = math::unrotate(pose.rotation, vec3f(0.0, 1.0, 0.0));
    var levels = vec2f(-1.0, 1.0) * dot(abs(up), own.half);
    var inside = immersion::Immersion();
    for (var round = 0; round < LEVEL_HALVINGS && own.flooded > 0.0; round++) {
        let middle = 0.5 * (levels.x + levels.y);
        inside = immersion::under(shape, up, middle);
        levels = select(vec2f(levels.x, middle), vec2f(middle, levels.y), inside.volume < own.flooded * volume);
    }
    let mass = own.flooded * volume * own.density;
    let arm = pose.position + math::rotate(pose.rotation, inside.moment / max(inside.volume, 1e-6 * volume)) - solver_bodies[body].centre;
    let spread = lift::spread_at(arm) * mass;
    all.force += params.gravity * mass;
    all.torque += cross(arm, params.gravity * mass);
    all.inertia += mass;
    all.turning += spread[0] + mass * dot(own.half, own.half) / 9.0;
    all.products += spread[1];

    let inflow = inflow_of(slot, frame, water, pose.position.y + levels.x, max(inside.waterplane, 0.5 * volume / length(own.half)));
    let flooded = saturate(own.flooded + inflow / volume);
    if flooded > own.flooded {
        own.density = waters.all[water].density;
    }
    all.signs |= select(0u, lift::SOAK_FLOODING, flooded != own.flooded) | lift::SOAK_HOLLOW;
    own.flooded = flooded;
    float::add(body, all, volume * own.displaces, water);
    tell(slot, math::unrotate(frame.rotation, all.force), all.force.y, 1e3 * volume * length(params.gravity));
}

// In m³ for this step. No hole lets through more than would level the two sides.
fn inflow_of(slot: u32, frame: Transform, water: u32, level: f32, waterplane: f32) -> f32 {
    let own = &compartments[slot];
    var inflow = 0.0;
    for (var index = 0u; index < own.breach_count; index++) {
        let hole = math::apply(frame, own.breaches[index].xyz);
        var outside = hole.y;
        if water != NO_WATER {
            outside = max(surface::waves_at(water, hole, 0.0, 0.0).height, hole.y);
        }
        let head = outside - max(level, hole.y);
        let jet = DISCHARGE * own.breaches[index].w * sqrt(2.0 * max(-params.gravity.y, 0.0) * abs(head)) * params.step_time;
        inflow += select(0.0, sign(head) * min(jet, abs(head) * waterplane / f32(own.breach_count)), abs(head) > LEAST_HEAD);
    }
    return inflow;
}

fn tell(slot: u32, force: vec3f, rise: f32, most: f32) {
    let own = &compartments[slot];
    let has_filled = (own.flooded == 1.0) != (own.told_share == 1.0);
    if has_filled || abs(own.flooded - own.told_share) > TOLD_SHARE || distance(force, own.told_lift) > TOLD_SHARE * most {
        own.told_lift = force;
        own.told_share = own.flooded;
        notices::post_vectors(notices::NOTICE_FLOODED, slot, 0u, vec2i(), force, vec3f(own.flooded, rise, 0.0));
    }
}
