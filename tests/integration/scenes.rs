//! Scene files, generators and timelines.

use riprap::scene::{Benchmark, Generator, Pattern, Scene, Sizing, Timeline};

use crate::fixture::*;

fn generated(body: BodyDef, pattern: Pattern) -> World {
    let generators = vec![Generator { body, pattern }];
    Scene { settings: sleepless(), bodies: vec![ground()], generators, ..Scene::default() }.build(&GPU).unwrap()
}

fn brick() -> BodyDef {
    BodyDef { rotation: Quat::from_rotation_y(0.4), ..slab(1, [0.25, 0.1, 0.125]).made_of("brick").at([3.0, 0.0, 1.0]) }
}

#[test]
fn generated_structures_have_their_counts_and_stand_still() {
    let cases = [
        (Pattern::Grid { count: [3, 4, 2], gap: [0.1, 0.0, 0.0] }, 24..=24),
        (Pattern::Wall { length: 6, height: 4 }, 26..=26),
        (Pattern::Pyramid { base: 4, flat: false, gap: 0.0 }, 30..=30),
        (Pattern::Pyramid { base: 4, flat: true, gap: 0.0 }, 10..=10),
        (Pattern::Tower { width: 3, depth: 2, height: 5, windows: false }, 50..=50),
        (Pattern::Tower { width: 6, depth: 6, height: 16, windows: true }, 300..=383),
    ];
    for (pattern, count) in cases {
        let mut world = generated(brick(), pattern);
        assert!(count.contains(&(world.body_count() - 1)), "{pattern:?} made {}", world.body_count() - 1);
        let (before, after) = (world.bodies_blocking().unwrap(), world.run(90).bodies_blocking().unwrap());
        before.iter().zip(after).for_each(|(before, after)| assert_close(after.position, before.position, 0.02));
    }
}

#[test]
fn scattered_bodies_do_not_overlap_and_follow_their_seed() {
    let scatter = |seed| generated(brick(), Pattern::Scatter { count: 200, area: [3.0, 2.0], variation: 0.3, seed });
    let mut world = scatter(1);
    assert_eq!(world.body_count(), 201);
    assert_eq!(world.hash_blocking().unwrap(), scatter(1).hash_blocking().unwrap());
    assert_ne!(world.hash_blocking().unwrap(), scatter(2).hash_blocking().unwrap());
    assert!(world.run(1).contacts_blocking().unwrap().iter().all(|contact| contact.gap > 0.0));
}

#[test]
fn every_built_in_scene_and_benchmark_runs() {
    let built_in = Scene::built_in_names().map(|name| Scene::built_in(name).unwrap());
    let with_bodies =
        Benchmark::ALL.iter().filter(|benchmark| benchmark.name != "wave" && benchmark.sizing == Sizing::Free);
    for scene in built_in.chain(with_bodies.map(|benchmark| benchmark.scene(100))) {
        let mut world = scene.build(&GPU).unwrap();
        let count = world.body_count() + world.element_count() - world.structures().count();
        assert!(count + world.item_count() + scene.timeline.len() > 10);
        assert_eq!(world.run(2).bodies_blocking().unwrap().len(), count);
    }
    assert_eq!(std::fs::read_dir("assets/scenes").unwrap().count() + 1, Scene::built_in_names().count());
}

#[test]
fn work_of_every_benchmark_runs() {
    for (benchmark, work) in Benchmark::ALL.iter().filter_map(|benchmark| Some((benchmark, benchmark.before_step?))) {
        let mut world = benchmark.scene(100).build(&GPU).unwrap();
        (0..6).for_each(|_| work(world.run(1)).unwrap());
        assert_eq!((world.step_count(), world.whole_bodies_blocking().unwrap().len()), (6, world.body_count()));
    }
}

#[test]
fn timeline_reaches_joints_characters_colliders_terrain_and_queries() {
    let scene = Scene::load("tests/fixtures/format-1.json").unwrap();
    let (mut world, timeline) = (scene.build(&GPU).unwrap(), Timeline::of(&scene));
    let mut events = Vec::new();
    for _ in 0..90 {
        events.extend(timeline.apply_blocking(&mut world).unwrap());
        world.run(1);
    }
    let [Event { step: 81, kind: EventKind::Answered { entry: 8, hits } }] = &events[..] else { panic!("{events:?}") };
    assert_close(hits[0].position, [-12.0, -0.5, -2.0], 1e-4);
    assert_near(world.state(4).velocity.z, 1.0, 0.01);
    assert_near(world.state(3).angular_velocity.y, 2.0, 0.01);
    assert_eq!((world.state(2).mass, world.find_joint(10)), (8.0, None));
}

