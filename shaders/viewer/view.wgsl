// The camera and the light, which all the other files here share. They are joined into one module, after
// `DrawBuffers::wgsl(1)` and `WaterBuffers::wgsl(3)`.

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
    // Of the world, in s.
    time: f32,
    shadow_taps: u32,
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

const HORIZON = vec3f(0.66, 0.76, 0.88);
const ZENITH = vec3f(0.11, 0.28, 0.7);
const SUNLIGHT = vec3f(1.6, 1.38, 1.05);
const SKYLIGHT = vec3f(0.27, 0.33, 0.47);
const GROUND_LIGHT = vec3f(0.17, 0.15, 0.12);
const GOLDEN_TURN = mat2x2f(-0.7374, 0.6755, -0.6755, -0.7374);

// Two numbers from 0 to 1 that belong to an id.
fn variety(id: u32) -> vec2f {
    let mixed = (id ^ (id >> 7u)) * 0x9e3779b1u;
    return unpack4x8unorm((mixed ^ (mixed >> 15u)) * 0x85ebca6bu).zw;
}

fn luck_of(cell: vec2f) -> vec2f {
    return variety(bitcast<u32>(i32(cell.x) * 7919 + i32(cell.y) * 104729));
}

// Smooth, from 0 to 1, with features one unit wide.
fn noise(point: vec2f) -> f32 {
    let cell = floor(point);
    let share = smoothstep(vec2f(), vec2f(1.0), point - cell);
    let near = vec2f(luck_of(cell).x, luck_of(cell + vec2f(1.0, 0.0)).x);
    let far = vec2f(luck_of(cell + vec2f(0.0, 1.0)).x, luck_of(cell + 1.0).x);
    let across = mix(near, far, share.y);
    return mix(across.x, across.y, share.x);
}

// The taps lie on a spiral, whose radius grows with their count.
fn sunlit_share(position: vec3f, normal: vec3f) -> f32 {
    let taps = f32(view.shadow_taps);
    let radius = 0.2 * taps;
    let seen = (view.world_to_shadow * vec4f(position + normal * ((1.2 + radius) * view.shadow_texel), 1.0)).xyz;
    let rim = max(abs(seen.x), abs(seen.y));
    if rim > 1.0 || seen.z > 1.0 {
        return 1.0;
    }
    let at = seen.xy * vec2f(0.5, -0.5) + 0.5;
    var arm = vec2f(radius / f32(textureDimensions(shadow_map).x), 0.0);
    var lit = 0.0;
    for (var tap = 0.5; tap < taps; tap += 1.0) {
        arm = GOLDEN_TURN * arm;
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, at + arm * sqrt(tap / taps), seen.z);
    }
    return mix(lit / taps, 1.0, smoothstep(0.9, 1.0, rim));
}

fn haze_at(point: vec3f) -> f32 {
    let depth = distance(view.eye, point) / view.haze;
    return 1.0 - exp(-depth * depth);
}

fn sky_light(rise: f32) -> vec3f {
    return mix(HORIZON, ZENITH, sqrt(saturate(1.5 * rise)));
}

fn finished(light: vec3f) -> vec4f {
    let compressed = light * (1.0 + light / 4.0) / (1.0 + light) * 1.35;
    return vec4f(pow(compressed, vec3f(1.0 / 2.2)), 1.0);
}
