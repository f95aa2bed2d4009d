// The part of a convex shape that is under a plane, in the shape's own frame.
import package::common::math;
import package::shapes::convex;
import package::shapes::convex::Convex;
import package::state::{colliders, geometry};

const HALF_TURN = 3.14159265;

struct Immersion {
    volume: f32,
    // The volume times its centre.
    moment: vec3f,
    // The area that the plane cuts.
    waterplane: f32,
}

fn sum(a: Immersion, b: Immersion) -> Immersion {
    return Immersion(a.volume + b.volume, a.moment + b.moment, a.waterplane + b.waterplane);
}

fn volume_of(shape: Convex) -> f32 {
    let half = shape.half;
    if shape.kind == colliders::SHAPE_HULL {
        return geometry::numbers(shape.geometry).w;
    }
    let of_round = HALF_TURN * half.x * half.x * (2.0 * half.y - convex::radius_of(shape) * (2.0 / 3.0));
    return select(of_round, 8.0 * half.x * half.y * half.z, shape.kind == colliders::SHAPE_BOX);
}

// Of the points whose height along `up` is below `level`.
fn under(shape: Convex, up: vec3f, level: f32) -> Immersion {
    // Past the shape, a nearer plane gives the same with less rounding.
    let reach = 1.001 * dot(abs(up), shape.half);
    let near = clamp(level, -reach, reach);
    if shape.kind == colliders::SHAPE_BOX {
        return of_box(shape.half, up, near);
    } else if shape.kind == colliders::SHAPE_HULL {
        return of_hull(shape, up, near);
    } else if shape.kind == colliders::SHAPE_ROUND && shape.half.y <= shape.half.x {
        return of_sphere(shape.half.x, up, near);
    }
    return of_rod(shape.half.x, shape.half.y - convex::radius_of(shape), shape.kind == colliders::SHAPE_ROUND, up, near);
}

// The share of a triangle that is wet, in w; and that times the sum of its corners.
fn wet_part(a: vec3f, b: vec3f, c: vec3f, depths: vec3f) -> vec4f {
    let wet = depths > vec3f();
    let is_mostly_wet = dot(vec3f(wet), vec3f(1.0)) > 1.5;
    let alone = wet != vec3(is_mostly_wet);
    let tip = select(select(c, b, alone.y), a, alone.x);
    let depth = select(select(depths.zxy, depths.yzx, alone.y), depths, alone.x);
    let shares = select(vec2f(), depth.x / (depth.x - depth.yz), any(alone));
    let edges = shares.x * (select(select(a, c, alone.y), b, alone.x) - tip) + shares.y * (select(select(b, a, alone.y), c, alone.x) - tip);
    let corner = vec4f(3.0 * tip + edges, 1.0) * (shares.x * shares.y);
    return select(corner, vec4f(a + b + c, 1.0) - corner, is_mostly_wet);
}

// The cone over the wet part of a face, from a point on the plane. The cut itself then adds no volume.
fn cone(part: vec4f, area: vec3f, corner: vec3f, up: vec3f, level: f32) -> Immersion {
    let whole = dot(area, corner - up * level) / 3.0;
    return Immersion(whole * part.w, (part.xyz + up * (level * part.w)) * (0.25 * whole), -dot(area, up) * part.w);
}

fn of_face(middle: vec3f, u: vec3f, v: vec3f, up: vec3f, level: f32) -> Immersion {
    let depths = level - dot(middle, up) - dot(u, up) * vec4f(-1.0, 1.0, 1.0, -1.0) - dot(v, up) * vec4f(-1.0, -1.0, 1.0, 1.0);
    let part = wet_part(middle - u - v, middle + u - v, middle + u + v, depths.xyz) + wet_part(middle + u + v, middle - u + v, middle - u - v, depths.zwx);
    return cone(part, 2.0 * cross(u, v), middle, up, level);
}

fn of_faces(middle: vec3f, u: vec3f, v: vec3f, up: vec3f, level: f32) -> Immersion {
    return sum(of_face(middle, u, v, up, level), of_face(-middle, v, u, up, level));
}

