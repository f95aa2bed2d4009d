// Walks the triangles of a mesh or heightfield that a moving box comes near, in that collider's frame.
import package::common::bounds;
import package::common::bounds::Sweep;
import package::shapes::convex::Triangle;
import package::state::{colliders, geometry};

// A mesh is its node count, two rows per node of its tree in depth-first order, then three rows per
// triangle. A node's rows are its lower corner with the node to skip to, and its upper corner with
// its triangle plus one. A triangle's rows are its corners with their edges' wings.
//
// A heightfield is its sample counts along x and z and its floor, then its cell sizes, the height of its middle
// and its thickness, then a word per sample. A sample's lowest bit makes a hole of its cell.
const HEIGHTFIELD_HEADER = 2u;

struct Walk {
    geometry: u32,
    is_heightfield: bool,
    // The next node, or twice the next cell along x plus which of its triangles; and the end of those.
    index: u32,
    end: u32,
    // The heightfield's current row of cells, and how many are left after it.
    row: i32,
    rows_left: i32,
    // The triangle that `next` found.
    found: u32,
}

fn is_surface(flags: u32) -> bool {
    return colliders::shape_of(flags) >= colliders::SHAPE_MESH;
}

// In cells, from the first sample.
fn cell_coordinates(first_row: u32, point: vec3f) -> vec2f {
    return point.xz / geometry::numbers(first_row + 1u).xy + 0.5 * vec2f(geometry::geometry[first_row].xy - 1u);
}

// The first and last cell under some bounds, as (x, z, x, z).
fn cells_under(first_row: u32, box: bounds::Bounds) -> vec4i {
    let last = vec2f(geometry::geometry[first_row].xy - 2u);
    let lower = clamp(floor(cell_coordinates(first_row, box.lower)), vec2f(), last + 1.0);
    return vec4i(vec4f(lower, clamp(floor(cell_coordinates(first_row, box.upper)), vec2f(-1.0), last)));
}

fn start(collider: u32, sweep: Sweep) -> Walk {
    let first_row = colliders::colliders[collider].geometry;
    if colliders::shape_of(colliders::colliders[collider].flags) == colliders::SHAPE_MESH {
        return Walk(first_row, false, 0u, geometry::geometry[first_row].x, 0, 0, 0u);
    }
    let cells = cells_under(first_row, bounds::during(sweep, vec2f(0.0, sweep.limit)));
    return Walk(first_row, true, 0u, 0u, select(cells.y - 1, cells.w + 1, sweep.travel.z < 0.0), cells.w - cells.y + 1, 0u);
}

// Finds the next triangle, and says whether there was one. The sweep's limit may shrink between calls.
fn next(walk: ptr<function, Walk>, sweep: Sweep) -> bool {
    while walk.index < walk.end || walk.rows_left > 0 {
        if !walk.is_heightfield {
            let lower = geometry::geometry[walk.geometry + 1u + 2u * walk.index];
            let upper = geometry::geometry[walk.geometry + 2u + 2u * walk.index];
            let is_near = bounds::meets(sweep, bounds::Bounds(bitcast<vec3f>(lower.xyz), bitcast<vec3f>(upper.xyz)));
            walk.index = select(lower.w, walk.index + 1u, is_near);
            if is_near && upper.w != 0u {
                walk.found = upper.w - 1u;
                return true;
            }
        } else if walk.index >= walk.end {
            start_row(walk, sweep);
        } else {
            let cell = vec2i(i32(walk.index / 2u), walk.row);
            let corners = cell_triangle(walk.geometry, cell, walk.index % 2u);
            var lower = min(corners[0], min(corners[1], corners[2]));
            lower.y = clamp(geometry::numbers(walk.geometry).z, lower.y - geometry::numbers(walk.geometry + 1u).w, lower.y);
            walk.found = walk.index;
            walk.index++;
            if is_solid(walk.geometry, cell) && bounds::meets(sweep, bounds::Bounds(lower, max(corners[0], max(corners[1], corners[2])))) {
                return true;
            }
        }
    }
    return false;
}

