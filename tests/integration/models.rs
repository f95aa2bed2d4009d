//! glTF and GLB files.

use std::{fs, path::Path};

use riprap::{ModelUse, scene::Scene};
use serde_json::{Value, json};

use crate::{fixture::*, things::*};

/// A corner of a cube, as four vertices and twelve indices.
fn buffer() -> Vec<u8> {
    let indices: [u16; 12] = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];
    [bytemuck::cast_slice(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]), bytemuck::cast_slice(&indices)].concat()
}

/// A parent that moves and turns a child that scales.
fn document(buffer: Value) -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"translation": [10, 0, 0], "rotation": [0, 1, 0, 0], "children": [1]}, {"scale": [2, 3, 4], "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1]},
            {"bufferView": 1, "componentType": 5123, "count": 12, "type": "SCALAR"}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 24}],
        "buffers": [buffer]
    })
}

fn glb(document: &Value) -> Vec<u8> {
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let chunk = |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let body = [chunk(b"JSON", &text), chunk(b"BIN\0", &buffer())].concat();
    [&b"glTF\x02\0\0\0"[..], &(body.len() as u32 + 12).to_le_bytes(), &body].concat()
}

fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> std::path::PathBuf {
    fs::write(folder.join(name), bytes).unwrap();
    folder.join(name)
}

#[test]
fn gltf_and_glb_give_the_same_transformed_triangles() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "corner data.bin", buffer());
    let text = format!("\u{feff}{:#}", document(json!({"byteLength": 72, "uri": "corner%20data.bin"})));
    let files = [
        write(folder.path(), "a.gltf", text),
        write(folder.path(), "B.GLB", glb(&document(json!({"byteLength": 72})))),
    ];
    let [first, second] = files.map(|file| Shape::load(file, ModelUse::Mesh, 0.5).unwrap());
    assert_eq!(first, second);
    assert_eq!((first.triangles().len(), first.bounds()), (4, (vec3(4.0, 0.0, -2.0), vec3(5.0, 1.5, 0.0))));
}

#[test]
fn scene_finds_its_models_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "rock.glb", glb(&document(json!({"byteLength": 72}))));
    let scene = |file| json!({"bodies": [{"id": 1, "shape": {"model": {"file": file, "as": "hull"}}}]}).to_string();
    let world = Scene::load(write(folder.path(), "scene.json", scene("rock.glb"))).unwrap().build(&GPU).unwrap();
    assert_near(world.mass(world.handle(1)).unwrap(), 4000.0, 0.1);
    let missing = Scene::load(write(folder.path(), "scene.json", scene("stone.glb"))).unwrap_err().to_string();
    assert!(missing.contains("bodies[0].shape.model") && missing.contains("stone.glb"), "{missing}");
}

#[test]
fn corrupt_models_are_refused_and_never_panic() {
    let folder = tempfile::tempdir().unwrap();
    let good = document(json!({"byteLength": 72}));
    let load = |bytes: &[u8]| Shape::load(write(folder.path(), "bad.glb", bytes), ModelUse::Mesh, 1.0);
    let faults = [
        ("/accessors/0/count", json!(3)),
        ("/accessors/0/count", json!(0)),
        ("/accessors/0/count", json!(400)),
        ("/accessors/1/componentType", json!(5126)),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9)),
        ("/nodes/0/children", json!([0])),
        ("/bufferViews/1/byteOffset", json!(4000)),
    ];
    for (place, value) in faults {
        let mut broken = good.clone();
        *broken.pointer_mut(place).unwrap() = value;
        assert_names(load(&glb(&broken)), "bad.glb");
    }
    let whole = glb(&good);
    (0..whole.len()).step_by(7).for_each(|length| assert_names(load(&whole[..length]), "bad.glb"));
    assert_names(load(&[&whole[..8], &[0; 4], &whole[12..]].concat()), "bad.glb");
}

#[test]
fn model_opens_as_a_scene_whatever_the_case_of_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "CORNER.GLB", glb(&document(json!({"byteLength": 72}))));
    let mut world = Scene::load(path).unwrap().build(&GPU).unwrap();
    // The slanted face runs from (10, 3, 0) down to (8, 0, 0) and (10, 0, -4).
    assert_near(world.height_at(9.5, -1.0), 1.5, 1e-3);
}
