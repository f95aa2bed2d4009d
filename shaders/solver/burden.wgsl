// The solver holds a body as stiffly as that body is heavy, however much it carries. So a light body
// under a slab would act like a spring, and a tall thin wall would buckle. While a body is pinned
// under a load, the solver lends it inertia in proportion, but no weight. Free bodies are never touched.
import package::common::math;
import package::state::bodies::{is_movable, masses, motions, nodes};
import package::state::params::params;
import package::state::solver::solver_bodies;

// Against moving, it gets this share of the load or of the body above, whichever is less.
// So among bodies of like mass, momentum is exact.
const MASS_SHARE = 0.25;
// It does so only while it, and its load sideways, are slower than this, in m/s.
const PINNED_SPEED = 1.0;
// Against turning, it acts as if it were this many times as heavy as the load, while slower than this.
const TURNING_SHARE = 4.0;
const STANDING_SPEED = 0.5;
// In its own masses. Without a limit, a body that is jammed would feed on its own load.
const MOST_TURNING = 500.0;
const CRUSHING_RATIO = 8.0;
// Slow rubble gives back what it was lent at this rate, in 1/s. A splinter that went soft each time a
// block rocked off it, and stiff once the block had sunk in again, would keep that block rocking.
const REPAYMENT = 4.0;

// Takes a solved contact's impulse on b over one substep. The larger value wins, in any order.
fn notice_load(a: u32, b: u32, impulse: vec3f) {
    let downward = dot(impulse, params.gravity);
    let below = select(a, b, downward > 0.0);
    let above = select(b, a, downward > 0.0);
    let carried = abs(downward) / max(dot(params.gravity, params.gravity) * params.substep_time, 1e-12);
    let inverse_below = masses[below].inverse_mass;
    let inverse_above = solver_bodies[above].inverse_mass;
    if inverse_above == 0.0 || TURNING_SHARE * carried * inverse_below <= 1.0 {
        return;
    }
    let speed = length(solver_bodies[below].linear);
    if speed + length(solver_bodies[below].angular) * masses[below].reach < STANDING_SPEED {
        atomicMax(&nodes[below].lent_turning, bitcast<u32>(min(TURNING_SHARE * carried, MOST_TURNING / inverse_below)));
    }
    let lent = MASS_SHARE * min(carried, 1.0 / inverse_above);
    if lent * inverse_below > 1.0 && max(speed, length(cross(solver_bodies[above].linear, normalize(params.gravity)))) < PINNED_SPEED {
        atomicMax(&nodes[below].lent_mass, bitcast<u32>(lent));
    }
}

// A character can step onto anything, so what it stands on is pinned from the first step.
fn notice_footstep(below: u32, character: u32) {
    let carried = 1.0 / masses[character].inverse_mass;
    if length(motions[below].linear) < PINNED_SPEED {
        atomicMax(&nodes[below].lent_mass, bitcast<u32>(MASS_SHARE * carried));
        atomicMax(&nodes[below].lent_turning, bitcast<u32>(TURNING_SHARE * carried));
    }
}

// A small body far from its joint's anchor would wobble faster than a substep can follow. It gets this
// share of its inertia about the anchor as its own, which slows its swing by half as much.
const LEVER_SHARE = 0.01;

fn notice_lever(body: u32, lever: f32) {
    let inverse_mass = masses[body].inverse_mass;
    let factor = LEVER_SHARE * lever * lever * math::smallest(masses[body].inverse_inertia) / max(inverse_mass, 1e-30);
    if factor > 1.0 && is_movable(motions[body].flags) {
        atomicMax(&nodes[body].lent_turning, bitcast<u32>(factor / inverse_mass));
    }
}

// Against moving and against turning, in kg.
fn lent_to(body: u32) -> vec2f {
    return bitcast<vec2f>(vec2u(atomicLoad(&nodes[body].lent_mass), atomicLoad(&nodes[body].lent_turning)));
}

// Leaves a part of what was `lent` in this step for the next.
fn renew(body: u32, lent: vec2f) {
    let left = bitcast<vec2u>(lent / (1.0 + REPAYMENT * params.step_time));
    atomicStore(&nodes[body].lent_mass, left.x);
    atomicStore(&nodes[body].lent_turning, left.y);
}

// Whether it is pinned under something that is many times as heavy.
fn is_crushed(body: u32, inverse_mass: f32) -> bool {
    return lent_to(body).x * inverse_mass > MASS_SHARE * CRUSHING_RATIO;
}

// What to multiply the body's inverse mass by, and its inverse inertia.
fn lightness(body: u32, inverse_mass: f32) -> vec2f {
    let lent = lent_to(body);
    return 1.0 / max(vec2f(1.0), max(lent, lent.xx) * inverse_mass);
}
