// Fills the solver's scratch. One thread per awake body or contact; each writes its own record.
import package::colouring::{graph, sort};
import package::common::math;
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::solver::{burden, hubs};
import package::state::{bodies, contacts, work};
import package::state::colliders::{colliders, placements};
import package::state::contacts::{NO_POINT, edges, manifolds, pairs};
import package::state::params::params;
import package::state::solver::{Anchor, Extras, Response, SolverBody, TILE_SIZE, constraints, solver_bodies};

// Slower impacts, in m/s, do not bounce, so that bodies come to rest.
const BOUNCE_SPEED = 1.0;

@compute @workgroup_size(GROUP_SIZE)
fn prepare_bodies(thread: Thread) {
    if thread.id.x == 0u {
        work::work.counters.uncoloured = work::count(work::UNCOLOURED_EVEN);
    }
    let count = work::count(work::AWAKE_BODIES);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        let body = work::item(work::AWAKE_BODIES, i);
        let pose = bodies::poses[body];
        let motion = bodies::motions[body];
        let mass = bodies::masses[body];
        let lightness = select(vec2f(), burden::lightness(body, mass.inverse_mass), bodies::is_movable(motion.flags));
        let inertia = lightness.y * bodies::world_inverse_inertia(pose.rotation, mass);
        var split = 1.0;
        var hub = 0u;
        if graph::contact_count(body) > graph::MOST_CONTACTS {
            split = f32(graph::contact_count(body));
            hub = hubs::enrol();
        }
        solver_bodies[body] = SolverBody(
            motion.linear, lightness.x * mass.inverse_mass,
            motion.angular, split,
            vec3f(), inertia[0].y,
            vec3f(), inertia[1].z,
            vec3f(inertia[0].x, inertia[1].y, inertia[2].z), inertia[2].x,
            motion.linear, hub,
            motion.angular, lightness.x * mass.gravity_scale,
            bodies::centre_of_mass(pose, mass.centre), pack2x16float(lightness.x * mass.damping),
        );
    }
}

// One of a contact's bodies. One that is not awake is replaced by slot 0, which never moves.
struct Party {
    anchor: Anchor,
    velocity: vec3f,
    spin: vec3f,
    gravity_scale: f32,
    // From when it was last awake, if it sleeps: a contact is equally stiff either way.
    inverse_mass: f32,
}

fn party(body: u32, origin: vec3f, offset: vec3f) -> Party {
    let slot = select(0u, body, work::includes(work::AWAKE_BODIES, body));
    let solved = &solver_bodies[slot];
    let arm = select((origin - solved.centre) + offset, vec3f(), slot == 0u);
    let spin = solved.angular;
    return Party(Anchor(arm, slot), solved.linear + cross(spin, arm), spin, solved.gravity_scale, solver_bodies[body].inverse_mass);
}

// How far each point moves along the normal when the centre moves and the plane turns, in the frame.
fn along_normal(points: mat2x4f, shift: f32, turn: vec3f) -> vec4f {
    return shift + turn.x * points[1] - turn.y * points[0];
}

@compute @workgroup_size(GROUP_SIZE)
fn prepare_contacts(thread: Thread) {
    let count = work::count(work::CONTACTS);
    for (var i = thread.id.x; i < count; i += stride(thread)) {
        if sort::is_solved_contact(i) {
            prepare_contact(work::item(work::CONTACTS, i), sort::place_of(i));
        }
    }
}

fn prepare_contact(slot: u32, place: u32) {
    let edge = edges[slot];
    let pair = pairs[edge.pair];
    let manifold = manifolds[slot];
    let pose_a = math::Transform(placements[pair.a].position, placements[pair.a].rotation);
    let pose_b = math::Transform(placements[pair.b].position, placements[pair.b].rotation);

    // The points are fixed to both bodies as they lay when the manifold was found.
    let pose = math::relative(pose_a, pose_b);
    let turn = math::compose(pose.rotation, math::conjugate(manifold.rotation));
    let on_b = math::rotate(turn, manifold.centre);
    let shift = (pose.position - manifold.position) + (on_b - manifold.centre);
    let points = contacts::unpack_points(manifold.points);
    let tilt = math::unrotate(manifold.frame, 2.0 * math::side(turn.w) * turn.xyz);
    let found_gaps = contacts::gaps_of(slot);
    let gaps = found_gaps + along_normal(points, math::unrotate(manifold.frame, shift).z, tilt);

    let frame = math::compose(pose_a.rotation, manifold.frame);
    let a = party(edge.body_a, pose_a.position, math::rotate(pose_a.rotation, manifold.position + manifold.centre));
    let b = party(edge.body_b, pose_b.position, math::rotate(pose_a.rotation, on_b));
    let closing = along_normal(points, math::unrotate(frame, a.velocity - b.velocity).z, math::unrotate(frame, a.spin - b.spin));
    let pull = math::unrotate(frame, params.gravity).z * (a.gravity_scale - b.gravity_scale);
    let exists = found_gaps < vec4f(NO_POINT);
    let approach = -math::least(select(vec4f(), -closing, exists));
    contacts::set_outset(slot, approach, gaps);
    var rebound = vec4f();
    if approach > BOUNCE_SPEED {
        let restitution = max(colliders[pair.a].restitution, colliders[pair.b].restitution);
        rebound = select(vec4f(), rebound_speeds(closing, gaps, pull, restitution), exists);
    }

    let scales = unpack2x16float(manifold.scales);
    var compliance = params.softness * dot(scales, vec2f(a.inverse_mass, b.inverse_mass));
    let travel = (closing + max(pull, 0.0) * params.step_time) * params.step_time;
    if compliance > 0.0 && math::sum(manifold.pushes) == 0.0 && all(gaps > travel) {
        compliance = -compliance;
        hubs::count_idle(a.anchor.body);
        hubs::count_idle(b.anchor.body);
    }
    let tile = &constraints[place / TILE_SIZE];
    let lane = place % TILE_SIZE;
    tile.frame[lane] = frame;
    tile.a[lane] = a.anchor;
    tile.b[lane] = b.anchor;
    tile.points[lane] = manifold.points;
    tile.gaps[lane] = gaps;
    tile.response[lane] = Response(manifold.grip, manifold.scales, compliance, manifold.yield_impulse);
    tile.pushes[lane] = manifold.pushes;
    tile.friction[lane] = vec4f(manifold.friction, 0.0);
    tile.extras[lane] = Extras(contacts::unpack_rolling(manifold.rolling), math::pack_halves(rebound));
}

// The bodies stop at the surface and part at the end of the step. For the energy to be right, their
// speed is taken at the surface, and the half substep by which velocity lags position is undone.
fn rebound_speeds(closing: vec4f, gaps: vec4f, pull: f32, restitution: f32) -> vec4f {
    let lag = 0.5 * pull * params.substep_time;
    let at_surface = sqrt(max((closing + lag) * (closing + lag) + 2.0 * pull * max(gaps, vec4f()), vec4f()));
    let bounces = (closing > vec4f(BOUNCE_SPEED)) & vec4(restitution > 0.0);
    return select(vec4f(), clamp(restitution * at_surface + lag, vec4f(), vec4f(6e4)), bounces);
}
