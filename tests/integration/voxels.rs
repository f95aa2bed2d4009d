//! MagicaVoxel files become structures.

use std::fs;

use riprap::{Voxels, scene::Scene};

use crate::{fixture::*, works::*};

fn chunk(name: &str, words: &[u32], rest: &[u8]) -> Vec<u8> {
    let content = [&Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())), rest].concat();
    [name.as_bytes(), &(content.len() as u32).to_le_bytes(), &[0; 4], &content].concat()
}

fn model(size: [u32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    [chunk("SIZE", &size, &[]), chunk("XYZI", &[voxels.len() as u32], voxels.as_flattened())].concat()
}

fn transform(id: u32, child: u32, attributes: &[&str]) -> Vec<u8> {
    let text = attributes.iter().flat_map(|text| [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat());
    chunk("nTRN", &[id, 0, child, u32::MAX, u32::MAX, 1, attributes.len() as u32 / 2], &Vec::from_iter(text))
}

fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    let all = chunks.concat();
    [b"VOX \x96\0\0\0MAIN\0\0\0\0".as_slice(), &(all.len() as u32).to_le_bytes(), &all].concat()
}

fn solid([width, depth, height]: [u8; 3], color: impl Fn(u8, u8, u8) -> u8) -> Vec<u8> {
    let places = (0..width).flat_map(|x| (0..depth).flat_map(move |y| (0..height).map(move |z| (x, y, z))));
    let voxels = Vec::from_iter(places.map(|(x, y, z)| [x, y, z, color(x, y, z)]).filter(|voxel| voxel[3] != 0));
    model([width, depth, height].map(u32::from), &voxels)
}

fn expanded(bytes: &[u8], voxels: Voxels) -> riprap::Result<StructureDef> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("model.vox");
    fs::write(&file, bytes).unwrap();
    StructureDef::from_blueprint(WORK, Blueprint::Voxels(Voxels { file, ..voxels })).expanded()
}

fn volume(def: &StructureDef) -> f64 {
    def.elements.iter().map(|element| 8.0 * element.half_extents.unwrap().as_dvec3().element_product()).sum()
}

#[test]
fn million_voxels_merge_into_a_few_thousand_boxes_even_if_speckled() {
    for speckles in [1, 7] {
        let def = expanded(
            &file(&[solid([100; 3], |x, y, z| 1 + (x ^ y.wrapping_mul(3) ^ z) % speckles)]),
            Voxels::default(),
        )
        .unwrap();
        assert!(def.elements.len() < 2500 && (volume(&def) - 1000.0).abs() < 0.01, "{}", def.elements.len());
    }
}

#[test]
fn scene_graph_places_and_turns_models_and_the_palette_gives_colours_and_materials() {
    let palette = Vec::from_iter((0..=255).flat_map(|index| [index, 7, 9, 255]));
    // The second copy of a bar along x is turned to stand along z, on the first one's end.
    let nodes = [
        transform(0, 1, &[]),
        chunk("nGRP", &[1, 0, 2, 2, 4], &[]),
        transform(2, 3, &["_t", "2 0 0"]),
        chunk("nSHP", &[3, 0, 1, 0, 0], &[]),
        transform(4, 3, &["_t", "0 0 3", "_r", "6"]),
    ];
    let bytes =
        file(&[solid([4, 1, 1], |x, _, _| if x < 3 { 10 } else { 20 }), nodes.concat(), chunk("RGBA", &[], &palette)]);
    let def = expanded(&bytes, Voxels { voxel_size: 1.0, palette: [(20, "glass".into())].into(), ..Voxels::default() })
        .unwrap();
    let found = Vec::from_iter(
        def.elements.iter().map(|own| (own.position.truncate().into(), own.color.unwrap()[0], own.anchored)),
    );
    assert_eq!(found, [([1.5, 0.5], 9, true), ([3.5, 0.5], 19, true), ([0.5, 2.5], 9, false), ([0.5, 4.5], 19, false)]);
    assert_eq!([&def.elements[0].material, &def.elements[1].material], [&"concrete".into(), &"glass".into()]);
}

