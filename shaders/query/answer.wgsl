// Answers a batch of queries, and lists the bodies that have moved. Answers are appended in any order;
// if they overflow, the GPU halts and the host asks again. Nothing here changes the simulation.
import package::common::{bounds, math};
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::narrow_phase::general;
import package::query::{ray, search};
import package::shapes::{convex, triangles};
import package::shapes::convex::{Convex, Triangle};
import package::state::{bodies, colliders, work};
import package::state::colliders::placements;
import package::state::params::params;

const QUERY_RAY = 0u;
const QUERY_CAST = 1u;
const QUERY_OVERLAP = 2u;

const CAST_STEPS = 16;
// A cast has arrived within this distance, in m.
const ARRIVED = 2e-4;

struct Query {
    position: vec3f,
    kind: u32,
    rotation: vec4f,
    direction: vec3f,
    limit: f32,
    half: vec3f,
    shape: u32,
    geometry: u32,
    wanted: search::Filter,
}

// A hit of query `first` on collider `second`: point and distance, then normal. Or the state of
// body `first` with flags `second`: position, rotation and both velocities.
struct Answer {
    values: array<vec4f, 4>,
    first: u32,
    second: u32,
}

var<storage, read> queries: array<Query>;
var<storage, read_write> answers: array<Answer>;

fn give(first: u32, second: u32, values: array<vec4f, 4>) {
    let index = work::reserve(work::ANSWERS, 1u);
    if index < params.window {
        answers[index] = Answer(values, first, second);
    }
}

fn give_hit(index: u32, hit: ray::Hit, point: vec3f) {
    give(index, hit.collider, array(vec4f(point, hit.distance), vec4f(hit.normal, 0.0), vec4f(), vec4f()));
}

@compute @workgroup_size(GROUP_SIZE)
fn cast_rays(thread: Thread) {
    for (var i = thread.id.x; i < work::unless_halted(params.query_count); i += stride(thread)) {
        if queries[i].kind == QUERY_RAY {
            let hit = ray::nearest(queries[i].position, queries[i].direction, queries[i].limit, queries[i].wanted);
            if hit.collider != 0u {
                give_hit(i, hit, queries[i].position + queries[i].direction * hit.distance);
            }
        }
    }
}

// Where a shape first touches another: normal and distance, then the point. All in the other's frame.
alias Arrival = mat2x4f;

fn first_touch(obstacle: Convex, shape: Convex, start: math::Transform, direction: vec3f, limit: f32) -> Arrival {
    var distance = 0.0;
    for (var step = 0; step < CAST_STEPS; step++) {
        let pose = math::Transform(start.position + direction * distance, start.rotation);
        let found = general::search(general::couple_near(obstacle, shape, pose), vec3f(), math::HUGE);
        let rate = -dot(direction, found.normal);
        // A shape that starts in touch, and moves away or along, is not stopped.
        if found.gap < -ARRIVED || (found.gap < ARRIVED && (rate > 1e-3 || limit == 0.0)) {
            return Arrival(vec4f(found.normal, distance), vec4f(pose.position + found.point - found.gap * found.normal, 0.0));
        }
        if rate * (limit - distance) <= max(found.gap, ARRIVED) {
            break;
        }
        distance += max(found.gap, 0.5 * ARRIVED) / rate;
    }
    return Arrival(vec4f(math::HUGE), vec4f());
}

fn arrival_at(slot: u32, query: Query) -> Arrival {
    let placement = placements[slot];
    let shape = Convex(query.shape, query.half, query.geometry, Triangle());
    let start = math::relative(colliders::pose_of(placement), math::Transform(query.position, query.rotation));
    let direction = math::unrotate(placement.rotation, query.direction);
    let is_surface = triangles::is_surface(placement.flags);
    var sweep = bounds::sweep_of(start, query.half, ARRIVED, direction, query.limit);
    var walk = triangles::Walk();
    if is_surface {
        walk = triangles::start(slot, sweep);
    }
    var obstacle = convex::of_collider(slot, placement);
    var best = Arrival(vec4f(math::HUGE), vec4f());
    loop {
        if is_surface {
            if !triangles::next(&walk, sweep) {
                break;
            }
            obstacle = convex::of_triangle(triangles::triangle_of(walk, start.position));
        }
        let arrival = first_touch(obstacle, shape, start, direction, query.limit);
        if arrival[0].w < best[0].w {
            best = arrival;
            sweep.limit = arrival[0].w;
        }
        if !is_surface || best[0].w == 0.0 {
            break;
        }
    }
    return best;
}

// An overlap is a cast of no length that keeps every hit.
@compute @workgroup_size(GROUP_SIZE)
fn cast_shapes(thread: Thread) {
    for (var i = thread.id.x; i < work::unless_halted(params.query_count); i += stride(thread)) {
        let query = queries[i];
        var best = ray::Hit();
        var best_point = vec3f();
        var sweep = bounds::sweep_of(math::Transform(query.position, query.rotation), query.half, ARRIVED, query.direction, query.limit);
        var cursor = search::start();
        while query.kind != QUERY_RAY {
            let slot = search::next(&cursor, sweep, query.wanted);
            if slot == 0u {
                break;
            }
            let arrival = arrival_at(slot, query);
            let pose = colliders::pose_of(placements[slot]);
            let hit = ray::Hit(select(0u, slot, arrival[0].w <= query.limit), arrival[0].w, math::rotate(pose.rotation, arrival[0].xyz));
            if query.kind == QUERY_OVERLAP && hit.collider != 0u {
                give_hit(i, hit, math::apply(pose, arrival[1].xyz));
            } else if ray::is_nearer(hit, best) {
                best = hit;
                best_point = math::apply(pose, arrival[1].xyz);
                sweep.limit = hit.distance;
            }
        }
        if best.collider != 0u {
            give_hit(i, best, best_point);
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn list_changes(thread: Thread) {
    for (var body = thread.id.x; body < work::unless_halted(params.body_slots); body += stride(thread)) {
        if bodies::has(bodies::motions[body].flags, bodies::BODY_ALIVE | bodies::BODY_CHANGED) {
            let pose = bodies::poses[body];
            let motion = bodies::motions[body];
            give(body, motion.flags, array(vec4f(pose.position, 0.0), pose.rotation, vec4f(motion.linear, 0.0), vec4f(motion.angular, 0.0)));
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn forget_changes(thread: Thread) {
    for (var i = thread.id.x; i < work::unless_halted(work::demand(work::ANSWERS)); i += stride(thread)) {
        bodies::motions[answers[i].first].flags &= ~bodies::BODY_CHANGED;
    }
}

@compute @workgroup_size(1)
fn clear_answers() {
    if !work::halted() {
        work::clear(work::ANSWERS);
    }
}

@compute @workgroup_size(1)
fn hold_answers_on_overflow() {
    if !work::halted() && work::demand(work::ANSWERS) > params.window {
        atomicStore(&work::work.counters.halt, work::HALT_OVERFLOW);
    }
}