fn start_row(walk: ptr<function, Walk>, sweep: Sweep) {
    walk.row += select(1, -1, sweep.travel.z < 0.0);
    walk.rows_left--;
    let near = sample(walk.geometry, vec2i(0, walk.row)).z;
    let strip = bounds::Bounds(vec3f(-1e9, -1e9, near), vec3f(1e9, 1e9, near + geometry::numbers(walk.geometry + 1u).y));
    let times = bounds::times_within(sweep, strip);
    let cells = cells_under(walk.geometry, bounds::during(sweep, times));
    walk.index = 2u * u32(cells.x);
    walk.end = select(0u, 2u * u32(cells.z + 1), times.x <= times.y);
}

fn sample_bits(first_row: u32, at: vec2i) -> u32 {
    let counts = vec2i(geometry::geometry[first_row].xy);
    let inside = clamp(at, vec2i(), counts - 1);
    return geometry::word(first_row + HEIGHTFIELD_HEADER, u32(inside.y * counts.x + inside.x));
}

fn is_solid(first_row: u32, cell: vec2i) -> bool {
    let inside = all(cell >= vec2i()) && all(cell < vec2i(geometry::geometry[first_row].xy) - 1);
    return inside && (sample_bits(first_row, cell) & 1u) == 0u;
}

fn sample(first_row: u32, at: vec2i) -> vec3f {
    let sizes = geometry::numbers(first_row + 1u);
    let place = (vec2f(at) - 0.5 * vec2f(geometry::geometry[first_row].xy - 1u)) * sizes.xy;
    return vec3f(place.x, bitcast<f32>(sample_bits(first_row, at) & ~1u) - sizes.z, place.y);
}

// The second triangle of a cell is the first one turned half round.
fn cell_triangle(first_row: u32, cell: vec2i, which: u32) -> mat3x3f {
    let corner = cell + i32(which);
    let way = 1 - 2 * i32(which);
    return mat3x3f(sample(first_row, corner), sample(first_row, corner + vec2i(0, way)), sample(first_row, corner + vec2i(way, 0)));
}

fn triangle_row(walk: Walk) -> u32 {
    return walk.geometry + 1u + 2u * walk.end + 3u * walk.found;
}

fn corners_of(walk: Walk) -> mat3x3f {
    if walk.is_heightfield {
        return cell_triangle(walk.geometry, vec2i(i32(walk.found / 2u), walk.row), walk.found % 2u);
    }
    let row = triangle_row(walk);
    return mat3x3f(geometry::point(row), geometry::point(row + 1u), geometry::point(row + 2u));
}

fn wing_to(start: vec3f, end: vec3f, normal: vec3f, tip: vec3f, exists: bool) -> vec2f {
    let outward = normalize(cross(end - start, normal));
    return select(vec2f(-1.0, 0.0), normalize(vec2f(dot(tip - start, outward), dot(tip - start, normal))), exists);
}

// A mesh has two sides, and turns the triangle towards `viewer`. A heightfield always faces up.
fn triangle_of(walk: Walk, viewer: vec3f) -> Triangle {
    let corners = corners_of(walk);
    let normal = normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
    if walk.is_heightfield {
        let cell = vec2i(i32(walk.found / 2u), walk.row);
        let corner = cell + i32(walk.found % 2u);
        let way = 1 - 2 * i32(walk.found % 2u);
        return Triangle(corners, mat3x2f(
            wing_to(corners[0], corners[1], normal, sample(walk.geometry, corner + vec2i(-way, way)), is_solid(walk.geometry, cell - vec2i(way, 0))),
            wing_to(corners[1], corners[2], normal, sample(walk.geometry, corner + way), true),
            wing_to(corners[2], corners[0], normal, sample(walk.geometry, corner + vec2i(way, -way)), is_solid(walk.geometry, cell - vec2i(0, way))),
        ));
    }
    let row = triangle_row(walk);
    let wings = mat3x2f(
        unpack2x16snorm(geometry::geometry[row].w),
        unpack2x16snorm(geometry::geometry[row + 1u].w),
        unpack2x16snorm(geometry::geometry[row + 2u].w),
    );
    if dot(viewer - corners[0], normal) >= 0.0 {
        return Triangle(corners, wings);
    }
    return Triangle(mat3x3f(corners[0], corners[2], corners[1]), mat2x2f(1.0, 0.0, 0.0, -1.0) * mat3x2f(wings[2], wings[1], wings[0]));
}
