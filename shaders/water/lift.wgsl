// What water does to one convex shape: buoyancy, drag, damping and added mass.
import package::common::math;
import package::common::math::Transform;
import package::shapes::convex::Convex;
import package::state::colliders;
import package::state::params::params;
import package::state::solver::solver_bodies;
import package::state::water::waters;
import package::water::{immersion, ripple, surface};
import package::water::immersion::Immersion;

// Some of it is under water; over it; and within a hand's breadth of it, where a wave can bare it.
const SOAK_WET = 1u;
const SOAK_EXPOSED = 2u;
const SOAK_SHALLOW = 4u;
// The water around it moves, or it is flooding, so it is not at rest.
const SOAK_MOVING = 8u;
const SOAK_FLOODING = 16u;
// It is a compartment, which can weigh on its body also out of the water.
const SOAK_HOLLOW = 32u;

// In m and m/s.
const SUNK_DEPTH = 0.1;
const STILL_FLOW = 0.01;
// Of a flat side, and of a round one.
const FLAT_DRAG = 1.05;
const ROUND_DRAG = 0.47;
// Of the displaced water: the share that moves along with it, and the rate at which that loses its speed, in 1/s.
const ADDED_SHARE = 0.5;
const VISCOSITY = 0.25;
// What stops a floater that has next to no draught, in m/s.
const SKIN_FRICTION = 1e-2;
// The waves that a floater makes damp it by this share of critical damping.
const HEAVE_DAMPING = 0.2;
// A round shape is slowed in its spin by this share of what a box would be.
const ROUND_SPIN_SHARE = 0.25;
// A long box is cut into at most this many parts a side, each under its own plane.
const MOST_PARTS = 8.0;

// A shape under the local surface, in world axes and about its middle.
struct Soak {
    wet: Immersion,
    // Weighted by the wet volume.
    slope: vec2f,
    flow: vec3f,
    signs: u32,
}

// About the body's centre of mass. The water's stiffness and damping count as inertia too, for one
// step's worth. That makes the step implicit, also under contacts, and so stable for any density.
struct Lift {
    force: vec3f,
    inertia: f32,
    torque: vec3f,
    wet_volume: f32,
    // The diagonal of the extra rotational inertia, then its xy, yz and zx.
    turning: vec3f,
    products: vec3f,
    // The wet volume times its centre.
    moment: vec3f,
    signs: u32,
}

// `velocity` is that of its middle. With `stirs`, that makes ripples.
fn soak(water: u32, shape: Convex, pose: Transform, velocity: vec3f, stirs: bool) -> Soak {
    let flat_length = waters.all[water].flat_length;
    let parts = select(vec3f(1.0), min(ceil(2.0 * shape.half / flat_length), vec3f(MOST_PARTS)), shape.kind == colliders::SHAPE_BOX);
    let counts = vec3u(parts);
    var part = shape;
    part.half /= parts;
    let extent = math::absolute(math::axes(pose.rotation)) * part.half;
    var all = Soak();
    for (var index = 0u; index < counts.x * counts.y * counts.z; index++) {
        let place = vec3f(vec3u(index, index / counts.x, index / (counts.x * counts.y)) % counts);
        let arm = math::rotate(pose.rotation, (2.0 * place + 1.0) * part.half - shape.half);
        let point = pose.position + arm;
        var local = surface::waves_at(water, point, max(extent.x, extent.z), 0.0);
        let depth = local.height - point.y - extent.y;
        if ripple::are_live() && depth < 0.0 {
            local = surface::with_ripples(local, water, point);
        }
        let up = normalize(vec3f(-local.slope.x, 1.0, -local.slope.y));
        let own = immersion::under(part, math::unrotate(pose.rotation, up), (local.height - point.y) * up.y);
        let wet = Immersion(max(own.volume, 0.0), math::rotate(pose.rotation, own.moment) + arm * own.volume, max(own.waterplane, 0.0));
        let is_exposed = wet.volume < 0.9999 * immersion::volume_of(part);
        let signs = select(0u, SOAK_WET, wet.volume > 0.0) | select(0u, SOAK_EXPOSED, is_exposed) | select(0u, SOAK_SHALLOW, depth < SUNK_DEPTH);
        all = Soak(immersion::sum(all.wet, wet), all.slope + local.slope * wet.volume, all.flow + local.flow * wet.volume, all.signs | signs);
        if stirs && is_exposed && wet.volume > 0.0 {
            ripple::stir(water, point, velocity - local.flow, wet, max(extent.x, extent.z));
        }
    }
    return all;
}

