// Draws the waters, and dims what is seen through them.

const SQUARES = 160u;
const DEEP_WATER = vec3f(0.012, 0.075, 0.1);
// Of red, green and blue, per m.
const ABSORPTION = vec3f(0.55, 0.24, 0.2);

// The light that reaches the eye from a point that may be under water.
fn through_water(light: vec3f, point: vec3f) -> vec3f {
    let depth = riprap_water_depth(point);
    let path = min(depth / max(abs(normalize(view.eye - point).y), 0.4), distance(view.eye, point));
    return mix(DEEP_WATER, light, exp(-ABSORPTION * (path + 0.5 * depth)));
}

struct Sheet {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat) water: u32,
}

// The mesh is finest where the camera looks, and reaches into the haze. Each row repeats its first and last vertex.
@vertex
fn water_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) water: u32) -> Sheet {
    let along = clamp(index % (2u * SQUARES + 4u), 1u, 2u * SQUARES + 2u) - 1u;
    let corner = vec2f(vec2u(along / 2u, index / (2u * SQUARES + 4u) + along % 2u)) * (2.0 / f32(SQUARES)) - 1.0;
    let near = 0.75 * distance(view.eye.xz, view.focus) + 0.02 * view.haze;
    let squares = corner * corner;
    let far = 40.0 * squares * squares * squares * squares;
    let bounds = riprap_water_bounds(water);
    let place = clamp(view.focus + corner * near * (1.0 + far), bounds.xy, bounds.zw);
    let spacing = near * (1.0 + 9.0 * max(far.x, far.y)) * (2.0 / f32(SQUARES));
    let position = vec3f(place.x, riprap_water(water, place, spacing, view.blend).x, place.y);
    return Sheet(view.world_to_clip * vec4f(position, 1.0), position, water);
}

@fragment
fn water_fragment(sheet: Sheet) -> @location(0) vec4f {
    let pixel = length(fwidth(sheet.position));
    let slope = riprap_water(sheet.water, sheet.position.xz, 2.0 * pixel, view.blend).yz;
    let to_eye = normalize(view.eye - sheet.position);
    let normal = normalize(vec3f(-2.0 * slope.x, 1.0, -2.0 * slope.y));
    let mirrored = 0.04 + 0.8 * pow(1.0 - abs(dot(normal, to_eye)), 4.0);
    let ray = reflect(-to_eye, normal);
    let sunlit = sunlit_share(sheet.position, vec3f(0.0, 1.0, 0.0));
    let glint = 0.8 * sunlit * pow(saturate(dot(ray, view.to_sun)), 120.0);
    let foam = 0.6 * smoothstep(0.3, 0.7, length(slope));
    let body = vec3f(0.03, 0.16, 0.2) * (SKYLIGHT + SUNLIGHT * (sunlit * saturate(dot(normal, view.to_sun))));
    let cover = 1.0 - 0.7 * (1.0 - mirrored) * (1.0 - glint) * (1.0 - foam);
    let light = (sky_light(abs(ray.y)) * mirrored + 0.3 * body + SUNLIGHT * glint + foam) / cover;
    let haze = haze_at(sheet.position);
    return vec4f(finished(mix(light, HORIZON, haze)).rgb, mix(cover, 1.0, haze));
}
