// Stores what the narrow phase found, and carries the last impulses over to the new points.
import package::common::math;
import package::narrow_phase::touch;
import package::narrow_phase::touch::Touch;
import package::state::{colliders, contacts, pool, work};
import package::state::colliders::Placement;
import package::state::contacts::{Edge, NO_POINT, Pair, manifolds};

// Impulses are forgotten when the cosine of the normal's turn falls below this.
const SAME_CONTACT = 0.9;

// Puts a new manifold at the head of the pair's chain, as its `link`-th, and returns its slot.
fn create(pair_slot: u32, pair: Pair, a: Placement, b: Placement, link: u32) -> u32 {
    let slot = pool::take(work::MANIFOLD_POOL);
    let luck = math::hash_pair(pair.a, pair.b) + link;
    contacts::edges[slot] = Edge(a.body, b.body, pair_slot, 0u, contacts::pairs[pair_slot].manifold, luck);
    contacts::pairs[pair_slot].manifold = slot;
    mix_surfaces(slot, pair, a, b);
    return slot;
}

fn empty(slot: u32, pose: math::Transform) {
    manifolds[slot].gaps = contacts::pack_gaps(vec4f(NO_POINT));
    manifolds[slot].position = pose.position;
    manifolds[slot].rotation = pose.rotation;
    manifolds[slot].pushes = vec4f();
    manifolds[slot].friction = vec3f();
    manifolds[slot].rolling = 0u;
    contacts::edges[slot].colouring = 0u;
}

fn update(slot: u32, found: Touch, pose: math::Transform, is_old: bool) {
    let frame = math::frame_about(found.normal);
    let axes = math::axes(frame);
    let exists = found.gaps < vec4f(NO_POINT);
    let origin = mat4x3f(pose.position, pose.position, pose.position, pose.position);
    let in_frame = transpose(found.points - origin) * axes;
    let weights = select(vec4f(), vec4f(1.0), exists);
    let deepest = found.gaps == vec4f(math::least(found.gaps));
    let middle = vec3f(
        math::sum(select(vec4f(), in_frame[0], exists)) / math::sum(weights),
        math::sum(select(vec4f(), in_frame[1], exists)) / math::sum(weights),
        math::least(select(vec4f(math::HUGE), in_frame[2], deepest)),
    );
    let xs = select(vec4f(), in_frame[0] - middle.x, exists);
    let ys = select(vec4f(), in_frame[1] - middle.y, exists);
    let centre = axes * middle;

    let manifold = &manifolds[slot];
    var pushes = vec4f();
    var friction = vec3f();
    var rolling = vec2f();
    if is_old {
        let old_to_new = transpose(axes) * math::axes(manifold.frame);
        if old_to_new[2].z > SAME_CONTACT {
            let in_plane = mat2x2f(old_to_new[0].xy, old_to_new[1].xy);
            let old_points = in_plane * transpose(contacts::unpack_points(manifold.points));
            let offset = ((manifold.centre - centre) * axes).xy;
            let barred = select(vec4f(math::HUGE), vec4f(), exists);
            pushes = mat4x4f(
                nearest(xs, ys, barred, old_points[0] + offset),
                nearest(xs, ys, barred, old_points[1] + offset),
                nearest(xs, ys, barred, old_points[2] + offset),
                nearest(xs, ys, barred, old_points[3] + offset),
            ) * manifold.pushes;
            friction = vec3f(in_plane * manifold.friction.xy, manifold.friction.z);
            rolling = in_plane * contacts::unpack_rolling(manifold.rolling);
        }
    }
    manifold.frame = frame;
    manifold.centre = centre;
    manifold.points = contacts::pack_points(xs, ys);
    manifold.gaps = contacts::pack_gaps(found.gaps);
    manifold.position = pose.position;
    manifold.rotation = pose.rotation;
    manifold.pushes = pushes;
    manifold.friction = friction;
    manifold.rolling = contacts::pack_rolling(rolling);
    contacts::set_outset(slot, 0.0, found.gaps);
}

// 1 for the new point nearest to an old one, which inherits its impulse, so the total is kept.
fn nearest(xs: vec4f, ys: vec4f, barred: vec4f, old: vec2f) -> vec4f {
    let distances = touch::squared_distances(xs, ys, old) + barred;
    let wins = select(vec4f(), vec4f(1.0), distances == vec4f(math::least(distances)));
    return wins / math::sum(wins);
}

fn rolling_radius(placement: Placement) -> f32 {
    return select(math::HUGE, placement.half.x, colliders::rolls(placement.flags));
}

fn mix_surfaces(slot: u32, pair: Pair, a: Placement, b: Placement) {
    let first = &colliders::colliders[pair.a];
    let second = &colliders::colliders[pair.b];
    let radius = min(rolling_radius(a), rolling_radius(b));
    let lever = max(first.rolling_resistance, second.rolling_resistance) * select(0.0, radius, radius < math::HUGE);
    manifolds[slot].grip = pack2x16float(vec2f(sqrt(first.friction * second.friction), lever));
    manifolds[slot].yield_impulse = min(first.yield_impulse, second.yield_impulse);
    manifolds[slot].scales = pack2x16float(vec2f(second.push_scale, first.push_scale));
}
