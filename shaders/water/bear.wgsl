// Tells the host how water bears the elements of loose structures, and answers how high it stands.
// One thread per collider or point; it writes only its own record.
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::query::answer::answers;
import package::shapes::convex;
import package::state::{colliders, work};
import package::state::colliders::placements;
import package::state::contacts::Borne;
import package::state::params::params;
import package::state::water::{NO_WATER, waters};
import package::structure::bearing;
import package::water::{float, lift, surface};

struct Upthrust {
    told: Borne,
    // The element that that is about.
    id: vec2u,
}

// By collider slot.
var<storage, read_write> upthrusts: array<Upthrust>;

@compute @workgroup_size(GROUP_SIZE)
fn report_upthrusts(thread: Thread) {
    let count = float::collider_count();
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let slot = float::floater(i);
        if (placements[slot].flags & colliders::COLLIDER_ELEMENT) == 0u {
            continue;
        }
        if any(upthrusts[slot].id != colliders::colliders[slot].id) {
            upthrusts[slot] = Upthrust(Borne(), colliders::colliders[slot].id);
        }
        let placement = placements[slot];
        let water = float::water_of(placement);
        var load = Borne();
        if water != NO_WATER && colliders::is_bonded(slot) {
            let wet = lift::soak(water, convex::of_collider(slot, placement), colliders::pose_of(placement), vec3f(), false).wet;
            let force = vec3f(0.0, max(-params.gravity.y, 0.0) * waters.all[water].density * wet.volume, 0.0);
            load = bearing::load_on(slot, force, wet.moment / max(wet.volume, 1e-20), vec3f(), false);
        }
        upthrusts[slot].told = bearing::tell(upthrusts[slot].told, load, 0u, params.step_time);
    }
}

// A question comes in its answer's place, with the point in the last row. The answer is the water plus one,
// then the height and its slopes, then the flow.
@compute @workgroup_size(GROUP_SIZE)
fn sound_points(thread: Thread) {
    for (var i = thread.id.x; i < work::unless_halted(params.query_count); i += stride(thread)) {
        let point = answers[i].values[3].xyz;
        let water = surface::water_at(point, 1e30);
        answers[i].second = water + 1u;
        if water != NO_WATER {
            let top = vec3f(point.x, waters.all[water].level, point.z);
            let found = surface::with_ripples(surface::waves_at(water, top, 0.0, 0.0), water, top);
            answers[i].values[0] = vec4f(found.height, found.slope, 0.0);
            answers[i].values[1] = vec4f(surface::waves_at(water, point, 0.0, 0.0).flow, 0.0);
        }
    }
    if thread.id.x == 0u && !work::halted() {
        atomicStore(&work::work.counters.lengths[work::ANSWERS], params.query_count);
    }
}
