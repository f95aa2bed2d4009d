//! Seeded, random collapses, blasts, divisions and saves lose no item and no kilogram.

use std::collections::BTreeMap;

use fastrand::Rng;
use riprap::{Appetite, BlastDef, Bounce, House, Stress, WaterDef, Waves, Wind};

use crate::{fixture::*, things::*, works::*};

const ITEMS: u64 = 60;
const ROUNDS: u32 = 30;

fn furnished_house(random: &mut Rng) -> World {
    let house = StructureDef::from_blueprint(WORK, Blueprint::House(House { width: 4, depth: 4, storeys: 2 }));
    let lumps = (0..12).map(|index| {
        lump(200 + index, 0.12, [1.3 + 0.3 * (index % 4) as f32, 3.4, 1.3 + 0.3 * (index / 4) as f32], "brick")
    });
    let ball = BodyDef { bounce: Bounce::preset("slime_core"), ..ball(300, 0.1, [-2.0, 1.0, 2.0]) };
    let settings = Settings { pile_delay: 0.1, dust_budget: 256, ..Settings::default() };
    let vase = ItemKind { effect: Some(Effect::Shatter), ..ItemKind::default() };
    let mut world = with_kinds(
        standing_with(settings, house, lumps.chain([ball])),
        [("vase", vase), ("plain", ItemKind::default())],
    );
    let item = |id: u64| ItemDef {
        kind: [None, Some("vase".into()), Some("plain".into())][random.usize(..3)].clone(),
        quantity: random.u32(1..5),
        data: format!("№{id}").into(),
        inside: (id > 5 && random.u8(..4) == 0).then(|| random.u64(1..id)),
        mass: Some(0.002 * 1000_f32.powf(random.f32())),
        ..thing(id, vec3(2.0, 0.2 + 3.0 * f32::from(random.bool()), 2.0) + random_vector(random) * vec3(0.9, 0.0, 0.9))
    };
    world.add_items(&Vec::from_iter((1..=ITEMS).map(item))).unwrap();
    world
}

/// Refusals are part of it.
fn call(world: &mut World, random: &mut Rng, origin: &mut Vec3) -> riprap::Result<()> {
    let (id, way) = (random.u64(1..=ITEMS), random_vector(random));
    let position = vec3(2.0, 2.0, 2.0) + 2.0 * way - *origin;
    match random.u8(..14) {
        0 | 1 => world.detonate(BlastDef::of_radius(position, 3.0)),
        2..5 => world.destroy(WORK + random.u64(17..70)),
        5 => Vec::from_iter(world.cubes()).into_iter().try_for_each(|cube| world.divide_cube(cube.id).map(drop)),
        6 => world.branch_item(id).map(drop),
        7 => world.shove_items(Shove { position, radius: 2.0, impulse: way * 60.0 }),
        8 => world.stow_item(id, random.u64(1..=ITEMS)),
        9 => world.toss(id, 2.0, true).and(world.toss(300, 3.0, false)),
        10 => world.dig(Area::new(position, 1.5)),
        11 => world.consume_litter(Appetite { area: Area::new(position, 3.0), class: None, mass: Some(5.0) }),
        12 => world.set_wind(Wind::of(way.with_y(0.0) * 12.0)),
        _ => world.shift_origin([1, -1, 3].into()).inspect(|()| *origin += vec3(1.0, -1.0, 3.0)),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Plain,
    Awkward,
    Portable,
}

fn play(seed: u64, manner: Manner) -> (u64, Vec<Event>) {
    let (mut random, mut origin, mut events) = (Rng::with_seed(seed), Vec3::ZERO, Vec::new());
    let mut world = furnished_house(&mut random);
    if seed % 2 == 1 {
        let waves = Waves { height: 0.3, ..Waves::default() };
        world.set_water(WaterDef { waves, ripple_cells: 24, ..WaterDef::at_level(0.7) }).unwrap();
    }
    let record = |item: ItemState| (item.info.id, (item.info.quantity, item.info.data, item.info.mass));
    let mut records = BTreeMap::from_iter(world.items_blocking().unwrap().into_iter().map(record));
    let (mass, mut cleared) = (total_mass(&mut world, 0.0), 0.0);
    if manner == Manner::Plain {
        world.start_recording_blocking().unwrap();
    }
    for round in 0..ROUNDS {
        _ = call(world.run(3), &mut random, &mut origin);
        if manner != Manner::Plain && round % 3 == 0 {
            let snapshot = world.save_blocking().unwrap();
            let bytes = if manner == Manner::Portable { snapshot.to_portable_bytes() } else { snapshot.to_bytes() };
            world = World::restore(&GPU, &bytes.unwrap()).unwrap();
            world.set_stress(Stress {
                tight_buffers: true,
                shuffle: true,
                most_workgroups: Some(2),
                ..Stress::default()
            });
            world.query_blocking(&[Query::ray(Vec3::Y, Vec3::X)]).unwrap();
        }
        for event in world.run(5).events() {
            if let EventKind::Cleared { id, mass, .. } = event.kind {
                cleared += mass;
                id.and_then(|id| records.remove(&id));
            }
            events.push(event);
        }
        let items = world.items_blocking().unwrap();
        let depth = items.iter().map(|item| item.position.y + origin.y).fold(0.0, f32::min);
        assert!(depth > -0.3, "seed {seed}, round {round}: an item is {depth} m under the ground");
        assert_eq!(BTreeMap::from_iter(items.into_iter().map(record)), records, "seed {seed}, round {round}");
        assert!((total_mass(&mut world, cleared) - mass).abs() < 0.02, "seed {seed}, round {round}");
    }
    let hash = world.hash_blocking().unwrap();
    if let Some(recording) = world.recording().filter(|_| seed == 1) {
        assert_eq!(replayed(recording).hash_blocking().unwrap(), hash);
    }
    (hash, events)
}

#[test]
fn random_collapses_account_for_every_item_and_kilogram_and_repeat() {
    let mut seen = [false; 5];
    for seed in 0..2 {
        let (plain, awkward) = (play(seed, Manner::Plain), play(seed, Manner::Awkward));
        assert_eq!(plain.1.iter().zip(&awkward.1).find(|(plain, awkward)| plain != awkward), None, "seed {seed}");
        assert!(plain == awkward, "seed {seed}");
        for event in plain.1.iter().chain(&play(seed + 2, Manner::Portable).1) {
            match event.kind {
                EventKind::CubeFormed { parent, .. } => seen[usize::from(parent.is_some())] = true,
                EventKind::ItemDestroyed { .. } => seen[2] = true,
                EventKind::Absorbed { .. } => seen[3] = true,
                EventKind::Unearthed { .. } => seen[4] = true,
                _ => {}
            }
        }
    }
    assert_eq!(seen, [true; 5]);
}
