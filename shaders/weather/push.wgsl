// Wind and quakes kick bodies, as waves do. Threads only add to sums in fixed point.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::shockwave::{kick, loading};
import package::state::{bodies, colliders, work};
import package::state::colliders::placements;
import package::state::params::params;
import package::weather::wind;

// Wind that pushes with less than this share of a thing's weight leaves it alone, so that it can sleep.
const LEAST_PUSH = 0.25;

// One thread per collider.
@compute @workgroup_size(GROUP_SIZE)
fn blow_bodies(thread: Thread) {
    for (var slot = thread.id.x; slot < work::unless_halted(params.collider_slots); slot += stride(thread)) {
        let kinds = placements[slot].flags & (colliders::COLLIDER_DYNAMIC | colliders::COLLIDER_SENSOR);
        if kinds != colliders::COLLIDER_DYNAMIC || colliders::colliders[slot].body == 0u {
            continue;
        }
        let placement = placements[slot];
        let passing = wind::at(placement.position) - placement.travel / params.step_time;
        let area = colliders::outline_area(placement, math::direction_or(passing, vec3f())) * select(1.0, loading::ROUND_SHARE, colliders::rolls(placement.flags));
        let rate = wind::DRAG_PER_AREA * area * length(passing);
        if rate * length(passing) > LEAST_PUSH * length(params.gravity) * colliders::own_mass(slot) {
            if any(wind::felt_at(placement.position, placement.body) != vec3f()) {
                let share = rate * bodies::masses[placement.body].inverse_mass * params.step_time;
                kick::add(6u * placement.body, passing * (share / (1.0 + share)));
            }
        }
    }
}

// One thread per body. The world's frame is the ground's, so all that is loose is pulled the other way.
@compute @workgroup_size(GROUP_SIZE)
fn shake_bodies(thread: Thread) {
    for (var body = thread.id.x; body < work::unless_halted(params.body_slots); body += stride(thread)) {
        if bodies::has(bodies::motions[body].flags, bodies::BODY_ALIVE | bodies::BODY_DYNAMIC) {
            kick::add(6u * body, params.chores.shaking * params.step_time);
        }
    }
}
