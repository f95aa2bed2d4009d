// A light body under a much heavier one converges so slowly that the pair acts like a spring.
// So while it is pinned there, the solver lends it inertia, but no weight: a share of the mass that
// it carries. Bodies of like mass, and bodies in free motion, are never touched.
import package::state::bodies::{masses, nodes};
import package::state::params::params;
import package::state::solver::solver_bodies;

// The mass ratio that is left to the solver.
const SOLVABLE_RATIO = 4.0;
// A body is pinned only while it, and its load sideways, are slower than this, in m/s.
const PINNED_SPEED = 1.0;

// Takes a solved contact's impulse on b over one substep. The larger value wins, in any order.
fn notice_load(a: u32, b: u32, impulse: vec3f) {
    let downward = dot(impulse, params.gravity);
    let below = select(a, b, downward > 0.0);
    let above = select(b, a, downward > 0.0);
    let carried = abs(downward) / max(dot(params.gravity, params.gravity) * params.substep_time, 1e-12);
    let inverse_above = solver_bodies[above].inverse_mass;
    let lent = min(carried, 1.0 / max(inverse_above, 1e-30)) / SOLVABLE_RATIO;
    if inverse_above > 0.0 && lent * masses[below].inverse_mass > 1.0 {
        let sideways = cross(solver_bodies[above].linear, normalize(params.gravity));
        if max(length(solver_bodies[below].linear), length(sideways)) < PINNED_SPEED {
            atomicMax(&nodes[below].lent_mass, bitcast<u32>(lent));
        }
    }
}

// What to multiply the body's inverse mass and inertia by.
fn lightness(body: u32, inverse_mass: f32) -> f32 {
    return 1.0 / max(1.0, bitcast<f32>(atomicLoad(&nodes[body].lent_mass)) * inverse_mass);
}
