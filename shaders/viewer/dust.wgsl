// Draws motes of dust, leaves and spray.

// A grain of dust is drawn as a faint puff this many times its size.
const PUFF_SIZE = 7.0;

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
