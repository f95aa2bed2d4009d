// Any convex shape, in its own frame, known by its farthest point in each direction.
import package::common::math;
import package::state::{colliders, geometry};

// One triangle of a mesh or heightfield.
const SHAPE_TRIANGLE = 7u;

struct Triangle {
    // Counter-clockwise about the side that the other shape is on.
    corners: mat3x3f,
    // For the edge after each corner, the direction in which the surface goes on: x away from this
    // triangle within its plane, y along its normal. At an open edge it turns back.
    wings: mat3x2f,
}

struct Convex {
    kind: u32,
    half: vec3f,
    // A hull is its vertex, face and triangle counts and its volume, its vertices, then two rows per face: the
    // plane, and the indices of up to eight corners as bytes. Then comes a word of such indices per triangle.
    geometry: u32,
    triangle: Triangle,
}

fn of_collider(slot: u32, placement: colliders::Placement) -> Convex {
    return Convex(colliders::shape_of(placement.flags), placement.half, colliders::colliders[slot].geometry, Triangle());
}

fn of_triangle(triangle: Triangle) -> Convex {
    return Convex(SHAPE_TRIANGLE, vec3f(), 0u, triangle);
}

fn normal_of(triangle: Triangle) -> vec3f {
    return normalize(cross(triangle.corners[1] - triangle.corners[0], triangle.corners[2] - triangle.corners[0]));
}

// A round shape is its core and this much around it.
fn radius_of(shape: Convex) -> f32 {
    return select(0.0, shape.half.x, shape.kind == colliders::SHAPE_ROUND);
}

// Of the core.
fn farthest(shape: Convex, direction: vec3f) -> vec3f {
    var best = math::sides(direction) * (shape.half - radius_of(shape));
    if shape.kind == colliders::SHAPE_CYLINDER {
        best = math::direction_or(vec3f(direction.x, 0.0, direction.z), vec3f()) * shape.half.x + vec3f(0.0, best.y, 0.0);
    } else if shape.kind == SHAPE_TRIANGLE {
        best = shape.triangle.corners * math::largest_axis(direction * shape.triangle.corners);
    } else if shape.kind == colliders::SHAPE_HULL {
        var most = -math::HUGE;
        for (var i = geometry::geometry[shape.geometry].x; i > 0u; i--) {
            let vertex = geometry::point(shape.geometry + i);
            best = select(best, vertex, dot(vertex, direction) > most);
            most = max(most, dot(vertex, direction));
        }
    }
    return best;
}

// The rows of a hull's first face, and of the one after its last.
fn face_rows(shape: Convex) -> vec2u {
    let counts = geometry::geometry[shape.geometry];
    return shape.geometry + 1u + counts.x + vec2u(0u, 2u * counts.y);
}
