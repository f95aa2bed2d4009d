// Draws every collider slot as a box. `DrawBuffers::wgsl(1)` is put before this.

struct View {
    world_to_clip: mat4x4f,
    blend: f32,
}

@group(0) @binding(0) var<uniform> view: View;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

// 36 vertices an instance: two triangles for each of six faces.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) slot: u32) -> Corner {
    let instance = riprap_instance(slot, view.blend);
    let normal = vec3f(vec3u(index / 12u) == vec3u(0u, 1u, 2u)) * select(1.0, -1.0, index / 6u % 2u == 1u);
    let on_face = array(vec2f(-1, -1), vec2f(1, -1), vec2f(1, 1), vec2f(-1, -1), vec2f(1, 1), vec2f(-1, 1))[index % 6u];
    let local = (normal + normal.zxy * on_face.x + cross(normal, normal.zxy) * on_face.y) * instance.half_extents;
    let position = instance.position + riprap_rotate(instance.rotation, local) * f32(instance.exists);
    let light = 0.6 + 0.4 * dot(riprap_rotate(instance.rotation, normal), normalize(vec3f(1.0, 3.0, 2.0)));
    return Corner(view.world_to_clip * vec4f(position, 1.0), pow(instance.color, vec3f(2.2)) * light);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    return vec4f(corner.color, 1.0);
}
