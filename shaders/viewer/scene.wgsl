// Draws the sky, dust, and colliders and items with sun shadows. `DrawBuffers::wgsl(1)` is put before this.

struct View {
    world_to_clip: mat4x4f,
    world_to_shadow: mat4x4f,
    // The camera's right, up and forward, scaled to span the picture.
    rays: mat3x3f,
    eye: vec3f,
    blend: f32,
    to_sun: vec3f,
    // The width of a shadow texel, in m.
    shadow_texel: f32,
    // The distance at which haze takes over, in m.
    haze: f32,
    tint_sleepers: f32,
    // What the camera looks at, along x and z.
    focus: vec2f,
}

// See `SpeckBuffer`.
struct Speck {
    position: vec3f,
    exists: u32,
    rotation: vec4f,
    half_extents: vec3f,
    color: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> specks: array<Speck>;
@group(2) @binding(0) var shadow_map: texture_depth_2d;
@group(2) @binding(1) var shadow_sampler: sampler_comparison;

const HORIZON = vec3f(0.72, 0.8, 0.88);
const ZENITH = vec3f(0.2, 0.4, 0.78);
const SUNLIGHT = vec3f(1.25, 1.14, 0.96);
const SKYLIGHT = vec3f(0.36, 0.42, 0.54);
const GROUND_LIGHT = vec3f(0.2, 0.19, 0.16);
// In m.
const STONE_SIZE = 0.16;
// A grain of dust is drawn as a faint puff this many times its size.
const PUFF_SIZE = 7.0;

struct Vertex {
    // The vertex lies at `by_extent` times the half extents, plus `by_radius` times the radius.
    @location(0) by_extent: vec3f,
    @location(1) by_radius: vec3f,
    @location(2) normal: vec3f,
    // 1 on a box, whose edges are drawn so that flush bricks stand apart.
    @location(3) has_edges: f32,
    @location(4) slot: u32,
    // A colour, which black leaves as it is, and a share of the size.
    @location(5) tint: vec4f,
}

// A box in a collider's frame, or for slot 0 in the world.
struct Mark {
    @location(4) rotation: vec4f,
    @location(5) position: vec3f,
    @location(6) half_extents: vec3f,
    @location(7) slot: u32,
    @location(8) tint: vec4f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) local: vec3f,
    @location(3) @interpolate(flat) half_extents: vec3f,
    @location(4) @interpolate(flat) color: vec3f,
    // x: has edges; y: is ground; z: is a pile.
    @location(5) @interpolate(flat) marks: vec3f,
}

// A slot with its top bit set is an item's.
fn instance_of(slot: u32) -> RiprapInstance {
    if slot < 0x80000000u {
        return riprap_instance(slot, view.blend);
    }
    let speck = specks[slot & 0x7fffffffu];
    let color = unpack4x8unorm(speck.color).rgb;
    return RiprapInstance(speck.position, speck.rotation, speck.half_extents, color, vec2u(slot), speck.exists != 0u, false, false, false, false);
}

fn local_position(vertex: Vertex, instance: RiprapInstance) -> vec3f {
    let local = vertex.by_extent * instance.half_extents + vertex.by_radius * instance.half_extents.x;
    return select(vec3f(), local * vertex.tint.w, instance.exists);
}

fn world_position(vertex: Vertex, instance: RiprapInstance) -> vec3f {
    return instance.position + riprap_rotate(instance.rotation, local_position(vertex, instance));
}

@vertex
fn shadow_vertex(vertex: Vertex) -> @builtin(position) vec4f {
    return view.world_to_shadow * vec4f(world_position(vertex, instance_of(vertex.slot)), 1.0);
}

// A little of each body's own, from 0 to 1.
fn variety(id: u32) -> vec2f {
    let mixed = (id ^ (id >> 7u)) * 0x9e3779b1u;
    return unpack4x8unorm((mixed ^ (mixed >> 15u)) * 0x85ebca6bu).zw;
}

@vertex
fn surface_vertex(vertex: Vertex) -> Surface {
    let instance = instance_of(vertex.slot);
    let position = world_position(vertex, instance);
    let is_ground = instance.is_fixed && !instance.is_element;
    let own = (variety(instance.id.x) - 0.5) * select(select(1.0, 0.4, instance.is_element), 0.0, is_ground);
    var color = pow(instance.color, vec3f(2.2)) * (1.0 + 0.45 * own.x) * (1.0 + vec3f(0.0, 0.25, 0.2) * own.y);
    color = mix(color, vec3f(0.08, 0.22, 0.6), select(0.0, 0.85 * view.tint_sleepers, instance.asleep));
    color = select(color, pow(vertex.tint.rgb, vec3f(2.2)), any(vertex.tint.rgb != vec3f()));
    return Surface(
        view.world_to_clip * vec4f(position, 1.0),
        position,
        riprap_rotate(instance.rotation, vertex.normal),
        local_position(vertex, instance),
        instance.half_extents * vertex.tint.w,
        color,
        vec3f(vertex.has_edges, f32(is_ground), f32(instance.is_pile)),
    );
}

fn sunlit_share(position: vec3f, normal: vec3f) -> f32 {
    let seen = (view.world_to_shadow * vec4f(position + normal * (1.5 * view.shadow_texel), 1.0)).xyz;
    if any(abs(seen.xy) > vec2f(1.0)) || seen.z > 1.0 {
        return 1.0;
    }
    let at = seen.xy * vec2f(0.5, -0.5) + 0.5;
    let step = 0.6 / vec2f(textureDimensions(shadow_map));
    return 0.25 * (textureSampleCompareLevel(shadow_map, shadow_sampler, at + step, seen.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, at - step, seen.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, at + step * vec2f(1.0, -1.0), seen.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, at - step * vec2f(1.0, -1.0), seen.z));
}

