// Solves one contact. Its points share a plane, so they are iterated among themselves in registers.
import package::common::math;
import package::solver::{friction, prepare, side};
import package::solver::side::Side;
import package::state::contacts;
import package::state::params::params;
import package::state::solver::{TILE_SIZE, constraints, solver_bodies};

// Applies last step's impulses.
const SWEEP_WARM_START = 0u;
// Holds bodies apart with a stiff, damped spring.
const SWEEP_PUSH = 1u;
// Takes the spring's speed out again, after the bodies have moved.
const SWEEP_RELAX = 2u;
const SWEEP_BOUNCE = 3u;

// Overlaps are pushed out at speeds between these, in m/s.
const MAX_PUSH_SPEED = 2.0;
const MIN_PUSH_SPEED = 0.1;
// Surfaces nearer than this, in m, have met.
const MET = 2.5e-4;
// A contact is stiffer against tilting by this much for each body's weight that it bears, up to a limit.
const TILT_PER_LOAD = 1.5;
const MOST_TILT_LOAD = 100.0;
// A contact that closes faster than this, in m/s, is stiffer in proportion, so that it gives no deeper.
const SOFT_SPEED = 1.0;
// A hub that parts faster than this, in m/s, is not just trembling.
const RELEASE_SPEED = 0.1;
const POINT_ITERATIONS = 4;

struct Patch {
    axes: mat3x3f,
    points: mat2x4f,
}

// What the four points are solved for.
struct Goal {
    // How fast each may close, in m/s.
    slack: vec4f,
    compliance: vec4f,
    // How soft they are against tilting, compared with pressing.
    tilt: f32,
    // The most impulse for each, and for all together.
    most: vec4f,
    allowance: f32,
}

fn solve(sweep: u32, place: u32) {
    let tile = &constraints[place / TILE_SIZE];
    let lane = place % TILE_SIZE;
    if sweep == SWEEP_BOUNCE && (all(tile.extras[lane].rebound == vec2u()) || tile.friction[lane].w <= 0.0) {
        return;
    }
    let response = tile.response[lane];
    let scales = unpack2x16float(response.scales);
    let grip = unpack2x16float(select(response.grip, 0u, response.yield_impulse < 0.0));
    var a = side::load(tile.a[lane], scales.x, response.compliance < 0.0);
    var b = side::load(tile.b[lane], scales.y, response.compliance < 0.0);
    if a.inverse_mass + b.inverse_mass == 0.0 {
        return;
    }
    let area = Patch(math::axes(tile.frame[lane]), contacts::unpack_points(tile.points[lane]));
    let rubbing = tile.friction[lane];
    let allowance = max(response.yield_impulse - rubbing.w, 0.0);

    if sweep == SWEEP_WARM_START {
        push(&a, &b, area, tile.pushes[lane]);
        side::exchange(&a, &b, area.axes * vec3f(rubbing.xy, 0.0), area.axes * vec3f(tile.extras[lane].rolling, rubbing.z));
    } else if sweep == SWEEP_BOUNCE {
        let rebound = math::unpack_halves(tile.extras[lane].rebound);
        let arrived = (rebound > vec4f()) & (current_gaps(a, b, area, tile.gaps[lane]) < rebound * params.substep_time);
        let pushes = solve_points(&a, &b, area, vec4f(), Goal(-rebound, vec4f(), 1.0, select(vec4f(), vec4f(math::HUGE), arrived), allowance));
        tile.friction[lane].w = rubbing.w + math::sum(pushes);
    } else {
        let gaps = current_gaps(a, b, area, tile.gaps[lane]);
        let previous = tile.pushes[lane];
        var goal = Goal(max(gaps, vec4f()) / params.substep_time, vec4f(), 1.0, vec4f(math::HUGE), allowance);
        if response.yield_impulse < 0.0 {
            let left = -response.yield_impulse - rubbing.w;
            goal.allowance = tearing_allowance(a, b, area.axes, math::sum(previous), left, bitcast<f32>(response.grip));
        }
        if sweep == SWEEP_PUSH {
            goal.slack += max(min(gaps, vec4f()) * params.push_rate, vec4f(-push_limit(a, b, area.axes[2])));
            goal.tilt = 1.0 / (1.0 + TILT_PER_LOAD * clamp(-math::least(tile.gaps[lane]) / params.resting_depth, 0.0, MOST_TILT_LOAD));
            goal.compliance = select(vec4f(abs(response.compliance)), vec4f(), gaps > vec4f());
        } else {
            // Braking harder now would take speed from an impact that belongs to the next substep.
            goal.most = select(goal.most, previous, gaps > vec4f(MET));
        }
        let pushes = solve_points(&a, &b, area, previous, goal);
        tile.pushes[lane] = pushes;
        let load = math::sum(pushes);
        if grip.y > 0.0 {
            tile.extras[lane].rolling = friction::resist_rolling(&a, &b, area.axes, tile.extras[lane].rolling, grip.y * load);
        }
        let held = friction::rub(&a, &b, area.axes, area.points, pushes, rubbing.xyz, grip);
        tile.friction[lane] = vec4f(held, rubbing.w + select(0.0, load, sweep == SWEEP_RELAX));
    }
    side::store(a);
    side::store(b);
}

