// Contacts are found along the predicted path, but a blow can send a body somewhere else within the
// step. Such a body is stopped short of anything that its middle would enter; it keeps its velocity,
// and the next step makes the contact. One thread per active collider; the earliest stop wins.
import package::common::{bounds, math};
import package::common::bounds::Sweep;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::query::{ray, search};
import package::shapes::triangles;
import package::state::{colliders, work};
import package::state::bodies::nodes;
import package::state::colliders::placements;
import package::state::solver::solver_bodies;

fn shift_of(slot: u32) -> vec3f {
    let body = placements[slot].body;
    return select(vec3f(), solver_bodies[body].shift, work::includes(work::AWAKE_BODIES, body));
}

@compute @workgroup_size(GROUP_SIZE)
fn guard_paths(thread: Thread) {
    // Sleepers that woke in this step are not in the list of active colliders.
    let listed = work::count(work::ACTIVE_COLLIDERS);
    let count = listed + work::count(work::WOKEN_COLLIDERS);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let slot = work::item(select(work::WOKEN_COLLIDERS, work::ACTIVE_COLLIDERS, i < listed), select(i - listed, i, i < listed));
        let shift = shift_of(slot);
        let predicted = placements[slot].travel;
        let on_path = predicted * saturate(dot(shift, predicted) / max(dot(predicted, predicted), 1e-20));
        let thinnest = math::smallest(placements[slot].half);
        let flags = placements[slot].flags;
        let is_solid = (flags & (colliders::COLLIDER_DYNAMIC | colliders::COLLIDER_SENSOR)) == colliders::COLLIDER_DYNAMIC;
        if distance(shift, on_path) > thinnest && is_solid && !triangles::is_surface(flags) {
            guard(slot, shift, thinnest);
        }
    }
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
        let yields = min(colliders::colliders[slot].yield_impulse, colliders::colliders[other].yield_impulse) < colliders::UNYIELDING;
        // Loose bounds depend on history, so only what the swept bounds cover may count.
        if distance > thinnest && !yields && bounds::meets(sweep, colliders::swept_bounds(placements[other])) {
            let hit = ray::at_collider(other, origin, path / distance, distance);
            if hit.collider != 0u && hit.distance > 0.0 {
                share = min(share, max(hit.distance - thinnest, 0.0) / distance);
            }
        }
    }
    atomicMax(&nodes[placements[slot].body].lost_share, bitcast<u32>(1.0 - share));
}
