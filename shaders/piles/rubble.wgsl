// Tells the host when debris has settled, and on what, and when it has moved again.
// One thread per active collider, after the bodies have moved; it writes only that collider's record.
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::query::{ray, search};
import package::state::{bodies, colliders, notices, work};
import package::state::colliders::placements;
import package::state::params::params;

// It has settled once it has been slower than this, in m/s, for this long, in s, and until it has strayed this far, in m.
const SETTLED_SPEED = 0.2;
const SETTLED_TIME = 0.25;
const SETTLED_STRAY = 0.2;
// One that has crept this far by the time it sleeps, in m, is told of again: it may have buried items.
const SETTLED_CREEP = 0.01;
// Small debris may lie this deep, in m, on the ground that it is piled on.
const DEEPEST_HEAP = 1.5;
const TOLD = -1.0;

struct Rest {
    place: vec3f,
    // In s, or `TOLD`.
    still: f32,
}

var<storage, read_write> rests: array<Rest>;

@compute @workgroup_size(GROUP_SIZE)
fn watch_rubble(thread: Thread) {
    for (var i = thread.id.x; i < work::count(work::ACTIVE_COLLIDERS); i += stride(thread)) {
        let slot = work::item(work::ACTIVE_COLLIDERS, i);
        let stepped = colliders::COLLIDER_DYNAMIC | colliders::COLLIDER_AWAKE;
        if (placements[slot].flags & stepped) == stepped {
            let motion = bodies::motions[placements[slot].body];
            let may_bury = params.chores.item_slots != 0u && bodies::has(motion.flags, bodies::BODY_RUBBLE) && !colliders::has_trait(slot, colliders::TRAIT_CUBE);
            if (may_bury || colliders::has_trait(slot, colliders::TRAIT_DEBRIS)) && bodies::has(motion.flags, bodies::BODY_ALIVE) {
                watch(slot, length(motion.linear), !bodies::has(motion.flags, bodies::BODY_AWAKE), (motion.flags & (bodies::BODY_WET | bodies::BODY_SUNK)) == bodies::BODY_WET);
            }
        }
    }
}

fn watch(slot: u32, speed: f32, is_asleep: bool, floats: bool) {
    let rest = &rests[slot];
    let placement = placements[slot];
    let is_new = (placement.flags & colliders::COLLIDER_REFRESHED) != 0u;
    if rest.still == TOLD && (is_new || distance(rest.place, placement.position) > SETTLED_STRAY) {
        notices::post(notices::NOTICE_UNSETTLED, slot, 0u, 0.0);
        rest.still = 0.0;
    } else if rest.still != TOLD || (is_asleep && distance(rest.place, placement.position) > SETTLED_CREEP) {
        rest.still = select(0.0, rest.still + params.step_time, speed < SETTLED_SPEED && !is_new);
        if rest.still >= SETTLED_TIME || is_asleep {
            rests[slot] = Rest(placement.position, TOLD);
            var wanted = search::solids_without(colliders::TRAIT_NO_SEAT);
            wanted.skipped_body = placement.body;
            let reach = length(placement.half);
            let hit = ray::nearest(placement.position, vec3f(0.0, -1.0, 0.0), reach + DEEPEST_HEAP, wanted);
            let is_fixed = (placements[hit.collider].flags & (colliders::COLLIDER_DYNAMIC | colliders::COLLIDER_KINEMATIC)) == 0u;
            notices::post_vectors(notices::NOTICE_SETTLED, slot, select(0u, hit.collider, is_fixed && !floats), vec2i(), placement.position, vec3f(hit.distance, reach, 0.0));
        }
    }
}