// What is `left` of an element's hold, and what gives the element the speed at which the two will still close.
fn tearing_allowance(a: Side, b: Side, axes: mat3x3f, pushed: f32, left: f32, mass: f32) -> f32 {
    let give = mobility(a, axes)[0].x + mobility(b, axes)[0].x;
    let closing = dot(side::velocity_at(a, vec3f()) - side::velocity_at(b, vec3f()), axes[2]) + give * pushed;
    return max(max(left + mass * closing, 0.0) / (1.0 + mass * give), left);
}

// A body that is already on its way out is hardly pushed. Otherwise the speeds would add up along
// a row of bodies that were spawned inside each other.
fn push_limit(a: Side, b: Side, normal: vec3f) -> f32 {
    return clamp(MAX_PUSH_SPEED - max(dot(b.linear, normal), -dot(a.linear, normal)), MIN_PUSH_SPEED, MAX_PUSH_SPEED);
}

fn current_gaps(a: Side, b: Side, area: Patch, first_gaps: vec4f) -> vec4f {
    let turn_a = solver_bodies[a.body].turn;
    let turn_b = solver_bodies[b.body].turn;
    let shift = solver_bodies[b.body].shift + cross(turn_b, b.arm) - solver_bodies[a.body].shift - cross(turn_a, a.arm);
    return first_gaps + prepare::along_normal(area.points, dot(shift, area.axes[2]), (turn_b - turn_a) * area.axes);
}

fn push(a: ptr<function, Side>, b: ptr<function, Side>, area: Patch, pushes: vec4f) {
    let moment = pushes * area.points;
    side::exchange(a, b, area.axes[2] * math::sum(pushes), area.axes[0] * moment.y - area.axes[1] * moment.x);
}

// How the anchor's speed along the normal, and the spin about x and y, answer to the same impulses.
fn mobility(own: Side, axes: mat3x3f) -> mat3x3f {
    let levers = mat3x3f(cross(own.arm, axes[2]), axes[0], axes[1]);
    var result = transpose(levers) * (own.inverse_inertia * levers);
    result[0].x += own.inverse_mass;
    return result;
}

// The points that have compliance share most of it, so a contact gives under load but resists tilting.
fn spring_matrix(compliance: vec4f, tilt: f32) -> mat4x4f {
    let closed = select(vec4f(), vec4f(1.0), compliance > vec4f());
    let common_part = closed * ((1.0 - tilt) / max(math::sum(closed), 1.0));
    let own = vec2f(tilt, 0.0);
    return mat4x4f(
        (common_part + own.xyyy) * compliance.x,
        (common_part + own.yxyy) * compliance.y,
        (common_part + own.yyxy) * compliance.z,
        (common_part + own.yyyx) * compliance.w,
    );
}

// Projected Gauss-Seidel. Returns the new impulses.
fn solve_points(a: ptr<function, Side>, b: ptr<function, Side>, area: Patch, previous: vec4f, goal: Goal) -> vec4f {
    let jacobian = mat3x4f(vec4f(1.0), area.points[1], -area.points[0]);
    let parting = dot(side::velocity_at(*b, vec3f()) - side::velocity_at(*a, vec3f()), area.axes[2]);
    let springs = spring_matrix(goal.compliance / max(-parting / SOFT_SPEED, 1.0), goal.tilt);
    let coupling = jacobian * (mobility(*a, area.axes) + mobility(*b, area.axes)) * transpose(jacobian) + springs;
    let masses = 1.0 / vec4f(coupling[0].x, coupling[1].y, coupling[2].z, coupling[3].w);
    var errors = prepare::along_normal(area.points, parting, (b.angular - a.angular) * area.axes) + goal.slack + springs * previous;
    // Parts of a hub would let go as slowly as they took hold, and throw it off. They let go as the whole would.
    let whole = a.inverse_mass / a.split + b.inverse_mass / b.split;
    errors += max(errors - RELEASE_SPEED, vec4f()) * ((a.inverse_mass + b.inverse_mass) / whole - 1.0);
    // First the points that are about equally wrong move together, which solves a symmetric contact exactly.
    let may_act = ((previous > vec4f()) | (errors < vec4f())) & (goal.most > vec4f());
    let worst = math::least(select(vec4f(math::HUGE), errors, may_act));
    let acts = may_act & (errors <= vec4f(worst + 0.002 * abs(worst)));
    let together = select(vec4f(), vec4f(1.0), acts);
    let answer = coupling * together;
    let unbounded = -math::sum(select(vec4f(), errors, acts)) / max(dot(together, answer), 1e-30);
    let lowest = -math::least(select(vec4f(math::HUGE), previous, acts));
    let common_change = clamp(unbounded, lowest, math::least(select(vec4f(math::HUGE), goal.most - previous, acts)));
    errors += answer * common_change;
    var pushes = previous + together * common_change;
    for (var i = 0; i < POINT_ITERATIONS; i++) {
        let first = clamp(-masses.x * errors.x, -pushes.x, goal.most.x - pushes.x);
        errors += coupling[0] * first;
        let second = clamp(-masses.y * errors.y, -pushes.y, goal.most.y - pushes.y);
        errors += coupling[1] * second;
        let third = clamp(-masses.z * errors.z, -pushes.z, goal.most.z - pushes.z);
        errors += coupling[2] * third;
        let fourth = clamp(-masses.w * errors.w, -pushes.w, goal.most.w - pushes.w);
        errors += coupling[3] * fourth;
        pushes += vec4f(first, second, third, fourth);
    }
    if math::sum(pushes) > goal.allowance {
        pushes *= goal.allowance / math::sum(pushes);
    }
    push(a, b, area, pushes - previous);
    return pushes;
}