// Times its drag coefficient, across a direction in its own frame.
fn drag_area(shape: Convex, direction: vec3f) -> f32 {
    let half = shape.half;
    let disc = immersion::HALF_TURN * half.x * half.x;
    let side = 4.0 * half.x * length(direction.xz);
    if shape.kind == colliders::SHAPE_ROUND {
        return ROUND_DRAG * disc + FLAT_DRAG * side * (half.y - half.x);
    } else if shape.kind == colliders::SHAPE_CYLINDER {
        return FLAT_DRAG * (disc * abs(direction.y) + side * half.y);
    }
    let fullness = immersion::volume_of(shape) / (8.0 * half.x * half.y * half.z);
    return FLAT_DRAG * dot(colliders::areas_of(half), abs(direction)) * mix(0.4, 1.0, fullness);
}

// The rotational inertia of one kilogram at an arm.
fn spread_at(arm: vec3f) -> mat2x3f {
    return mat2x3f(dot(arm, arm) - arm * arm, -arm * arm.yzx);
}

// `fullness` is the share of the shape that displaces water, and `exposure` that of its sides that the flow meets.
fn of_shape(water: u32, shape: Convex, pose: Transform, body: u32, fullness: f32, exposure: f32) -> Lift {
    let spin = solver_bodies[body].angular;
    let offset = pose.position - solver_bodies[body].centre;
    let velocity = solver_bodies[body].linear + cross(spin, offset);
    let soaked = soak(water, shape, pose, velocity, true);
    let volume = soaked.wet.volume;
    if volume <= 0.0 {
        return Lift(vec3f(), 0.0, vec3f(), 0.0, vec3f(), vec3f(), vec3f(), soaked.signs);
    }
    let own = &waters.all[water];
    let time = params.step_time;
    let pull = max(-params.gravity.y, 0.0);
    let displaced = own.density * volume * fullness;
    let stiffness = own.density * pull * soaked.wet.waterplane * fullness;
    let added = ADDED_SHARE * own.added_mass * displaced * exposure;
    let arm = offset + soaked.wet.moment / volume;
    let passing = velocity + cross(spin, arm - offset) - soaked.flow / volume;

    // Rising and sinking, all of its underside meets the flow; sideways, only what is wet.
    let share = volume / immersion::volume_of(shape);
    let area = share * drag_area(shape, math::unrotate(pose.rotation, math::direction_or(passing, vec3f(0.0, 1.0, 0.0))));
    let pressure = 0.5 * own.density * exposure * min(3.0 * fullness, 1.0);
    let viscous = VISCOSITY * displaced + SKIN_FRICTION * own.density * soaked.wet.waterplane;
    let speed = length(passing);
    let level_damping = own.drag * (pressure * speed * area + viscous);
    let heave = pressure * max(area, soaked.wet.waterplane);
    let radiated = 2.0 * HEAVE_DAMPING * sqrt(stiffness * (displaced + added));
    let heave_damping = own.drag * (heave * speed + viscous + radiated) + stiffness * time;
    let slope = soaked.slope / volume;
    let force = vec3f(-slope.x, 1.0, -slope.y) * (displaced * pull) - passing * vec3f(level_damping, heave_damping, level_damping);

    // About its own middle, all that is taken to be spread evenly over its bounding box.
    let squares = shape.half * shape.half / 3.0;
    let gyration = (squares.yzx + squares.zxy) * select(1.0, ROUND_SPIN_SHARE, shape.kind == colliders::SHAPE_ROUND && shape.half.y <= shape.half.x);
    let axes = math::axes(pose.rotation);
    let spread = axes * math::diagonal(gyration) * transpose(axes);
    let spin_damping = heave_damping + own.drag * heave * sqrt(max(dot(spin, spread * spin), 0.0));
    let inertia = added + time * heave_damping;
    let about_arm = spread_at(arm) * inertia;
    let about_middle = spread * (added + time * spin_damping);
    return Lift(
        force, inertia,
        cross(arm, force) - spread * spin * spin_damping, volume,
        about_arm[0] + vec3f(about_middle[0].x, about_middle[1].y, about_middle[2].z),
        about_arm[1] + vec3f(about_middle[0].y, about_middle[1].z, about_middle[2].x),
        arm * volume,
        soaked.signs | select(0u, SOAK_MOVING, length(soaked.flow) > STILL_FLOW * volume),
    );
}
