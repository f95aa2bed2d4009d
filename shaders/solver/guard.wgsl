// Contacts are found along the predicted path, but a blow can send a body somewhere else within the
// step. Such a body is stopped short of anything that its middle would enter; it keeps its velocity,
// and the next step makes the contact. One thread per active collider; the earliest stop wins.
// A second round then stops what was following a stopped body.
import package::common::{bounds, math};
import package::common::bounds::Sweep;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::query::{ray, search};
import package::shapes::triangles;
import package::state::{colliders, work};
import package::state::bodies::nodes;
import package::state::colliders::placements;
import package::state::params::dispatch;
import package::state::solver::solver_bodies;

fn shift_of(slot: u32) -> vec3f {
    let body = placements[slot].body;
    var shift = vec3f();
    if work::includes(work::AWAKE_BODIES, body) {
        shift = solver_bodies[body].shift;
        if dispatch.argument != 0u {
            shift *= 1.0 - bitcast<f32>(atomicLoad(&nodes[body].lost_shares[0]));
        }
    }
    return shift;
}

// The argument is the round.
@compute @workgroup_size(GROUP_SIZE)
fn guard_paths(thread: Thread) {
    // Sleepers that woke in this step are not in the list of active colliders.
    let listed = work::count(work::ACTIVE_COLLIDERS);
    let is_first = dispatch.argument == 0u;
    let count = select(0u, listed + work::count(work::WOKEN_COLLIDERS), is_first || atomicLoad(&work::work.counters.stopped) != 0u);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let slot = work::item(select(work::WOKEN_COLLIDERS, work::ACTIVE_COLLIDERS, i < listed), select(i - listed, i, i < listed));
        let shift = shift_of(slot);
        let predicted = placements[slot].travel;
        let on_path = predicted * saturate(dot(shift, predicted) / max(dot(predicted, predicted), 1e-20));
        let thinnest = math::smallest(placements[slot].half);
        let flags = placements[slot].flags;
        let is_solid = (flags & (colliders::COLLIDER_DYNAMIC | colliders::COLLIDER_SENSOR)) == colliders::COLLIDER_DYNAMIC;
        if distance(shift, select(vec3f(), on_path, is_first)) > thinnest && is_solid && !triangles::is_surface(flags) {
            guard(slot, shift, thinnest);
        }
    }
}

fn is_obstacle(slot: u32) -> bool {
    return dispatch.argument == 0u || atomicLoad(&nodes[placements[slot].body].lost_shares[0]) != 0u;
}

fn guard(slot: u32, shift: vec3f, thinnest: f32) {
    let origin = placements[slot].position;
    let sweep = Sweep(origin, vec3f(), shift, 1.0);
    let wanted = search::filter_like(slot);
    var share = 1.0;
    var cursor = search::start();
    loop {
        let other = search::next(&cursor, sweep, wanted);
        if other == 0u {
            break;
        }
        let path = shift - shift_of(other);
        let distance = length(path);
        let gave_way = ((colliders::colliders[slot].flags | colliders::colliders[other].flags) & colliders::COLLIDER_GAVE_WAY) != 0u;
        let yields = gave_way || min(colliders::colliders[slot].yield_impulse, colliders::colliders[other].yield_impulse) < colliders::UNYIELDING;
        // Loose bounds depend on history, so only what the swept bounds cover may count.
        if distance > thinnest && !yields && is_obstacle(other) && bounds::meets(sweep, colliders::swept_bounds(placements[other])) {
            let hit = ray::at_collider(other, origin, path / distance, distance);
            if hit.collider != 0u && hit.distance > 0.0 {
                share = min(share, max(hit.distance - thinnest, 0.0) / distance);
            }
        }
    }
    if share < 1.0 {
        atomicMax(&nodes[placements[slot].body].lost_shares[dispatch.argument], bitcast<u32>(1.0 - share));
        atomicStore(&work::work.counters.stopped, 1u);
    }
}
