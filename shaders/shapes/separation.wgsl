// The direction that best separates two convex shapes, by GJK. Shapes that overlap are first moved
// apart along the best direction so far; repeating that leads to the shallowest way out nearby.
import package::common::math;
import package::shapes::convex;
import package::shapes::convex::Convex;

const GJK_STEPS = 24;
const REFINEMENTS = 10;
// How far apart the cores are held for GJK, as a share of the second shape's size.
const CLEARANCE = 0.01;

// All in the first shape's axes, with the second one's middle as the origin.
struct Couple {
    a: Convex,
    b: Convex,
    position_a: vec3f,
    axes_b: mat3x3f,
}

struct Separation {
    // From a to b.
    normal: vec3f,
    gap: f32,
    // The nearest or deepest point of b's surface.
    point: vec3f,
}

// A corner of the simplex: a point of b's core less one of a's, and that point of b.
alias Corner = mat2x3f;

// The nearest point to the origin on a triangle of the newest corner and two older ones.
struct Nearest {
    offset: vec3f,
    // Of the three older corners.
    weights: vec3f,
}

fn couple_of(a: Convex, b: Convex, pose: math::Transform) -> Couple {
    return Couple(a, b, -pose.position, math::axes(pose.rotation));
}

fn corner_along(couple: Couple, normal: vec3f) -> Corner {
    let on_b = couple.axes_b * convex::farthest(couple.b, -normal * couple.axes_b);
    return Corner(on_b - (couple.position_a + convex::farthest(couple.a, normal)), on_b);
}

fn nearer(first: Nearest, second: Nearest) -> Nearest {
    let wins = dot(second.offset, second.offset) < dot(first.offset, first.offset);
    return Nearest(select(first.offset, second.offset, wins), select(first.weights, second.weights, wins));
}

fn on_edge(newest: vec3f, edge: vec3f, which: vec3f) -> Nearest {
    let share = saturate(-dot(newest, edge) / max(dot(edge, edge), 1e-20));
    return Nearest(newest + share * edge, share * which);
}

fn on_face(newest: vec3f, first: vec3f, second: vec3f, which: vec3f) -> Nearest {
    let normal = cross(first, second);
    let square = dot(normal, normal);
    let shares = vec2f(dot(cross(second, newest), normal), dot(cross(newest, first), normal)) / max(square, 1e-30);
    let inside = all(shares > vec2f()) && shares.x + shares.y <= 1.0 && square > 1e-10 * dot(first, first) * dot(second, second);
    let offset = normal * (dot(newest, normal) / max(square, 1e-30));
    return Nearest(select(vec3f(1e15), offset, inside), shares.x * which + shares.y * which.zxy);
}

// The shortest vector from a's core to b's once b is moved by `lift`, and where it ends on b.
// `start` is any corner, and the cores must then be apart.
fn shortest(couple: Couple, lift: vec3f, start: Corner) -> Corner {
    var offsets = mat3x3f(start[0] + lift, start[0] + lift, start[0] + lift);
    var points = mat3x3f(start[1], start[1], start[1]);
    var best = Corner(offsets[0], start[1]);
    for (var step = 0; step < GJK_STEPS; step++) {
        let corner = corner_along(couple, best[0]);
        let newest = corner[0] + lift;
        let square = dot(best[0], best[0]);
        if square - dot(best[0], newest) <= 1e-5 * square {
            break;
        }
        let edges = offsets - mat3x3f(newest, newest, newest);
        let x = vec3f(1.0, 0.0, 0.0);
        let on_edges = nearer(on_edge(newest, edges[0], x), nearer(on_edge(newest, edges[1], x.zxy), on_edge(newest, edges[2], x.yzx)));
        let on_faces = nearer(
            on_face(newest, edges[0], edges[1], x),
            nearer(on_face(newest, edges[1], edges[2], x.zxy), on_face(newest, edges[2], edges[0], x.yzx)),
        );
        let found = nearer(on_edges, on_faces);
        if dot(found.offset, found.offset) >= square {
            break;
        }
        best = Corner(found.offset, points * found.weights + corner[1] * (1.0 - dot(found.weights, vec3f(1.0))));
        // The newest corner replaces those that carry no weight; at least one does not.
        let unused = found.weights == vec3f();
        offsets = mat3x3f(select(offsets[0], newest, unused.x), select(offsets[1], newest, unused.y), select(offsets[2], newest, unused.z));
        points = mat3x3f(select(points[0], corner[1], unused.x), select(points[1], corner[1], unused.y), select(points[2], corner[1], unused.z));
    }
    return best;
}

// Starts from `guess`, and stops as soon as the gap is known to exceed `reach`.
fn find(couple: Couple, guess: vec3f, reach: f32) -> Separation {
    let radii = convex::radius_of(couple.a) + convex::radius_of(couple.b);
    let clearance = CLEARANCE * length(couple.b.half);
    var best = Separation(guess, -math::HUGE, vec3f());
    var tried = Corner(guess, vec3f());
    var settled = false;
    for (var round = 0; round <= REFINEMENTS; round++) {
        let corner = corner_along(couple, tried[0]);
        let core_gap = dot(corner[0], tried[0]);
        if core_gap - radii < best.gap {
            // GJK's direction is only as exact as its tolerance, but its point is good.
            best.point = tried[1];
            break;
        }
        best = Separation(tried[0], core_gap - radii, select(tried[1], corner[1], round == 0));
        if settled || best.gap > reach || round == REFINEMENTS {
            break;
        }
        let lift = max(clearance - core_gap, 0.0);
        let found = shortest(couple, best.normal * lift, corner);
        tried = Corner(math::direction_or(found[0], best.normal), found[1]);
        settled = lift == 0.0 || dot(tried[0], best.normal) > 0.999999;
    }
    best.point -= best.normal * convex::radius_of(couple.b);
    return best;
}