// How much of a pixel a line covers, where `distance` is from the line's middle.
fn line_cover(distance: f32, half_width: f32, pixel: f32) -> f32 {
    return saturate((half_width - distance) / pixel + 0.5) * min(1.0, 2.0 * half_width / pixel);
}

fn haze_at(point: vec3f) -> f32 {
    let depth = distance(view.eye, point) / view.haze;
    return 1.0 - exp(-depth * depth);
}

fn sky_light(rise: f32) -> vec3f {
    return mix(HORIZON, ZENITH, saturate(1.8 * rise));
}

fn finished(light: vec3f) -> vec4f {
    let compressed = light * (1.0 + light / 4.0) / (1.0 + light) * 1.35;
    return vec4f(pow(compressed, vec3f(1.0 / 2.2)), 1.0);
}

// The stone of a pile that a point is on: two numbers of its own from -1 to 1, and how near its rim is, from 0 to 1.
fn stone_at(point: vec2f) -> vec3f {
    let place = point / STONE_SIZE;
    var nearest = vec2f(9.0);
    var own = vec2f();
    for (var index = 0; index < 4; index++) {
        let cell = vec2i(floor(place - 0.5)) + vec2i(index & 1, index >> 1u);
        let luck = variety(bitcast<u32>(cell.x * 7919 + cell.y * 104729));
        let away = distance(place, vec2f(cell) + 0.15 + 0.7 * luck);
        own = select(own, fract(7.0 * luck), away < nearest.x);
        nearest = vec2f(min(nearest.x, away), max(nearest.x, min(nearest.y, away)));
    }
    return vec3f(2.0 * own - 1.0, saturate(1.0 - 7.0 * (nearest.y - nearest.x)));
}

@fragment
fn surface_fragment(surface: Surface) -> @location(0) vec4f {
    let pixel = max(length(fwidth(surface.position)) * 0.7, 1e-6);
    var stone = vec3f();
    if surface.marks.z != 0.0 {
        stone = stone_at(surface.position.xz) * saturate(1.2 - pixel / STONE_SIZE);
    }
    let normal = normalize(surface.normal + 0.45 * vec3f(stone.x, 0.0, stone.y));
    let inside = surface.half_extents - abs(surface.local);
    let to_edge = max(min(inside.x, inside.y), min(max(inside.x, inside.y), inside.z));
    let thinnest = min(surface.half_extents.x, min(surface.half_extents.y, surface.half_extents.z));
    let edge = line_cover(to_edge, min(0.1 * thinnest, 0.02), pixel) * surface.marks.x;
    // A metre grid gives level ground a scale.
    let to_grid = abs(fract(surface.position.xz + 0.5) - 0.5);
    let grid = line_cover(min(to_grid.x, to_grid.y), 0.015, pixel) * (surface.marks.y - surface.marks.z) * step(0.9, normal.y);
    let color = surface.color * (1.0 - 0.6 * edge - 0.25 * grid - 0.55 * stone.z + 0.25 * stone.x * stone.y);

    let to_eye = view.eye - surface.position;
    let facing = max(dot(normal, view.to_sun), 0.0);
    let gloss = 0.12 * pow(max(dot(normal, normalize(normalize(to_eye) + view.to_sun)), 0.0), 24.0) * (1.0 - surface.marks.y);
    let sun = SUNLIGHT * (facing * sunlit_share(surface.position, normal));
    let light = color * (sun + mix(GROUND_LIGHT, SKYLIGHT, 0.5 + 0.5 * normal.y)) + gloss * sun;
    return finished(mix(through_water(light, surface.position), HORIZON, haze_at(surface.position)));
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

struct Mote {
    @builtin(position) clip: vec4f,
    // From the middle of a puff; zero all over a flake.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
}

// Two triangles for each. A flake lies as it is turned, and a puff faces the eye.
@vertex
fn dust_vertex(@builtin(vertex_index) index: u32) -> Mote {
    let speck = specks[index / 6u];
    let corner = vec2f((vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u)) * 2.0 - 1.0;
    let half = speck.half_extents * f32(speck.exists);
    let is_puff = half.y > 0.5 * half.x;
    let facing = (normalize(view.rays[0]) * corner.x + normalize(view.rays[1]) * corner.y) * (PUFF_SIZE * half.x);
    let lying = riprap_rotate(speck.rotation, half * vec3f(corner.x, 0.0, corner.y));
    let lit = select(abs(dot(riprap_rotate(speck.rotation, vec3f(0.0, 1.0, 0.0)), view.to_sun)), 0.6, is_puff);
    let color = finished(pow(unpack4x8unorm(speck.color).rgb, vec3f(2.2)) * (SKYLIGHT + SUNLIGHT * lit));
    let position = speck.position + select(lying + vec3f(0.0, 0.01, 0.0), facing, is_puff);
    return Mote(view.world_to_clip * vec4f(position, 1.0), corner * f32(is_puff), vec4f(color.rgb, select(1.0, 0.3, is_puff)));
}

@fragment
fn dust_fragment(mote: Mote) -> @location(0) vec4f {
    let cover = saturate(1.0 - dot(mote.offset, mote.offset));
    return vec4f(mote.color.rgb, mote.color.a * cover * cover);
}

struct Sky {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

// One triangle over the whole picture, at the far plane.
@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> Sky {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Sky(vec4f(corner, 0.0, 1.0), view.rays * vec3f(corner, 1.0));
}

@fragment
fn sky_fragment(sky: Sky) -> @location(0) vec4f {
    let ray = normalize(sky.ray);
    return finished(through_water(sky_light(ray.y), view.eye + ray * (3.0 * view.haze)));
}
