// What every pair of shapes works out: where they touch, in the frame of the first.
import package::common::math;
import package::state::contacts::NO_POINT;

struct Touch {
    // From the first shape to the second.
    normal: vec3f,
    // They are at least this far apart along the normal; negative if they overlap.
    gap: f32,
    // Midway between the two surfaces.
    points: mat4x3f,
    gaps: vec4f,
}

// Sixteen possible contact points in a plane, four to a column.
struct Candidates {
    xs: mat4x4f,
    ys: mat4x4f,
    gaps: mat4x4f,
}

fn apart(normal: vec3f, gap: f32) -> Touch {
    return Touch(normal, gap, mat4x3f(), vec4f(NO_POINT));
}

fn at_point(normal: vec3f, point: vec3f, gap: f32) -> Touch {
    return Touch(normal, gap, mat4x3f(point, point, point, point), vec4f(gap, NO_POINT, NO_POINT, NO_POINT));
}

// Turns what was found from the second shape's side, which is at `pose`, to the first one's.
fn swapped(found: Touch, pose: math::Transform) -> Touch {
    let axes = math::axes(pose.rotation);
    let origin = mat4x3f(pose.position, pose.position, pose.position, pose.position);
    return Touch(-(axes * found.normal), found.gap, axes * found.points + origin, found.gaps);
}

// Columns: the x, y, gap and score of four candidates.
fn column(candidates: Candidates, scores: mat4x4f, index: i32) -> mat4x4f {
    let gaps = candidates.gaps[index];
    return mat4x4f(candidates.xs[index], candidates.ys[index], gaps, select(vec4f(-math::HUGE), scores[index], gaps < vec4f(NO_POINT)));
}

fn winners(a: mat4x4f, b: mat4x4f) -> mat4x4f {
    let wins = b[3] > a[3];
    return mat4x4f(select(a[0], b[0], wins), select(a[1], b[1], wins), select(a[2], b[2], wins), max(a[3], b[3]));
}

// The x, y and gap of the existing candidate for which `scores` is highest, then that score.
fn best(candidates: Candidates, scores: mat4x4f) -> vec4f {
    let first_half = winners(column(candidates, scores, 0), column(candidates, scores, 1));
    let rows = transpose(winners(first_half, winners(column(candidates, scores, 2), column(candidates, scores, 3))));
    return higher(higher(rows[0], rows[1]), higher(rows[2], rows[3]));
}

fn higher(a: vec4f, b: vec4f) -> vec4f {
    return select(a, b, b.w > a.w);
}

fn squared_distances(xs: vec4f, ys: vec4f, origin: vec2f) -> vec4f {
    return (xs - origin.x) * (xs - origin.x) + (ys - origin.y) * (ys - origin.y);
}

fn times(a: mat4x4f, b: mat4x4f) -> mat4x4f {
    return mat4x4f(a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]);
}

// A candidate counts for half when it is this much higher than the deepest, in m.
const HALF_WEIGHT = 0.003;

fn weight(heights: vec4f) -> vec4f {
    return HALF_WEIGHT / (HALF_WEIGHT + max(heights, vec4f()));
}

// Keeps the deepest candidate, the one farthest from it, and the farthest on each side of those two.
// `plane` holds the x, y and normal axes, and `origin` lies on the first shape's surface.
fn reduce(candidates: Candidates, plane: mat3x3f, origin: vec3f, gap: f32) -> Touch {
    let xs = candidates.xs;
    let ys = candidates.ys;
    // The slight slope makes a corner win among points that are equally deep.
    let first = best(candidates, 0.008 * xs + 0.006 * ys - candidates.gaps);
    let weights = mat4x4f(weight(candidates.gaps[0] - first.z), weight(candidates.gaps[1] - first.z), weight(candidates.gaps[2] - first.z), weight(candidates.gaps[3] - first.z));
    let ones = mat4x4f(vec4f(1.0), vec4f(1.0), vec4f(1.0), vec4f(1.0));
    let across = xs - first.x * ones;
    let along = ys - first.y * ones;
    let second = best(candidates, times(times(across, across) + times(along, along), weights));
    let span = second.xy - first.xy;
    let leftness = times(span.x * along - span.y * across, weights);
    let left = best(candidates, leftness);
    let right = best(candidates, -1.0 * leftness);

    let least_area = 1e-3 * second.w + 1e-10;
    let exists = vec4((first.z < NO_POINT), second.w > 1e-8, left.w > least_area, right.w > least_area);
    let gaps = select(vec4f(NO_POINT), vec4f(first.z, second.z, left.z, right.z), exists);
    let halved = vec3f(1.0, 1.0, 0.5);
    let points = plane * mat4x3f(first.xyz * halved, second.xyz * halved, left.xyz * halved, right.xyz * halved);
    return Touch(plane[2], gap, points + mat4x3f(origin, origin, origin, origin), gaps);
}
