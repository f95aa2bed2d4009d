// Free rotation over a step, by the implicit midpoint rule in the body's principal frame.
// That rule keeps both the energy and the angular momentum.
import package::common::math;
import package::state::bodies::Mass;

// Radians per slice of a step. Euler's equations contract at this rate, so a few passes converge.
const SLICE_TURN = 0.25;
const MOST_SLICES = 40.0;

struct Spin {
    rotation: vec4f,
    angular: vec3f,
}

fn midpoint(start: vec3f, coupling: vec3f) -> vec3f {
    var middle = start;
    for (var i = 0; i < 4; i++) {
        middle = start + 0.5 * coupling * middle.yzx * middle.zxy;
    }
    return middle;
}

// `turn` is what the solver let the body turn by, and `angular` the velocity that it ended with.
fn advance(rotation: vec4f, turn: vec3f, angular: vec3f, mass: Mass, time: f32) -> Spin {
    let moments = 1.0 / max(mass.inverse_inertia, vec3f(1e-30));
    let coupling = (moments.yzx - moments.zxy) * mass.inverse_inertia;
    if math::largest(abs(coupling)) < 1e-4 {
        return Spin(normalize(math::compose(math::rotation_by(turn), rotation)), angular);
    }

    let slices = clamp(ceil(max(length(turn), length(angular) * time) / SLICE_TURN), 1.0, MOST_SLICES);
    var frame = math::compose(rotation, mass.principal_axes);
    var turning = math::unrotate(frame, turn) / slices;
    var spinning = math::unrotate(frame, angular) * (time / slices);
    let energy = dot(spinning, moments * spinning);
    for (var slice = 0.0; slice < slices; slice += 1.0) {
        // The Cayley map turns by a little less than it is given; this makes up for it.
        let stretch = 1.0 + dot(turning, turning) / 12.0;
        let middle = midpoint(turning, coupling * stretch);
        frame = math::compose(frame, normalize(vec4f(0.5 * stretch * middle, 1.0)));
        turning = 2.0 * middle - turning;
        spinning = 2.0 * midpoint(spinning, coupling * stretch) - spinning;
    }
    // Takes out what the iteration left unconverged.
    spinning *= sqrt(energy / max(dot(spinning, moments * spinning), 1e-37));
    frame = normalize(frame);
    return Spin(math::compose(frame, math::conjugate(mass.principal_axes)), math::rotate(frame, spinning) * (slices / time));
}
