// The geometry arena: hulls, meshes, heightfields and lists of jointed bodies, in rows of four words.
// Row 0 is empty. `src/geometry` writes the layouts, and `shaders/shapes` reads them.

var<storage, read_write> geometry: array<vec4u>;

fn numbers(row: u32) -> vec4f {
    return bitcast<vec4f>(geometry[row]);
}

fn point(row: u32) -> vec3f {
    return bitcast<vec3f>(geometry[row].xyz);
}

fn word(first_row: u32, index: u32) -> u32 {
    return geometry[first_row + index / 4u][index % 4u];
}

// A list is its length, then its items.
fn list_holds(first_row: u32, wanted: u32) -> bool {
    var found = false;
    for (var i = geometry[first_row].x; i > 0u; i--) {
        found |= word(first_row, i) == wanted;
    }
    return found;
}