fn of_box(half: vec3f, up: vec3f, level: f32) -> Immersion {
    let axes = math::diagonal(half);
    let sides = sum(of_faces(axes[0], axes[1], axes[2], up, level), of_faces(axes[2], axes[0], axes[1], up, level));
    return sum(sides, of_faces(axes[1], axes[2], axes[0], up, level));
}

fn of_hull(shape: Convex, up: vec3f, level: f32) -> Immersion {
    var all = Immersion();
    let first = convex::face_rows(shape).y;
    for (var index = geometry::geometry[shape.geometry].z; index > 0u; index--) {
        let rows = shape.geometry + 1u + ((vec3u(geometry::word(first, index - 1u)) >> vec3u(0u, 8u, 16u)) & vec3u(255u));
        let corners = mat3x3f(geometry::point(rows.x), geometry::point(rows.y), geometry::point(rows.z));
        let part = wet_part(corners[0], corners[1], corners[2], level - up * corners);
        all = sum(all, cone(part, 0.5 * cross(corners[1] - corners[0], corners[2] - corners[0]), corners[0], up, level));
    }
    return all;
}

fn of_sphere(radius: f32, up: vec3f, level: f32) -> Immersion {
    let height = clamp(level, -radius, radius);
    let square = radius * radius - height * height;
    let depth = height + radius;
    return Immersion(HALF_TURN * depth * depth * (radius - depth / 3.0), up * (-0.25 * HALF_TURN * square * square), HALF_TURN * square);
}

// A cylinder or a capsule, as discs along its axis. Each of its three parts is cut where the discs
// begin and end to meet the plane, so that Gauss's rule of four points fits every stretch.
fn of_rod(radius: f32, straight: f32, is_capped: bool, up: vec3f, level: f32) -> Immersion {
    let lean = max(length(up.xz), 1e-3);
    let across = math::direction_or(vec3f(up.x, 0.0, up.z), vec3f(1.0, 0.0, 0.0));
    var all = Immersion();
    for (var stretch = select(3, 0, is_capped); stretch < select(6, 9, is_capped); stretch++) {
        let side = f32(stretch / 3 - 1);
        let pole = side * straight;
        let height = level - up.y * pole;
        var span = select(vec2f(min(side, 0.0), max(side, 0.0)) * radius + pole, vec2f(-straight, straight), side == 0.0);
        let steepness = math::side(up.y) * max(abs(up.y), 1e-6);
        let of_cap = vec2f(pole + up.y * height, lean * sqrt(max(radius * radius - height * height, 0.0)));
        let cut = select(of_cap, vec2f(level / steepness, radius * lean / abs(steepness)), side == 0.0);
        let cuts = clamp(cut.x + vec2f(-cut.y, cut.y), span.xx, span.yy);
        span = select(select(vec2f(cuts.y, span.y), cuts, stretch % 3 == 1), vec2f(span.x, cuts.x), stretch % 3 == 0);

        let along = mix(vec4f(span.x), vec4f(span.y), vec4f(0.06943184, 0.33000948, 0.66999052, 0.93056816));
        let widths = (span.y - span.x) * vec4f(0.17392742, 0.32607258, 0.32607258, 0.17392742);
        let squares = max(radius * radius - (along - pole) * (along - pole) * abs(side), vec4f(1e-20));
        let offsets = clamp((level - up.y * along) / lean, -sqrt(squares), sqrt(squares));
        let chords = sqrt(max(squares - offsets * offsets, vec4f()));
        let volumes = widths * (squares * acos(clamp(-offsets * inverseSqrt(squares), vec4f(-1.0), vec4f(1.0))) + offsets * chords);
        let moment = across * (-2.0 / 3.0 * dot(widths, chords * chords * chords)) + vec3f(0.0, dot(volumes, along), 0.0);
        all = sum(all, Immersion(math::sum(volumes), moment, select(0.0, 2.0 * dot(widths, chords) / lean, stretch % 3 == 1)));
    }
    return all;
}