#[test]
fn model_that_cannot_stand_is_reported_and_a_reserve_makes_it_stand() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("GALLOWS.VOX"), file(&[solid([60, 1, 10], |x, _, z| u8::from(x == 0 || z == 9))]))
        .unwrap();
    for (reserve, stands) in [("null", false), ("1.5", true)] {
        let scene = format!(
            r#"{{"structures": [{{"id": 1, "reserve": {reserve}, "from": {{"voxels": {{"file": "GALLOWS.VOX"}}}}}}]}}"#
        );
        fs::write(folder.path().join("scene.json"), scene).unwrap();
        let mut world = Scene::load(folder.path().join("scene.json")).unwrap().build(&GPU).unwrap();
        let worst = world.bonds().iter().fold(0.0, |worst, bond| bond.share.max(worst));
        let events = world.run(5).events();
        let EventKind::Overloaded { id: 1, share, strengthened } = events[0].kind else { panic!("{events:?}") };
        assert_share(share, 24.0 * G * 5.9 * 3.0 / (4e6 * 1e-3 / 6.0), 0.01);
        assert_share(worst, if stands { 1.0 / 1.5 } else { share }, 1e-3);
        assert_eq!((events.len() == 1, strengthened > 1.0), (stands, stands));
    }
}

#[test]
fn corrupt_files_are_refused_by_cause() {
    let good = [solid([2; 3], |_, _, _| 1), transform(0, 1, &["_r", "4"]), chunk("nSHP", &[1, 0, 1, 0, 0], &[])];
    let with = |place: usize, changed: Vec<u8>| {
        let mut chunks = good.clone();
        chunks[place] = changed;
        file(&chunks)
    };
    let cases = [
        (b"solid cube".to_vec(), "not a MagicaVoxel file"),
        (with(0, [chunk("SIZE", &[2; 3], &[]), chunk("XYZI", &[900], &[0; 4])].concat()), "cannot be read"),
        (with(1, transform(0, 0, &[])), "loop"),
        (with(1, transform(0, 9, &[])), "no node 9"),
        (with(1, transform(0, 1, &["_r", "0"])), "no valid rotation"),
        (with(2, chunk("nSHP", &[1, 0, 1, 5, 0], &[])), "no model 5"),
        (with(0, model([2; 3], &[[5, 0, 0, 1]])), "outside its size"),
        (with(0, model([2; 3], &[])), "count of voxels"),
    ];
    cases.into_iter().for_each(|(bytes, words)| assert_names(expanded(&bytes, Voxels::default()), words));
    let (whole, mut random) = (file(&good), fastrand::Rng::with_seed(1));
    (4..whole.len()).for_each(|length| {
        assert_names(expanded(&whole[..length], Voxels::default()), "model.vox: vox: the file is corrupt")
    });
    for _ in 0..300 {
        let mut bytes = whole.clone();
        bytes[random.usize(..whole.len())] = random.u8(..);
        assert!(
            expanded(&bytes, Voxels::default()).map_or_else(|error| error.is_bad_input(), |def| volume(&def) < 0.0081)
        );
    }
}

#[test]
fn model_opens_as_a_scene_and_a_recording_of_it_needs_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("BLOCK.VOX");
    std::fs::write(&path, file(&[solid([4, 4, 6], |_, _, height| 1 + height / 3)])).unwrap();
    let mut world = riprap::scene::Scene::load(&path).unwrap().build(&GPU).unwrap();
    let elements = world.run(5).element_count();
    assert!(elements > 0 && world.events().is_empty());

    world.start_recording_blocking().unwrap();
    let second = StructureDef::from_blueprint(1000, Blueprint::Voxels(Voxels { file: path, ..Voxels::default() }));
    world.spawn_structure(StructureDef { position: Vec3::X * 5.0, ..second }).unwrap();
    let hash = world.run(3).hash_blocking().unwrap();
    folder.close().unwrap();
    let mut again = replayed(world.recording().unwrap());
    assert_eq!((again.element_count(), again.hash_blocking().unwrap()), (2 * elements, hash));
}
