// Draws colliders and items, and their shadows.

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
    @location(6) finish: u32,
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
    @location(6) @interpolate(flat) finish: u32,
    // Where it is on its face, in m.
    @location(7) on_face: vec2f,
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

fn on_face(local: vec3f, normal: vec3f) -> vec2f {
    let facing = abs(normal);
    return select(select(local.xy, local.zy, facing.x > facing.z), local.xz, facing.y > max(facing.x, facing.z));
}

@vertex
fn surface_vertex(vertex: Vertex) -> Surface {
    let instance = instance_of(vertex.slot);
    let position = world_position(vertex, instance);
    let is_ground = instance.is_fixed && !instance.is_element;
    let own = (variety(instance.id.x) - 0.5) * select(select(1.0, 0.25, instance.is_element), 0.0, is_ground);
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
        vec3f(vertex.has_edges * select(1.0, 0.35, instance.is_element && instance.is_fixed), f32(is_ground), f32(instance.is_pile)),
        select(vertex.finish, PLAIN, instance.is_pile),
        on_face(local_position(vertex, instance) + instance.half_extents, vertex.normal),
    );
}

@fragment
fn surface_fragment(surface: Surface) -> @location(0) vec4f {
    let pixel = max(length(fwidth(surface.position)) * 0.7, 1e-6);
    var pebble = vec3f();
    if surface.marks.z != 0.0 {
        pebble = pebble_at(surface.position.xz) * saturate(1.2 - pixel / PEBBLE_SIZE);
    }
    let normal = normalize(surface.normal + 0.45 * vec3f(pebble.x, 0.0, pebble.y));
    let inside = surface.half_extents - abs(surface.local);
    let to_edge = max(min(inside.x, inside.y), min(max(inside.x, inside.y), inside.z));
    let thinnest = min(surface.half_extents.x, min(surface.half_extents.y, surface.half_extents.z));
    let edge = line_cover(to_edge, min(0.1 * thinnest, 0.02), pixel) * surface.marks.x;
    // A metre grid gives plain, level ground a scale.
    let to_grid = abs(fract(surface.position.xz + 0.5) - 0.5);
    let has_grid = surface.finish == PLAIN && normal.y > 0.9;
    let grid = line_cover(min(to_grid.x, to_grid.y), 0.015, pixel) * (surface.marks.y - surface.marks.z) * f32(has_grid);
    let shade = 1.0 - 0.6 * edge - 0.25 * grid - 0.55 * pebble.z + 0.25 * pebble.x * pebble.y;
    let color = surface.color * (shade * pattern(surface.finish, surface.on_face, pixel));

    let to_eye = normalize(view.eye - surface.position);
    let mirrored = reflect(-to_eye, normal);
    let polish = select(select(0.0, 0.12, surface.finish == METAL), 0.3, surface.finish == GLASS);
    let shine = saturate(dot(mirrored, view.to_sun));
    let gloss = (0.08 * (1.0 - surface.marks.y) + 2.0 * polish) * pow(shine, 10.0 + 200.0 * polish);
    let sun = SUNLIGHT * (saturate(dot(normal, view.to_sun)) * sunlit_share(surface.position, normal));
    let diffuse = color * (1.0 - 2.0 * polish) * (sun + mix(GROUND_LIGHT, SKYLIGHT, 0.5 + 0.5 * normal.y));
    let light = diffuse + gloss * sun + polish * mix(color, vec3f(1.0), 0.4) * sky_light(abs(mirrored.y));
    return finished(mix(through_water(light, surface.position), HORIZON, haze_at(surface.position)));
}
