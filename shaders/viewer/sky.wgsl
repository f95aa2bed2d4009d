// Draws the sky, with the sun and drifting clouds.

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
    let over = 2.2 * ray.xz / (max(ray.y, 0.0) + 0.16) + 0.02 * view.time;
    let thickness = 0.58 * noise(0.7 * over) + 0.28 * noise(1.9 * over) + 0.14 * noise(5.3 * over);
    let cloud = smoothstep(0.52, 0.74, thickness) * smoothstep(0.0, 0.12, ray.y);
    let sunward = saturate(dot(ray, view.to_sun));
    let glow = SUNLIGHT * (0.25 * pow(sunward, 12.0) + 6.0 * smoothstep(0.9993, 0.9997, sunward));
    let light = mix(sky_light(ray.y) + glow, vec3f(2.3 - 1.7 * thickness), 0.9 * cloud);
    return finished(through_water(light, view.eye + ray * (3.0 * view.haze)));
}
