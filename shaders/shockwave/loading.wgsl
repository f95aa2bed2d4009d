// The push of a wave on a collider, summed over four patches of each face of its bounding box.
import package::common::math;
import package::shockwave::sample;
import package::shockwave::sample::Reading;
import package::state::{air, colliders};
import package::state::air::{CellRecord, blasts};
import package::state::colliders::{Placement, areas_of, outline_area};

const PATCHES = 24;
// A round shape gets this share of what its bounding box would.
const ROUND_SHARE = 0.5;

struct Push {
    is_complete: bool,
    impulse: vec3f,
    // About the collider's middle.
    twist: vec3f,
    // Those of a free wave that would push it as hard.
    peak: f32,
    wave_impulse: f32,
}

// In world axes.
struct FacePatch {
    arm: vec3f,
    normal: vec3f,
    area: f32,
}

fn patch_of(placement: Placement, index: i32) -> FacePatch {
    let axis = vec3f(air::unit(u32(index >> 3u)));
    let signs = 2.0 * vec3f(sample::corner_of(index)) - 1.0;
    let arm = math::rotate(placement.rotation, placement.half * signs * (0.5 + 0.5 * axis));
    return FacePatch(arm, math::rotate(placement.rotation, axis * signs), 0.25 * dot(areas_of(placement.half), axis));
}

// The outward normal of the face that shows the most area to a point, and how far out that face is.
fn face_towards(placement: Placement, point: vec3f) -> vec4f {
    let own = math::unrotate(placement.rotation, point - placement.position);
    let axis = math::largest_axis(abs(own) * areas_of(placement.half));
    return vec4f(math::rotate(placement.rotation, axis * math::sides(own)), dot(axis, placement.half));
}

// For a thing that the grid does not see. The faces that meet the wave reflect it, and the nearer patches get more.
fn in_the_open(blast: u32, placement: Placement, reading: Reading, reflection: f32) -> Push {
    var push = Push(reading.is_complete, vec3f(), vec3f(), reading.peak, reading.impulse);
    if colliders::rolls(placement.flags) {
        push.impulse = reading.direction * (ROUND_SHARE * reflection * reading.impulse * outline_area(placement, reading.direction));
        return push;
    }
    let offset = placement.position - blasts.all[blast].position;
    for (var index = 0; index < PATCHES; index++) {
        let own = patch_of(placement, index);
        let nearness = clamp(length(offset) / max(length(offset + own.arm), 1e-6), 0.5, 1.5);
        let impulse = -own.normal * (reflection * reading.impulse * nearness * own.area * max(-dot(own.normal, reading.direction), 0.0));
        push.impulse += impulse;
        push.twist += cross(own.arm, impulse);
    }
    return push;
}

// The first cell whose centre is clear of the patch.
fn record_before(grid: u32, placement: Placement, own: FacePatch) -> CellRecord {
    let clearance = 0.51 * dot(abs(own.normal), vec3f(1.0));
    return air::record_at(grid, vec3i(floor(air::in_cells(grid, placement.position + own.arm) + own.normal * clearance)));
}

// For one of the grid's walls. What comes round to its back after the front's pulse is over does not count.
fn as_a_wall(blast: u32, placement: Placement) -> Push {
    let grid = blasts.all[blast].grid;
    var strongest = CellRecord();
    var range = 0.0;
    for (var index = 0; index < PATCHES; index++) {
        let own = patch_of(placement, index);
        let record = record_before(grid, placement, own);
        if record.impulse > strongest.impulse {
            strongest = record;
            range = distance(placement.position + own.arm, blasts.all[blast].position);
        }
    }
    var push = Push(strongest.ended != 0.0 || !sample::is_running(blast), vec3f(), vec3f(), 0.0, 0.0);
    for (var index = 0; index < PATCHES && push.is_complete; index++) {
        let own = patch_of(placement, index);
        let record = record_before(grid, placement, own);
        let is_in_time = strongest.ended == 0.0 || record.rise < strongest.ended * record.peak;
        let impulse = -own.normal * (own.area * select(0.0, record.impulse, is_in_time));
        push.impulse += impulse;
        push.twist += cross(own.arm, impulse);
    }
    push.wave_impulse = 0.5 * length(push.impulse) / outline_area(placement, math::direction_or(push.impulse, vec3f(0.0, 1.0, 0.0)));
    push.peak = sample::corrected_peak(blast, range, strongest) * push.wave_impulse / max(strongest.impulse, 1e-20);
    return push;
}
