// What a host's vertex shader needs to draw colliders straight from the engine's buffers.
import package::common::math;
import package::state::{bodies, colliders};

struct RiprapInstance {
    // The middle of the shape's bounding box, and its axes, in the world.
    position: vec3f,
    rotation: vec4f,
    half_extents: vec3f,
    // The material's, in sRGB.
    color: vec3f,
    // The low and high word of its element's id, or else its body's.
    id: vec2u,
    // False for an empty slot, and for a body that is gone.
    exists: bool,
    asleep: bool,
    is_fixed: bool,
    is_element: bool,
    is_pile: bool,
}

// `blend` runs from the previous step's pose, at 0, to the current one, at 1.
fn riprap_instance(slot: u32, blend: f32) -> RiprapInstance {
    let collider = colliders::colliders[slot];
    let flags = bodies::motions[collider.body].flags;
    let pose = math::within(bodies::pose_between(collider.body, blend), math::Transform(collider.position, collider.rotation));
    return RiprapInstance(
        pose.position,
        pose.rotation,
        collider.half,
        unpack4x8unorm(collider.color).rgb,
        collider.id,
        bodies::has(flags, bodies::BODY_ALIVE),
        (flags & (bodies::BODY_SLEPT | bodies::BODY_AWAKE)) == bodies::BODY_SLEPT,
        (flags & (bodies::BODY_DYNAMIC | bodies::BODY_KINEMATIC)) == 0u,
        (collider.flags & colliders::COLLIDER_ELEMENT) != 0u,
        colliders::has_trait(slot, colliders::TRAIT_PILE),
    );
}

fn riprap_rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    return math::rotate(rotation, vector);
}
