// Edits a heightfield in place, and stirs the bodies over the edit.
import package::commands::bodies::disturb;
import package::common::{bounds, math};
import package::common::thread::{GROUP_SIZE, Thread, stride};
import package::state::{bodies, colliders, geometry, work};
import package::state::colliders::placements;
import package::state::params::params;

// Whole rows of the geometry arena, so that no two threads write parts of one vector.
struct GeometryEdit {
    words: vec4u,
    row: u32,
}

var<storage, read> geometry_edits: array<GeometryEdit>;

@compute @workgroup_size(GROUP_SIZE)
fn edit_geometry(thread: Thread) {
    for (var i = thread.id.x; i < work::unless_halted(params.edit_count); i += stride(thread)) {
        geometry::geometry[geometry_edits[i].row] = geometry_edits[i].words;
    }
}

// One thread per collider. Those of one body all write the same values to it.
@compute @workgroup_size(GROUP_SIZE)
fn stir_edited_area(thread: Thread) {
    let terrain = placements[params.edited_collider];
    let area = bounds::Bounds(params.edited_lower, params.edited_upper);
    for (var slot = thread.id.x; slot < work::unless_halted(params.collider_slots); slot += stride(thread)) {
        let body = colliders::colliders[slot].body;
        if bodies::has(bodies::motions[body].flags, bodies::BODY_ALIVE | bodies::BODY_DYNAMIC) {
            let pose = math::relative(colliders::pose_of(terrain), colliders::pose_of(placements[slot]));
            if bounds::overlap(area, bounds::of_sweep(pose, placements[slot].half + 2.0 * colliders::skin(placements[slot].half), vec3f())) {
                disturb(body, bodies::BODY_STIRRED);
            }
        }
    }
}
