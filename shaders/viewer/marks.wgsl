// Draws what overlays add: boxes, the bounds of colliders, and the shells of blasts.

// A box in a collider's frame, or for slot 0 in the world.
struct Mark {
    @location(4) rotation: vec4f,
    @location(5) position: vec3f,
    @location(6) half_extents: vec3f,
    @location(7) slot: u32,
    @location(8) tint: vec4f,
}

struct Marked {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn mark_vertex(@location(0) corner: vec3f, @location(2) normal: vec3f, mark: Mark) -> Marked {
    var instance = riprap_instance(mark.slot, view.blend);
    if mark.slot == 0u {
        instance.position = vec3f();
        instance.rotation = vec4f(0.0, 0.0, 0.0, 1.0);
        instance.exists = true;
    }
    let local = mark.position + riprap_rotate(mark.rotation, corner * mark.half_extents);
    let position = instance.position + riprap_rotate(instance.rotation, select(vec3f(), local, instance.exists));
    let facing = dot(riprap_rotate(instance.rotation, riprap_rotate(mark.rotation, normal)), view.to_sun);
    return Marked(view.world_to_clip * vec4f(position, 1.0), mark.tint.rgb * (0.85 + 0.15 * facing));
}

@fragment
fn mark_fragment(marked: Marked) -> @location(0) vec4f {
    return vec4f(marked.color, 1.0);
}

// Twelve lines around each collider, along the world's axes: orange while it is awake.
@vertex
fn bounds_vertex(@builtin(vertex_index) index: u32, @location(4) slot: u32) -> Marked {
    let instance = instance_of(slot);
    let half = instance.half_extents * f32(instance.exists);
    let reach = abs(riprap_rotate(instance.rotation, vec3f(half.x, 0.0, 0.0)))
        + abs(riprap_rotate(instance.rotation, vec3f(0.0, half.y, 0.0)))
        + abs(riprap_rotate(instance.rotation, vec3f(0.0, 0.0, half.z)));
    let corner = vec3f((vec3u(index) >> (vec3u(index / 8u) + vec3u(0u, 1u, 2u)) % 3u) & vec3u(1u)) * 2.0 - 1.0;
    let position = mix(instance.position + corner * reach, view.eye, 0.002);
    let color = select(vec3f(1.0, 0.55, 0.1), vec3f(0.2, 0.45, 1.0), instance.asleep || instance.is_fixed);
    return Marked(view.world_to_clip * vec4f(position, 1.0), color);
}

struct Shell {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat) tint: vec4f,
}

@vertex
fn shell_vertex(@location(2) normal: vec3f, mark: Mark) -> Shell {
    let position = mark.position + normal * mark.half_extents;
    return Shell(view.world_to_clip * vec4f(position, 1.0), position, normal, mark.tint);
}

// A white shell is a front, which shows at its rim. Any other is a fireball, which is hottest in its middle.
@fragment
fn shell_fragment(shell: Shell) -> @location(0) vec4f {
    let facing = dot(normalize(shell.normal), normalize(view.eye - shell.position));
    if shell.tint.b == 1.0 {
        return vec4f(shell.tint.rgb, shell.tint.a * (0.08 + (1.0 - abs(facing)) * (1.0 - abs(facing))));
    }
    let heat = facing * (0.6 + 0.8 * noise(4.0 * shell.normal.xy + 3.0 * shell.normal.z + 5.0 * view.time));
    return vec4f(mix(shell.tint.rgb, vec3f(1.0, 0.97, 0.7), heat * heat * shell.tint.a), shell.tint.a * smoothstep(0.05, 0.6, heat));
}
