// Turns what a bouncing body has hit into a hop or a slide. One thread per body; it writes only that body.
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::solver::hubs;
import package::state::{bodies, notices, work};
import package::state::bouncers::{BOUNCE_ARMED, BOUNCE_HOPPING, BOUNCE_NONE, BOUNCE_SLIDING, BOUNCE_SPENT, bouncers};
import package::state::params::params;
import package::state::solver::solver_bodies;

// A slower touch, in m/s, is no hit.
const HIT_SPEED = 0.25;
// A lower hop, in m, cannot be seen.
const LOWEST_HOP = 0.01;
// A surface is a floor up to this cosine from level.
const FLOOR_COSINE = 0.7;
// A slide slows by this share of gravity, and loses its spin at this rate, in 1/s.
const SLIDE_FRICTION = 0.4;
const SPIN_DAMPING = 10.0;
// The share of its speed that a sliding body takes back from a wall.
const WALL_SHARE = 0.3;
// In m/s and rad/s.
const STOPPED_SPEED = 0.02;
const STOPPED_SPIN = 0.02;

// What a body has hit in this step.
struct Touched {
    normal: vec3f,
    surface: vec3f,
    absorbs: bool,
}

fn take(body: u32, first: u32) -> vec3f {
    let sums = &bouncers[body].sums;
    return vec3f(vec3i(atomicExchange(&sums[first], 0), atomicExchange(&sums[first + 1u], 0), atomicExchange(&sums[first + 2u], 0)));
}

@compute @workgroup_size(GROUP_SIZE)
fn plan_hops(thread: Thread) {
    for (var i = thread.id.x; i < work::count(work::AWAKE_BODIES); i += stride(thread)) {
        let body = work::item(work::AWAKE_BODIES, i);
        let thrown = &bouncers[body].thrown;
        if thrown.phase == BOUNCE_NONE {
            continue;
        }
        let weight = f32(atomicExchange(&bouncers[body].sums[6], 0));
        let normal = math::direction_or(take(body, 0u), vec3f());
        let touched = Touched(normal, take(body, 3u) / max(weight, 1.0), atomicExchange(&bouncers[body].sums[7], 0) != 0);
        let gravity = params.gravity * solver_bodies[body].gravity_scale;
        if all(gravity == vec3f()) || !bodies::is_movable(bodies::motions[body].flags) {
            thrown.phase = select(BOUNCE_SPENT, BOUNCE_ARMED, thrown.phase == BOUNCE_ARMED);
        } else if any(normal != vec3f()) {
            hubs::merge(body);
            react(body, touched, gravity);
        }
    }
}

fn react(body: u32, touched: Touched, gravity: vec3f) {
    let thrown = &bouncers[body].thrown;
    let solved = &solver_bodies[body];
    let normal = touched.normal;
    let before = bodies::motions[body].linear - touched.surface;
    let closing = -dot(before, normal);
    let arriving = before + gravity * params.step_time;
    let along = arriving - normal * dot(arriving, normal);
    let pull = length(gravity);
    let is_floor = -dot(normal, gravity) > FLOOR_COSINE * pull;
    if thrown.phase == BOUNCE_SPENT {
        if distance(solved.linear, touched.surface) < STOPPED_SPEED {
            thrown.phase = BOUNCE_ARMED;
            thrown.hops = 0u;
        }
    } else if thrown.phase == BOUNCE_SLIDING {
        slide(body, touched, along, select(WALL_SHARE * max(closing, 0.0), 0.0, is_floor), gravity);
    } else if closing > select(HIT_SPEED, -HIT_SPEED, thrown.phase == BOUNCE_HOPPING) {
        // The solver has stopped it at the surface, where it was this fast.
        let speed = sqrt(max(closing * closing + 2.0 * dot(gravity, normal) * dot(solved.shift, normal), 0.0));
        let launch = limited_hop(thrown.keep * (along + normal * speed), gravity, thrown.longest, is_floor);
        let rise = dot(launch, normal);
        thrown.phase = BOUNCE_SLIDING;
        let farthest_slide = sqrt(2.0 * SLIDE_FRICTION * pull * thrown.longest);
        slide(body, touched, math::limited(thrown.keep * along, farthest_slide), select(WALL_SHARE * rise, 0.0, is_floor || touched.absorbs), gravity);
        if thrown.hops < thrown.most_hops && !touched.absorbs && rise * rise > 2.0 * pull * LOWEST_HOP {
            let luck = math::hash_pair(thrown.luck, params.step);
            bouncers[body].launch = touched.surface + veered(launch, normal, -gravity / pull, luck, thrown.veer_chance);
            bouncers[body].rank = math::hash(luck);
            work::push(work::HOPPERS, body);
        }
    }
}

// Off a wall it may have no height to go by, and is taken to fall for half that length.
fn limited_hop(launch: vec3f, gravity: vec3f, longest: f32, is_floor: bool) -> vec3f {
    let pull = length(gravity);
    let upward = -dot(launch, gravity) / pull;
    let level = length(launch + gravity * (upward / pull));
    let rising = max(upward, 0.0);
    let length = max(max(2.0 * level * rising, 0.5 * rising * rising), select(level * level, 0.0, is_floor)) / pull;
    return launch * sqrt(longest / max(length, longest));
}

// By 45 degrees to either side, unless that leads into what it has hit.
fn veered(launch: vec3f, normal: vec3f, up: vec3f, luck: u32, chance: f32) -> vec3f {
    let turned = math::rotate(math::rotation_by(up * select(-0.7853982, 0.7853982, (luck & 1u) != 0u)), launch);
    return select(launch, turned, math::share_of(luck) < chance && dot(turned, normal) > 0.0);
}

fn slide(body: u32, touched: Touched, along: vec3f, away: f32, gravity: vec3f) {
    let solved = &solver_bodies[body];
    let braking = SLIDE_FRICTION * max(-dot(gravity, touched.normal), 0.0) * params.step_time;
    let speed = max(length(along) - braking, 0.0);
    // What it rises by as it tips over onto a face is left to it.
    let tipping = min(dot(solved.linear - touched.surface, touched.normal), 0.0);
    solved.linear = touched.surface + math::direction_or(along, vec3f()) * speed + touched.normal * (away + tipping);
    solved.angular /= 1.0 + SPIN_DAMPING * params.step_time;
    if speed + away == 0.0 && length(solved.angular) < STOPPED_SPIN {
        solved.angular = vec3f();
        bouncers[body].thrown.phase = BOUNCE_SPENT;
    }
}

// Past the budget the lowest ranks hop, and the others go on sliding.
@compute @workgroup_size(GROUP_SIZE)
fn start_hops(thread: Thread) {
    let count = work::count(work::HOPPERS);
    let budget = params.chores.bounce_budget;
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let body = work::item(work::HOPPERS, i);
        let own = &bouncers[body];
        var ahead = 0u;
        for (var other = select(count, 0u, count > budget); other < count && ahead < budget; other++) {
            let rival = work::item(work::HOPPERS, other);
            ahead += u32(bouncers[rival].rank < own.rank || (bouncers[rival].rank == own.rank && rival < body));
        }
        if ahead < budget {
            own.thrown.phase = BOUNCE_HOPPING;
            own.thrown.hops++;
            solver_bodies[body].linear = own.launch;
            let position = solver_bodies[body].centre + solver_bodies[body].shift;
            notices::post_words(notices::NOTICE_BOUNCED, body, own.thrown.hops, own.thrown.sound, bitcast<vec3u>(position), bitcast<vec3u>(own.launch));
        }
    }
}