#[test]
fn built_in_materials_are_valid() {
    let mut world = weightless([]);
    for (id, (name, material)) in (0..).zip(Material::built_in()) {
        world.add_material(format!("copy of {name}"), *material).unwrap();
        let body = world.spawn(cube(id, Vec3::ZERO).made_of(&**name)).unwrap();
        assert_eq!(world.mass(body).unwrap(), material.density);
    }
}

#[test]
fn timeline_applies_after_its_step_in_file_order_and_reports_refusals() {
    let scene = Scene::parse(
        r#"{"settings": {"gravity": [0, 0, 0]}, "timeline": [
            {"step": 2, "spawn": {"id": 5, "shape": {"box": {"half_extents": [0.5, 0.5, 0.5]}}}},
            {"step": 2, "set": {"id": 5, "velocity": [1, 0, 0], "pose": {"position": [0, 7, 0]}}},
            {"step": 2, "impulse": {"id": 5, "impulse": [2000, 0, 0]}},
            {"step": 1, "remove": {"id": 5}}]}"#,
    );
    let scene = scene.unwrap();
    let (mut world, timeline) = (scene.build(&GPU).unwrap(), Timeline::of(&scene));
    let mut refusals = Vec::new();
    for _ in 0..3 {
        assert_eq!(world.body_count(), 0);
        refusals.extend(timeline.apply_blocking(&mut world).unwrap());
        world.run(1);
    }
    assert_close(world.state(5).position, [0.05, 7.0, 0.0], 1e-5);
    let reason = "timeline[3]: id: no body has the id 5".to_owned();
    assert_eq!(refusals, [Event { step: 2, kind: EventKind::Refused { reason } }]);
}

#[test]
fn scene_survives_being_written_and_read() {
    let scene = Scene::built_in("shapes").unwrap();
    assert_eq!(Scene::parse(&serde_json::to_string(&scene).unwrap()).unwrap(), scene);
}

#[test]
fn documented_scenes_build() {
    let pages = std::fs::read_dir("docs").unwrap().map(|file| file.unwrap().path());
    let mut counts = Vec::new();
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        for block in std::fs::read_to_string(&page).unwrap().split("```json").skip(1) {
            let world = Scene::parse(block.split("```").next().unwrap()).and_then(|scene| scene.build(&GPU));
            counts.push(world.unwrap_or_else(|error| panic!("{}: {error}", page.display())).body_count());
        }
    }
    assert!(counts.len() >= 6 && counts.contains(&3202), "{counts:?}");
}

#[test]
fn race_scenes_have_the_bodies_that_their_makers_give_them() {
    for benchmark in Benchmark::ALL.iter().filter(|benchmark| !benchmark.is_long) {
        if let Sizing::Fixed(count @ ..200_000) = benchmark.sizing {
            let bodies = benchmark.scene(1).bodies;
            let moving = bodies.iter().filter(|body| body.motion == Motion::Dynamic).count();
            assert_eq!(moving, count as usize + usize::from(benchmark.name == "ring"), "{}", benchmark.name);
        }
    }
}

#[test]
fn camera_eases_along_its_tour_whose_stops_must_be_in_order() {
    let stop = |step, x| format!(r#"{{"step": {step}, "camera": {{"eye": [{x}, 5, 5], "target": [{x}, 0, 0]}}}}"#);
    let touring = |stops: [String; 2]| {
        Scene::parse(&format!(
            r#"{{"camera": {{"eye": [0, 5, 5], "target": [0, 0, 0]}}, "tour": [{}]}}"#,
            stops.join(",")
        ))
        .unwrap()
    };
    let scene = touring([stop(10, 8), stop(30, 2)]);
    assert_eq!([0.0, 5.0, 10.0, 20.0, 99.0].map(|step| scene.camera_at(step).eye.x), [0.0, 4.0, 8.0, 5.0, 2.0]);
    assert_names(touring([stop(10, 8), stop(10, 2)]).build(&GPU), "tour[1].step: must be greater than 10");
}

#[test]
fn published_schema_is_current() {
    let published = std::fs::read_to_string("docs/scene.schema.json").unwrap().replace("\r\n", "\n");
    assert!(published == Scene::schema(), "run `cargo run -- schema > docs/scene.schema.json`");
}
