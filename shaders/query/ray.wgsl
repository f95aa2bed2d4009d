// Rays against every shape. A ray that starts inside a solid shape hits it at distance 0.
import package::common::math;
import package::common::bounds::Sweep;
import package::query::search;
import package::shapes::{convex, triangles};
import package::shapes::convex::Convex;
import package::state::{colliders, geometry};
import package::state::colliders::placements;

struct Hit {
    // 0 for a miss.
    collider: u32,
    distance: f32,
    normal: vec3f,
}

// The stretch of a ray that is inside a convex shape, and the normal where it enters.
struct Span {
    enters: f32,
    leaves: f32,
    normal: vec3f,
}

fn cut(span: Span, enters: f32, leaves: f32, normal: vec3f) -> Span {
    return Span(max(span.enters, enters), min(span.leaves, leaves), select(span.normal, normal, enters > span.enters));
}

// Keeps what is behind the plane.
fn cut_by_plane(span: Span, origin: vec3f, direction: vec3f, plane: vec4f) -> Span {
    let rate = dot(plane.xyz, direction);
    let crossing = (plane.w - dot(plane.xyz, origin)) / select(rate, 1e-20, abs(rate) < 1e-20);
    return cut(span, select(-math::HUGE, crossing, rate <= -1e-20), select(crossing, math::HUGE, rate <= -1e-20), plane.xyz);
}

fn cut_by_slab(span: Span, origin: vec3f, direction: vec3f, axis: vec3f, half: f32) -> Span {
    return cut_by_plane(cut_by_plane(span, origin, direction, vec4f(axis, half)), origin, direction, vec4f(-axis, half));
}

// Keeps what is within `radius` of zero. With y zeroed in both vectors, that is a tube.
fn cut_by_ball(span: Span, origin: vec3f, direction: vec3f, radius: f32) -> Span {
    let square = max(dot(direction, direction), 1e-20);
    let nearest = -dot(origin, direction) / square;
    let aside = origin + direction * nearest;
    let room = radius * radius - dot(aside, aside);
    let half = select(-math::HUGE, sqrt(max(room, 0.0) / square), room >= 0.0);
    return cut(span, nearest - half, nearest + half, (aside - direction * max(half, 0.0)) / radius);
}

fn earlier(first: Span, second: Span) -> Span {
    if second.enters <= second.leaves && (second.enters < first.enters || first.enters > first.leaves) {
        return second;
    }
    return first;
}

fn through_convex(shape: Convex, origin: vec3f, direction: vec3f, limit: f32) -> Span {
    let whole = Span(0.0, limit, -direction);
    let half = shape.half;
    let straight = half.y - convex::radius_of(shape);
    var span = cut_by_slab(whole, origin, direction, vec3f(0.0, 1.0, 0.0), straight);
    if shape.kind == colliders::SHAPE_BOX || shape.kind == colliders::SHAPE_HULL {
        span = cut_by_slab(span, origin, direction, vec3f(1.0, 0.0, 0.0), half.x);
        span = cut_by_slab(span, origin, direction, vec3f(0.0, 0.0, 1.0), half.z);
        if shape.kind == colliders::SHAPE_HULL && span.enters <= span.leaves {
            span = whole;
            let rows = convex::face_rows(shape);
            for (var row = rows.x; row < rows.y; row += 2u) {
                span = cut_by_plane(span, origin, direction, geometry::numbers(row));
            }
        }
        return span;
    }
    span = cut_by_ball(span, origin * vec3f(1.0, 0.0, 1.0), direction * vec3f(1.0, 0.0, 1.0), half.x);
    if shape.kind == colliders::SHAPE_ROUND {
        let end = vec3f(0.0, straight, 0.0);
        span = earlier(earlier(cut_by_ball(whole, origin - end, direction, half.x), cut_by_ball(whole, origin + end, direction, half.x)), span);
    }
    return span;
}

// Both sides count. Neighbouring triangles overlap by a hair, so that no ray slips between them.
fn through_triangle(corners: mat3x3f, origin: vec3f, direction: vec3f, limit: f32) -> Span {
    let normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    let rate = dot(normal, direction);
    let distance = dot(normal, corners[0] - origin) / select(rate, 1e-30, abs(rate) < 1e-30);
    let around = corners - mat3x3f(origin, origin, origin);
    let shares = vec3f(
        dot(cross(around[1], corners[2] - corners[1]), direction),
        dot(cross(around[2], corners[0] - corners[2]), direction),
        dot(cross(around[0], corners[1] - corners[0]), direction),
    ) * math::side(rate);
    let inside = math::smallest(shares) >= -1e-4 * abs(rate) && distance >= 0.0;
    return Span(select(math::HUGE, distance, inside), limit, normalize(normal) * -math::side(rate));
}

// `direction` has unit length.
fn at_collider(slot: u32, world_origin: vec3f, world_direction: vec3f, limit: f32) -> Hit {
    let placement = placements[slot];
    let origin = math::unrotate(placement.rotation, world_origin - placement.position);
    let direction = math::unrotate(placement.rotation, world_direction);
    var span = Span(math::HUGE, limit, vec3f());
    if triangles::is_surface(placement.flags) {
        var sweep = Sweep(origin, vec3f(), direction, limit);
        var walk = triangles::start(slot, sweep);
        while triangles::next(&walk, sweep) {
            span = earlier(span, through_triangle(triangles::corners_of(walk), origin, direction, limit));
            sweep.limit = min(limit, span.enters);
        }
    } else {
        span = through_convex(convex::of_collider(slot, placement), origin, direction, limit);
    }
    return Hit(select(0u, slot, span.enters <= span.leaves), span.enters, math::rotate(placement.rotation, span.normal));
}

// At equal distances the lower slot wins, so that the order of the search does not show.
fn is_nearer(hit: Hit, best: Hit) -> bool {
    let wins_tie = hit.distance == best.distance && hit.collider < best.collider;
    return hit.collider != 0u && (best.collider == 0u || hit.distance < best.distance || wins_tie);
}

fn nearest(origin: vec3f, direction: vec3f, limit: f32, wanted: search::Filter) -> Hit {
    var best = Hit(0u, limit, vec3f());
    var sweep = Sweep(origin, vec3f(), direction, limit);
    var cursor = search::start();
    loop {
        let slot = search::next(&cursor, sweep, wanted);
        if slot == 0u {
            break;
        }
        let hit = at_collider(slot, origin, direction, limit);
        if is_nearer(hit, best) {
            best = hit;
            sweep.limit = hit.distance;
        }
    }
    return best;
}
